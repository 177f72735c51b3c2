"""Take clicks on streamlit-drawable-canvas, and turn them into points of a photo, or paint.

For points, one see-through canvas lies over the photo. Its key and its drawing never change, as
either would drop a click that it has yet to report. It draws freehand, so a click is a stroke of no
length.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import streamlit as st
from streamlit_drawable_canvas import st_canvas

from facerec._support.arrays import Array
from facerec.ui import internals
from facerec.ui.widgets.pictures import picture_uri

SIDE = 1000  # in its own pixels; the browser scales it to the photo
ABOUT_THE_CANVAS = {"side": SIDE, "names": internals.FOR_THE_CANVAS}
PAINTING_WIDTH = 320  # it fits a phone
_SAME_CLICK = 0.01  # of the side

Click: TypeAlias = tuple[float, float]  # across and down the canvas, from 0 to 1


def frame(key: str) -> Any:
    """Give the container that holds a canvas and the picture that it is to cover."""
    return st.container(key=f"canvas-frame {key}", gap=None)


def show_canvas(key: str) -> None:
    with st.container(key=f"canvas-box {key}"):
        st_canvas(
            stroke_width=1,
            stroke_color="transparent",
            width=SIDE,
            height=SIDE,
            drawing_mode="freedraw",
            key=f"canvas {key}",
        )


def paint_on(picture: Array, colour: str, width: int) -> list[tuple[list[Click], float, str]]:
    """Let the user paint on a picture, and give each stroke's points, width and colour.

    Lengths are shares of the picture's width. Another picture gets a clean canvas.
    """
    painted = st_canvas(
        stroke_width=width,
        stroke_color=colour,
        background_image=picture_uri(picture),
        width=PAINTING_WIDTH,
        height=round(PAINTING_WIDTH * picture.shape[0] / picture.shape[1]),
        drawing_mode="freedraw",
        key=f"painting {hash(picture.tobytes())}",
    )
    return [
        (
            [(step[-2] / PAINTING_WIDTH, step[-1] / PAINTING_WIDTH) for step in stroke["path"]],
            stroke["strokeWidth"] / PAINTING_WIDTH,
            stroke["stroke"],
        )
        for stroke in (painted.json_data or {}).get("objects", ())
    ]


def clicks_on(key: str) -> list[Click]:
    """Give the place where each stroke that the canvas has reported begins."""
    drawing = (st.session_state.get(f"canvas {key}") or {}).get("drawing") or {}
    starts = [stroke["path"][0] for stroke in drawing.get("raw", {}).get("objects", ())]
    return [(x / SIDE, y / SIDE) for _, x, y in starts]


def reported_click(clicks: Sequence[Click], near: Sequence[float]) -> Click | None:
    """Give the canvas's own report of a click that the editor has marked there, once it is in."""
    nearest = min(reversed(clicks), key=lambda click: math.dist(click, near), default=None)
    return nearest if nearest and math.dist(nearest, near) < _SAME_CLICK else None


def in_photo(click: Click, view: Sequence[float], size: Sequence[float]) -> list[float]:
    """Give a click's place in the photo, where the canvas covers (left, top, width, height)."""
    place = [view[axis] + click[axis] * view[axis + 2] - 0.5 for axis in (0, 1)]
    inside = [min(max(value, 0), side - 1) for value, side in zip(place, size, strict=True)]
    return [math.floor(100 * value + 0.5) / 100 for value in inside]
