"""Give a dataset's faces as each method sees them, and their features, kept photo by photo."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import Memo, lazy_property
from facerec._support.threads import Progress
from facerec.alignment.template import Template, fit_template
from facerec.faces.cropper import Cropper
from facerec.faces.crops import TEXTBOOK_FACE, Crop, CropKind
from facerec.faces.detector import find_detector
from facerec.faces.patches import PatchKey
from facerec.faces.store import FaceStore
from facerec.methods.recogniser import Recogniser
from facerec.photos.photo import Points, as_points
from facerec.training.dataset import Dataset
from facerec.training.typical import TypicalFace, typical_face

_FACES_AT_ONCE = 500
_TYPICAL_OF = 40


@dataclass(frozen=True)
class _Features:
    recipe: Hashable
    row_of: dict[PatchKey, int]
    rows: Array


@dataclass(frozen=True)
class DatasetCrops:
    dataset: Dataset
    store: FaceStore
    memo: Memo
    progress: Progress

    @lazy_property
    def template(self) -> Template:
        """Give the template, fitted on the training photos only."""
        points, train = self.dataset.points, self.dataset.train
        return self.memo.get(
            "template",
            self.dataset.key,
            lambda: fit_template(np.array([points[at] for at in train])),
        )

    @lazy_property
    def typical(self) -> TypicalFace | None:
        """Give the typical face of ready-made crops, or None where the photos are aligned."""
        if self.dataset.aligned:
            return None
        dataset, detector = self.dataset, find_detector()
        plain = [at for at in dataset.train if not dataset.points[at]] or list(dataset.train)
        sample = np.array(plain[:: max(1, len(plain) // _TYPICAL_OF)])

        def measure() -> TypicalFace:
            faces = self.of(sample, Cropper(self._plain(TEXTBOOK_FACE), template=None))
            return typical_face(dataset.pick(sample), faces, detector)

        return self.memo.get("typical face", (dataset.key, not detector), measure)

    def cropper(self, crop: Crop = TEXTBOOK_FACE) -> Cropper:
        """Give the cropper for a crop.

        Where the photos are not aligned, it takes them as they are.
        """
        if not (self.dataset.aligned or crop.needs_points):
            framed = self.typical if any(self.dataset.points) else None
            return Cropper(self._plain(crop), framed.points if framed else None)
        if crop.kind is not CropKind.TEMPLATE:
            return Cropper(crop)
        # Rounded, so that one moved point among thousands leaves the other faces as they are.
        return Cropper(self._sized(crop), as_points(self.template.points_xy, decimals=1))

    def of(self, positions: Sequence[int] | Array, cropper: Cropper | None = None) -> Array:
        """Give the textbook's faces, unless a cropper is given."""
        cropper = cropper or self.cropper()
        return self.store.crops(cropper, self._patches(positions, cropper), self.progress)

    def features(self, method: Recogniser) -> Array:
        """Give one row for each of the dataset's photos.

        Rows of unchanged photos are carried over.
        """
        cropper = self.cropper(method.crop)
        recipe = cropper, method.features_key

        def describe(earlier: _Features | None) -> _Features:
            patches = self._patches(range(len(self.dataset.photos)), cropper)
            known = earlier.row_of if earlier and earlier.recipe == recipe else {}
            rows = [earlier.rows[known[p]] if earlier and p in known else None for p in patches]
            missing = [at for at, row in enumerate(rows) if row is None]
            for start in range(0, len(missing), _FACES_AT_ONCE):
                some = missing[start : start + _FACES_AT_ONCE]
                described = self._describe(method, cropper, [patches[at] for at in some])
                for at, row in zip(some, described, strict=True):
                    rows[at] = row
                self.progress("Describing faces", start + len(some), len(missing))
            return _Features(recipe, {p: at for at, p in enumerate(patches)}, np.array(rows))

        typical = self.typical if cropper.crop.needs_points else None
        key = self.dataset.photos_key, recipe, typical and (typical.points, typical.steady)
        return self.memo.update(f"features of {method.title}", key, describe).rows

    def _describe(self, method: Recogniser, cropper: Cropper, patches: list[PatchKey]) -> Array:
        if not method.stored_features:
            return method.features(self.store.crops(cropper, patches, self.progress))
        features = method.recipe().features
        stored = [patch._replace(features=features) for patch in patches]
        return self.store.features(stored, self.progress)

    def _plain(self, crop: Crop) -> Crop:
        shape = self.dataset.crop_shape or TEXTBOOK_FACE.shape
        return replace(crop, kind=CropKind.PLAIN, shape=shape)

    def _sized(self, crop: Crop) -> Crop:
        side = self.dataset.face_size
        return replace(crop, shape=(side, side)) if crop == TEXTBOOK_FACE else crop

    def _patches(self, positions: Sequence[int] | Array, cropper: Cropper) -> list[PatchKey]:
        photos, points = self.dataset.photos, self.dataset.points
        typical = self.typical if cropper.crop.needs_points else None

        def points_of(at: int) -> Points | None:
            if points[at] or not typical:
                return points[at]
            return photos[at].given or (not typical.steady and photos[at].points) or typical.points

        return [cropper.patch(photos[at].digest, points_of(at)) for at in positions]
