"""The small pictures cut from a photo once, so that the original is seldom decoded again."""

import hashlib
import struct
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_affine, fit_similarity, on_one_line
from facerec.alignment.landmarks import ANCHORS_XY, FACE_SIDE, down_axis, left_to_right
from facerec.alignment.warp import shrink, warp, window, window_scale
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import MAX_CROP_SIDE, Points
from facerec.photos.region import Region, encode, fit_within

RECIPE = 1  # part of every key: raise it when a cutout's pixels change
THUMBNAIL_SIDE = 160
PATCH_MARGIN = 10  # room for any template near the anchors

HEAD_SIDE = 104
HEAD_CLOSE_UP = 0.52  # the middle of the head window that the face alone fills
HEAD_XY = np.array([[35.5, 43], [67.5, 43], [51.5, 60], [37.7, 75], [65.3, 75]])
# The nose swings most when the head turns, and people and the detector disagree most about it.
_WITHOUT_NOSE = np.array([1.0, 1, 0, 1, 1])
_HEADER = struct.Struct("<2I4d")


class Patch(NamedTuple):
    """kind: "thumbnail" (a JPEG), or a packed grey `Region`:

    "plain": the whole photo, at its own size if it is a small crop and 64×64 otherwise.
    "patch": the area that `aligned_face` needs.  "head": the whole head, upright, at one size.
    """

    digest: str
    kind: str
    points: Points | None = None

    @property
    def key(self) -> str:
        return f"{RECIPE}:{self.kind}:{points_key(self.points)}"


def points_key(points: Points | None) -> str:
    return hashlib.sha256(np.array(points or (), dtype="<f8").tobytes()).hexdigest()[:16]


def cut_patches(picture: DecodedPhoto, wanted: list[Patch]) -> dict[Patch, bytes]:
    return {patch: _make(picture, patch) for patch in wanted}


def _make(picture: DecodedPhoto, patch: Patch) -> bytes:
    if patch.kind == "thumbnail":
        return encode(picture.overview(THUMBNAIL_SIDE).pixels, "JPEG")
    if patch.kind == "plain":
        grey = picture.first_look.grey().reduced(MAX_CROP_SIDE / picture.long_side).pixels
        is_crop = picture.long_side <= MAX_CROP_SIDE
        return pack(Region(grey if is_crop else fit_within(grey, (FACE_SIDE, FACE_SIDE))))
    points_xy = left_to_right(patch.points or ())
    if patch.kind == "patch":
        matrix = fit_affine(points_xy, ANCHORS_XY)
        return pack(shrink(picture.at(window_scale(matrix)), matrix, FACE_SIDE, PATCH_MARGIN))
    return pack(Region(window(picture, head_matrix(points_xy), HEAD_SIDE)))


def detail_needed(points_xy: Array) -> float | None:
    """Pixels per photo pixel that a face's cutouts take; None if the points cannot align it."""
    if on_one_line(points_xy):
        return None
    ordered_xy = left_to_right(points_xy)
    return max(map(window_scale, (fit_affine(ordered_xy, ANCHORS_XY), head_matrix(ordered_xy))))


def aligned_faces(patches: list[Region], points_xy: Array, template_xy: Array) -> Array:
    """(n, 64, 64) from each photo's patch and its points (n, 5, 2)."""
    matrices = fit_affine(left_to_right(points_xy), template_xy)
    return np.array([warp(*pair, FACE_SIDE) for pair in zip(patches, matrices, strict=True)])


def head_matrix(points_xy: Array) -> Array:
    """Sized by the eye-to-mouth distance: unlike the eye distance, a head turn leaves it alone."""
    matrix = fit_similarity(points_xy, HEAD_XY, _WITHOUT_NOSE)
    height = np.linalg.norm(down_axis(apply_affine(matrix, points_xy)))
    linear = matrix[:, :2] * np.clip(down_axis(HEAD_XY)[1] / max(height, 1e-9), 0.5, 2)
    share = _WITHOUT_NOSE / _WITHOUT_NOSE.sum()
    return np.column_stack([linear, share @ HEAD_XY - linear @ (share @ points_xy)])


def pack(region: Region) -> bytes:
    header = _HEADER.pack(*region.pixels.shape, *region.origin_xy, *region.scale_xy)
    return header + region.pixels.tobytes()


def unpack(content: bytes) -> Region:
    height, width, left, top, scale_x, scale_y = _HEADER.unpack_from(content)
    pixels = np.frombuffer(content, np.uint8, offset=_HEADER.size).reshape(height, width)
    return Region(pixels, (left, top), (scale_x, scale_y))
