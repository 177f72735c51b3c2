"""Which patches to make while a photo is decoded anyway. Any others are made when asked for."""

from dataclasses import dataclass

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec.alignment.affine import on_one_line
from facerec.alignment.crops import (
    PORTRAIT,
    TEXTBOOK_FACE,
    THUMBNAIL,
    Crop,
    CropKind,
    Patch,
    detail_needed,
)
from facerec.methods import METHODS, method_class
from facerec.methods.recogniser import Recogniser
from facerec.photos.photo import Photo, Points
from facerec.pipeline.choice import expected_method
from facerec.settings import Align, Settings


@dataclass(frozen=True)
class PatchPlan:
    """one_run: whether only these settings will be run. If not, no change should have to wait."""

    settings: Settings
    one_run: bool = False

    @lazy_property
    def method(self) -> type[Recogniser] | None:
        return expected_method(self.settings)

    @property
    def is_costly(self) -> bool:
        return bool(self.method and self.method.stored_features)

    @property
    def needs_points(self) -> bool:
        return bool(self.method and self.method.crop.needs_points)

    def detail_needed(self, points_xy: Array) -> float | None:
        own = [self.method.crop] if self.method else []
        return detail_needed(points_xy, self._cheap_crops + own)

    def of_face(self, photo: Photo, points: Points | None) -> list[Patch]:
        if not points or on_one_line(points):
            return []
        crops = self._cheap_crops + [PORTRAIT] * (not photo.is_small and not self.one_run)
        patches = [Patch(photo.digest, crop, points) for crop in crops]
        if self.method and self.is_costly:
            patches.append(
                Patch(photo.digest, self.method.crop, points, self.method.stored_features)
            )
        return patches

    def of_photo(self, photo: Photo, points: Points | None) -> list[Patch]:
        patches = self.of_face(photo, points)
        if photo.is_small:  # it may be a ready-made crop
            plain = [] if patches and photo.given else [Crop(CropKind.PLAIN, photo.shape)]
        else:
            unaligned = self.settings.align is Align.NONE or not self.one_run
            plain = [Crop(CropKind.PLAIN)] * unaligned
        return patches + [Patch(photo.digest, crop) for crop in (*plain, THUMBNAIL)]

    @lazy_property
    def _cheap_crops(self) -> list[Crop]:
        if self.one_run:
            own = [self.method.crop] if self.method and not self.is_costly else []
            return list(dict.fromkeys([TEXTBOOK_FACE, *own]))  # bursts are found in the first
        crops = [method.crop for method in map(method_class, METHODS) if not method.stored_features]
        return list(dict.fromkeys([TEXTBOOK_FACE, *crops]))
