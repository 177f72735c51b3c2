"""Paint over a face or spoil it, and see what each method makes of it."""

from typing import Any

import streamlit as st

from facerec.errors import FacerecError
from facerec.faces.crops import HEAD_SIDE
from facerec.lab.breaking import Damage, Stroke, as_query, broken, portrait_of
from facerec.lab.lab import Lab
from facerec.methods import METHODS, method_class
from facerec.recognition.queries import Query
from facerec.recognition.verdicts import Verdict
from facerec.ui.state.context import Context
from facerec.ui.widgets import canvas
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import table
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.query import choose_query
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace.rights import Right

_PAINTS = {"Black": "#101010", "White": "#f4f4f4", "Blue": "#7fb2e0"}
_VERDICTS = {
    Verdict.KNOWN: "named",
    Verdict.UNSURE: "not sure",
    Verdict.STRANGER: "a stranger",
    Verdict.UNCLEAR: "too unclear",
    Verdict.NO_FACE: "no face",
}


@fragment
def break_face(context: Context) -> None:
    chosen = choose_query(context)
    lab, may_see_detail = chosen.lab, context.workspace.allows(Right.WHOLE_PHOTOS)
    whole = portrait_of(lab, chosen.query, 2 * HEAD_SIDE if may_see_detail else HEAD_SIDE)
    st.caption("Paint sunglasses or a mask on the face, or spoil it with the sliders.")
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=canvas.PAINTING_WIDTH):
            picture, brush = st.container(), st.container(horizontal=True, wrap=False)
            paint = brush.segmented_control("Paint", list(_PAINTS), default="Black", required=True)
            width = brush.slider("Brush", 5, 70, 36)
            with picture:
                strokes = canvas.paint_on(whole.pixels, _PAINTS[paint], width)
        with st.container(width=560):
            with st.grid(4, min_column_width=120):
                damage = _choose_damage([Stroke(*stroke) for stroke in strokes])
            spoilt = broken(whole, damage)
            before, after = as_query(lab, whole), as_query(lab, spoilt)
            eigenfaces, face = lab.eigenspace.model, after.face(chosen.cropper)
            rebuilt = eigenfaces.inverse_transform(eigenfaces.transform(face[None]))[0]
            tiles = [
                Tile([picture_uri(spoilt.pixels)], "Broken"),
                Tile([picture_uri(face)], "As eigenfaces see it"),
                Tile([picture_uri(rebuilt)], f"Rebuilt with k = {eigenfaces.n_components_}"),
            ]
            show_tiles(tiles, "broken", size=176, square=True, png="broken-face")
            with st.container():
                rows = _answers(lab, before, after, chosen.photo.person if chosen.photo else None)
            table(rows)
    st.caption(
        "Eigenfaces can only rebuild what the training faces hold, so paint is smeared over the "
        "whole face. The five points stay where they were, so a turn or a shift shows what poor "
        "alignment costs."
    )


def _choose_damage(strokes: list[Stroke]) -> Damage:
    return Damage(
        strokes,
        blur=st.slider("Blur", 0.0, 5.0, 0.0, 0.25, "%g%%") / 100,
        light=st.slider("Side light", -100, 100, 0, 5, "%d%%") / 100,
        turn=st.slider("Turn", -45, 45, 0, 1, "%d°"),
        shift=st.slider("Shift", -20, 20, 0, 1, "%d%%") / 100,
    )


def _answers(lab: Lab, before: Query, after: Query, person: str | None) -> list[dict[str, Any]]:
    """Give a row for each method that can run on these photos."""
    rows = []
    for name in (name for name in METHODS if method_class(name).automatic or name == lab.method):
        try:
            own = lab.using(method=name)
            answers = [_in_words(own, query, person) for query in (before, after)]
        except FacerecError:
            continue
        rows.append({"method": own.model.title, "before": answers[0], "broken": answers[1]})
    return rows


def _in_words(lab: Lab, query: Query, person: str | None) -> str:
    answer = lab.identifier.identify_face(query, top=1)
    match = answer.matches[0]
    mark = "" if person is None else " ✓" if match.person == person else " ✗"
    verdict = f", {_VERDICTS[answer.verdict]}" if match.threshold.tells_strangers else ""
    return f"{match.person}{mark} ({match.distance:.4g}){verdict}"
