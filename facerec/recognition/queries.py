"""Turn a new photo into faces that are prepared just as the gallery's were."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import on_one_line
from facerec.errors import FacerecError
from facerec.faces.cropper import Cropper
from facerec.faces.crops import Crop, CropKind
from facerec.faces.detector import Detector, central_face, face_size, main_face
from facerec.photos.photo import Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.training.typical import TypicalFace


@dataclass(frozen=True)
class Query:
    """This is one face that is asked about.

    face: gives it as any cropper would.  features: those that have been worked out so far.
    """

    face: Callable[[Cropper], Array]
    points: Points | None = None
    looks_like_face: bool = True
    features: dict[Hashable, Array] = field(default_factory=dict, compare=False)


def main_query(queries: Sequence[Query], image: DecodedPhoto) -> int | None:
    """Give the place of a photo's main face among its faces, or None if none stands out."""
    if len(queries) < 2:
        return 0
    faces = [np.array(query.points) for query in queries]
    if main_face(faces) is not None:
        return 0
    return central_face(faces, image.width, image.height)


def query_at(image: DecodedPhoto, points: Points) -> Query:
    if on_one_line(points):
        raise FacerecError("The points lie on one line, so the face cannot be aligned.")
    return Query(cache(lambda cropper: cropper.face(image, points)), points)


def detected_queries(image: DecodedPhoto, detector: Detector) -> list[Query]:
    return [query_at(image, as_points(xy, 2)) for xy in detector.detect(image, bystanders=True)]


def unaligned_queries(
    image: DecodedPhoto, typical: TypicalFace, detector: Detector | None, may_reframe: bool
) -> list[Query]:
    """Give the photo as it is, or each face of a wider scene, cut to lie as the gallery's do."""
    height, width = shape = typical.pattern.shape
    found = detector.detect(image, bystanders=True) if detector and typical.points else []
    scale = max(width / image.width, height / image.height)
    is_crop = (image.height, image.width) == shape or (
        len(found) == 1
        and 0.8 < face_size(found[0]) * scale / face_size(np.array(typical.points)) < 1.25
    )
    if found and may_reframe and not is_crop:
        return [reframed_query(image, as_points(points_xy, 2), typical) for points_xy in found]

    @cache
    def face(cropper: Cropper) -> Array:
        if not cropper.crop.needs_points:
            return cropper.face(image, None)
        if found and not (typical.steady and (image.height, image.width) == shape):
            return cropper.face(image, as_points(found[0], 2))
        offset = (np.array([image.width, image.height]) - np.array([width, height]) / scale) / 2
        return cropper.face(image, as_points(np.array(typical.points) / scale + offset))

    plain = face(Cropper(Crop(CropKind.PLAIN, (height, width))))
    hard_to_see = not (detector and typical.points) or typical.steady
    return [Query(face, looks_like_face=bool(found) or (hard_to_see and typical.resembles(plain)))]


def reframed_query(image: DecodedPhoto, points: Points, typical: TypicalFace) -> Query:
    def face(cropper: Cropper) -> Array:
        return replace(cropper, template=typical.points).face(image, points)

    return Query(cache(face), points)
