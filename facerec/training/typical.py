"""Describe what a gallery of unaligned photos looks like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, flatten, unit_rows
from facerec.faces.detector import Detector, face_size
from facerec.photos.photo import Photo, Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto

_STEADY = 0.03  # of a face's width: no more than the detector's own unsteadiness


@dataclass(frozen=True)
class TypicalFace:
    """This is the typical face of a gallery of ready-made crops.

    pattern: (height, width), the mean of its faces at one contrast.
    least_likeness: of any of them to that.  points: where the five points lie, if the detector can
    tell.  steady: they lie there in every crop, more surely than the detector could say for each.
    """

    pattern: Array
    least_likeness: float
    points: Points | None = None
    steady: bool = True

    def resembles(self, face: Array) -> bool:
        """Tell, without a detector, whether a face is at least half as typical as the others."""
        return bool(_patterns(face[None])[0] @ self.pattern.ravel() > 0.5 * self.least_likeness)


def typical_face(photos: Sequence[Photo], faces: Array, detector: Detector | None) -> TypicalFace:
    """Measure the typical face on a sample of the gallery's photos and their crops."""
    patterns = _patterns(faces)
    mean = patterns.mean(axis=0)
    looks = mean.reshape(faces.shape[1:]), float((patterns @ mean).min())
    if detector is None:
        return TypicalFace(*looks)
    found = [
        photo.detected
        if photo.shape == face.shape and photo.detected is not None
        else detector.detect(DecodedPhoto(face))
        for photo, face in zip(photos, faces, strict=True)
    ]
    if len(seen := np.array([each[0] for each in found if len(each)])) >= 0.9 * len(found):
        middle = np.median(seen, axis=0)
        spread = np.median(abs(seen - middle).mean(axis=(1, 2))) / face_size(middle)
        return TypicalFace(*looks, as_points(middle), bool(spread < _STEADY))
    # Crops too tight or too dark to be seen one by one often add up to a clear face.
    in_mean = detector.detect(DecodedPhoto(faces.mean(axis=0)))
    return TypicalFace(*looks, as_points(in_mean[0]) if in_mean else None)


def _patterns(faces: Array) -> Array:
    rows = flatten(faces).astype(float)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
