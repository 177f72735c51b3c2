"""Take clicks on streamlit-drawable-canvas, and turn them into points of a photo.

One see-through canvas lies over the photo. Its key and its drawing never change, as either would
drop a click that it has yet to report. It draws freehand, so a click is a stroke of no length.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import streamlit as st
from streamlit_drawable_canvas import st_canvas

from facerec.ui import internals

SIDE = 1000  # in its own pixels; the browser scales it to the photo
ABOUT_THE_CANVAS = {"side": SIDE, "names": internals.FOR_THE_CANVAS}
_SAME_CLICK = 0.01  # of the side

Click: TypeAlias = tuple[float, float]  # across and down the canvas, from 0 to 1


def frame(key: str) -> Any:
    """Give the container that holds a canvas and the picture that it is to cover."""
    return st.container(key=f"canvas-frame {key}", gap=None)


def show_canvas(key: str, stroke_colour: str = "transparent", stroke_width: int = 1) -> None:
    with st.container(key=f"canvas-box {key}"):
        st_canvas(
            stroke_width=stroke_width,
            stroke_color=stroke_colour,
            width=SIDE,
            height=SIDE,
            drawing_mode="freedraw",
            key=f"canvas {key}",
        )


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
