"""Give photos' crops and features: from the store if they are there, and else from the original."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.errors import DamagedError
from facerec.faces.cropper import Cropper
from facerec.faces.crops import cut_patch
from facerec.faces.patches import PatchKey
from facerec.photos.pictures.decoding import DecodedPhoto

_SAVED_AT_ONCE = 200


def make_patches(image: DecodedPhoto, keys: Iterable[PatchKey]) -> dict[PatchKey, bytes]:
    """Make the patches of one decoded photo."""
    made = {}
    for key in keys:
        if key.features:
            crop = Cropper(key.crop).face(image, key.points)
            made[key] = key.features.describe(crop[None])[0].astype("<f4").tobytes()
        else:
            made[key] = cut_patch(image, key.crop, key.points)
    return made


class FaceStore(ABC):
    """This holds photos' original files, and the patches that have been made of them."""

    @abstractmethod
    def original(self, digest: str) -> bytes: ...

    @abstractmethod
    def saved_patches(self, wanted: Sequence[PatchKey]) -> dict[PatchKey, bytes]: ...

    @abstractmethod
    def save_patches(self, made: dict[PatchKey, bytes]) -> None: ...

    def decoded(self, digest: str) -> DecodedPhoto:
        return DecodedPhoto(self.original(digest))

    def patches(self, wanted: Sequence[PatchKey], progress: Progress = no_progress) -> list[bytes]:
        """Give the patches. Those that are not saved yet are made, and then saved."""
        found = self.saved_patches(wanted)
        missing = defaultdict(set)
        for key in wanted:
            if key not in found:
                missing[key.digest].add(key)

        def make(digest: str) -> dict[PatchKey, bytes]:
            return make_patches(self.decoded(digest), missing[digest])

        unsaved: dict[PatchKey, bytes] = {}
        for done, made in enumerate(
            in_parallel(make, list(missing), "Preparing faces", progress), 1
        ):
            found |= made
            unsaved |= made
            if done % _SAVED_AT_ONCE == 0 or done == len(missing):
                self.save_patches(unsaved)
                unsaved = {}
        return [found[key] for key in wanted]

    def crops(
        self, cropper: Cropper, keys: Sequence[PatchKey], progress: Progress = no_progress
    ) -> Array:
        """Give the crops (n, height, width) for keys that this cropper gave."""
        return cropper.faces(keys, self.patches(keys, progress))

    def features(self, keys: Sequence[PatchKey], progress: Progress = no_progress) -> Array:
        """Give the rows (n, d) for keys that name stored features."""
        rows = self.patches(keys, progress)
        try:
            return np.array([np.frombuffer(row, "<f4") for row in rows])
        except (ValueError, TypeError) as error:
            raise DamagedError("a description that it keeps cannot be read") from error


class JoinedStores(FaceStore):
    """This finds the photos with some digests in one store, and all others in a second."""

    def __init__(self, digests: Container[str], first: FaceStore, second: FaceStore) -> None:
        self._digests, self._first, self._second = digests, first, second

    def original(self, digest: str) -> bytes:
        return self._store_of(digest).original(digest)

    def saved_patches(self, wanted: Sequence[PatchKey]) -> dict[PatchKey, bytes]:
        found: dict[PatchKey, bytes] = {}
        for store in (self._first, self._second):
            found |= store.saved_patches([k for k in wanted if self._store_of(k.digest) is store])
        return found

    def save_patches(self, made: dict[PatchKey, bytes]) -> None:
        for store in (self._first, self._second):
            store.save_patches({k: made[k] for k in made if self._store_of(k.digest) is store})

    def _store_of(self, digest: str) -> FaceStore:
        return self._first if digest in self._digests else self._second
