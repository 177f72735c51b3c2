"""Take files in, and start reading them."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import streamlit as st

from facerec._support.threads import Progress
from facerec._support.wording import count_of
from facerec.faces.points import Align
from facerec.limits import MB
from facerec.loading.expected_method import recipes_for_the_app
from facerec.loading.loading import LoadedPhotos, load_photos
from facerec.photos.containers.listing import Hints, Listing
from facerec.photos.containers.sources import list_path, list_uploads, typed_path
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.uploads import taking_uploads

Lister: TypeAlias = Callable[[Hints, Progress], Listing]
QUICK_SECONDS = 0.7  # work that ends sooner is waited for, and needs no progress bar
_FILES, _FOLDER, _PATH = "Files or a zip", "A folder", "A path on this computer"


def show_uploader(context: Context) -> None:
    label = (
        "Photos in any format, archives, or a course's .mat or .npz files, with any landmark files "
        "and lists of names."
    )
    ask_for_files(context, label, partial(_read, context), "upload")


def ask_for_files(
    context: Context, label: str, take: Callable[[str, Lister], None], key: str
) -> None:
    """Ask for files. `take` gets a name for them, and the way to list them."""
    limits = context.workspaces.limits

    def read_uploads(files: list[tuple[str, bytes]]) -> None:
        name = files[0][0] if len(files) == 1 else count_of(len(files), "file")
        take(name, partial(list_uploads, files, limits))

    def read_path() -> None:
        if typed := st.session_state["typed path"].strip():
            take(typed, partial(list_path, typed_path(typed), limits))

    ways = [_FILES, _FOLDER] + ([] if context.workspaces.temporary else [_PATH])
    way = st.segmented_control(
        "Add", ways, default=_FILES, required=True, wrap=True, label_visibility="collapsed"
    )
    if way == _PATH:
        with st.form("path", border=False):
            advice = "A folder or an archive. Best for large collections: nothing is uploaded."
            st.text_input(advice, key="typed path")
            action_button(context, "Read", read_path, submits=True)
        return
    st.file_uploader(
        label,
        accept_multiple_files=True if way == _FILES else "directory",
        max_upload_size=max(1, limits.file_bytes // MB),
        **taking_uploads(f"{key} {way}", read_uploads),
    )


def _read(context: Context, label: str, listing: Lister) -> None:
    # Ready-made crops are recognised on their own; after that the workspace's setting applies.
    align = Align.AUTO if context.settings.align is Align.BOTH else context.settings.align
    settings = context.settings.changed(align=align)

    def read(hints: Hints, progress: Progress) -> LoadedPhotos:
        return load_photos(
            listing(hints, progress),
            settings,
            progress,
            download=True,
            more_recipes=recipes_for_the_app(),
        )

    job = server().imports.start(label, context.workspaces, context.workspace, read)
    context.session.private.imports.add(job)
    job.resting.wait(QUICK_SECONDS)
