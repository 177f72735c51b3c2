"""Rank the training photos by their distance from each query."""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, squared_lengths, unit_rows


@dataclass(frozen=True)
class Ranking:
    """This holds the nearest training photos, best first. Each array is (queries, top)."""

    indices: Array
    people: Array
    distances: Array


class Neighbours:
    """This measures the Euclidean distance, or 1 - cosine, to some vectors (n, d)."""

    def __init__(self, vectors: Array, cosine: bool) -> None:
        self._cosine = cosine
        self.vectors = np.ascontiguousarray(vectors)
        self._squared = squared_lengths(self.vectors)

    def distances(self, queries: Array) -> Array:
        """Give the distances (m, n) of queries (m, d), through  ‖q - t‖² = ‖q‖² - 2 q·t + ‖t‖²."""
        if self._cosine:
            cosines = unit_rows(queries) @ self.vectors.T
            cosines /= np.maximum(np.sqrt(self._squared), 1e-20)
            return np.maximum(1 - cosines, 0)
        squared = (-2 * queries) @ self.vectors.T
        squared += self._squared
        squared += squared_lengths(queries)[:, None]
        return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)


def nearest(distances: Array, top: int) -> Array:
    """Give the columns (m, top) of the least distances in each row. Ties go to the earlier one."""
    if top == 1:
        return distances.argmin(axis=1)[:, None]
    if top >= distances.shape[1]:
        return np.argsort(distances, axis=1, kind="stable")
    last = np.partition(distances, top - 1, axis=1)[:, top - 1 : top]
    nearer, tied = distances < last, distances == last
    room = top - nearer.sum(axis=1, keepdims=True)
    kept = np.nonzero(nearer | (tied & (tied.cumsum(axis=1) <= room)))[1].reshape(-1, top)
    order = np.argsort(np.take_along_axis(distances, kept, axis=1), axis=1, kind="stable")
    return np.take_along_axis(kept, order, axis=1)


def with_vote(distances: Array, codes: Array, neighbours: int) -> Array:
    """Give what to rank by, where the nearest photos vote: the winner's nearest photo comes first.

    Among people with equally many votes, the one with the nearest photo wins.
    """
    if neighbours == 1:
        return distances
    voters = nearest(distances, neighbours)
    votes = (codes[voters][:, :, None] == codes[voters][:, None, :]).sum(axis=2)
    rows, order = np.arange(len(distances)), distances.copy()
    order[rows, voters[rows, votes.argmax(axis=1)]] = -np.inf
    return order


def nearest_of_each(distances: Array, codes: Array) -> Array:
    """Give the distance (m, people) to each person's nearest photo. `codes` run without a gap."""
    by_person = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[by_person], np.arange(codes.max() + 1))
    return np.minimum.reduceat(distances[:, by_person], starts, axis=1)
