"""Open one photo, however a caller has it."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.photos.annotations.pairing import LANDMARK_ENDINGS, MAX_TEXT_BYTES
from facerec.photos.annotations.point_file import check_inside, parse_points
from facerec.photos.annotations.text import decode_text
from facerec.photos.photo import Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto

PhotoSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array


def open_photo(source: PhotoSource) -> DecodedPhoto:
    if isinstance(source, str | os.PathLike):
        source = read_file(Path(source), OWNER_LIMITS.file_bytes)
    elif isinstance(source, bytearray | memoryview):
        source = bytes(source)
    if not isinstance(source, bytes | Image.Image | np.ndarray):
        kind = type(source).__name__
        raise FacerecError(f"A photo is a path, bytes, a Pillow image or an array, got {kind}.")
    return DecodedPhoto(source)


def points_beside(source: PhotoSource, image: DecodedPhoto) -> Points | None:
    """Read the points in a landmark file with the photo's name, if the photo is a file."""
    if not isinstance(source, str | os.PathLike):
        return None
    for ending in (*LANDMARK_ENDINGS, *map(str.upper, LANDMARK_ENDINGS)):
        for beside in (Path(source).with_suffix(ending), Path(f"{os.fspath(source)}{ending}")):
            if os.path.isfile(beside):
                points_xy = parse_points(
                    decode_text(read_file(beside, MAX_TEXT_BYTES)), beside.name
                )
                check_inside(points_xy, image.width, image.height)
                return as_points(points_xy)
    return None


def read_file(path: Path, most_bytes: int) -> bytes:
    if not os.path.isfile(path):
        raise FacerecError(f"{path.name} is not a file")
    try:
        if path.stat().st_size > most_bytes:
            raise FacerecError(f"{path.name} is too large")
        return path.read_bytes()
    except OSError as error:
        raise FacerecError(f"{path.name} cannot be read ({error.strerror})") from error
