"""Show the textbook's equations, with these photos' numbers in them."""

import numpy as np
import streamlit as st

from facerec._support.arrays import Array
from facerec._support.wording import count_of
from facerec.alignment.landmarks import POINT_NAMES
from facerec.alignment.template import MAX_ROUNDS, TOLERANCE_PX, fit_template
from facerec.lab import insights
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import open_view, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.pictures import picture_uri, signed_uri
from facerec.ui.widgets.query import choose_query
from facerec.ui.widgets.template import show_template
from facerec.ui.widgets.tiles import Tile, show_tiles

_PICTURED = 400  # photos
_TOLERANCES = TOLERANCE_PX, 0.1, 0.01, 0.001, 0.0001


@fragment
def maths(context: Context) -> None:
    views = {"The gallery": _gallery}
    if context.lab.dataset.aligned:
        views = {"One photo": _one_photo, "The template": _rounds} | views
    else:
        st.caption(
            "These photos are used as they are, so there is no alignment to work through. To see "
            "“One photo” and “The template”, have their points found on the Landmarks page."
        )
    open_view(views, context)


def _one_photo(context: Context) -> None:
    chosen = choose_query(context)
    assert chosen.query.points  # as the gallery is aligned
    worked = insights.worked_alignment(chosen.query.points, np.array(chosen.cropper.template))
    st.write(
        "Each point gives two equations, so five points give ten, for the six numbers in "
        "$A$ and $b$. No choice meets all ten; least squares comes closest."
    )
    unknowns = r"\begin{bmatrix} a_{11}\\a_{12}\\b_1\\a_{21}\\a_{22}\\b_2 \end{bmatrix}"
    st.latex(rf"{_matrix(worked.system)} {unknowns} \approx {_matrix(worked.targets[:, None])}")
    st.latex(rf"A = {_matrix(worked.matrix[:, :2])}, \quad b = {_matrix(worked.matrix[:, 2:])}")
    st.write(f"The residual, the length of the ten errors, is **{worked.residual:.3f} px**.")
    places = worked.points_xy, worked.moved_xy, worked.targets.reshape(5, 2)
    titles = "In the photo", "After A p + b", "Template"
    with st.container(horizontal=True, gap="large"):
        show_tiles([Tile([picture_uri(chosen.face)], "Aligned")], "worked face", size=192)
        table(
            [
                {"Point": name}
                | {
                    t: "{:.1f}, {:.1f}".format(*xy[at])
                    for t, xy in zip(titles, places, strict=True)
                }
                for at, name in enumerate(POINT_NAMES)
            ]
        )


def _rounds(context: Context) -> None:
    dataset = context.lab.dataset
    label = "Stop once no point moves by more than (px)"
    tolerance = st.select_slider(label, _TOLERANCES, format_func="{:g}".format, width=420)
    template = fit_template(np.array([dataset.points[at] for at in dataset.train]), tolerance)
    st.write(
        f"That takes **{count_of(template.iterations, 'round')}**, of {MAX_ROUNDS} at most. "
        f"Training itself stops at {TOLERANCE_PX:g} px, as the textbook does."
    )
    show_template(context.lab, template)


def _gallery(context: Context) -> None:
    space, train = context.lab.eigenspace, context.lab.dataset.train
    photos, pixels = len(train), space.model.mean_face_.size
    st.write(
        f"The data matrix $X$ is **{photos:,} × {pixels:,}**: a row for each of the $p$ training "
        f"photos, less the mean face. Its covariance would be {pixels:,} × {pixels:,}. The "
        f"$p \\times p$ matrix $XX^\\top$ is **{photos:,} × {photos:,}**, and divided by "
        f"$p - 1$ it has the same eigenvalues. At most {min(photos - 1, pixels):,} are not 0."
    )
    products = insights.photo_by_photo(space.spectrum, space.features[train[:_PICTURED]])
    zoom = np.ones((max(1, 2 * _PICTURED // len(products)),) * 2)
    matrix, plot = st.columns(2, gap="medium")
    with matrix:
        part = f", for the first {_PICTURED} photos" if photos > _PICTURED else ""
        note = "Bright where two photos differ from the mean alike. Each block is one person."
        tile = Tile([signed_uri(np.kron(products, zoom))], f"XXᵀ{part}", note)
        show_tiles([tile], "photo by photo", size=400, png="photo-by-photo")
    with plot:
        chart(figures.eigenvalue_plot(space.spectrum.eigenvalues), "eigenvalues")


def _matrix(values: Array) -> str:
    rows = (" & ".join(f"{round(value, 3):g}" for value in row) for row in values.tolist())
    return r"\begin{bmatrix}" + r"\\".join(rows) + r"\end{bmatrix}"
