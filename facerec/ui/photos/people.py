"""Show the dialog that renames, merges, deletes and adds people."""

from functools import partial

import streamlit as st

from facerec._support.wording import count_of
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion
from facerec.ui.widgets.tiles import show_thumbnails
from facerec.workspace import edits
from facerec.workspace.edits import Person


def edit_people(context: Context, people: dict[str, Person]) -> None:
    """Show the dialog for the people as they were when it opened, so its choices never shift."""
    workspace = context.workspace
    name = st.selectbox("Person", list(people), key="edited person")
    person = people.get(name or "")
    with st.container():
        if person:
            show_thumbnails(workspace, person.photos, "edited person's photos")
    rename, merge, delete, add = st.tabs(["Rename", "Merge", "Delete", "Add"])

    def add_person() -> None:
        edits.add_person(workspace, st.session_state["added person"])

    with add.form("add person", border=False):
        st.text_input("Name of a new person", key="added person")
        action_button(context, "Add person", add_person, submits=True)
    if person is None:
        return
    photos, name_key = count_of(len(person.photos), "photo"), f"new name of {person.name}"

    def rename_person(person: Person) -> None:
        edits.rename_person(workspace, person, st.session_state[name_key])

    with rename.form("rename person", border=False):
        st.text_input("New name", person.name, key=name_key)
        action_button(context, "Rename person", rename_person, person, submits=True)
    with merge:
        others = [other for other in people if other != person.name]
        other = st.selectbox(f"Give their {photos} to", others, None, key=f"merge {person.name}")
        into, merging = people.get(other or ""), partial(edits.merge_people, workspace)
        action_button(context, "Merge people", merging, person, into, disabled=into is None)
    with delete:
        st.text(f"Delete {person.name} and their {photos}?")
        confirm_deletion(context, partial(edits.delete_person, workspace), person)
