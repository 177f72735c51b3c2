"""Give tags to selected photos, to people, or from a table."""

import streamlit as st

from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.photos.annotations.tag_table import read_tags
from facerec.photos.names.spelling import clean_name
from facerec.photos.photo import Photo
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, close_dialog
from facerec.ui.widgets.tiles import show_thumbnails
from facerec.ui.widgets.uploads import taking_uploads
from facerec.workspace import edits

_MOST_MEGABYTES = 20


def tag(context: Context, selected: tuple[Photo, ...]) -> None:
    collection = context.collection

    def apply(selected: tuple[Photo, ...]) -> None:
        people = () if selected else st.session_state["tagged people"]
        photos = selected or [p for name in people for p in collection.by_person.get(name, ())]
        if not photos:
            raise FacerecError("Choose some people first, or select photos.")
        value = st.session_state["tag value"].strip()
        tags = ((clean_name(st.session_state["tag name"]), value and clean_name(value)),)
        edits.tag_photos(context.workspace, dict.fromkeys(photos, tags))
        context.session.say(f"Tagged {count_of(len(photos), 'photo')}.")
        context.session.private.selected.clear()

    def take_table(files: list[tuple[str, bytes]]) -> None:
        edits.tag_photos(context.workspace, tags := read_tags(files[0][1], collection))
        context.session.say(f"Tagged {count_of(len(tags), 'photo')}.")
        close_dialog()

    with st.form("tagging", border=False):
        if selected:
            show_thumbnails(context.workspace, selected, "photos to tag")
        else:
            people = [name for name in collection.by_person if name]
            st.multiselect("All photos of", people, key="tagged people")
        with st.container(horizontal=True):
            st.text_input("Tag", key="tag name", placeholder="glasses")
            st.text_input("Value", key="tag value", placeholder="yes; empty removes the tag")
        action_button(context, "Tag them", apply, selected, submits=True, type="primary")
    st.file_uploader(
        "Or a table: a column of names or file names, and a headed column for each tag.",
        max_upload_size=_MOST_MEGABYTES,
        **taking_uploads("tag table", take_table),
    )
