"""Turn a new picture into faces that are prepared just as the gallery's were."""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import fit_similarity, on_one_line
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import cut_patches
from facerec.alignment.detector import face_size
from facerec.alignment.warp import window
from facerec.errors import FacerecError
from facerec.methods.ranking import unit_rows
from facerec.methods.recogniser import flatten
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Points, as_points
from facerec.photos.region import encode, fit_within
from facerec.pipeline.lab import Lab

_SAMPLED_CROPS = 40


@dataclass(frozen=True)
class Query:
    """face: the textbook's face, to show.  seen: what the chosen method compares."""

    face: Array
    seen: Array
    points: Points | None = None
    looks_like_face: bool = True


def query_from_gallery(lab: Lab, position: int) -> Query:
    face, seen = (lab.faces([position], cropper)[0] for cropper in (lab.face_cropper, lab.cropper))
    return Query(face, seen, lab.dataset.points[position])


def query_from_points(lab: Lab, picture: DecodedPhoto, points: Points) -> Query:
    if on_one_line(points):
        raise FacerecError("The points lie on one line, so the face cannot be aligned.")
    if not lab.dataset.aligned:
        return _crop_like_gallery(lab, picture, np.array(points))

    def prepared(cropper: Cropper) -> Array:
        patches = cut_patches(picture, [cropper.patch("", points)])
        return cropper.faces(list(patches), list(patches.values()))[0]

    return Query(prepared(lab.face_cropper), prepared(lab.cropper), points)


def find_queries(lab: Lab, picture: DecodedPhoto) -> list[Query]:
    """One query for each face, largest first. None where points are needed and no face is found."""
    if lab.dataset.aligned:
        faces = lab.detector.detect(picture, bystanders=True) if lab.detector else []
        return [query_from_points(lab, picture, as_points(xy, 2)) for xy in faces]

    height, width = shape = lab.face_cropper.shape
    scale = max(width / picture.width, height / picture.height)
    whole = fit_within(picture.at(scale).grey().pixels, shape)
    usual_xy = _usual_points(lab)
    if lab.detector is None or usual_xy is None:
        return [Query(whole, whole, looks_like_face=_resembles_mean_face(lab, whole))]
    faces = lab.detector.detect(picture, bystanders=True)
    is_crop = (picture.height, picture.width) == shape or (
        len(faces) == 1 and 0.8 < face_size(faces[0]) * scale / face_size(usual_xy) < 1.25
    )
    if not faces or is_crop or lab.settings.align == "none":
        return [Query(whole, whole, looks_like_face=bool(faces))]
    return [_crop_like_gallery(lab, picture, points_xy) for points_xy in faces]


def _crop_like_gallery(lab: Lab, picture: DecodedPhoto, points_xy: Array) -> Query:
    """Cut a face out of a wider scene, to lie where faces lie in the gallery's ready-made crops."""
    usual_xy = _usual_points(lab)
    if usual_xy is None:
        raise FacerecError("This gallery's photos are not aligned, so points cannot be used.")
    height, width = lab.face_cropper.shape
    matrix = fit_similarity(points_xy, usual_xy, np.ones(5))
    face = window(picture, matrix, max(height, width))[:height, :width]
    return Query(face, face, as_points(points_xy, 2))


def _training_sample(lab: Lab) -> Array:
    train = lab.dataset.train
    return train[:: max(1, len(train) // _SAMPLED_CROPS)]


def _usual_points(lab: Lab) -> Array | None:
    """Where the five points lie in the unaligned training faces, if the detector can see them."""
    detector = lab.detector
    if detector is None:
        return None

    def measure() -> Array | None:
        found = [
            detector.detect(DecodedPhoto(encode(face))) for face in lab.faces(_training_sample(lab))
        ]
        points = [faces[0] for faces in found if faces]
        return np.median(points, axis=0) if len(points) >= 0.9 * len(found) else None

    return lab.keep("usual points", measure)


def _resembles_mean_face(lab: Lab, face: Array) -> bool:
    """With no detector to ask: is it at least half as like the mean face as training faces are?"""

    def patterns(faces: Array) -> Array:
        rows = flatten(faces).astype(float)
        return unit_rows(rows - rows.mean(axis=1, keepdims=True))

    known = lab.keep("face patterns", lambda: patterns(lab.faces(_training_sample(lab))))
    mean = known.mean(axis=0)
    return bool(patterns(face[None])[0] @ mean > 0.5 * (known @ mean).min())
