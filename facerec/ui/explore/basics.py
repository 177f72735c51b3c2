"""Show the mean face, the eigenfaces and the variance curve; and what each component encodes."""

from functools import partial

import numpy as np
import streamlit as st

from facerec.lab import insights
from facerec.lab.lab import Lab
from facerec.ui.explore.figures import between_and_within
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works, paged, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.downloads import download
from facerec.ui.widgets.pictures import picture_uri, signed_uri
from facerec.ui.widgets.tiles import Tile, show_tiles

_FIRST = 20
_CHARTED = 40


def eigenface_tiles(lab: Lab, shown: range) -> list[Tile]:
    """Give a tile for the mean face, and then one for each eigenface."""
    mean, pca = lab.eigenspace.model.mean_face_, lab.eigenspace.spectrum
    return [Tile([picture_uri(mean)], "Mean face", tone="chosen")] + [
        Tile(
            [signed_uri(pca.components[at].reshape(mean.shape))],
            f"Eigenface {at + 1}",
            f"{pca.eigenvalues[at] / pca.total_variance:.1%} of variance",
        )
        for at in shown
    ]


@fragment
def eigenfaces(context: Context) -> None:
    lab = context.lab
    model, pca = lab.eigenspace.model, lab.eigenspace.spectrum
    st.caption("Every face is the mean face plus some amount of each eigenface. Mid-grey is zero.")
    shown = range(min(_FIRST, len(pca)))
    with st.container():
        if everything := len(pca) > _FIRST and st.toggle(f"Show all {len(pca)} eigenfaces"):
            shown = paged(range(len(pca)), 60, "eigenfaces")  # type: ignore[assignment]
    whole = partial(eigenface_tiles, lab, range(len(pca))) if everything else None
    show_tiles(eigenface_tiles(lab, shown), "eigenfaces", size=128, png="eigenfaces", whole=whole)
    curve, values = st.columns([3, 2], gap="medium")
    with curve:
        st.caption("A few eigenfaces carry most of the variation among the training faces.")
        chart(figures.variance_curve(pca.explained, model.n_components_), "variance")
    with values:
        st.caption("An eigenvalue is the variance along its eigenface, in grey levels squared.")
        table(
            [{"eigenface": at + 1, "eigenvalue": f"{pca.eigenvalues[at]:.1f}"} for at in shown[:6]]
        )
        download(
            "Mean, eigenfaces and weights (.npz)",
            "eigenfaces.npz",
            partial(insights.eigenfaces_npz, model, pca),
        )
    how_it_works(
        "Eigenfaces are the directions in which the training faces differ most from their mean. "
        "With fewer photos than pixels they come from the small photo-by-photo matrix.",
        r"XX^\top v_i = (n-1)\,\lambda_i v_i, \qquad "
        r"u_i = X^\top v_i \,/\, \lVert X^\top v_i \rVert",
    )


@fragment
def components(context: Context) -> None:
    lab = context.lab
    pca, dataset = lab.eigenspace.spectrum, lab.dataset
    codes = np.unique(dataset.people[dataset.train], return_inverse=True)[1]
    between = lab.eigenspace.keep(
        "separation", lambda: insights.between_person_share(pca.weights, codes)
    )
    st.caption(
        "A component that varies mostly within each person encodes light, pose or expression."
    )
    if codes.max() + 1 == len(codes):
        st.info("With one training photo each, nobody varies within themselves. Train on more.")
    else:
        chance = codes.max() / (len(codes) - 1)
        st.caption(
            f"With these numbers of photos, even noise would lie {chance:.0%} between people."
        )
    chart(between_and_within(between[:_CHARTED]), "components")
    at = st.number_input("Component", 1, len(pca), width=160) - 1
    order = np.argsort(pca.weights[:, at])
    count = min(4, len(order) // 2)

    def extremes(rows: np.ndarray) -> list[Tile]:
        faces = lab.crops.of(dataset.train[rows])
        return [
            Tile([picture_uri(f)], dataset.people[dataset.train[r]])
            for r, f in zip(rows, faces, strict=True)
        ]

    itself = signed_uri(pca.components[at].reshape(lab.eigenspace.model.face_shape_))
    groups = {
        "Lowest weights": extremes(order[:count]),
        f"Eigenface {at + 1}": [Tile([itself], f"{between[at]:.0%} between people")],
        "Highest weights": extremes(order[-count:]),
    }
    show_tiles(groups, "extremes", size=112, png=f"component-{at + 1}")
    how_it_works(
        "A component's variance splits into that of each person's average weight and that around "
        "it. Only the first part helps to tell people apart, yet the distance counts both.",
        r"\text{between} = \frac{\sum_p n_p\,\bar w_p^{\,2}}{\sum_i w_i^2}",
    )
