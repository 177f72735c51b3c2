"""Fit least-squares transforms between point sets."""

import math
from operator import mul

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array
from facerec.errors import FacerecError

# Thinner than this, a point set is a line with clicking noise on it.
MIN_THICKNESS = 0.02
_AS_COMPLEX = np.array([1, 1j])


def on_one_line(points_xy: ArrayLike) -> Array:
    """Tell whether points (..., m, 2) are too near one line, or one spot, to fix a transform."""
    return thickness(points_xy) <= MIN_THICKNESS


def thickness(points_xy: ArrayLike) -> Array:
    """Give the spread of points (..., m, 2) across their main direction, over that along it.

    With points as complex numbers about their centroid, the sum of the two squared spreads is
    Σ |s|²,  and their difference is  |Σ s²|.
    """
    points = np.asarray(points_xy, dtype=float) @ _AS_COMPLEX
    points -= points.mean(axis=-1, keepdims=True)
    total, difference = (abs(points) ** 2).sum(axis=-1), abs((points**2).sum(axis=-1))
    return np.sqrt(abs(total - difference) / np.maximum(total + difference, 1e-300))


def fit_affine(source_xy: ArrayLike, target_xy: ArrayLike) -> Array:
    """Give the (2, 3) matrix [A | b] that minimises  Σᵢ ‖A sᵢ + b - tᵢ‖²,  or a stack of them.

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
    sources = [complex(*point) for point in source_xy.tolist()]
    targets = [complex(*point) for point in target_xy.tolist()]
    shares = (weights / weights.sum()).tolist()
    source_centre, target_centre = sum(map(mul, shares, sources)), sum(map(mul, shares, targets))
    agreement, spread = 0j, 0.0
    for share, source, target in zip(shares, sources, targets, strict=True):
        agreement += share * (source - source_centre).conjugate() * (target - target_centre)
        spread += share * abs(source - source_centre) ** 2
    z = agreement / (spread or math.nan)
    return similarity(z, target_centre - z * source_centre)


def similarity(z: complex, shift: complex) -> Array:
    """Give the (2, 3) matrix of  s ↦ z s + shift,  with points as complex numbers."""
    return np.array([[z.real, -z.imag, shift.real], [z.imag, z.real, shift.imag]])


def apply_affine(matrix: Array, points_xy: Array) -> Array:
    """Apply matrices (..., 2, 3) to points (..., m, 2)."""
    return points_xy @ matrix[..., :2].mT + matrix[..., None, :, 2]


def invert_affine(matrix: Array) -> Array:
    """Give the (2, 3) matrix that undoes this one."""
    import cv2

    return cv2.invertAffineTransform(matrix)


def _checked(points_xy: ArrayLike) -> Array:
    points = np.asarray(points_xy, dtype=float)
    if points.ndim < 2 or points.shape[-1] != 2 or points.shape[-2] < 3:
        raise FacerecError(f"Points must have shape (m, 2) with m ≥ 3, got {points.shape}.")
    if not np.isfinite(points).all():
        raise FacerecError("Points must be finite numbers.")
    return points
