"""Hold all that a trained model consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from facerec.evaluation.calibration import Calibration
from facerec.evaluation.impostors import Impostors
from facerec.faces.cropper import Cropper
from facerec.methods.recogniser import Recogniser
from facerec.photos.photo import Points
from facerec.settings import Settings
from facerec.training.typical import TypicalFace


class GalleryPhoto(NamedTuple):
    path: str
    person: str


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """This is a recogniser with its crop, its gallery's names and what its verdicts rest on.

    The last three parts are asked for only when needed, as they take time to work out.

    calibration: gives None where the gallery is too small for one.
    typical_face: gives None for an aligned gallery.
    given_points: by the digest of a picture's pixels, for queries that are known photos.
    """

    settings: Settings
    cropper: Cropper
    recogniser: Recogniser
    gallery: tuple[GalleryPhoto, ...]
    calibration: Callable[[], Calibration | Impostors | None]
    typical_face: Callable[[], TypicalFace | None]
    given_points: Callable[[], Mapping[str, Points]]
