"""Resample a photo into a square window, with anti-aliasing.

The work has two steps so that the first can be kept: `shrink` averages the area around the face
down to the window's resolution, and `warp` interpolates that small patch.
"""

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, invert_affine
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.region import Region


def window_scale(matrix: Array) -> float:
    """Window pixels per photo pixel, for a (2, 3) photo-to-window matrix."""
    return float(np.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])))


def window(image: DecodedPhoto, matrix: Array, side: int, colour: bool = False) -> Array:
    """The (side, side) window that a photo-to-window matrix gives."""
    return warp(shrink(image.at(window_scale(matrix)), matrix, side, colour=colour), matrix, side)


def shrink(
    region: Region, matrix: Array, side: int, margin: int = 2, colour: bool = False
) -> Region:
    """The patch that covers the window and `margin` window pixels around it."""
    low, high = -margin, side + margin
    corners = np.array([[low, low], [high, low], [low, high], [high, high]], dtype=float)
    covered = apply_affine(invert_affine(matrix), corners)
    part = region.cut(covered.min(axis=0), covered.max(axis=0))
    return part.in_colour(colour).reduced(window_scale(matrix))


def warp(patch: Region, matrix: Array, side: int) -> Array:
    """The (side, side) window. Beyond the photo's edge, the edge pixels repeat."""
    import cv2

    first_pixel_xy = patch.to_photo(np.zeros(2))
    from_patch = np.column_stack(
        [matrix[:, :2] / patch.scale_xy, matrix[:, :2] @ first_pixel_xy + matrix[:, 2]]
    )
    return cv2.warpAffine(
        patch.pixels,
        from_patch,
        (side, side),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
