"""Mark out a face in a picture, and cut one head from among several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facerec._support.arrays import Array
from facerec.faces.detector import face_size, same_face
from facerec.photos.pictures.region import Region

# These are the two corners of a box, from the face's middle, in face widths.
_FACE_BOX = np.array([[-0.6, -0.8], [0.6, 0.65]])
_HEAD_BOX = np.array([[-1.2, -1.2], [1.2, 1.2]])
_GREY = 128


def face_corners(points_xy: Array) -> Array:
    """Give the top-left and bottom-right corners (2, 2) of a box around the face."""
    return points_xy.mean(axis=0) + face_size(points_xy) * _FACE_BOX


def head_alone(picture: Region, points_xy: Array, faces: Sequence[Array]) -> Region:
    """Cut out one head, and paint over whatever would show of the picture's other faces."""
    head = picture.cut(*(points_xy.mean(axis=0) + face_size(points_xy) * _HEAD_BOX))
    rows, columns = np.indices(head.pixels.shape[:2])
    pixels_xy = head.to_photo(np.dstack([columns, rows]))

    def distances(face_xy: Array) -> Array:
        """Give each pixel's distance from the face's middle, which is 1 at its box's edge."""
        low, high = face_corners(face_xy)
        return (abs(2 * pixels_xy - low - high) / (high - low)).max(axis=-1)

    # Where two faces' boxes overlap, a pixel belongs to the nearer face.
    pixels, limit = head.pixels.copy(), distances(points_xy).clip(max=1)
    for other_xy in faces:
        if not same_face(other_xy, points_xy):
            pixels[distances(other_xy) < limit] = _GREY
    return replace(head, pixels=pixels)
