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
from facerec.pipeline.choice import candidates
from facerec.settings import Align, Settings


@dataclass(frozen=True)
class PatchPlan:
    """one_run: whether only these settings will be run. If not, no change should have to wait."""

    settings: Settings
    one_run: bool = False

    @lazy_property
    def methods(self) -> list[type[Recogniser]]:
        """The one that is expected to run, if any can."""
        return candidates(self.settings)[:1]

    @property
    def is_costly(self) -> bool:
        return any(method.stored_features for method in self.methods)

    @property
    def needs_points(self) -> bool:
        return any(method.crop.needs_points for method in self.methods)

    def detail_needed(self, points_xy: Array) -> float | None:
        return detail_needed(points_xy, [*self._cheap_crops, *(m.crop for m in self.methods)])

    def of_face(self, photo: Photo, points: Points | None) -> list[Patch]:
        if not points or on_one_line(points):
            return []
        crops = self._cheap_crops + [PORTRAIT] * (not photo.is_small and not self.one_run)
        costly = [method for method in self.methods if method.stored_features]
        return [Patch(photo.digest, crop, points) for crop in crops] + [
            Patch(photo.digest, method.crop, points, method.stored_features) for method in costly
        ]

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
        methods = self.methods if self.one_run else map(method_class, METHODS)
        crops = [method.crop for method in methods if not method.stored_features]
        return list(dict.fromkeys(crops if self.one_run else [TEXTBOOK_FACE, *crops]))
