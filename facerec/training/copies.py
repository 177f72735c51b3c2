"""Tell which of a person's photos show one moment: copies of a picture, and frames of a burst."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import Memo
from facerec.alignment.affine import on_one_line
from facerec.errors import DamagedError
from facerec.evaluation import frames
from facerec.evaluation.linking import joined_groups
from facerec.faces.cropper import Cropper
from facerec.faces.crops import THUMBNAIL
from facerec.faces.patches import PatchKey
from facerec.faces.store import FaceStore
from facerec.methods.ranking import Neighbours
from facerec.photos.photo import Photo, Points

_SIDE = 32
_AT_ANY_SPOT = 6  # times the tolerance: a smile changes little of a picture, but that by much
# How much detail may differ between two frames. A face is a small part of a whole picture.
_FACE_TOLERANCE, _CROP_TOLERANCE, _PICTURE_TOLERANCE = 0.22, 0.17, 0.11
# A published set of crops, such as ORL, has a few shots that are as alike as frames are. Its
# usual splits must stay as they are, so frames count there only if more photos than this are.
_SHARE_OF_FRAMES_IN_CROPS = 0.1

_Own: TypeAlias = tuple[tuple[str, Points | None], ...]  # each photo's digest and points


class _Pairs(NamedTuple):
    """These are places among one person's photos."""

    copies: list[tuple[int, int]]
    frames: list[tuple[int, int]]


def picture_numbers(
    photos: Sequence[Photo], store: FaceStore, memo: Memo, are_crops: bool
) -> Array:
    """Give each photo a number, which is equal for those that show one moment."""
    by_person = defaultdict(list)
    for at, photo in enumerate(photos):
        by_person[photo.person].append(at)
    people = {
        tuple((photos[at].digest, None if are_crops else photos[at].points) for at in own): own
        for own in by_person.values()
        if len(own) > 1
    }

    def compare_changed(earlier: dict[_Own, _Pairs] | None) -> dict[_Own, _Pairs]:
        known = earlier or {}
        return {
            key: known.get(key) or _pairs_among([photos[at] for at in own], store, are_crops)
            for key, own in people.items()
        }

    found = memo.update("copies", tuple(people), compare_changed)
    repeated = sum(len({later for _, later in pairs.frames}) for pairs in found.values())
    with_frames = not are_crops or repeated > _SHARE_OF_FRAMES_IN_CROPS * len(photos)

    links = [
        (own[first], own[second])
        for key, own in people.items()
        for first, second in found[key].copies + (found[key].frames if with_frames else [])
        if photos[own[first]].digest != photos[own[second]].digest  # else two faces of one photo
    ]
    numbering = {key: at for at, key in enumerate(sorted({p.picture_key for p in photos}))}
    return joined_groups([numbering[photo.picture_key] for photo in photos], links)


def _pairs_among(photos: list[Photo], store: FaceStore, are_crops: bool) -> _Pairs:
    """Compare one person's photos: as whole pictures, and by their faces if all have points."""
    thumbnails = store.patches([PatchKey(photo.digest, THUMBNAIL) for photo in photos])
    pictures = np.array([_square_grey(thumbnail) for thumbnail in thumbnails])
    # Saving and rescaling disturb a small picture more.
    tolerances = 0.035 + 1.8 / np.array([min(photo.shape) for photo in photos]).clip(30)
    copies = _alike(np.array([_sketch(picture) for picture in pictures]), tolerances)
    points = [photo.points for photo in photos if photo.points]
    if are_crops:
        return _Pairs(copies, frames.same_moments(pictures, _CROP_TOLERANCE))
    if len(points) < len(photos) or on_one_line(points).any():
        return _Pairs(copies, frames.same_moments(pictures, _PICTURE_TOLERANCE))
    cropper = Cropper()
    faces = store.crops(cropper, [cropper.patch(photo.digest, photo.points) for photo in photos])
    return _Pairs(copies, frames.same_moments(faces, _FACE_TOLERANCE))


def _alike(rows: Array, tolerances: Array) -> list[tuple[int, int]]:
    """Pair each row with the first earlier one that it is a copy of."""
    pairs, neighbours = [], Neighbours(rows, cosine=False)
    for start in range(0, len(rows), 500):
        allowed = np.maximum(tolerances[start : start + 500, None], tolerances)
        near = np.tril(neighbours.distances(rows[start : start + 500]) < _SIDE * allowed, start - 1)
        for row in np.flatnonzero(near.any(axis=1) & rows[start : start + 500].any(axis=1)):
            earlier = np.flatnonzero(near[row])
            gaps = abs(rows[earlier] - rows[start + row]).max(axis=1)
            copied = earlier[gaps < _AT_ANY_SPOT * allowed[row, earlier]]
            pairs += [(int(first), start + int(row)) for first in copied[:1]]
    return pairs


def _square_grey(thumbnail: bytes) -> Array:
    import cv2

    grey = cv2.imdecode(np.frombuffer(thumbnail or b"0", np.uint8), cv2.IMREAD_GRAYSCALE)
    if grey is None:
        raise DamagedError("a thumbnail that it keeps cannot be read")
    return cv2.resize(grey, (frames.SIDE, frames.SIDE), interpolation=cv2.INTER_AREA)


def _sketch(picture: Array) -> Array:
    """Give a small, smooth copy as a row with the mean 0 and the deviation 1."""
    smooth = frames.smoothed(picture, _SIDE, 0.7).ravel()
    return (smooth - smooth.mean()) / smooth.std() if smooth.std() > 0.1 else 0 * smooth
