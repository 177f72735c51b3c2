"""Show the training photos as points in two or three components."""

import math
from functools import partial

import numpy as np
import streamlit as st

from facerec.ui.explore import figures
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works, paged
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.pictures import picture_uri, thumbnail_uris
from facerec.ui.widgets.query import choose_query
from facerec.ui.widgets.reveal import reveal
from facerec.ui.widgets.tiles import Tile, show_tiles

_POINTS_AT_FIRST, _FACES = 400, 48


@fragment
def face_map(context: Context) -> None:
    lab = context.lab
    pca, dataset = lab.eigenspace.spectrum, lab.dataset
    if len(pca) < 2:
        st.info("A map needs two components, and so at least three different training photos.")
        return
    people, numbers = dataset.people[dataset.train], range(1, len(pca) + 1)
    with st.container(horizontal=True):
        axes = [
            st.selectbox("Across", numbers, 0, width=110),
            st.selectbox("Up", numbers, 1, width=110),
            st.selectbox("Depth", numbers, None, width=110, placeholder="Flat"),
        ]
        highlighted = st.multiselect(
            "Highlight people", list(dict.fromkeys(people.tolist())), width=360
        )
    components = [number for number in axes if number]
    columns = np.array(components) - 1
    with st.expander("The query on the map"):
        chosen = choose_query(context)
    query = None
    if chosen.queries:
        query = pca.project(lab.eigenspace.model.features(chosen.face[None]))[0, columns]

    flat = len(components) == 2
    if flat:
        st.caption(
            "Each point is a training photo, and some carry their face. Click a face or a point, "
            "or use Box Select above the map, to see the photos."
        )
    else:
        st.caption("Each point is a training photo. Highlight people to see their photos.")
    step = math.ceil(len(people) / _POINTS_AT_FIRST)
    if step > 1 and st.toggle(f"Draw all {len(people):,} photos, not one in {step}"):
        step = 1
    lit = np.isin(people, highlighted)
    mapped = np.flatnonzero(lit | (np.arange(len(people)) % step == 0))
    weights = pca.weights[np.ix_(mapped, columns)]
    lit_first = np.argsort(~lit[mapped], kind="stable")[:_POINTS_AT_FIRST].tolist()
    pictured = figures.spread_out(weights, lit_first, _FACES) if flat else []
    faces = map(
        partial(picture_uri, file_format="JPEG"),
        lab.crops.of(dataset.train[mapped[pictured]]) if flat else (),
    )
    pictures_at = dict(zip(pictured, faces, strict=True))
    drawn = figures.face_map(weights, components, people[mapped], query, highlighted, pictures_at)
    selected = chart(drawn, f"map:{hash((weights.tobytes(), *highlighted))}", selectable=True)
    picked = list(dict.fromkeys(point[0] for point in selected))
    rows = mapped[picked].tolist() or np.flatnonzero(lit).tolist()
    reveal("mapped photos", picked or None, pixels=140)
    with st.container():
        if rows:
            photos = dataset.pick(dataset.train[list(paged(rows, 40, "mapped"))])
            pictures = zip(photos, thumbnail_uris(context.workspace, photos), strict=True)
            tiles = [Tile([uri], photo.person, photo.file_name) for photo, uri in pictures]
            show_tiles(tiles, "mapped", size=84, square=True, png="selected")
    how_it_works(
        "A photo's weights are its coordinates in face space, and this is that space seen along a "
        "few axes. Recognition works where each person's photos lie nearer each other than anyone "
        "else's.",
        r"(w_a, w_b) = \bigl(u_a^\top(x-\Psi),\; u_b^\top(x-\Psi)\bigr)",
    )
