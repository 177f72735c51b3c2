"""Measure the top-1 accuracy of eigenfaces for every k, from one decomposition."""

from collections.abc import Callable

import numpy as np

from facerec._support.arrays import Array

_CELLS_AT_ONCE = 60_000  # keeps the running sums in the processor's cache


def accuracy_by_k(
    train: Array,
    train_people: Array,
    test: Array,
    test_people: Array,
    cosine: bool = False,
    ranking_order: Callable[[Array], Array] = np.asarray,
) -> Array:
    """Give from weights (n, K) and (m, K), the accuracy (K,) with the first 1, 2, … K of them.

    Each further component adds one term to every distance, so the sums are carried along.
    """
    dtype = np.float64 if cosine else np.float32  # with few components, angles differ very little
    columns = np.ascontiguousarray(train.T, dtype=dtype)
    lengths = np.sqrt(np.maximum(np.cumsum(columns**2, axis=0), 1e-30))
    nearest = np.empty((len(columns), len(test)), int)
    rows = max(1, _CELLS_AT_ONCE // len(train))
    for at in range(0, len(test), rows):
        queries = np.ascontiguousarray(test[at : at + rows].T[:, :, None], dtype=dtype)
        if cosine:  # with one component all tie, and they tie exactly for a weight of ±1
            queries = np.divide(queries, np.maximum(abs(queries[0]), 1e-30))
        total = np.zeros((queries.shape[1], len(train)), dtype)
        term = np.empty_like(total)
        for k, (query, column) in enumerate(zip(queries, columns, strict=True)):
            if cosine:
                total -= np.multiply(query, column, out=term)
                distances = np.divide(total, lengths[k], out=term)
            else:
                total += np.square(np.subtract(query, column, out=term), out=term)
                distances = total
            nearest[k, at : at + rows] = ranking_order(distances).argmin(axis=1)
    _, codes = np.unique(np.concatenate([train_people, test_people]), return_inverse=True)
    return (codes[nearest] == codes[len(train) :]).mean(axis=1)
