"""Show the Identify page: verdicts, ranked matches, and comparing two photos."""

import math
from collections.abc import Collection
from functools import partial

import numpy as np
import streamlit as st

from facerec._support.markup import data_uri
from facerec._support.wording import count_of
from facerec.evaluation.threshold import Threshold
from facerec.faces.crops import THUMBNAIL
from facerec.faces.patches import PatchKey
from facerec.photos.photo import Points
from facerec.recognition.verdicts import IdentifiedFace, Match, Verdict
from facerec.ui.explore.why import explain
from facerec.ui.identify.limits import offer_network, show_limits
from facerec.ui.photos.enrol import offer_to_add
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.basic import headline, plain
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.editor import Subject, show_editor
from facerec.ui.widgets.pictures import picture_uri, thumbnail_uris
from facerec.ui.widgets.query import Chosen, NewPhoto, choose_query
from facerec.ui.widgets.reveal import reveal
from facerec.ui.widgets.scene import show_scene
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits
from facerec.workspace.rights import Right

_IF_IT_WERE_NEW = {
    Verdict.KNOWN: "Few strangers come this close, so a new photo would get that name.",
    Verdict.UNSURE: "A stranger could come this close too, so a new photo would not be named.",
    Verdict.STRANGER: "A new photo that lay this far away would be taken for a stranger.",
    Verdict.UNCLEAR: "As a new photo, it would be too unclear to name.",
}
_STRIP = 8  # matches in view at once
_UNCLEAR = "This face is too small or blurred, or is no human face. Try a clearer photo. "


def who_is_this(context: Context) -> None:
    chosen = choose_query(context, enrolled=True)
    lab = chosen.lab
    with st.container():
        if chosen.new and len(chosen.queries) > 1:
            _choose_face(context, chosen, chosen.new)
    with st.container():
        if chosen.new:
            _offer_points(context, chosen, chosen.new)
    if not chosen.queries:
        return
    query = chosen.query
    subject = (chosen.new.digest, chosen.new.face) if chosen.new else hash(chosen.photo)
    place_key = context.key(f"match {subject} {context.settings.method}")
    last = len(lab.dataset.train) - 1
    place = min(st.session_state.get(place_key, 0), last)
    start = place // _STRIP * _STRIP
    answers = lab.identifier.identify_faces(chosen.queries, top=start + _STRIP)
    answer = answers[chosen.new.face if chosen.new else 0]
    match = answer.matches[place]

    reveal("verdict", subject if chosen.new and not chosen.new.editing else None)
    headline(*_in_words(answer, chosen))
    show_limits(context, lab.identifier)
    go = partial(st.session_state.__setitem__, place_key)
    matched = picture_uri(lab.crops.of([lab.dataset.train[match.index]])[0])
    tiles = [
        Tile([_whole_photo(context, chosen)], "The photo", chosen.new.name if chosen.new else ""),
        Tile([picture_uri(chosen.face)], "Query"),
        Tile([matched], f"Match {place + 1}: {match.person}", _describe(match)),
    ]
    show_tiles(tiles, "pair", size=190, square=True)
    with st.container(horizontal=True):
        st.button("Previous match", on_click=go, args=[place - 1], disabled=place == 0)
        st.button("Next match", on_click=go, args=[place + 1], disabled=place == last)
    shown = answer.matches[start:]
    pictures = thumbnail_uris(
        context.workspace, lab.dataset.pick(lab.dataset.train[[m.index for m in shown]])
    )
    strip = [
        Tile([uri], f"{at + 1}. {m.person}", _describe(m), "chosen" if at == place else "", at)
        for at, (m, uri) in enumerate(zip(shown, pictures, strict=True), start)
    ]
    show_tiles({"Ranked matches": strip}, "matches", size=104, on_click=go, square=True)
    if chosen.new and context.workspace.allows(Right.CHANGE_PHOTOS):
        file = chosen.new.name, chosen.new.content
        offer_to_add(context, file, chosen.new.face, query.points, answer.recognised)
    with st.container():
        _show_trials(match.threshold, match.distance, "Stranger")
    why = st.expander("Why this match", key="why", on_change="rerun")
    if why.open:
        with why:
            explain(lab, query, chosen.photo.person if chosen.photo else None, place)


def _in_words(answer: IdentifiedFace, chosen: Chosen) -> tuple[str, str]:
    """Give the headline and its second line. A gallery's photo leads with its nearest match."""
    lab, nearest = chosen.lab, answer.matches[0].person
    among = count_of(len(lab.dataset.train), "training photo" if chosen.photo else "named photo")
    method = f"By {lab.model.title}, among {among}."
    tells_strangers = lab.identifier.threshold.tells_strangers
    if chosen.photo:
        is_right = nearest == chosen.photo.person
        outcome = "which is right" if is_right else f"but this is {chosen.photo.person}"
        if_new = _IF_IT_WERE_NEW.get(answer.verdict, "") if tells_strangers else ""
        return f"Nearest match: {nearest}, {outcome}", f"{method} {if_new}"
    if answer.verdict is Verdict.UNSURE and not tells_strangers:
        return f"Nearest match: {nearest}", f"{method} It could be a stranger."
    advice = _UNCLEAR if answer.verdict is Verdict.UNCLEAR else ""
    return answer.headline, advice + method


