"""The way to photos' pixels: original files, and the patches cut from them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Container, Sequence

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import Patch
from facerec.errors import DamagedError, FacerecError
from facerec.photos.decoding import DecodedPhoto
from facerec.pipeline.patch_maker import PatchMaker

_SAVED_AT_ONCE = 200


class PhotoStore(ABC):
    @abstractmethod
    def original(self, digest: str) -> bytes: ...

    @abstractmethod
    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]: ...

    @abstractmethod
    def save_patches(self, made: dict[Patch, bytes]) -> None: ...

    def decoded(self, digest: str) -> DecodedPhoto:
        return DecodedPhoto(self.original(digest))

    def patches(self, wanted: Sequence[Patch], progress: Progress = no_progress) -> list[bytes]:
        """Decodes only the photos whose patches are not saved yet, and saves those."""
        found = self.saved_patches(wanted)
        missing = defaultdict(set)
        for patch in wanted:
            if patch not in found:
                missing[patch.digest].add(patch)

        def cut(digest: str) -> dict[Patch, bytes]:
            return maker.make(self.decoded(digest), missing[digest])

        maker = PatchMaker()
        unsaved: dict[Patch, bytes] = {}
        for done, made in enumerate(
            in_parallel(cut, list(missing), "Preparing faces", progress), 1
        ):
            if done == len(missing):
                made |= maker.rest()
            found |= made
            unsaved |= made
            if done % _SAVED_AT_ONCE == 0 or done == len(missing):
                self.save_patches(unsaved)
                unsaved = {}
        return [found[patch] for patch in wanted]

    def faces(
        self, cropper: Cropper, patches: Sequence[Patch], progress: Progress = no_progress
    ) -> Array:
        return cropper.faces(patches, self.patches(patches, progress))

    def features(self, patches: Sequence[Patch], progress: Progress = no_progress) -> Array:
        """(n, d) for patches that name stored features."""
        try:
            return np.array([np.frombuffer(row, "<f4") for row in self.patches(patches, progress)])
        except FacerecError:
            raise
        except (ValueError, TypeError) as error:
            raise DamagedError("a description that it keeps cannot be read") from error


class JoinedStores(PhotoStore):
    """The photos with these digests are in the first store, and all others in the second."""

    def __init__(self, digests: Container[str], first: PhotoStore, second: PhotoStore) -> None:
        self._digests, self._stores = digests, {True: first, False: second}

    def original(self, digest: str) -> bytes:
        return self._stores[digest in self._digests].original(digest)

    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]:
        found: dict[Patch, bytes] = {}
        for first, store in self._stores.items():
            found |= store.saved_patches(
                [p for p in wanted if (p.digest in self._digests) == first]
            )
        return found

    def save_patches(self, made: dict[Patch, bytes]) -> None:
        for first, store in self._stores.items():
            store.save_patches(
                {p: c for p, c in made.items() if (p.digest in self._digests) == first}
            )
