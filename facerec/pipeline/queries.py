"""Turn a new photo into faces that are prepared just as the gallery's were."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import fit_similarity, on_one_line
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import Crop, CropKind
from facerec.alignment.detector import Detector, face_size
from facerec.alignment.warp import window
from facerec.assets import find_detector
from facerec.errors import FacerecError
from facerec.methods.ranking import unit_rows
from facerec.methods.recogniser import flatten
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Points, as_points
from facerec.pipeline.faces import Faces

_SAMPLED_CROPS = 40


@dataclass(frozen=True)
class Query:
    """One face that is asked about. face: gives it as any cropper would."""

    face: Callable[[Cropper], Array]
    points: Points | None = None
    looks_like_face: bool = True


@dataclass(frozen=True)
class TypicalFace:
    """What a gallery of unaligned photos looks like.

    pattern: (height, width), the mean of its faces at one contrast.  least_likeness: to that, of
    any of them.  points: where the five points lie, if the detector can see them.
    """

    pattern: Array
    least_likeness: float
    points: Points | None

    def resembles(self, face: Array) -> bool:
        """With no detector to ask: is it at least half as like the pattern as the gallery is?"""
        return bool(_patterns(face[None])[0] @ self.pattern.ravel() > 0.5 * self.least_likeness)


def typical_face(faces: Faces) -> TypicalFace | None:
    if faces.dataset.aligned:
        return None
    train, points = faces.dataset.train, None
    sample = faces.of(train[:: max(1, len(train) // _SAMPLED_CROPS)])
    if detector := find_detector():
        found = [detector.detect(DecodedPhoto(face)) for face in sample]
        if len(seen := [each[0] for each in found if each]) >= 0.9 * len(found):
            points = as_points(np.median(seen, axis=0))
    patterns = _patterns(sample)
    mean = patterns.mean(axis=0)
    return TypicalFace(mean.reshape(sample.shape[1:]), float((patterns @ mean).min()), points)


def query_at(image: DecodedPhoto, points: Points) -> Query:
    if on_one_line(points):
        raise FacerecError("The points lie on one line, so the face cannot be aligned.")
    return Query(cache(lambda cropper: cropper.face(image, points)), points)


def detected_queries(image: DecodedPhoto, detector: Detector) -> list[Query]:
    return [query_at(image, as_points(xy, 2)) for xy in detector.detect(image, bystanders=True)]


def unaligned_queries(
    image: DecodedPhoto, typical: TypicalFace, detector: Detector | None, may_reframe: bool
) -> list[Query]:
    """The photo as it is; or each face of a wider scene, cut to lie as the gallery's faces do."""
    height, width = shape = typical.pattern.shape
    whole = cache(lambda cropper: cropper.face(image, None))
    if detector is None or typical.points is None:
        plain = whole(Cropper(Crop(CropKind.PLAIN, (height, width))))
        return [Query(whole, looks_like_face=typical.resembles(plain))]
    faces, typical_xy = detector.detect(image, bystanders=True), np.array(typical.points)
    scale = max(width / image.width, height / image.height)
    is_crop = (image.height, image.width) == shape or (
        len(faces) == 1 and 0.8 < face_size(faces[0]) * scale / face_size(typical_xy) < 1.25
    )
    if not faces or is_crop or not may_reframe:
        return [Query(whole, looks_like_face=bool(faces))]

    def reframed(points_xy: Array) -> Query:
        matrix = fit_similarity(points_xy, typical_xy, np.ones(5))
        like_gallery = DecodedPhoto(window(image, matrix, max(shape), colour=True)[:height, :width])
        return Query(
            cache(lambda cropper: cropper.face(like_gallery, None)), as_points(points_xy, 2)
        )

    return [reframed(points_xy) for points_xy in faces]


def _patterns(faces: Array) -> Array:
    rows = flatten(faces).astype(float)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
