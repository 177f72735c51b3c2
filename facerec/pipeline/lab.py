"""Photos + settings -> trained recogniser: the one path for app, command line and Python."""

import dataclasses
import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import Memo, lazy_property
from facerec._support.threads import Progress, no_progress
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import HEAD_CLOSE_UP, Patch
from facerec.alignment.detector import Detector
from facerec.alignment.template import Template, fit_template
from facerec.assets import find_detector
from facerec.errors import FacerecError
from facerec.evaluation.accuracy_by_k import accuracy_by_k
from facerec.evaluation.calibration import Calibration, calibrate
from facerec.evaluation.metrics import Evaluation, evaluate
from facerec.limits import OWNER_LIMITS
from facerec.methods.eigenfaces import Eigenfaces
from facerec.methods.pca import PCA
from facerec.methods.recogniser import Recogniser, flatten
from facerec.photos.collection import Collection, PhotoStore
from facerec.photos.importer import ImportedPhotos, read_listing
from facerec.photos.photo import as_points
from facerec.photos.sources import list_path
from facerec.pipeline.dataset import Dataset, make_dataset
from facerec.settings import METHODS, Settings

Value = TypeVar("Value")
CURVE_COMPONENTS = 500
_FACES_AT_ONCE = 500


def method_class(name: str) -> type[Recogniser]:
    return resolve_name(METHODS[name])


