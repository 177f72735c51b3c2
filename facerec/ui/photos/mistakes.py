"""Show names that the faces contradict, each with its remedy."""

from contextlib import suppress
from functools import partial

import streamlit as st

from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.faces.embeddings import network_is_here
from facerec.photos.photo import Photo
from facerec.recognition.sorting import Misfiled, likely_mistakes
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import paged, plain, problems_shown
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits

_CHECKED_UNASKED = 1000  # photos


def show_mistakes(context: Context) -> None:
    collection, lab = context.collection, context.lab
    if len(collection.by_person.keys() - {""}) < 2:
        return

    def find() -> tuple[list[Misfiled], list[tuple[str, str]]]:
        key = collection.key, network_is_here()
        return lab.memo.get("likely mistakes", key, partial(likely_mistakes, lab))

    count, busy = 0, st.container()
    real = not context.details.sample and "" not in collection.by_person
    if real and len(collection.photos) <= _CHECKED_UNASKED and network_is_here():
        with busy, suppress(FacerecError):  # said below, if the user asks
            misfiled, duplicates = find()
            count = len(misfiled) + len(duplicates)
    label = f"{count_of(count, 'name')} may be wrong" if count else "Look for wrong names"
    box = st.expander(label, key="wrong names", on_change="rerun", icon=":material/person_search:")
    if box.open:
        with box, problems_shown():
            _show(context, *find())


def _show(context: Context, misfiled: list[Misfiled], duplicates: list[tuple[str, str]]) -> None:
    if not network_is_here():
        st.caption("The network is missing, so these are rough guesses.")
    cards = [partial(_show_duplicates, context, *names) for names in duplicates]
    cards += [partial(_show_misfiled, context, *mistake) for mistake in misfiled]
    if not cards:
        st.write("Every photo looks like the others of its person.")
        return
    shown = paged(cards, 12, context.key("wrong names"))
    grid = st.grid(min_column_width=250, border=True)
    for card in shown:
        with grid.cell():
            card()


def _show_duplicates(context: Context, *names: str) -> None:
    into, other = (edits.Person(name, tuple(context.collection.by_person[name])) for name in names)
    st.text(f"{into.name} and {other.name} look like one person.")
    _show_pair(context, into.photos[0], other.photos[0])
    merge = partial(edits.merge_people, context.workspace)
    action_button(context, f"Merge as {plain(into.name)}", merge, other, into)


def _show_misfiled(context: Context, photo: Photo, other: str | None) -> None:
    fault = f"looks like {other}" if other else "is unlike their other photos"
    st.text(f"{photo.file_name}, filed under {photo.person}, {fault}.")
    own = context.collection.by_person[other or photo.person]
    _show_pair(context, photo, next(each for each in own if each != photo))
    if other:
        name = partial(edits.name_photos, context.workspace)
        action_button(context, f"Name it {plain(other)}", name, (photo,), other, (other,))


def _show_pair(context: Context, *photos: Photo) -> None:
    pictures = zip(photos, thumbnail_uris(context.workspace, photos, close=True), strict=True)
    show_tiles([Tile([uri], note=photo.person) for photo, uri in pictures], f"pair {hash(photos)}")
