"""Show the Train page's choices, and what they come to."""

from contextlib import suppress

import streamlit as st

from facerec._support.tables import csv_bytes
from facerec._support.wording import count_of, people_count
from facerec.errors import FacerecError
from facerec.methods.eigenfaces import Eigenfaces
from facerec.photos.output_paths import safe_file_name
from facerec.recognition.model_file import ENDING, write_model
from facerec.settings import Split, general_options
from facerec.training.dataset import split_in_use
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged, plain
from facerec.ui.widgets.downloads import download, written_by
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.running import show_command
from facerec.ui.widgets.setting_words import ALIGNMENT_TITLES
from facerec.ui.widgets.settings import bound, choose_option
from facerec.ui.widgets.template import show_template
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits
from facerec.workspace.rights import Right

_MOST_NUMBERS = 11_000_000
_SPLITS = {
    Split.FIRST: "First N",
    Split.RANDOM: "Random",
    Split.MARKED: "Photo by photo",
    Split.ALL: "All train",
}


def choose_split(context: Context) -> None:
    split, options, dataset = (
        split_in_use(context.collection, context.settings),
        general_options(),
        None,
    )
    with suppress(FacerecError):  # the settings must stay in reach while they allow no model
        dataset = context.lab.dataset

    def store_split(chosen: Split) -> None:
        if chosen == Split.MARKED and dataset and not any(photo.split for photo in dataset.photos):
            sides = {"train": dataset.pick(dataset.train), "test": dataset.pick(dataset.test)}
            edits.mark_split(context.workspace, **sides)  # start from the split as it stands
        context.workspace.change_settings(split=chosen)

    st.segmented_control(
        options["split"].label,
        list(_SPLITS),
        required=True,
        format_func=_SPLITS.__getitem__,
        wrap=True,
        **bound(context, "split", split, store_split),
    )
    with st.container(horizontal=True):
        if split in (Split.FIRST, Split.RANDOM):
            choose_option(
                context, options["train_per_person"], dataset and dataset.train_per_person
            )
        if split is Split.RANDOM:
            choose_option(context, options["seed"])


def choose_alignment(context: Context) -> None:
    if not context.workspace.allows(Right.WHOLE_PHOTOS):
        return  # its faces are always aligned by the points that they have
    option = general_options()["align"]
    st.selectbox(
        option.label,
        list(ALIGNMENT_TITLES),
        format_func=ALIGNMENT_TITLES.__getitem__,
        help=option.help,
        **bound(context, "align", context.settings.align),
    )


def show_marks(context: Context) -> None:
    """Show the split photo by photo. A click moves a photo to the other side."""
    collection = context.collection
    if split_in_use(collection, context.settings) is not Split.MARKED:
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
    if isinstance(model, Eigenfaces):
        k = model.n_components_
        explained = lab.eigenspace.spectrum.explained[k - 1]
        st.write(f"It uses **k = {k}** eigenfaces, which explain {explained:.1%} of the variance.")
    for note in dataset.notes:
        st.caption(plain(note))
    if dataset.aligned:
        template = lab.crops.template
        st.write(f"The template converged in **{count_of(template.iterations, 'iteration')}**.")
        show_template(lab, template)


def offer_model(context: Context) -> None:
    def saved() -> bytes:
        identifier = context.lab.enrolled().identifier
        return written_by(lambda file: write_model(identifier, file))

    file_name = safe_file_name(context.workspace_name) + ENDING
    download("Download the model", file_name, saved)
    st.caption(
        "It is trained on every photo outside a Test folder, and works without them. "
        "**It holds biometric data**: share it only as you would them."
    )
    with st.expander("How to use the model"):
        command = "-m", "facerec", "identify", file_name, "photo.jpg"
        show_command(context, "Save the model and a photo called photo.jpg", *command)


def offer_embeddings(context: Context) -> None:
    lab = context.lab
    name = "Eigenface weights" if lab.method == "eigenfaces" else "Embeddings"

    def table() -> bytes:
        embeddings = lab.embeddings
        if embeddings.vectors.size > _MOST_NUMBERS:
            raise FacerecError(
                f"These come to {embeddings.vectors.size:,} numbers, which is too many for a "
                "table. In Python, a lab's `embeddings` gives them as an array."
            )
        return csv_bytes(embeddings.rows())

    download(f"{name} (CSV)", f"{name.lower().replace(' ', '-')}.csv", table)
    st.caption("Each photo gets a row with its path, its person and the numbers that describe it.")


def show_left_out(context: Context) -> None:
    if left_out := context.lab.dataset.left_out:
        label = f"{count_of(len(left_out), 'photo')} left out"
        with st.expander(label, icon=":material/warning:"):
            shown = paged(left_out, 15, "left out")
            st.text("\n".join(f"{photo.path}: {reason}" for photo, reason in shown))
