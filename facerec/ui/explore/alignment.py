"""What alignment buys."""

import streamlit as st

from facerec.ui import figures
from facerec.ui.charts import chart
from facerec.ui.navigation import link_to
from facerec.ui.pictures import picture_uri
from facerec.ui.tiles import Tile, show_tiles
from facerec.ui.visit import Visit
from facerec.ui.widgets import how_it_works
from facerec.wording import count_of


def alignment(visit: Visit) -> None:
    if not visit.lab.plan.aligned and not any(photo.points for photo in visit.gallery.photos):
        st.info(
            "These photos are used as they are. Once they have points, this tab compares both ways."
        )
        if not visit.detector:
            link_to("Landmarks", "Place points")
        elif st.button("Find the points, for this comparison only"):
            visit.detect(visit.gallery.awaiting_detection("both"))
        return
    unaligned, aligned = visit.lab.eigen.without_and_with_alignment()
    tiles = []
    for title, lab in (("Without alignment", unaligned), ("With alignment", aligned)):
        score = "no test photos"
        if len(lab.plan.test):
            result = lab.evaluation
            score = f"{result.correct} of {len(lab.plan.test)} right ({result.top(1):.1%})"
        tiles.append(Tile([picture_uri(lab.eigenfaces.mean_face_)], title, f"Eigenfaces: {score}"))
    faces, template = st.columns(2, gap="medium")
    with faces:
        st.caption(
            "Aligned, the mean face is sharp. Accuracy can still fall: the tight crop drops the "
            "hair and the head's outline, which help within one sitting."
        )
        show_tiles(tiles, "mean faces", size=164, png="alignment")
    with template:
        rounds = count_of(aligned.template.iterations, "iteration")
        st.caption(f"The template's points over {rounds}, starting from the anchors (hollow).")
        chart(figures.template_history(aligned.template), "template")
    how_it_works(
        "Eigenfaces compare pixel with pixel, so the eyes, nose and mouth must fall in the same "
        "places. Each photo is warped by the affine map that brings its five points closest to the "
        "template.",
        r"\min_{A,\,b} \sum_{j=1}^{5} \lVert A\,p_j + b - t_j \rVert^2",
    )
