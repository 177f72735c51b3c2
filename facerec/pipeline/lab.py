"""A collection under some settings. The lab only delegates, and keeps what comes back."""

import dataclasses
import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from facerec._support.arrays import Array
from facerec._support.cache import Memo, lazy_property
from facerec._support.threads import Progress, no_progress
from facerec.assets import YUNET
from facerec.errors import FacerecError
from facerec.evaluation.calibration import MIN_PEOPLE, Calibration, calibrate
from facerec.evaluation.impostors import Impostors, measure_impostors
from facerec.evaluation.metrics import Evaluation
from facerec.limits import OWNER_LIMITS
from facerec.methods import method_class
from facerec.methods.eigenfaces import Eigenfaces
from facerec.methods.network import Network
from facerec.methods.recogniser import Recogniser
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Hints
from facerec.photos.containers.sources import list_path
from facerec.photos.importer import ImportedPhotos
from facerec.photos.manifest import manifest_in
from facerec.photos.names.words import side_named
from facerec.photos.photo import Photo
from facerec.pipeline.choice import MethodChoice, choose_method
from facerec.pipeline.copies import picture_numbers
from facerec.pipeline.dataset import Dataset, dataset_key, make_dataset
from facerec.pipeline.detection import alignment_in_use, needs_detection, points_for
from facerec.pipeline.eigenspace import Eigenspace
from facerec.pipeline.faces import Faces
from facerec.pipeline.identifier import GalleryPhoto, Identifier
from facerec.pipeline.loading import load_photos
from facerec.pipeline.photo_store import PhotoStore
from facerec.pipeline.queries import Query
from facerec.pipeline.verdicts import Verdict, VerdictCounts
from facerec.settings import Align, Settings, Split

Value = TypeVar("Value")


