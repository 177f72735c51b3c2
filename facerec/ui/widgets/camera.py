"""Take a few photos of one person."""

import base64
import binascii
import hashlib
from collections.abc import Callable

import streamlit as st

from facerec.errors import FacerecError
from facerec.limits import MB
from facerec.photos.decoding import DecodedPhoto
from facerec.ui.components import Command
from facerec.ui.state.session import Held
from facerec.ui.widgets.actions import commanding
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.tiles import Tile, show_tiles

_MOST_SHOTS, _MOST_BYTES, _MOST_PIXELS = 10, 2 * MB, 4_000_000


def show_camera(taken: int, keep: Callable[[bytes], None]) -> None:
    """keep: gets each shot as a JPEG, which the browser has scaled down."""

    def receive(command: Command) -> None:
        try:
            content = base64.b64decode(command["jpeg"][:_MOST_BYTES])
        except binascii.Error as error:
            raise FacerecError("That photo did not arrive whole. Take it again.") from error
        keep(content)

    commanding("camera", "camera", {"taken": taken}, receive)


def take_shots(held: Held) -> None:
    """They gather in `held.shots`."""

    def keep(content: bytes) -> None:
        if len(held.shots) >= _MOST_SHOTS:
            raise FacerecError(f"{_MOST_SHOTS} photos at a time is the limit.")
        small = DecodedPhoto(content, _MOST_PIXELS).overview(160)
        held.shots[content] = picture_uri(small.pixels, "JPEG")

    def drop(number: int) -> None:
        held.shots = {c: uri for c, uri in held.shots.items() if _number(c) != number}

    show_camera(len(held.shots), keep)
    tiles = [Tile([uri], id=_number(content)) for content, uri in held.shots.items()]
    show_tiles(tiles, "shots", 72, on_click=drop, square=True)
    st.caption("Click a photo to drop it." * bool(tiles))


def shots_as_files(held: Held) -> list[tuple[str, bytes]]:
    return [(f"camera {_number(content):08x}.jpg", content) for content in held.shots]


def _number(content: bytes) -> int:
    return int(hashlib.sha256(content).hexdigest()[:8], 16)
