"""Spoil a face in the ways that defeat recognisers, and see how each method answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine
from facerec.faces.cropper import Cropper
from facerec.faces.crops import Crop, CropKind
from facerec.lab.lab import Lab
from facerec.photos.photo import Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.queries import Query, query_at


class Stroke(NamedTuple):
    """This is a line of paint. Its points and its width are shares of the picture's width."""

    points: Sequence[tuple[float, float]]
    width: float
    colour: str


@dataclass(frozen=True)
class Damage:
    """This says how to spoil a face. The blur and the shift are shares of the picture's width.

    light: from -1, all from the left, to 1, all from the right.  turn: in degrees, clockwise.
    """

    strokes: Sequence[Stroke] = ()
    blur: float = 0
    light: float = 0
    turn: float = 0
    shift: float = 0


class Portrait(NamedTuple):
    """This is a picture of one head, with its points if the gallery is aligned."""

    pixels: Array
    points: Points | None


def portrait_of(lab: Lab, query: Query, side: int) -> Portrait:
    if not (lab.dataset.aligned and query.points):
        return Portrait(query.face(lab.crops.cropper()), None)
    crop = Crop(CropKind.HEAD, (side, side), colour=True)
    points_xy = np.array(query.points)
    moved = as_points(apply_affine(crop.matrix(points_xy), points_xy))
    return Portrait(query.face(Cropper(crop)), moved)


def broken(portrait: Portrait, damage: Damage) -> Portrait:
    """Spoil the picture. The points stay where they were, or alignment would undo a turn."""
    import cv2

    image = Image.fromarray(portrait.pixels)
    width, pen = image.width, ImageDraw.Draw(image)
    for stroke in damage.strokes:
        line = [(x * width, y * width) for x, y in stroke.points]
        pen.line(line, stroke.colour, round(stroke.width * width))
        for centre in line:
            pen.circle(centre, stroke.width * width / 2, stroke.colour)
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(damage.blur * width)))
    gain = (1 + damage.light * np.linspace(-2, 2, width)).clip(0)
    lit = np.rint(pixels * (gain[:, None] if pixels.ndim == 3 else gain)).clip(0, 255)
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (image.height - 1) / 2), -damage.turn, 1)
    matrix[0, 2] += damage.shift * width
    moved = cv2.warpAffine(
        lit.astype(np.uint8), matrix, image.size, borderMode=cv2.BORDER_REPLICATE
    )
    return portrait._replace(pixels=moved)


def as_query(lab: Lab, portrait: Portrait) -> Query:
    image = DecodedPhoto(portrait.pixels)
    if portrait.points:
        return query_at(image, portrait.points)
    return lab.identifier.find_faces(image)[0]  # a ready-made crop is always one query
