"""Add one person: from the camera, or from a query."""

from collections.abc import Sequence

import streamlit as st

from facerec._support.wording import count_of
from facerec.photos.photo import Points
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, dialog_button
from facerec.ui.widgets.camera import shots_as_files, take_shots
from facerec.workspace.enrolling import photos_of_one


def add_person_button() -> None:
    dialog_button("Add a person", "Add a person", _from_camera, icon=":material/photo_camera:")


def offer_to_add(
    context: Context, file: tuple[str, bytes], points: Points | None, likely: str
) -> None:
    """So that this face is recognised the next time."""
    key = f"add as {hash((file, points))}"

    def add(points: Points | None) -> None:
        _store(context, st.session_state[key], [file], points)

    form = st.form(f"form to {key}", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Add as…", likely, key=key, placeholder="A name", width=220)
        action_button(context, "Add to the gallery", add, points, submits=True, key=f"do {key}")


def _from_camera(context: Context) -> None:
    held = context.session.held

    def add() -> None:
        _store(context, st.session_state["new person"], shots_as_files(held))
        held.shots = {}

    st.text_input("Name", key="new person", placeholder="Who is this?")
    take_shots(held)
    label = f"Add {count_of(len(held.shots), 'photo')}"
    action_button(context, label, add, key="enrol", type="primary", disabled=not held.shots)


def _store(
    context: Context, name: str, files: Sequence[tuple[str, bytes]], points: Points | None = None
) -> None:
    with context.heavy_job():
        loaded = photos_of_one(name, files, context.workspaces.limits, points)
    new = server().imports.store(loaded, context.workspaces, context.workspace).new
    if not new:
        context.session.say("That is in the gallery already.")
        return
    lacking = sum(not photo.points for photo in new)
    advice = f" Click the points of {lacking} on the Landmarks page." * bool(lacking)
    context.session.say(f"Added {count_of(len(new), 'photo')} of {new[0].person}.{advice}")
