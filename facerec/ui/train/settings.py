"""Widgets for the settings. Each shows the stored value and stores a change at once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from facerec._support.wording import count_of, people_count
from facerec.errors import FacerecError
from facerec.pipeline.dataset import Dataset, split_in_use
from facerec.pipeline.lab import method_class
from facerec.settings import DISTANCES, METHODS
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.basic import paged, plain
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits

_SPLITS = {"first": "First N", "random": "Random", "marked": "Photo by photo", "all": "All train"}
_ALIGNMENTS = {
    "auto": "Automatic",
    "both": "Given points, else detected ones",
    "given": "Clicked and imported points only",
    "detect": "Detected points only",
    "none": "None: use the photos as they are",
}


def _bound(
    context: Context, name: str, shown: Any, store: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """The arguments that tie a widget to a setting."""
    key = f"setting {name}"
    st.session_state[key] = shown

    def change() -> None:
        value = st.session_state[key]
        store(value) if store else context.workspace.change_settings(**{name: value})

    return {"key": key, "on_change": context.action(change)}


def _percent(context: Context, name: str) -> dict[str, Any]:
    return _bound(
        context,
        name,
        round(getattr(context.settings, name) * 100, 6),
        lambda percent: context.workspace.change_settings(**{name: percent / 100}),
    )


def _dataset(context: Context) -> Dataset | None:
    """The settings must stay reachable while they, or the photos, allow no model."""
    try:
        return context.lab.dataset
    except FacerecError:
        return None


def choose_method(context: Context) -> None:
    st.segmented_control(
        "Method",
        list(METHODS),
        required=True,
        format_func=lambda name: method_class(name).title.removesuffix(" faces"),
        wrap=True,
        **_bound(context, "method", context.settings.method),
    )


def choose_split(context: Context) -> None:
    dataset, settings, workspace = _dataset(context), context.settings, context.workspace
    split = split_in_use(context.collection, settings)

    def store_split(chosen: str) -> None:
        if chosen == "marked" and dataset and not any(photo.split for photo in dataset.photos):
            # Start from the split as it stands.
            edits.mark_split(
                workspace, train=dataset.pick(dataset.train), test=dataset.pick(dataset.test)
            )
        workspace.change_settings(split=chosen)

    st.segmented_control(
        "Training and test photos",
        list(_SPLITS),
        required=True,
        format_func=_SPLITS.__getitem__,
        wrap=True,
        **_bound(context, "split", split, store_split),
    )
    with st.container(horizontal=True):
        if split in ("first", "random"):
            count = settings.train_per_person or (dataset.train_per_person if dataset else 1)
            bound = _bound(context, "train_per_person", count)
            st.number_input("Training photos per person", 1, width=200, **bound)
        if split == "random":
            st.number_input("Seed", 0, width=160, **_bound(context, "seed", settings.seed))


def choose_eigenfaces(context: Context) -> None:
    settings = context.settings

    def store_kind(kind: str) -> None:
        k = None
        if kind == "A number, k":
            k = context.lab.eigenfaces.n_components_ if _dataset(context) else 20
        context.workspace.change_settings(components=k)

    kinds = ["A share of variance", "A number, k"]
    shown = kinds[settings.components is not None]
    bound = _bound(context, "size by", shown, store_kind)
    st.segmented_control("How many eigenfaces", kinds, required=True, **bound)
    if settings.components is None:
        bound = _percent(context, "variance")
        st.number_input("Variance kept (%)", 0.01, 100.0, step=1.0, format="%g", width=200, **bound)
    else:
        st.number_input("k", 1, width=200, **_bound(context, "components", settings.components))


def choose_advanced(context: Context) -> None:
    settings = context.settings
    with st.expander("Advanced settings"):
        st.selectbox(
            "Alignment",
            list(_ALIGNMENTS),
            format_func=_ALIGNMENTS.__getitem__,
            help="Automatic leaves ready-made crops as they are, and aligns all other photos.",
            **_bound(context, "align", settings.align),
        )
        st.caption("For eigenfaces:")
        st.checkbox("Equalise histograms", **_bound(context, "equalise", settings.equalise))
        with st.container(horizontal=True):
            bound = _bound(context, "drop_first", settings.drop_first)
            st.number_input("Drop the first components", 0, width=200, **bound)
            bound = _bound(context, "distance", settings.distance)
            st.selectbox("Distance", DISTANCES, format_func=str.capitalize, width=200, **bound)


def choose_false_accept_rate(context: Context) -> None:
    st.number_input(
        "Strangers accepted (%)",
        0.01,
        99.0,
        step=1.0,
        format="%g",
        width=180,
        help="The share of strangers that may be taken for someone known. Lower is stricter.",
        **_percent(context, "false_accept_rate"),
    )


def show_marks(context: Context) -> None:
    """Photo by photo: a click moves a photo to the other side."""
    collection = context.collection
    if split_in_use(collection, context.settings) != "marked":
        return

    def mark(ids: list[int], as_test: bool) -> None:
        photos = [collection.by_id[i] for i in ids if i in collection.by_id]
        edits.mark_split(context.workspace, **{"test" if as_test else "train": photos})

    st.caption("Click a photo to move it between training and test.")
    shown = paged(collection.photos, 40, context.key("marks"))
    groups: dict[str, list[Tile]] = {}
    for photo, uri in zip(shown, thumbnail_uris(context.workspace, shown), strict=True):
        groups.setdefault(photo.person, []).append(
            Tile([uri], id=photo.id, on=photo.split == "test")
        )
    show_tiles(
        groups, context.key("sides"), 72, on_toggle=mark, labels=("train", "test"), square=True
    )


def show_trained(context: Context) -> None:
    lab = context.lab
    dataset, model = lab.dataset, lab.model
    st.success(
        f"{model.title}: trained on {count_of(len(dataset.train), 'photo')} of "
        f"{people_count(len(model.classes_))}, with {len(dataset.test):,} kept for testing."
    )
    k = lab.eigenfaces.n_components_
    st.write(
        f"Eigenfaces use **k = {k}**, which explains {lab.spectrum.explained[k - 1]:.1%} of the "
        "variance."
    )
    for note in dataset.notes:
        st.caption(plain(note))
    if dataset.aligned:
        template = lab.template
        st.write(f"The template converged in **{count_of(template.iterations, 'iteration')}**.")
        chart(figures.template_history(template), "template")
        moves = ", ".join(f"{move:.2f}" for move in template.moves_px)
        st.caption(
            f"The five points start at the anchors (hollow). Largest move in each round: {moves} "
            "px."
        )


def show_left_out(context: Context) -> None:
    if left_out := context.lab.dataset.left_out:
        label = f"{count_of(len(left_out), 'photo')} left out"
        with st.expander(label, icon=":material/warning:"):
            shown = paged(left_out, 15, "left out")
            st.text("\n".join(f"{photo.path}: {reason}" for photo, reason in shown))
