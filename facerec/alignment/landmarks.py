"""Define the five points: their order, their anchors and which is left."""

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array

POINT_NAMES = (
    "eye on the left",
    "eye on the right",
    "nose tip",
    "mouth corner on the left",
    "mouth corner on the right",
)
FACE_SIDE = 64
ANCHORS_XY = np.array([[12, 19], [49, 19], [33, 33], [15, 49], [47, 49]], dtype=float)
MIRRORED_ORDER = [1, 0, 2, 4, 3]
_MOUTH_LESS_EYES = np.array([-0.5, -0.5, 0, 0.5, 0.5])


def cross(a_xy: Array, b_xy: Array) -> Array:
    return a_xy[..., 0] * b_xy[..., 1] - a_xy[..., 1] * b_xy[..., 0]


def down_axis(points_xy: Array) -> Array:
    """Give the vector (..., 2) from between the eyes to the middle of the mouth."""
    return _MOUTH_LESS_EYES @ points_xy


def left_to_right(points_xy: ArrayLike) -> Array:
    """Give points (..., 5, 2) with the eyes and the mouth corners each in picture order.

    Many tools name them from the person's own left, which would mirror or collapse the face.
    """
    ordered = np.array(points_xy, dtype=float)
    down = down_axis(ordered)
    for pair in (ordered[..., :2, :], ordered[..., 3:, :]):
        swapped = cross(pair[..., 1, :] - pair[..., 0, :], down) < 0
        pair[...] = np.where(swapped[..., None, None], pair[..., ::-1, :], pair)
    return ordered
