"""Show the Landmarks page, and its review queue."""

from functools import partial

import streamlit as st

from facerec._support.wording import sentence
from facerec.alignment.affine import on_one_line
from facerec.errors import FacerecError
from facerec.faces.detector import find_detector
from facerec.faces.points import Align, alignment_in_use
from facerec.loading.doubts import awaiting_second_opinion
from facerec.networks.assets import YUNET
from facerec.ui.landmarks.editing import doubts_in, edit, status_of, textbook_cropper
from facerec.ui.photos.grid import NO_NAME
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.assets import offer_asset
from facerec.ui.widgets.basic import paged
from facerec.ui.widgets.pictures import picture_uri, thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits

_FACES_PER_PAGE = 48


def show_landmarks(context: Context) -> None:
    collection, private, align = context.collection, context.session.private, context.settings.align
    with st.container():
        if alignment_in_use(collection, align) is Align.NONE:
            _offer_alignment(context)
        if not context.detector and (YUNET.download_problem or context.lab.lacks_detector):
            lost = "Automatic points are off, as the detector is missing. Clicking works as usual."
            offer_asset(context, YUNET, lost)
    if private.editing is None:
        private.editing = not any(photo.points for photo in collection.photos)
    with st.container(key=f"editing {private.editing}"):
        (edit if private.editing else _review)(context)


def _offer_alignment(context: Context) -> None:
    def align() -> None:
        if not find_detector(download=True):
            raise FacerecError("That takes the face detector, which is missing. Get it below.")
        context.workspace.change_settings(align=Align.BOTH)

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        waiting = ", until most of them have points" if context.settings.align is Align.AUTO else ""
        st.write(f"These photos are used as they are{waiting}.")
        action_button(context, "Find points and align them anyway", align)


def _review(context: Context) -> None:
    photos, private = context.collection.photos, context.session.private

    def open_photo(photo_id: int | None) -> None:
        private.photo_id, private.editing = photo_id, True

    with st.container():  # the detector's second opinion on given points
        context.find_faces(awaiting_second_opinion(context.collection))
    doubts = doubts_in(context, context.collection)
    sound = tuple(p for p in photos if p.points and not p.reviewed and p.id not in doubts)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Accept the {len(sound):,} not in doubt" if doubts else "Accept all"
        accept = partial(edits.accept, context.workspace)
        if sound:
            action_button(context, label, accept, sound, type="primary")
        st.button("Edit one by one", on_click=open_photo, args=[None])
        accepted = sum(photo.reviewed for photo in photos)
        st.write(f"**{len(doubts):,} doubtful**, {len(sound):,} look fine, {accepted:,} accepted.")
    st.caption("Doubtful faces come first. Click one to fix its points.")
    queue = sorted(photos, key=lambda photo: (photo.id not in doubts, photo.reviewed))
    with st.container():
        shown = paged(queue, _FACES_PER_PAGE, context.key("review"))
    aligned = [photo for photo in shown if photo.points and not on_one_line(photo.points)]
    pictures = dict(zip(shown, thumbnail_uris(context.workspace, shown), strict=True))
    if aligned:
        cropper = textbook_cropper(context)
        patches = [cropper.patch(photo.digest, photo.points) for photo in aligned]
        faces = context.workspace.crops(cropper, patches)
        pictures |= zip(aligned, map(picture_uri, faces), strict=True)
    tiles = [
        Tile(
            [pictures[photo]],
            photo.person or NO_NAME,
            sentence(doubts[photo.id]) if photo.id in doubts else status_of(photo),
            "doubtful" if photo.id in doubts else "",
            photo.id,
        )
        for photo in shown
    ]
    show_tiles(tiles, context.key("queue"), on_click=open_photo, square=True, size=100)
