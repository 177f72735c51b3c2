"""Fit least-squares transforms between point sets. Every function also takes stacks of sets."""

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array
from facerec.errors import FacerecError

# Thinner than this, a point set is a line with clicking noise on it.
MIN_THICKNESS = 0.02


def on_one_line(points_xy: ArrayLike) -> Array:
    """Tell whether points (..., m, 2) are too near one line, or one spot, to fix a transform."""
    return thickness(points_xy) <= MIN_THICKNESS


def thickness(points_xy: ArrayLike) -> Array:
    """Give the spread of points (..., m, 2) across their main direction, over that along it."""
    points = np.asarray(points_xy, dtype=float)
    extent = np.linalg.svd(points - points.mean(axis=-2, keepdims=True), compute_uv=False)
    return extent[..., 1] / np.maximum(extent[..., 0], 1e-300)


def fit_affine(source_xy: ArrayLike, target_xy: ArrayLike) -> Array:
    """Give the (2, 3) matrix [A | b] that minimises  Σᵢ ‖A sᵢ + b - tᵢ‖².

    Five points give ten equations in six unknowns. About their centroids they read S Aᵀ = T, and
    with the SVD  S = U Σ Vᵀ  the solution is  Aᵀ = V Σ⁻¹ Uᵀ T,  b = t̄ - A s̄.
    """
    source, target = _checked(source_xy), _checked(target_xy)
    if source.shape[-2] != target.shape[-2]:
        raise FacerecError(f"Got {source.shape[-2]} source but {target.shape[-2]} target points.")
    source_centre = source.mean(axis=-2, keepdims=True)
    target_centre = target.mean(axis=-2, keepdims=True)
    u, sigma, vt = np.linalg.svd(source - source_centre, full_matrices=False)
    if (sigma[..., 1] <= 1e-9 * sigma[..., 0]).any():
        raise FacerecError("The points lie on one line, so they cannot fix an alignment.")
    linear_t = vt.mT @ (u.mT @ (target - target_centre) / sigma[..., None])
    return np.concatenate([linear_t, target_centre - source_centre @ linear_t], axis=-2).mT


def fit_similarity(source_xy: Array, target_xy: Array, weights: Array) -> Array:
    """Fit as `fit_affine` does, but only turn, scale and shift, and weigh each point.

    With points as complex numbers about their centroids, t ≈ z s, so  z = Σ w s̄ t / Σ w |s|².
    """
    source, target = source_xy @ np.array([1, 1j]), target_xy @ np.array([1, 1j])
    share = weights / weights.sum()
    source_centre, target_centre = source @ share, target @ share
    source, target = source - source_centre[..., None], target - target_centre[..., None]
    z = (source.conj() * target) @ share / (abs(source) ** 2 @ share)
    return similarity(z, target_centre - z * source_centre)


def similarity(z: complex | Array, shift: complex | Array) -> Array:
    """Give the (2, 3) matrix of  s ↦ z s + shift,  with points as complex numbers."""
    columns = np.array([z, 1j * z, shift]).T
    return np.array([columns.real, columns.imag]).swapaxes(0, -2)


def apply_affine(matrix: Array, points_xy: Array) -> Array:
    """Apply matrices (..., 2, 3) to points (..., m, 2)."""
    return points_xy @ matrix[..., :2].mT + matrix[..., None, :, 2]


def invert_affine(matrix: Array) -> Array:
    inverse = np.linalg.inv(matrix[..., :2])
    return np.concatenate([inverse, -inverse @ matrix[..., 2:]], axis=-1)


def _checked(points_xy: ArrayLike) -> Array:
    points = np.asarray(points_xy, dtype=float)
    if points.ndim < 2 or points.shape[-1] != 2 or points.shape[-2] < 3:
        raise FacerecError(f"Points must have shape (m, 2) with m ≥ 3, got {points.shape}.")
    if not np.isfinite(points).all():
        raise FacerecError("Points must be finite numbers.")
    return points
