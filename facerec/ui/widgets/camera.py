"""Take a few photos of one person."""

import base64
import binascii
import hashlib
from collections.abc import Callable

import streamlit as st

from facerec.errors import FacerecError
from facerec.faces.detector import find_detector, main_face
from facerec.limits import MB
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.ui.components import Command
from facerec.ui.state.session import PrivateWork, Shot
from facerec.ui.widgets.commands import commanding
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.tiles import Tile, show_tiles

_MOST_SHOTS, _MOST_BYTES = 10, 16 * MB
_LONG_SIDE = 4096  # as much as any webcam or phone gives by default


def show_camera(
    key: str, keep: Callable[[bytes], None], taken: int | None = None, long_side: int = _LONG_SIDE
) -> None:
    """Show the camera, and give `keep` each shot as a JPEG of at most that size.

    taken: where several shots are wanted, how many usable ones there are so far.
    """

    def receive(command: Command) -> None:
        keep(sent_jpeg(command))

    data = {"taken": taken, "several": taken is not None, "longSide": long_side}
    commanding("camera", key, data, receive)


def sent_jpeg(command: Command) -> bytes:
    try:
        return base64.b64decode(command["jpeg"][:_MOST_BYTES])
    except binascii.Error as error:
        raise FacerecError("That photo did not arrive whole. Take it again.") from error


def take_shots(private: PrivateWork) -> None:
    """Show the camera. Its shots gather in the session's `private.shots`."""

    def keep(content: bytes) -> None:
        if len(private.shots) >= _MOST_SHOTS:
            raise FacerecError(f"{_MOST_SHOTS} photos at a time is the limit.")
        image, detector = DecodedPhoto(content, _LONG_SIDE**2), find_detector()
        faces = detector.detect(image) if detector else None
        fault = ""
        if faces is not None and main_face(faces) is None:
            fault = f"{len(faces)} faces" if faces else "No face"
        private.shots[content] = Shot(picture_uri(image.overview(160).pixels, "JPEG"), fault)

    def drop(number: int) -> None:
        private.shots = {c: shot for c, shot in private.shots.items() if _number(c) != number}

    show_camera("camera", keep, taken=sum(not shot.fault for shot in private.shots.values()))
    tiles = [
        Tile([shot.picture], shot.fault, tone="doubtful" if shot.fault else "", id=_number(content))
        for content, shot in private.shots.items()
    ]
    show_tiles(tiles, "shots", 72, on_click=drop, square=True)
    st.caption("Click a photo to drop it." if tiles else "")


def shots_as_files(private: PrivateWork) -> list[tuple[str, bytes]]:
    return [(f"camera {_number(content):08x}.jpg", content) for content in private.shots]


def _number(content: bytes) -> int:
    return int(hashlib.sha256(content).hexdigest()[:8], 16)