@dataclass(frozen=True)
class Lab:
    """Each result is computed when first asked for, then kept.

    imported: what the files held, if the photos come straight from files.
    """

    collection: Collection
    store: PhotoStore
    settings: Settings = field(default_factory=Settings)
    memo: Memo = field(default_factory=Memo)
    progress: Progress = no_progress
    imported: ImportedPhotos = field(default_factory=ImportedPhotos)

    @classmethod
    def from_path(
        cls,
        data: str | os.PathLike[str],
        settings: Settings | Callable[[Settings], Settings] | None = None,
        progress: Progress = no_progress,
        download: bool = False,
        hints: Hints | None = None,
        one_run: bool = False,
    ) -> "Lab":
        """From a folder, a zip or an export.

        settings: an export's own by default; or a function of those.  download: whether missing
        model files may be downloaded.  one_run: skip what only other settings would need.
        """
        listing = list_path(Path(data), OWNER_LIMITS, hints, progress)
        own = manifest.settings if (manifest := manifest_in(listing)) else Settings()
        chosen = settings(own) if callable(settings) else (settings or own).filled_from(own)
        loaded = load_photos(listing, chosen, progress=progress, download=download, one_run=one_run)
        found = loaded.found
        lab = cls(Collection(found.photos), loaded, chosen, Memo(), progress, found)
        if not found.photos:
            example = "; {}: {}".format(*found.skipped[0]) if found.skipped else ""
            example += " (--shape)" * ("shape" in found.questions)
            raise FacerecError(f"There are no photos in {data}{example}.")
        usable = any(points_for(photo, chosen.align) for photo in found.photos)
        if download and not usable and lab.lacks_detector:
            raise FacerecError(
                f"These photos need the face detector. {YUNET.advice}, or use --align none."
            )
        return lab

    def using(self, **changes: Any) -> "Lab":
        """The same photos under changed settings."""
        return dataclasses.replace(self, settings=self.settings.changed(**changes))

    def variant(self, name: str, collection: Collection | None = None, **changes: Any) -> "Lab":
        """As `using`, but its results are kept beside this lab's, not in their place."""
        changed = self.using(**changes)
        return dataclasses.replace(
            changed, collection=collection or self.collection, memo=self.memo.within(name)
        )

    def enrolled(self) -> "Lab":
        """With every photo on the training side, except those that a Test/ folder holds back."""

        def remark() -> Collection:
            photos = self.collection.photos
            held = [
                p.split == "test" and "test" in map(side_named, p.path.split("/")[:-1])
                for p in photos
            ]
            marks = [None] * len(held) if all(held) else ["test" if back else None for back in held]
            return Collection(
                photo._replace(split=mark) for photo, mark in zip(photos, marks, strict=True)
            )

        collection = self.memo.get("enrolled photos", self.collection.key, remark)
        return self.variant("enrolled", collection, split=Split.MARKED)

    def without_and_with_alignment(self) -> tuple["Lab", "Lab"]:
        """Two labs on the same photos and the same split."""
        aligned = self if self.dataset.aligned else self.variant("aligned", align=Align.BOTH)
        same_photos = aligned.keep("usable photos", lambda: Collection(aligned.dataset.photos))
        return self.variant("unaligned", same_photos, align=Align.NONE), aligned

    def keep(self, slot: str, compute: Callable[[], Value], *more_key: Hashable) -> Value:
        """Remember something that follows from this lab's trained model and `more_key`."""
        key = self.dataset.key, repr(self.untrained()), more_key
        return self.memo.get(f"{slot} of {self.method}", key, compute)

    @property
    def lacks_detector(self) -> bool:
        """Whether photos are left out for want of it."""
        alignment = alignment_in_use(self.collection, self.settings.align)
        return any(needs_detection(photo, alignment) for photo in self.collection.photos)

    @lazy_property
    def choice(self) -> MethodChoice:
        return choose_method(self.settings, self.crops)

    @property
    def method(self) -> str:
        """Never "auto"."""
        return self.choice.name

    def untrained(self) -> Recogniser:
        return method_class(self.method).configured(self.settings, self.dataset.aligned)

    @lazy_property
    def dataset(self) -> Dataset:
        key = dataset_key(self.collection, self.settings)
        make = partial(make_dataset, self.collection, self.settings, self.picture_numbers)
        return self.memo.get("dataset", key, make)

    def picture_numbers(self, photos: Sequence[Photo]) -> Array:
        """Give each of these photos a number, which is equal for copies and frames of a burst."""
        are_crops = alignment_in_use(self.collection, Align.AUTO) is Align.NONE
        return picture_numbers(photos, self.store, self.memo, are_crops)

    @lazy_property
    def crops(self) -> Faces:
        return Faces(self.dataset, self.store, self.memo, self.progress)

    def faces(self, positions: Sequence[int] | Array) -> Array:
        """Of some of the dataset's photos, as `model` takes them."""
        return self.crops.of(positions, self.crops.cropper(self.untrained().crop))

    def query(self, position: int) -> Query:
        """One of the dataset's photos, to ask the identifier about."""
        return Query(
            lambda cropper: self.crops.of([position], cropper)[0], self.dataset.points[position]
        )

    @property
    def features(self) -> Array:
        return self.crops.features(self.untrained())

    @lazy_property
    def eigenspace(self) -> Eigenspace:
        self.dataset.require_people(Eigenfaces.least_people)
        return Eigenspace(self.crops, Eigenfaces.configured(self.settings, self.dataset.aligned))

    @property
    def accuracy_by_k(self) -> dict[int, float]:
        return self.eigenspace.accuracy_by_k

    @lazy_property
    def model(self) -> Recogniser:
        def train() -> Recogniser:
            model, train = self.untrained(), self.dataset.train
            self.dataset.require_people(model.least_people)
            if isinstance(model, Eigenfaces):  # one decomposition serves it and Explore
                return self.eigenspace.fit(model)
            shape = self.crops.cropper(model.crop).crop.array_shape
            return model.fit_features(self.features[train], self.dataset.people[train], shape)

        return self.keep("model", train)

    @lazy_property
    def identifier(self) -> Identifier:
        dataset, train, model = self.dataset, self.dataset.train, self.model

        def gallery() -> tuple[GalleryPhoto, ...]:
            return tuple(
                GalleryPhoto(self.imported.locations.get(photo.id, photo.path), photo.person)
                for photo in dataset.pick(train)
            )

        def calibration() -> Calibration | Impostors | None:
            if isinstance(model, Network):
                return measure_impostors(model.embeddings_, model.codes_)
            if len(model.classes_) < MIN_PEOPLE:
                return None
            faces = self.faces(train[:: max(1, len(train) // 100)])
            pictures = self.picture_numbers(dataset.photos)[train]
            return calibrate(model, self.features[train], pictures, faces)

        return Identifier(
            self.settings.changed(method=self.method),
            self.crops.cropper(model.crop),
            model,
            self.keep("gallery", gallery),
            lambda: self.keep("calibration", calibration),
            lambda: self.crops.typical,
            cache(
                lambda: {
                    p.pixel_digest: xy for p in self.collection.photos if (xy := p.trusted_given)
                }
            ),
        )

    @lazy_property
    def evaluation(self) -> Evaluation:
        identifier, test = self.identifier, self.dataset.require_test()
        return self.keep(
            "evaluation",
            lambda: identifier.evaluate(self.features[test], self.dataset.people[test]),
        )

    @lazy_property
    def verdicts(self) -> VerdictCounts | None:
        """What Identify would say of the test photos, where it has a threshold."""
        if self.identifier.threshold.accept is None:
            return None
        return VerdictCounts.of(self.test_verdicts, self.evaluation.right)

    @property
    def test_verdicts(self) -> list[Verdict]:
        """These are the verdicts that Identify would give the test photos, in their order."""

        def judge() -> list[Verdict]:
            test = self.dataset.require_test()
            points = [self.dataset.points[at] for at in test]
            return [verdict for verdict, _ in self.identifier.verdicts(self.features[test], points)]

        return self.keep("verdicts", judge, self.settings.false_accept_rate)
