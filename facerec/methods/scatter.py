"""Split variation into that between people and that within each person."""

import numpy as np

from facerec._support.arrays import Array


def person_means(vectors: Array, codes: Array) -> Array:
    """Give each person's mean vector. The person numbers run from 0 without a gap."""
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return np.array([vectors[rows].mean(axis=0) for rows in groups])


def within_and_between(weights: Array, codes: Array) -> tuple[Array, Array]:
    """Give covariances S_w and S_b, each (k, k), of centred weights (n, k).

    They sum to the total.
    """
    weights = weights.astype(float)
    own_mean = person_means(weights, codes)[codes]
    deviation = weights - own_mean
    return deviation.T @ deviation / (len(codes) - 1), own_mean.T @ own_mean / (len(codes) - 1)


def inverse_root(covariance: Array) -> Array:
    """Give the symmetric W with  W C W = I."""
    values, vectors = np.linalg.eigh(covariance)
    return (vectors / np.sqrt(values)) @ vectors.T
