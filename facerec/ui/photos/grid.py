"""Show the stored photos, grouped by person, and what can be done to a selection of them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from facerec._support.wording import count_of, photos_of_people
from facerec.photos.photo import Photo
from facerec.training.dataset import two_name_notes
from facerec.ui.navigation import page_file
from facerec.ui.photos.enrol import add_person_button
from facerec.ui.photos.people import edit_people
from facerec.ui.photos.tagging import tag
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button, open_dialog
from facerec.ui.widgets.basic import paged, plain
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_thumbnails, show_tiles
from facerec.workspace import edits

PHOTOS_PER_PAGE = 50
NO_NAME = "No name yet"


def show_grid(context: Context) -> None:
    collection, selected = context.collection, context.session.private.selected
    notes = context.workspace.memo.get(
        "two names", collection.key, lambda: two_name_notes(collection.photos)
    )
    with st.container():
        for note in notes[:3]:
            st.warning(plain(note), icon=":material/content_copy:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input(
            "Search",
            placeholder="A person or a file name",
            key=context.key("search"),
            on_change=selected.clear,  # or an action would reach photos that are out of sight
            width=260,
        )
        people = edits.people_in(context.workspace)
        dialog_button("Edit people", "Edit people", edit_people, people, icon=":material/group:")
        add_person_button()
    wanted = search.strip().casefold()
    photos = [
        p for p in collection.photos if wanted in p.person.casefold() or wanted in p.path.casefold()
    ]
    if not photos:
        st.caption("No photo matches that search.")
        return

    def select(ids: list[int], on: bool) -> None:
        for photo_id in ids:
            selected.setdefault(photo_id) if on else selected.pop(photo_id, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        _selection_buttons(context, tuple(photo for photo in photos if photo.id in selected))
        everything = [photo.id for photo in photos]
        st.button("Select all", on_click=select, args=(everything, True), type="tertiary")
        st.button("Clear", on_click=selected.clear, disabled=not selected, type="tertiary")
    count = sum(photo.id in selected for photo in photos)
    st.caption(f"{count:,} selected. Click a photo to select it; shift-click for a range.")
    with st.container():
        shown = paged(photos, PHOTOS_PER_PAGE, context.key("grid"))
    groups: dict[str, list[Tile]] = {}
    for photo, uri in zip(shown, thumbnail_uris(context.workspace, shown), strict=True):
        own = count_of(len(collection.by_person[photo.person]), "photo")
        note = "\n".join([photo.file_name, *(f"{name}: {value}" for name, value in photo.tags[:3])])
        tile = Tile([uri], note=note, id=photo.id, on=photo.id in selected)
        groups.setdefault(f"{photo.person or NO_NAME}  ·  {own}", []).append(tile)
    show_tiles(groups, context.key("grid tiles"), size=80, on_toggle=select, square=True)
    if empty := [name for name, person in people.items() if not person.photos]:
        st.text(f"Without photos: {', '.join(empty)}")


def show_class_faces(context: Context) -> None:
    shown = paged(context.collection.photos, 3 * PHOTOS_PER_PAGE, context.key("grid"))
    groups: dict[str, list[Tile]] = {}
    for photo, uri in zip(shown, thumbnail_uris(context.workspace, shown), strict=True):
        groups.setdefault(photo.person, []).append(Tile([uri], id=photo.id))
    show_tiles(groups, context.key("class faces"), size=64, square=True)


def _selection_buttons(context: Context, chosen: tuple[Photo, ...]) -> None:
    # The dialogs take the selection when they open: a click on a photo may come with the button's.
    private, by_id = context.session.private, context.collection.by_id

    def selection() -> tuple[Photo, ...]:
        return tuple(by_id[i] for i in private.selected if i in by_id)

    def ask(title: str, show: Callable[..., None]) -> None:
        if photos := selection():
            open_dialog(title, show, photos)

    none = not chosen
    st.button(
        "Name",
        icon=":material/sell:",
        disabled=none,
        on_click=ask,
        args=("Name photos", partial(_name, people=context.workspace.people())),
    )
    st.button(
        "Remove names",
        icon=":material/label_off:",
        disabled=not any(photo.person for photo in chosen),
        on_click=ask,
        args=("Remove names", _remove_names),
    )
    st.button(
        "Delete",
        icon=":material/delete:",
        disabled=none,
        on_click=ask,
        args=("Delete photos", _delete),
    )
    st.button("Tag", icon=":material/label:", on_click=lambda: open_dialog("Tag", tag, selection()))
    if st.button("Points", icon=":material/ads_click:", disabled=len(chosen) != 1) and chosen:
        private.photo_id, private.editing = chosen[0].id, True
        st.switch_page(page_file("Landmarks"))


def _name(context: Context, photos: tuple[Photo, ...], people: list[str]) -> None:
    """Ask for a name. people: as they were when the dialog opened."""

    def name(photos: tuple[Photo, ...]) -> None:
        edits.name_photos(context.workspace, photos, st.session_state["typed name"], people)
        context.session.private.selected.clear()

    def fill_in() -> None:
        st.session_state["typed name"] = st.session_state["picked name"] or ""

    show_thumbnails(context.workspace, photos, "photos to name")
    if people:
        label = "Someone who is here already"
        st.selectbox(label, people, index=None, key="picked name", on_change=fill_in)
    with st.form("naming", border=False):
        st.text_input(f"Who is in the {count_of(len(photos), 'photo')}?", key="typed name")
        action_button(context, "Name them", name, photos, submits=True, type="primary")


def _remove_names(context: Context, photos: tuple[Photo, ...]) -> None:
    def remove(photos: tuple[Photo, ...]) -> None:
        edits.clear_names(context.workspace, photos)
        context.session.private.selected.clear()

    st.text(
        f"Take the names off {photos_of_people([photo.person for photo in photos])}? "
        "The photos stay, and are sorted by face for you to name."
    )
    show_thumbnails(context.workspace, photos, "photos to leave unnamed")
    action_button(context, "Remove the names", remove, photos, type="primary")


def _delete(context: Context, photos: tuple[Photo, ...]) -> None:
    def delete(photos: tuple[Photo, ...]) -> None:
        edits.delete_photos(context.workspace, photos)
        context.session.private.selected.clear()

    st.text(f"Delete {count_of(len(photos), 'photo')}?")
    show_thumbnails(context.workspace, photos, "photos to delete")
    confirm_deletion(context, delete, photos)