def _whole_photo(context: Context, chosen: Chosen) -> str:
    if chosen.photo:
        return data_uri(
            context.workspace.patches([PatchKey(chosen.photo.digest, THUMBNAIL)])[0], "JPEG"
        )
    assert chosen.new
    return picture_uri(chosen.new.image.overview(380).pixels, "JPEG")


def _describe(match: Match) -> str:
    score = "" if match.score is None else f"\ncloser than {int(match.score * 100)}% of strangers"
    return f"distance {_number(match.distance)}{score}"


def _number(distance: float) -> str:
    return f"{distance:,.0f}" if distance >= 100 else f"{distance:.3f}"


def _show_trials(threshold: Threshold, distance: float, different: str) -> None:
    if threshold.accept is None:
        return
    if threshold.trials:
        chart(figures.distance_trials(threshold, distance, different), f"distances:{different}")
    beyond = (
        f", and ruled out from {_number(threshold.refuse)}"
        if math.isfinite(threshold.refuse)
        else ""
    )
    bars = " The bars show trials with the gallery's own photos." if threshold.trials else ""
    st.caption(
        f"The distance here is {_number(distance)}. Two faces count as one person's below "
        f"{_number(threshold.accept)}{beyond}.{bars}"
    )


def _offer_points(context: Context, chosen: Chosen, new: NewPhoto) -> None:
    """Offer the editor: at once if no face was found, and else on request."""
    if not context.lab.dataset.aligned:
        return
    if not chosen.queries and context.detector:
        headline("No face found", f"If {new.name} shows one, click its five points.")
    points = [query.points for query in chosen.queries] or [None]

    def save(face: int, placed: Points, changed: Collection[int]) -> None:
        new.clicked[face] = edits.moved(new.clicked.get(face, points[face]), placed, changed)

    if new.editing is None:
        new.editing = not chosen.queries
    label, switch = "Hide the points" if new.editing else "Adjust the points", not new.editing
    st.button(label, key=f"points {new.digest}", on_click=setattr, args=(new, "editing", switch))
    if new.editing:
        subject = Subject(new.face, new.digest, new.image, points[new.face])
        show_editor(context, f"query {new.digest}", subject, chosen.cropper, save)


def _choose_face(context: Context, chosen: Chosen, new: NewPhoto) -> None:
    """Box and name every face of a group photo, for the user to click one."""
    show_scene(new.image, [np.array(q.points) for q in chosen.queries], "scene", png="faces")
    answers = chosen.lab.identifier.identify_faces(chosen.queries, top=1)
    tiles = [
        Tile(
            [picture_uri(q.face(chosen.cropper))],
            f"{at + 1}. {answers[at].headline.removeprefix('This is ')}",
            tone=("chosen" if at == new.face else ""),
            id=at,
        )
        for at, q in enumerate(chosen.queries)
    ]
    heading = f"{count_of(len(tiles), 'face')}. Click one for its matches."
    show_tiles({heading: tiles}, f"faces {new.digest}", on_click=partial(setattr, new, "face"))


def _show_compared(chosen: Chosen, slot: str) -> None:
    new, several = chosen.new, len(chosen.queries) > 1
    tiles = [
        Tile(
            [picture_uri(query.face(chosen.cropper))],
            tone=("chosen" if several and query is chosen.query else ""),
            id=at,
        )
        for at, query in enumerate(chosen.queries)
    ]
    choose = partial(setattr, new, "face") if several else None
    heading = "Click the face to compare." if several else ""
    show_tiles({heading: tiles}, f"compared {slot}", size=96, on_click=choose)


def compare_two(context: Context) -> None:
    both = []
    for column, slot, label in zip(
        st.columns(2), ("query", "other"), ("One photo", "The other"), strict=True
    ):
        with column:
            both.append(chosen := choose_query(context, slot, label, enrolled=True))
            with st.container():
                if chosen.new:
                    whole = Tile([_whole_photo(context, chosen)], note=chosen.new.name)
                    show_tiles([whole], f"whole {slot}", size=160, square=True)
                if chosen.queries:
                    _show_compared(chosen, slot)
                elif chosen.new:
                    st.warning(f"No face was found in {plain(chosen.new.name)}.")
    # One editor at a time, as they would share the keys.
    wanting = [c for c in both if c.new and (c.new.editing or not c.queries)]
    for chosen in sorted(wanting, key=lambda c: bool(c.queries))[:1]:
        assert chosen.new
        _offer_points(context, chosen, chosen.new)
    queries = [chosen.query for chosen in both if chosen.queries]
    if len(queries) < 2:
        return
    identifier = (context.lab if any(c.photo for c in both) else context.enrolled).identifier
    answer = identifier.compare_faces(*queries)
    subjects = [(each.new.digest, each.new.face) for each in both if each.new]
    reveal("comparison", subjects if subjects and not wanting else None, pixels=90)
    headline(answer.headline, f"By {identifier.recogniser.title}. {answer.reason or ''}")
    if answer.threshold and answer.threshold.problem:
        offer_network(context)
    if answer.distance is not None and answer.threshold:
        _show_trials(answer.threshold, answer.distance, "Different people")
