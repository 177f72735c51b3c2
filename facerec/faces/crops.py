"""Describe the kinds of crop, and cut them from a photo."""

import struct
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_affine, fit_similarity
from facerec.alignment.landmarks import ANCHORS_XY, FACE_SIDE, down_axis, left_to_right
from facerec.alignment.plausibility import why_no_face
from facerec.errors import DamagedError
from facerec.faces.warp import quick_window, shrink, window, window_scale
from facerec.photos.photo import MAX_CROP_SIDE, Points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import Region, encode, fit_within

_TEMPLATE_MARGIN = 10 / FACE_SIDE  # room for any template near the anchors

HEAD_SIDE = 104
HEAD_CLOSE_UP = 0.52  # the middle of the head window that the face alone fills
_HEAD_XY = np.array([[35.5, 43], [67.5, 43], [51.5, 60], [37.7, 75], [65.3, 75]])
# The nose swings most when the head turns, and people and the detector disagree most about it.
_WITHOUT_NOSE = np.array([1.0, 1, 0, 1, 1])
FACE_CROP_SIDE = 150
# Where the five points lie in dlib's own crops, which its network was trained on.
_FACE_XY = np.array([[47.3, 46.4], [100.7, 46.4], [74, 72.5], [50.8, 106.2], [97.2, 106.2]])
_FACE_WEIGHTS = np.array([1, 1, 0.7, 0.12, 0.12])  # dlib goes by the eyes and the nose alone
_ARCFACE_SIDE = 112
# These are ArcFace's usual places, with the nose and the mouth moved to where people click them.
# They lie 3% closer together, which suits the detector's points a little better.
_ARCFACE_XY = np.array([[38.83, 52.25], [73.01, 52.06], [56, 67.74], [42, 95.25], [70.31, 95.09]])
_MISPLACED = 0.412  # of the eye distance
_POINT_SUBSETS = np.array([mask for mask in product((1, 0), repeat=5) if sum(mask) >= 3])
_HEADER = struct.Struct("<2I4d")


class CropKind(StrEnum):
    TEMPLATE = "template"  # the textbook's: the points are mapped onto the trained template
    HEAD = "head"  # the whole head, turned upright and scaled
    FACE = "face"  # the face, turned upright and scaled as dlib's network takes it
    ARCFACE = "arcface"  # likewise, as SFace takes it
    PLAIN = "plain"  # the middle of the photo, unaligned; or what two given corners frame
    THUMBNAIL = "thumbnail"  # the whole photo as a JPEG, to look at
    PORTRAIT = "portrait"  # the head as a JPEG, to look at


# Part of every key: raise a kind's number when its pixels change.
_VERSIONS = dict.fromkeys(CropKind, 1) | {CropKind.FACE: 2}


@dataclass(frozen=True)
class Crop:
    """This says what a method sees of a photo. Its shape is (height, width), square if aligned."""

    kind: CropKind = CropKind.TEMPLATE
    shape: tuple[int, int] = (FACE_SIDE, FACE_SIDE)
    colour: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.shape[1]}x{self.shape[0]} {'rgb' if self.colour else 'grey'}"

    @property
    def version(self) -> int:
        """This is the version of the code that cuts it."""
        return _VERSIONS[self.kind]

    @property
    def array_shape(self) -> tuple[int, ...]:
        return (*self.shape, 3) if self.colour else self.shape

    @property
    def uses_points(self) -> bool:
        return self.kind not in (CropKind.PLAIN, CropKind.THUMBNAIL)

    @property
    def needs_points(self) -> bool:
        """Tell whether even a ready-made crop will not do as it is."""
        return self.kind in (CropKind.FACE, CropKind.ARCFACE)

    def matrix(self, points_xy: Array, template_xy: Array = ANCHORS_XY) -> Array:
        """Give the matrix from the photo to the crop.

        A template crop also takes points (n, 5, 2).
        """
        ordered_xy = left_to_right(points_xy)
        if self.kind is CropKind.TEMPLATE:
            return _resized(fit_affine(ordered_xy, template_xy), self.shape[0] / FACE_SIDE)
        if self.kind is CropKind.FACE:
            matrix = _face_matrix(ordered_xy, _FACE_XY, _FACE_WEIGHTS)
            return _resized(matrix, self.shape[0] / FACE_CROP_SIDE)
        if self.kind is CropKind.ARCFACE:
            matrix = _face_matrix(ordered_xy, _ARCFACE_XY, np.ones(5))
            return _resized(matrix, self.shape[0] / _ARCFACE_SIDE)
        return _resized(_head_matrix(ordered_xy), self.shape[0] / HEAD_SIDE)


