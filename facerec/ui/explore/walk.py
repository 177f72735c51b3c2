"""Walk through face space."""

import numpy as np
import streamlit as st

from facerec._support.arrays import Array
from facerec.lab import insights
from facerec.ui.explore import figures
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works, open_view, paged
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.tiles import Tile, show_tiles

_SLIDERS = 6
_MORPH_STEPS = 21


def walk(context: Context) -> None:
    ways = {
        "Sliders": _sliders,
        "±3σ": _extremes,
        "Morph": _morph,
        "Random faces": _random,
    }
    open_view(ways, context)
    how_it_works(
        "Any set of weights is a face, whether or not anyone has it. "
        "Measured in standard deviations σ, real faces mostly lie within three of the mean.",
        r"x = \Psi + \sum_i a_i\,\sigma_i\,u_i, \qquad \sigma_i = \sqrt{\lambda_i}",
    )


def _uris(context: Context, rows: Array) -> list[str]:
    return [picture_uri(row.reshape(context.lab.eigenspace.model.face_shape_)) for row in rows]


@fragment
def _sliders(context: Context) -> None:
    pca = context.lab.eigenspace.spectrum
    picture, controls = st.columns([2, 3], gap="medium")
    with controls.grid(2, min_column_width=140):
        sigmas = [
            st.slider(f"Eigenface {at + 1}", -3.0, 3.0, 0.0, 0.25, "%+.2f σ", key=f"weight {at}")
            for at in range(min(_SLIDERS, len(pca)))
        ]
    with picture:
        uris = _uris(context, insights.faces_at(pca, np.array([sigmas])))
        show_tiles(
            [Tile(uris, note="The mean face plus these weights.")], "walked", 240, png="face"
        )


@fragment
def _extremes(context: Context) -> None:
    pca = context.lab.eigenspace.spectrum
    st.caption("The mean face pushed three standard deviations each way along one eigenface.")
    groups = {}
    for at in paged(range(len(pca)), 12, "extremes"):
        sigmas = np.outer([-3, 3], np.eye(at + 1)[at])
        low, high = _uris(context, insights.faces_at(pca, sigmas))
        groups[f"Eigenface {at + 1}"] = [Tile([low], "−3σ"), Tile([high], "+3σ")]
    show_tiles(groups, "pushed", png="three-sigma")


@fragment
def _morph(context: Context) -> None:
    lab = context.lab
    people = lab.dataset.people[lab.dataset.train]
    names = list(dict.fromkeys(people.tolist()))
    with st.container(horizontal=True):
        ends = st.selectbox("From", names, 0, width=220), st.selectbox("To", names, 1, width=220)
    start, end = (lab.eigenspace.spectrum.weights[np.argmax(people == name)] for name in ends)
    faces = insights.morph(lab.eigenspace.spectrum, start, end, _MORPH_STEPS).reshape(
        -1, *lab.eigenspace.model.face_shape_
    )
    st.caption("A straight line between a photo of each. It fades features rather than moves them.")
    labels = [f"{share:.0%}" for share in np.linspace(0, 1, _MORPH_STEPS)]
    chart(figures.film(faces, labels, "Along the way: ", _MORPH_STEPS // 2), "morph")


@fragment
def _random(context: Context) -> None:
    st.caption(
        "Nobody: each weight is drawn from a bell curve as wide as the training photos' weights."
    )
    st.session_state.random_faces = st.session_state.get("random_faces", 0) + st.button(
        "Draw again"
    )
    space = context.lab.eigenspace
    rows = insights.random_faces(space.spectrum.first(space.k), 6, st.session_state.random_faces)
    show_tiles(
        [Tile([uri]) for uri in _uris(context, rows)], "random", size=140, png="random-faces"
    )
