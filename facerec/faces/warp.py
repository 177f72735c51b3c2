"""Resample a photo into a square window, with anti-aliasing.

The work has two steps so that the first can be kept: `shrink` averages the area around the face
down to the window's resolution, and `warp` interpolates that small patch.
"""

import math
from collections.abc import Sequence

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, invert_affine
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import Region

_TOO_LONG_TO_WARP = 2**15 - 1  # for OpenCV 4


def window_scale(matrix: Array) -> float:
    """Give window pixels per photo pixel, for a (2, 3) photo-to-window matrix."""
    (a, b, _), (c, d, _) = matrix.tolist()
    return math.sqrt(abs(a * d - b * c))


def window(image: DecodedPhoto, matrix: Array, side: int, colour: bool = False) -> Array:
    """Give the (side, side) window that a photo-to-window matrix gives."""
    return warp(shrink(image.at(window_scale(matrix)), matrix, side, colour=colour), matrix, side)


def quick_window(
    image: DecodedPhoto, matrix: Array, size_xy: Sequence[int], black: bool = False
) -> Array:
    """Give an RGB window for a network, by halving and linear interpolation, which is quick.

    black: whether that is what lies beyond the photo's edge.
    """
    import cv2

    scale = window_scale(matrix)
    patch = image.at(scale)
    if 2 * scale <= patch.scale_xy[0] or max(patch.size_xy) >= _TOO_LONG_TO_WARP:
        patch = _covering(patch, matrix, size_xy, margin=2).halved_towards(scale)
    border = cv2.BORDER_CONSTANT if black else cv2.BORDER_REPLICATE
    pixels = cv2.warpAffine(patch.pixels, _from_patch(patch, matrix), size_xy, borderMode=border)
    return Region(pixels).in_colour(True).pixels


def shrink(
    region: Region, matrix: Array, side: int, margin: int = 2, colour: bool = False
) -> Region:
    """Give the patch that covers the window and `margin` window pixels around it."""
    part = _covering(region, matrix, (side, side), margin)
    return part.in_colour(colour).reduced(window_scale(matrix))


def warp(patch: Region, matrix: Array, side: int) -> Array:
    """Give the (side, side) window. Beyond the photo's edge, the edge pixels repeat."""
    import cv2

    return cv2.warpAffine(
        patch.pixels,
        _from_patch(patch, matrix),
        (side, side),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )


def reduced(window: Array, side: int) -> Array:
    """Give a square window at a smaller size, in which each pixel is the mean of its area."""
    import cv2

    if side == len(window):
        return window
    return cv2.resize(window, (side, side), interpolation=cv2.INTER_AREA)


def _covering(region: Region, matrix: Array, size_xy: Sequence[int], margin: int) -> Region:
    low, (right, bottom) = -margin, (side + margin for side in size_xy)
    corners = np.array([[low, low], [right, low], [low, bottom], [right, bottom]], dtype=float)
    covered = apply_affine(invert_affine(matrix), corners)
    return region.cut(covered.min(axis=0), covered.max(axis=0))


def _from_patch(patch: Region, matrix: Array) -> Array:
    """Give the same transform, for the patch's pixels in place of the photo's."""
    if patch.origin_xy == (0, 0) and patch.scale_xy == (1, 1):
        return matrix
    (first_x, first_y), (scale_x, scale_y) = patch.to_photo(np.zeros(2)), patch.scale_xy
    return matrix @ np.array([[1 / scale_x, 0, first_x], [0, 1 / scale_y, first_y], [0, 0, 1]])
