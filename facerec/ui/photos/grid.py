"""The stored photos, grouped by person, and the changes to them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from facerec._support.wording import count_of
from facerec.photos.naming import clean_name
from facerec.photos.photo import Photo
from facerec.pipeline.dataset import two_name_notes
from facerec.ui.navigation import page_file
from facerec.ui.sidebar import confirm
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged, plain, problems_shown
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, selected_tiles, show_tiles

PHOTOS_PER_PAGE = 50
NO_NAME = "No name yet"


def show_gallery(context: Context) -> None:
    collection = context.collection
    notes = context.workspace.memo.get(
        "two names", collection.key, lambda: two_name_notes(collection.photos)
    )
    with st.container():
        for note in notes[:3]:
            st.warning(plain(note), icon=":material/content_copy:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input(
            "Search", placeholder="A person or a file name", key=context.key("search"), width=260
        )
        wanted = search.strip().casefold()
        photos = [
            p
            for p in collection.photos
            if wanted in p.person.casefold() or wanted in p.path.casefold()
        ]
        sheet = context.key(f"gallery {context.details.revision} {hash(wanted)}")
        _selection_buttons(
            context, [collection.by_id[i] for i in selected_tiles(sheet) if i in collection.by_id]
        )
        if st.button("Edit people", icon=":material/group:"):
            _edit_people(context)
    if not photos:
        st.caption("No photo matches that search." if wanted else "No photos yet.")
        return
    st.caption("Click photos to select them.")
    with st.container():
        shown = paged(photos, PHOTOS_PER_PAGE, context.key("gallery"))
    groups: dict[str, list[Tile]] = {}
    for photo, uri in zip(shown, thumbnail_uris(context.workspace, shown), strict=True):
        count = count_of(len(collection.by_person[photo.person]), "photo")
        tile = Tile([uri], note=photo.file_name, id=photo.id)
        groups.setdefault(f"{photo.person or NO_NAME}  ·  {count}", []).append(tile)
    show_tiles(groups, sheet, size=80, selectable=True, square=True)
    if empty := [name for name in context.workspace.people() if name not in collection.by_person]:
        st.text(f"Without photos: {', '.join(empty)}")


def _selection_buttons(context: Context, chosen: Sequence[Photo]) -> None:
    ids = [photo.id for photo in chosen]
    if st.button("Move", icon=":material/drive_file_move:", disabled=not ids):
        _move(context, ids)
    if st.button("Delete", icon=":material/delete:", disabled=not ids):
        listed = ", ".join(photo.path for photo in chosen[:5]) + (" …" if len(ids) > 5 else "")
        question = f"Delete {count_of(len(ids), 'photo')}? {listed}"
        confirm(question, partial(context.workspace.delete_photos, ids))
    if st.button("Points", icon=":material/ads_click:", disabled=len(ids) != 1):
        context.session.photo_id, context.session.editing = ids[0], True
        st.switch_page(page_file("Landmarks"))


def choose_person(context: Context, label: str, key: str | None = None) -> str | None:
    return st.selectbox(
        label,
        context.workspace.people(),
        index=None,
        key=key,
        accept_new_options=True,
        placeholder="Choose a person, or type a new name",
    )


@st.dialog("Move photos")
def _move(context: Context, photo_ids: list[int]) -> None:
    person = choose_person(context, f"Who is in the {count_of(len(photo_ids), 'photo')}?")
    with problems_shown():
        if st.button("Move them", type="primary", disabled=not person):
            context.workspace.move_photos(photo_ids, person or "")
            st.rerun()


@st.dialog("Edit people")
def _edit_people(context: Context) -> None:
    workspace, people = context.workspace, context.workspace.people()
    with problems_shown():
        person = st.selectbox("Person", people)
        rename, merge, delete, add = st.tabs(["Rename", "Merge", "Delete", "Add"])
        with add.form("add person", border=False):
            name = st.text_input("Name of a new person")
            if st.form_submit_button("Add person"):
                workspace.add_person(name)
                st.rerun()
        if person is None:
            return
        photos = count_of(len(context.collection.by_person.get(person, ())), "photo")
        with rename.form("rename person", border=False):
            name = st.text_input("New name", person)
            if st.form_submit_button("Rename person"):
                if clean_name(name) in set(people) - {person}:
                    st.warning("Someone has that name already. To join the two, use Merge.")
                else:
                    workspace.rename_person(person, name)
                    st.rerun()
        with merge:
            other = st.selectbox(
                f"Give their {photos} to", [p for p in people if p != person], None
            )
            if st.button("Merge people", disabled=other is None):
                workspace.rename_person(person, other or "")
                st.rerun()
        with delete:
            st.text(f"Delete {person} and their {photos}? This cannot be undone.")
            if st.button("Yes, delete", type="primary"):
                workspace.delete_person(person)
                st.rerun()
