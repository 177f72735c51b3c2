"""Take a collection of photos to a trained model, and keep each step's result."""

import dataclasses
import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, TypeVar

from facerec._support.arrays import Array
from facerec._support.cache import Memo, lazy_property
from facerec._support.threads import Progress, no_progress
from facerec.errors import FacerecError
from facerec.evaluation.calibration import MIN_PEOPLE, Calibration, calibrate
from facerec.evaluation.impostors import Impostors, measure_impostors
from facerec.faces.crops import CropKind
from facerec.faces.points import Align, alignment_in_use, needs_detection, points_for
from facerec.faces.store import FaceStore
from facerec.limits import OWNER_LIMITS, Limits
from facerec.loading.exports import exported_settings
from facerec.loading.loading import load_photos
from facerec.methods.eigenfaces import Eigenfaces
from facerec.methods.network import Network
from facerec.methods.recogniser import Recogniser
from facerec.networks.assets import YUNET
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Hints
from facerec.photos.containers.sources import list_path
from facerec.photos.importer import ImportedPhotos
from facerec.photos.manifest import manifest_in
from facerec.photos.names.words import side_named
from facerec.photos.photo import Photo
from facerec.settings import Settings, Split
from facerec.training.choice import MethodChoice, choose_method
from facerec.training.copies import picture_numbers
from facerec.training.dataset import Dataset, dataset_key, make_dataset
from facerec.training.dataset_crops import DatasetCrops
from facerec.training.eigenspace import Eigenspace
from facerec.training.trained import GalleryPhoto, TrainedModel

Value = TypeVar("Value")


@dataclass(frozen=True, repr=False)
class Training:
    """This is a collection under some settings. Each result is computed when first asked for.

    imported: what the files held, if the photos come straight from files.
    with_unnamed: whether photos without a name take part, as they do in sorting.
    """

    collection: Collection
    store: FaceStore
    settings: Settings = field(default_factory=Settings)
    memo: Memo = field(default_factory=Memo)
    progress: Progress = no_progress
    imported: ImportedPhotos = field(default_factory=ImportedPhotos)
    with_unnamed: bool = False

    @classmethod
    def from_path(
        cls,
        data: str | os.PathLike[str],
        settings: Settings | Callable[[Settings], Settings] | None = None,
        progress: Progress = no_progress,
        download: bool = False,
        hints: Hints | None = None,
        limits: Limits = OWNER_LIMITS,
    ) -> Self:
        """Read a folder, a zip or an export.

        settings: an export's own by default; or a function of those.  download: whether missing
        model files may be downloaded.
        """
        listing = list_path(Path(data), limits, hints, progress)
        own = exported_settings(manifest_in(listing))
        chosen = settings(own) if callable(settings) else (settings or own).filled_from(own)
        loaded = load_photos(listing, chosen, progress=progress, download=download)
        found = loaded.found
        lab = cls(Collection(found.photos), loaded, chosen, Memo(), progress, found)
        if not found.photos:
            example = "; {}: {}".format(*found.skipped[0]) if found.skipped else ""
            if "shape" in found.questions:
                example += " (--shape)"
            raise FacerecError(f"There are no photos in {data}{example}.")
        usable = any(points_for(photo, chosen.align) for photo in found.photos)
        if download and not usable and lab.lacks_detector:
            raise FacerecError(
                f"These photos need the face detector. {YUNET.advice}, or use --align none."
            )
        return lab

    def using(self, **changes: Any) -> Self:
        """Give the same photos under changed settings."""
        return dataclasses.replace(self, settings=self.settings.changed(**changes))

    def variant(self, name: str, collection: Collection | None = None, **changes: Any) -> Self:
        """Give changed settings as `using` does, but keep their results beside these."""
        changed = self.using(**changes)
        return dataclasses.replace(
            changed,
            collection=self.collection if collection is None else collection,
            memo=self.memo.within(name),
        )

    def enrolled(self) -> Self:
        """Put every photo on the training side, except those that a Test/ folder holds back."""

        def remark() -> Collection:
            photos = self.collection.photos
            is_test = [
                p.split == "test" and "test" in map(side_named, p.path.split("/")[:-1])
                for p in photos
            ]
            are_all_tests = all(is_test)
            marks = ["test" if own and not are_all_tests else None for own in is_test]
            return Collection(
                photo._replace(split=mark) for photo, mark in zip(photos, marks, strict=True)
            )

        collection = self.memo.get("enrolled photos", self.collection.key, remark)
        return self.variant("enrolled", collection, split=Split.MARKED)

    def keep(self, slot: str, compute: Callable[[], Value], *more_key: Hashable) -> Value:
        """Remember something that follows from this lab's trained model and `more_key`."""
        key = self.dataset.key, repr(self.untrained()), more_key
        return self.memo.get(f"{slot} of {self.method}", key, compute)

    @property
    def lacks_detector(self) -> bool:
        """Tell whether photos are left out for want of the detector."""
        alignment = alignment_in_use(self.collection, self.settings.align)
        return any(needs_detection(photo, alignment) for photo in self.collection.photos)

    @lazy_property
    def choice(self) -> MethodChoice:
        return choose_method(self.settings, self.crops)

    @property
    def method(self) -> str:
        """Give the name of the method that runs, which is never "auto"."""
        return self.choice.name

    def untrained(self) -> Recogniser:
        return self.settings.method_class(self.method).configured(
            self.settings, self.dataset.aligned
        )

    @lazy_property
    def dataset(self) -> Dataset:
        about = self.collection, self.settings, self.with_unnamed
        make = partial(make_dataset, *about, self.picture_numbers)
        return self.memo.get("dataset", dataset_key(*about), make)

    def picture_numbers(self, photos: Sequence[Photo]) -> Array:
        """Give each of these photos a number, which is equal for copies and frames of a burst."""
        are_crops = alignment_in_use(self.collection, Align.AUTO) is Align.NONE
        return picture_numbers(photos, self.store, self.memo, are_crops)

    @lazy_property
    def crops(self) -> DatasetCrops:
        return DatasetCrops(self.dataset, self.store, self.memo, self.progress)

    def model_crops(self, positions: Sequence[int] | Array) -> Array:
        """Give the crops of some of the dataset's photos, as `model` takes them."""
        return self.crops.of(positions, self.crops.cropper(self.untrained().crop))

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

    def fitted_on(self, train: Array, people: Array) -> tuple[Recogniser, Array]:
        """Give a model of just these photos, which show `people`, and every photo's features.

        The template is fitted on these photos too.
        """
        model, crops = self.untrained(), self.crops
        if crops.cropper(model.crop).crop.kind is CropKind.TEMPLATE:
            key = self.dataset.key, train.tobytes()
            dataset = dataclasses.replace(self.dataset, key=key, train=train)
            crops = DatasetCrops(dataset, self.store, self.memo.within("fold"), no_progress)
        features, shape = crops.features(model), crops.cropper(model.crop).crop.array_shape
        return model.fit_features(features[train], people, shape), features

    @lazy_property
    def trained(self) -> TrainedModel:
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
            faces = self.model_crops(train[:: max(1, len(train) // 100)])
            pictures = self.picture_numbers(dataset.photos)[train]
            return calibrate(model, self.features[train], pictures, faces)

        return TrainedModel(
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