@dataclass(frozen=True)
class Lab:
    """A gallery under some settings. Each result is computed when first asked for, then kept."""

    collection: Collection
    pixels: PhotoStore
    settings: Settings = field(default_factory=Settings)
    detector: Detector | None = None
    memo: Memo = field(default_factory=Memo)
    progress: Progress = no_progress

    @classmethod
    def from_path(
        cls,
        data: str | os.PathLike[str],
        settings: Settings | None = None,
        progress: Progress = no_progress,
    ) -> "Lab":
        """From a folder or a zip. `pixels` is then the `Import`, with its skipped files."""
        settings = settings or Settings()
        detector = find_detector()
        listing = list_path(Path(data), OWNER_LIMITS)
        found: ImportedPhotos = read_listing(listing, settings.align, detector, progress=progress)
        return cls(Collection(found.photos), found, settings, detector, progress=progress)

    def using(self, **changes: Any) -> "Lab":
        """The same photos under changed settings."""
        return dataclasses.replace(self, settings=dataclasses.replace(self.settings, **changes))

    def without_and_with_alignment(self) -> tuple["Lab", "Lab"]:
        """Two labs on the same photos and the same split."""

        def variant(name: str, collection: Collection, align: str) -> Lab:
            memo = dataclasses.replace(self.memo, owner=f"{self.memo.owner} {name}")
            return dataclasses.replace(self.using(align=align), collection=collection, memo=memo)

        aligned = self if self.dataset.aligned else variant("aligned", self.collection, "both")
        same_photos = aligned.keep("usable photos", lambda: Collection(aligned.dataset.photos))
        return variant("unaligned", same_photos, "none"), aligned

    def keep(self, slot: str, compute: Callable[[], Value], *more_key: Hashable) -> Value:
        """Remember something that follows from this lab's trained model and `more_key`."""
        key = self._dataset_key, repr(self.untrained()), more_key
        return self.memo.get(f"{slot} of {self.settings.method}", key, compute)

    @property
    def _dataset_key(self) -> Hashable:
        s = self.settings
        return self.collection.key, s.align, s.split, s.train_per_person, s.seed

    @lazy_property
    def dataset(self) -> Dataset:
        return self.memo.get(
            "plan", self._dataset_key, lambda: make_dataset(self.collection, self.settings)
        )

    @lazy_property
    def template(self) -> Template:
        """Of the training photos only."""
        return self.memo.get(
            "template",
            self._dataset_key,
            lambda: fit_template(np.array([self.dataset.points[at] for at in self.dataset.train])),
        )

    @lazy_property
    def face_cropper(self) -> Cropper:
        """The textbook's face: aligned to 64×64, or the photo as it is."""
        if self.dataset.aligned:
            # Rounded, so that one moved point among thousands leaves the other faces as they are.
            return Cropper("patch", template=as_points(self.template.points_xy, decimals=1))
        shape = self.collection.crop_shape
        return Cropper("plain", shape) if shape else Cropper("plain")

    @property
    def cropper(self) -> Cropper:
        """What the chosen method sees."""
        return (
            Cropper("head") if self.untrained().get_params().get("close_up") else self.face_cropper
        )

    def untrained(self) -> Recogniser:
        s, method = self.settings, method_class(self.settings.method)
        offered = {
            "variance": s.variance,
            "equalise": s.equalise,
            "drop_first": s.drop_first,
            "distance": s.distance,
            "close_up": HEAD_CLOSE_UP if self.dataset.aligned else None,
        } | ({"n_components": s.components} if method is Eigenfaces else {})
        return method(
            **{f.name: offered[f.name] for f in dataclasses.fields(method) if f.name in offered}
        )

    def faces(self, positions: Sequence[int] | Array, cropper: Cropper | None = None) -> Array:
        """The faces of some of the plan's photos; the textbook's by default."""
        cropper = cropper or self.face_cropper
        patches = self._patches(positions, cropper)
        return cropper.faces(patches, self.pixels.patches(patches, self.progress))

    def _patches(self, positions: Sequence[int] | Array, cropper: Cropper) -> list[Patch]:
        return [
            cropper.patch(self.dataset.photos[at].digest, self.dataset.points[at])
            for at in positions
        ]

    @property
    def _features_recipe(self) -> Hashable:
        return self.cropper, self.untrained().get_params().get("equalise")

    @lazy_property
    def features(self) -> Array:
        """One row for each of the plan's photos. Rows of unchanged photos are carried over."""
        recipe, cropper = self._features_recipe, self.cropper

        def describe(earlier: _Features | None) -> _Features:
            patches = self._patches(range(len(self.dataset.photos)), cropper)
            known = earlier.row_of if earlier and earlier.recipe == recipe else {}
            rows = [earlier.rows[known[c]] if earlier and c in known else None for c in patches]
            missing = [at for at, row in enumerate(rows) if row is None]
            for start in range(0, len(missing), _FACES_AT_ONCE):
                some = missing[start : start + _FACES_AT_ONCE]
                described = self.untrained().features(self.faces(some, cropper))
                for at, row in zip(some, described, strict=True):
                    rows[at] = row
                self.progress("Describing faces", start + len(some), len(missing))
            return _Features(recipe, {c: at for at, c in enumerate(patches)}, np.array(rows))

        key = self.collection.key, self.dataset.alignment, recipe
        return self.memo.update(f"features of {self.settings.method}", key, describe).rows

    @lazy_property
    def eigen(self) -> "Lab":
        """This lab with eigenfaces as its method."""
        return self if self.settings.method == "eigenfaces" else self.using(method="eigenfaces")

    @lazy_property
    def spectrum(self) -> PCA:
        """All eigenfaces up to the rank: 500 at most, unless the settings ask for more."""
        lab, s = self.eigen, self.settings

        def decompose(options: Eigenfaces) -> PCA:
            return options.decompose(lab.features[lab.dataset.train], CURVE_COMPONENTS)

        key = self._dataset_key, s.equalise
        pca = self.memo.get("spectrum", key, lambda: decompose(Eigenfaces(1)))
        short = s.components > len(pca) if s.components else pca.explained[-1] < s.variance
        if len(pca) < CURVE_COMPONENTS or not short:
            return pca
        options = Eigenfaces(s.components, s.variance)
        return self.memo.get("long spectrum", (key, repr(options)), lambda: decompose(options))

    @lazy_property
    def model(self) -> Recogniser:
        def train() -> Recogniser:
            model, people = self.untrained(), self.dataset.people[self.dataset.train]
            if isinstance(model, Eigenfaces):
                return model.fit_decomposed(self.spectrum, self.features.shape[1:], people)
            return model.fit_features(self.features[self.dataset.train], people)

        return self.keep("model", train)

    @property
    def eigenfaces(self) -> Eigenfaces:
        model = self.eigen.model
        assert isinstance(model, Eigenfaces)
        return model

    @property
    def test(self) -> Array:
        """The plan's test positions, or an error that says how to get some."""
        if not len(self.dataset.test):
            most = int(np.unique(self.dataset.people, return_counts=True)[1].max())
            advice = "Train on fewer photos per person, or mark some as test photos."
            if most == 1:
                advice = "Everyone has just one photo: add a second for some of them."
            raise FacerecError(f"There are no test photos to evaluate on. {advice}")
        return self.dataset.test

    @lazy_property
    def evaluation(self) -> Evaluation:
        test = self.test
        return self.keep(
            "evaluation",
            lambda: evaluate(self.model, self.features[test], self.dataset.people[test]),
        )

    @lazy_property
    def accuracy_by_k(self) -> dict[int, float]:
        """Eigenfaces' top-1 accuracy for every k, whatever the chosen method and k."""
        s, test, people = self.settings, self.test, self.dataset.people
        options = Eigenfaces(drop_first=s.drop_first, distance=s.distance)
        pca = self.spectrum.first(max(CURVE_COMPONENTS, s.components or 0))

        def curve() -> dict[int, float]:
            queries = pca.project(flatten(self.eigen.features[test]))
            accuracy = accuracy_by_k(
                options.compared(pca.weights, pca),
                people[self.dataset.train],
                options.compared(queries, pca),
                people[test],
                options.cosine,
            )
            return dict(enumerate(accuracy.tolist(), start=s.drop_first + 1))

        return self.memo.get(
            "curve", (self._dataset_key, s.equalise, repr(options), len(pca)), curve
        )

    @property
    def round_ks(self) -> list[int]:
        """A few values of k that sum up `accuracy_by_k`."""
        ks = list(self.accuracy_by_k)
        return [k for k in ks if k in (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, ks[-1])]

    @property
    def chosen_k(self) -> int:
        return self.settings.components or self.spectrum.count_for(self.settings.variance)

    @lazy_property
    def calibration(self) -> Calibration:
        def measure() -> Calibration:
            train, model = self.dataset.train, self.model
            features, codes = self.features[train], model.codes_

            def fit(kept: Array) -> Recogniser:
                refit = self.untrained()
                if isinstance(refit, Eigenfaces):  # the same k, as far as fewer photos allow
                    pca = Eigenfaces(model.dimensions).decompose(features[kept])
                    refit.n_components = len(pca)
                    return refit.fit_decomposed(pca, features.shape[1:], codes[kept])
                return refit.fit_features(features[kept], codes[kept])

            return calibrate(fit, features, codes, self.dataset.pictures[train])

        return self.keep("calibration", measure)


@dataclass(frozen=True)
class _Features:
    recipe: Hashable
    row_of: dict[Patch, int]
    rows: Array
