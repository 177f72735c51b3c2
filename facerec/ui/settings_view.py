"""Widgets for the settings. Each shows the stored value and stores a change at once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from facerec.errors import FacerecError
from facerec.pipeline import method_class
from facerec.plan import Plan
from facerec.settings import DISTANCES, METHODS
from facerec.ui import figures
from facerec.ui.charts import chart
from facerec.ui.pictures import thumbnail_uris
from facerec.ui.tiles import Tile, show_tiles
from facerec.ui.visit import Visit
from facerec.ui.widgets import paged, plain
from facerec.wording import count_of, people_count

_SPLITS = {"first": "First N", "random": "Random", "marked": "Photo by photo", "all": "All train"}
_ALIGNMENTS = {
    "auto": "Automatic",
    "both": "Given points, else detected ones",
    "given": "Clicked and imported points only",
    "detect": "Detected points only",
    "none": "None: use the photos as they are",
}


def _bound(
    visit: Visit, name: str, shown: Any, store: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """The arguments that tie a widget to a setting."""
    key = f"setting {name}"
    st.session_state[key] = shown

    def change() -> None:
        value = st.session_state[key]
        store(value) if store else visit.workspace.change_settings(**{name: value})

    return {"key": key, "on_change": visit.action(change)}


def _percent(visit: Visit, name: str) -> dict[str, Any]:
    return _bound(
        visit,
        name,
        round(getattr(visit.settings, name) * 100, 6),
        lambda percent: visit.workspace.change_settings(**{name: percent / 100}),
    )


def _plan(visit: Visit) -> Plan | None:
    """The settings must stay reachable while they, or the photos, allow no model."""
    try:
        return visit.lab.plan
    except FacerecError:
        return None


def choose_method(visit: Visit) -> None:
    st.segmented_control(
        "Method",
        list(METHODS),
        required=True,
        format_func=lambda name: method_class(name).title.removesuffix(" faces"),
        wrap=True,
        **_bound(visit, "method", visit.settings.method),
    )


def choose_split(visit: Visit) -> None:
    plan, settings, workspace = _plan(visit), visit.settings, visit.workspace
    split = settings.split if settings.split != "auto" else plan.split if plan else "first"

    def store_split(chosen: str) -> None:
        if chosen == "marked" and plan and not any(photo.split for photo in plan.photos):
            tests = set(plan.test.tolist())  # start from the split as it stands
            workspace.mark_split(
                {p.id: "test" if at in tests else "train" for at, p in enumerate(plan.photos)}
            )
        workspace.change_settings(split=chosen)

    st.segmented_control(
        "Training and test photos",
        list(_SPLITS),
        required=True,
        format_func=_SPLITS.__getitem__,
        wrap=True,
        **_bound(visit, "split", split, store_split),
    )
    with st.container(horizontal=True):
        if split in ("first", "random"):
            count = settings.train_per_person or (plan.train_per_person if plan else 1)
            bound = _bound(visit, "train_per_person", count)
            st.number_input("Training photos per person", 1, width=200, **bound)
        if split == "random":
            st.number_input("Seed", 0, width=160, **_bound(visit, "seed", settings.seed))


def choose_eigenfaces(visit: Visit) -> None:
    settings = visit.settings

    def store_kind(kind: str) -> None:
        k = None
        if kind == "A number, k":
            k = visit.quiet_lab.eigenfaces.n_components_ if _plan(visit) else 20
        visit.workspace.change_settings(components=k)

    kinds = ["A share of variance", "A number, k"]
    shown = kinds[settings.components is not None]
    bound = _bound(visit, "size by", shown, store_kind)
    st.segmented_control("How many eigenfaces", kinds, required=True, **bound)
    if settings.components is None:
        bound = _percent(visit, "variance")
        st.number_input("Variance kept (%)", 0.01, 100.0, step=1.0, format="%g", width=200, **bound)
    else:
        st.number_input("k", 1, width=200, **_bound(visit, "components", settings.components))


def choose_advanced(visit: Visit) -> None:
    settings = visit.settings
    with st.expander("Advanced settings"):
        st.selectbox(
            "Alignment",
            list(_ALIGNMENTS),
            format_func=_ALIGNMENTS.__getitem__,
            help="Automatic leaves ready-made crops as they are, and aligns all other photos.",
            **_bound(visit, "align", settings.align),
        )
        st.caption("For eigenfaces:")
        st.checkbox("Equalise histograms", **_bound(visit, "equalise", settings.equalise))
        with st.container(horizontal=True):
            bound = _bound(visit, "drop_first", settings.drop_first)
            st.number_input("Drop the first components", 0, width=200, **bound)
            bound = _bound(visit, "distance", settings.distance)
            st.selectbox("Distance", DISTANCES, format_func=str.capitalize, width=200, **bound)


def choose_false_accept_rate(visit: Visit) -> None:
    st.number_input(
        "Strangers accepted (%)",
        0.01,
        99.0,
        step=1.0,
        format="%g",
        width=180,
        help="The share of strangers that may be taken for someone known. Lower is stricter.",
        **_percent(visit, "false_accept_rate"),
    )


def show_marks(visit: Visit) -> None:
    """Photo by photo: a click moves a photo to the other side."""
    plan = _plan(visit)
    if (plan.split if plan else visit.settings.split) != "marked":
        return

    def toggle(photo_id: int) -> None:
        is_test = visit.gallery.by_id[photo_id].split == "test"
        visit.workspace.mark_split({photo_id: "train" if is_test else "test"})

    st.caption("Click a photo to move it between training and test.")
    shown = paged(visit.gallery.photos, 40, visit.key("marks"))
    groups: dict[str, list[Tile]] = {}
    for photo, uri in zip(shown, thumbnail_uris(visit.workspace, shown), strict=True):
        tone = "chosen" if photo.split == "test" else ""
        tile = Tile([uri], photo.split or "train", tone=tone, id=photo.id)
        groups.setdefault(photo.person, []).append(tile)
    show_tiles(groups, "marks", size=72, on_click=visit.action(toggle), square=True)


def show_trained(visit: Visit) -> None:
    lab = visit.lab
    plan, model = lab.plan, lab.model
    st.success(
        f"{model.title}: trained on {count_of(len(plan.train), 'photo')} of "
        f"{people_count(len(model.classes_))}, with {len(plan.test):,} kept for testing."
    )
    k = lab.eigenfaces.n_components_
    st.write(
        f"Eigenfaces use **k = {k}**, which explains {lab.spectrum.explained[k - 1]:.1%} of the "
        "variance."
    )
    for note in plan.notes:
        st.caption(plain(note))
    if plan.aligned:
        template = lab.template
        st.write(f"The template converged in **{count_of(template.iterations, 'iteration')}**.")
        chart(figures.template_history(template), "template")
        moves = ", ".join(f"{move:.2f}" for move in template.moves_px)
        st.caption(
            f"The five points start at the anchors (hollow). Largest move in each round: {moves} "
            "px."
        )


def show_left_out(visit: Visit) -> None:
    if left_out := visit.lab.plan.left_out:
        label = f"{count_of(len(left_out), 'photo')} left out"
        with st.expander(label, icon=":material/warning:"):
            shown = paged(left_out, 15, "left out")
            st.text("\n".join(f"{photo.path}: {reason}" for photo, reason in shown))
