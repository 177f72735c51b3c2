"""Rebuild a face from more and more eigenfaces."""

import numpy as np
import streamlit as st

from facerec.lab import insights
from facerec.ui.explore import figures
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.figures import SIDE_TITLES, Figure
from facerec.ui.widgets.query import choose_query

_STEPS = 30


@fragment
def rebuild(context: Context) -> None:
    lab = context.lab
    space = lab.eigenspace
    pca = space.spectrum
    face = space.model.features(choose_query(context).face[None])[0]
    start = space.k
    ks = sorted({0, start, *np.geomspace(1, len(pca), _STEPS).round().astype(int).tolist()})

    if pca.explained[-1] > 0.9999:
        st.caption(
            "Slide k. With every eigenface a training photo comes back exactly, but no other."
        )
    else:
        st.caption(f"Slide k, up to the first {len(pca)} of this gallery's eigenfaces.")

    def draw() -> Figure:
        rebuilt, errors = insights.rebuilt_faces(pca, face, ks), pca.errors(face[None])[0]
        others = {SIDE_TITLES[side]: curve for side, curve in space.error_by_k.items()}
        return figures.rebuild(face, ks, rebuilt, errors, others, start)

    chart(space.keep("rebuilding", draw, face.tobytes()), "rebuild")
    how_it_works(
        "Each weight says how much of one eigenface the photo holds, and adding the weighted "
        "eigenfaces to the mean rebuilds it. They span only the training faces, so part of a new "
        "face is always left.",
        r"w_i = u_i^\top (x - \Psi), \qquad \hat x_k = \Psi + \sum_{i=1}^{k} w_i\,u_i",
    )
