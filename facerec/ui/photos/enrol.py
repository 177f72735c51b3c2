"""Add one person: from the camera, or from a query."""

from collections.abc import Sequence

import streamlit as st

from facerec._support.wording import count_of
from facerec.photos.photo import Points
from facerec.ui.state.access import server, session
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, close_dialog, open_dialog
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.camera import shots_as_files, take_shots
from facerec.workspace import edits
from facerec.workspace.enrolling import photos_of_one


def add_person_button() -> None:
    def begin() -> None:
        session().private.shots = {}
        # A stray tap beside the dialog would otherwise lose the photos.
        open_dialog("Add a person", _from_camera, dismissible=False)

    st.button("Add a person", on_click=begin, icon=":material/photo_camera:")


def offer_to_add(
    context: Context, file: tuple[str, bytes], face: int, points: Points | None, known: str | None
) -> None:
    """Offer to store a face, so that it is recognised the next time.

    known: who it has been recognised as. The field itself only ever holds what the user types.
    """
    key = f"add as {hash(file)} {face}"

    def add_typed(points: Points | None) -> None:
        store_photos(context, st.session_state[key], [file], points)

    def add_known(points: Points | None, name: str) -> None:
        edits.require_still_there(name, [name], context.workspace.people())
        store_photos(context, name, [file], points)

    form = st.form(f"form to {key}", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Add as…", key=key, placeholder="A name", width=220)
        action_button(
            context, "Add to the gallery", add_typed, points, submits=True, key=f"do {key}"
        )
        if known:
            action_button(context, f"Add as {plain(known)}", add_known, points, known, submits=True)


def _from_camera(context: Context) -> None:
    private = context.session.private

    def add() -> None:
        store_photos(context, st.session_state["new person"], shots_as_files(private))
        private.shots = {}

    def cancel() -> None:
        private.shots = {}
        close_dialog()

    st.text_input("Name", key="new person", placeholder="Who is this?")
    take_shots(private)
    with st.container(horizontal=True):
        label = f"Add {count_of(len(private.shots), 'photo')}"
        action_button(context, label, add, key="enrol", type="primary", disabled=not private.shots)
        st.button("Cancel", "cancel enrolling", on_click=cancel)


def store_photos(
    context: Context, name: str, files: Sequence[tuple[str, bytes]], points: Points | None = None
) -> None:
    with context.heavy_job():
        loaded = photos_of_one(name, files, context.workspaces.limits, points)
    changes = server().imports.store(loaded, context.workspaces, context.workspace, renames=True)
    for face, new_name in changes.named.items():
        before = f"as {face.person}" if face.person else "without a name"
        context.session.say(f"That face was in the gallery {before}. It is now {new_name}.")
    if new := changes.new:
        lacking = sum(not photo.points for photo in new)
        advice = f" Click the points of {lacking} on the Landmarks page." if lacking else ""
        context.session.say(f"Added {count_of(len(new), 'photo')} of {new[0].person}.{advice}")
    elif not changes.named:
        context.session.say("That is in the gallery already.")
