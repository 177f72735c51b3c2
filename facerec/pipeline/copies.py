"""Tell which of a person's photos are one picture, rescaled or saved again."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import Memo
from facerec.alignment.crops import THUMBNAIL, Patch
from facerec.errors import DamagedError
from facerec.methods.ranking import Neighbours
from facerec.photos.photo import Photo
from facerec.pipeline.photo_store import PhotoStore

_SIDE = 32
_AT_ANY_SPOT = 6  # times the tolerance: a smile changes little of a picture, but that by much


def picture_numbers(photos: Sequence[Photo], store: PhotoStore, memo: Memo) -> Array:
    """Equal for identical pictures, and for one person's copies of a picture."""
    numbering = {key: at for at, key in enumerate(sorted({p.picture_key for p in photos}))}
    numbers = np.array([numbering[photo.picture_key] for photo in photos])
    digests = tuple(photo.digest for photo in photos)

    def sketch_new(earlier: dict[str, Array] | None) -> dict[str, Array]:
        known = earlier or {}
        missing = [Patch(digest, THUMBNAIL) for digest in digests if digest not in known]
        new = {p.digest: _sketch(c) for p, c in zip(missing, store.patches(missing), strict=True)}
        return {digest: known[digest] if digest in known else new[digest] for digest in digests}

    sketches, by_person = memo.update("sketches", digests, sketch_new), defaultdict(list)
    for at, photo in enumerate(photos):
        by_person[photo.person].append(at)
    for own in by_person.values():
        rows = np.array([sketches[digests[at]] for at in own])
        # Saving and rescaling disturb a small picture more.
        tolerances = 0.035 + 1.8 / np.array([min(photos[at].shape) for at in own]).clip(30)
        for first, second in _alike(rows, tolerances):
            if digests[own[first]] != digests[own[second]]:  # else two faces of one photo
                numbers[numbers == numbers[own[second]]] = numbers[own[first]]
    return numbers


def _alike(rows: Array, tolerances: Array) -> list[tuple[int, int]]:
    """Each row with the first earlier one that it is a copy of."""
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


def _sketch(thumbnail: bytes) -> Array:
    """Small, smooth, and of mean 0 and deviation 1."""
    import cv2

    grey = cv2.imdecode(np.frombuffer(thumbnail or b"0", np.uint8), cv2.IMREAD_GRAYSCALE)
    if grey is None:
        raise DamagedError("a thumbnail that it keeps cannot be read")
    small = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    smooth = cv2.GaussianBlur(small, (0, 0), 0.7).ravel()
    return (smooth - smooth.mean()) / smooth.std() if smooth.std() > 0.1 else 0 * smooth
