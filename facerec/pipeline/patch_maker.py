"""Make patches from decoded photos, on any number of threads."""

import threading
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import Patch, cut_patch
from facerec.methods import METHODS, method_class
from facerec.methods.pretrained import FACES_AT_ONCE
from facerec.photos.decoding import DecodedPhoto


class PatchMaker:
    """Faces wait to be described together, while a network's weights are in the processor's cache.

    So `make` may return other photos' features in place of this one's, and `rest` must follow it.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, dict[Patch, Array]] = defaultdict(dict)
        self._lock = threading.Lock()

    def make(self, image: DecodedPhoto, patches: Iterable[Patch]) -> dict[Patch, bytes]:
        made = {}
        for patch in patches:
            if patch.features:
                face = Cropper(patch.crop).face(image, patch.points)
                with self._lock:
                    self._waiting[patch.features][patch] = face
            else:
                made[patch] = cut_patch(image, patch)
        return made | self._described(FACES_AT_ONCE)

    def rest(self) -> dict[Patch, bytes]:
        return self._described(1)

    def _described(self, at_least: int) -> dict[Patch, bytes]:
        with self._lock:
            names = [name for name, faces in self._waiting.items() if len(faces) >= at_least]
            taken = {name: self._waiting.pop(name) for name in names}
        made: dict[Patch, bytes] = {}
        for name, faces in taken.items():
            method = next(m for m in map(method_class, METHODS) if m.stored_features == name)
            rows = method().features(np.array(list(faces.values()))).astype("<f4")
            made |= zip(faces, (row.tobytes() for row in rows), strict=True)
        return made
