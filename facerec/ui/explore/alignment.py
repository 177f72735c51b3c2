"""Show what alignment buys."""

import streamlit as st

from facerec.faces.points import Align
from facerec.ui.navigation import link_to
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import how_it_works
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.template import show_template
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace.preparing import lacking_points
from facerec.workspace.rights import Right


def alignment(context: Context) -> None:
    if not context.workspace.allows(Right.WHOLE_PHOTOS):
        st.info("A class shares its faces only, so there are no unaligned photos to compare with.")
        show_template(context.lab, context.lab.crops.template)
        return
    with_points = sum(bool(photo.points) for photo in context.collection.photos)
    if not context.lab.dataset.aligned and 2 * with_points <= len(context.collection.photos):
        st.info(
            "These photos are used as they are. Once they have points, this tab compares both ways."
        )
        if not context.detector:
            link_to("Landmarks", "Place points")
        elif st.button("Find the points, for this comparison only"):
            context.find_faces(lacking_points(context.workspace, Align.BOTH))
        return
    unaligned, aligned = context.lab.without_and_with_alignment()
    tiles = []
    for title, lab in (("Without alignment", unaligned), ("With alignment", aligned)):
        score = "no test photos"
        if len(lab.dataset.test):
            tests, accuracy = len(lab.dataset.test), lab.accuracy_by_k[lab.eigenspace.k]
            score = f"{round(accuracy * tests)} of {tests} right ({accuracy:.1%})"
        tiles.append(
            Tile([picture_uri(lab.eigenspace.model.mean_face_)], title, f"Eigenfaces: {score}")
        )
    faces, template = st.columns(2, gap="medium")
    with faces:
        st.caption(
            "Aligned, the mean face is sharp. Accuracy can still fall: the tight crop drops the "
            "hair and the head's outline, which help within one sitting."
        )
        show_tiles(tiles, "mean faces", size=240, png="alignment")
    with template:
        show_template(aligned, aligned.crops.template)
    how_it_works(
        "Eigenfaces compare pixel with pixel, so the eyes, nose and mouth must fall in the same "
        "places. Each photo is warped by the affine map that brings its five points closest to the "
        "template.",
        r"\min_{A,\,b} \sum_{j=1}^{5} \lVert A\,p_j + b - t_j \rVert^2",
    )
