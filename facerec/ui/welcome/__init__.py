"""Show the first screen's picture of the journey. Its faces are the drawn sample's."""

from functools import cache
from pathlib import Path

import streamlit as st

from facerec._support.markup import data_uri

HEADING = "facerec"
SENTENCE = (
    "A face-recognition lab: line faces up by five points, learn their eigenfaces, and see who "
    "matches whom."
)
STEPS = {
    "photo": "A photo",
    "points": "Five points",
    "aligned": "Aligned, 64×64",
    "eigenfaces": "Eigenfaces",
    "match": "The match",
}


def show_journey() -> None:
    st.html(_journey())


def _picture(name: str) -> str:
    return data_uri((Path(__file__).parent / f"{name}.jpg").read_bytes(), "JPEG")


@cache
def _journey() -> str:
    steps = (
        '<figure style="flex:1;margin:0;max-width:170px;font-size:clamp(11px,3vw,15px)">'
        f'<img src="{_picture(name)}" '
        f'alt="" style="width:100%;border-radius:8px"><figcaption>{caption}</figcaption></figure>'
        for name, caption in STEPS.items()
    )
    arrow = '<span aria-hidden="true" style="margin-top:min(6vw,70px)">›</span>'
    return f'<div style="display:flex;gap:min(1vw,14px)">{arrow.join(steps)}</div>'