TEXTBOOK_FACE = Crop()
THUMBNAIL = Crop(CropKind.THUMBNAIL, (160, 160), colour=True)
PORTRAIT = Crop(CropKind.PORTRAIT, (HEAD_SIDE, HEAD_SIDE), colour=True)


def cut_patch(image: DecodedPhoto, crop: Crop, points: Points | None = None) -> bytes:
    """Cut what a crop is made from. For a plain crop, `points` are two corners of its frame."""
    side = max(crop.shape)
    if crop.kind is CropKind.THUMBNAIL:
        return encode(image.overview(side).pixels, "JPEG")
    if crop.kind is CropKind.PLAIN and points:
        height, width = crop.shape
        matrix = fit_similarity(np.array(points), corners_xy(crop), np.ones(2))
        return _pack(Region(window(image, matrix, side, crop.colour)[:height, :width]))
    if crop.kind is CropKind.PLAIN:
        scale = max(MAX_CROP_SIDE / image.long_side, side / min(image.width, image.height))
        whole = image.at(scale).in_colour(crop.colour).reduced(scale)
        return _pack(Region(fit_within(whole.pixels, crop.shape)))
    matrix = crop.matrix(np.array(points))
    if crop.kind is CropKind.PORTRAIT:
        return encode(window(image, matrix, side, crop.colour), "JPEG")
    if crop.needs_points:  # resampled as the networks' makers do it
        return _pack(Region(quick_window(image, matrix, (side, side))).in_colour(crop.colour))
    if crop.kind is CropKind.TEMPLATE:
        margin = round(_TEMPLATE_MARGIN * side)
        return _pack(shrink(image.at(window_scale(matrix)), matrix, side, margin, crop.colour))
    return _pack(Region(window(image, matrix, side, crop.colour)))


def corners_xy(crop: Crop) -> Array:
    return np.array([(0, 0), crop.shape[::-1]], dtype=float)


def unpack(content: bytes, colour: bool) -> Region:
    try:
        height, width, left, top, scale_x, scale_y = _HEADER.unpack_from(content)
        pixels = np.frombuffer(content, np.uint8, offset=_HEADER.size)
        shape = (height, width, 3) if colour else (height, width)
        return Region(pixels.reshape(shape), (left, top), (scale_x, scale_y))
    except (struct.error, ValueError, TypeError) as error:
        raise DamagedError("a face that it keeps cannot be read") from error


def _pack(region: Region) -> bytes:
    header = _HEADER.pack(*region.pixels.shape[:2], *region.origin_xy, *region.scale_xy)
    return header + region.pixels.tobytes()


def _resized(matrix: Array, factor: float) -> Array:
    """Give the matrix for a window with `factor` times as many pixels a side."""
    return matrix * factor + np.array([0, 0, (factor - 1) / 2])


def _face_matrix(points_xy: Array, target_xy: Array, weights: Array) -> Array:
    """Fit the points to the target. Where no face could have all five, fit those that agree."""
    misplaced_px = _MISPLACED * np.linalg.norm(target_xy[1] - target_xy[0])

    def misfit(choice: tuple[Array, Array]) -> float:
        ordered_xy, used = choice
        fitted_xy = apply_affine(fit_similarity(ordered_xy, target_xy, used), ordered_xy)
        gaps = np.linalg.norm(fitted_xy - target_xy, axis=1)
        return float((np.fmin(gaps, misplaced_px) ** 2).sum())

    used = np.ones(5)
    if why_no_face(points_xy):
        # A misplaced point may also have put its pair in the wrong order.
        orders = points_xy[[[0, 1, 2, 3, 4], [1, 0, 2, 3, 4], [0, 1, 2, 4, 3]]]
        with np.errstate(all="ignore"):  # three points of a subset may lie on one spot
            points_xy, used = min(product(orders, _POINT_SUBSETS), key=misfit)
    return fit_similarity(points_xy, target_xy, weights * used)


def _head_matrix(points_xy: Array) -> Array:
    """Give the head's matrix, sized by the eye-to-mouth distance, which a turn leaves alone."""
    matrix = fit_similarity(points_xy, _HEAD_XY, _WITHOUT_NOSE)
    height = np.linalg.norm(down_axis(apply_affine(matrix, points_xy)))
    linear = matrix[:, :2] * np.clip(down_axis(_HEAD_XY)[1] / max(height, 1e-9), 0.5, 2)
    share = _WITHOUT_NOSE / _WITHOUT_NOSE.sum()
    return np.column_stack([linear, share @ _HEAD_XY - linear @ (share @ points_xy)])
