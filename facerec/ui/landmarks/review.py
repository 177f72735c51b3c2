"""The Landmarks page: the review queue, and the editor on a stored photo."""

from functools import partial

import numpy as np
import streamlit as st

from facerec._support.wording import count_of, sentence
from facerec.alignment.affine import on_one_line
from facerec.alignment.cropper import Cropper
from facerec.alignment.review import review_doubts
from facerec.errors import FacerecError
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Photo
from facerec.ui.photos.grid import NO_NAME, choose_person
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged
from facerec.ui.widgets.editor import Editor
from facerec.ui.widgets.pictures import picture_uri, thumbnail_uris, with_boxes
from facerec.ui.widgets.samples import fetch_detector_once, offer_detector
from facerec.ui.widgets.tiles import Tile, show_tiles

_FACES_PER_PAGE = 48


def show_landmarks(context: Context) -> None:
    photos = context.collection.photos
    with st.container():
        if context.collection.alignment(context.settings.align) == "none":
            _offer_alignment(context)
        offer_detector(context)
    if context.session.editing is None:
        context.session.editing = not any(photo.points for photo in photos)
    # Not tabs: with the focus on one, the arrow keys would switch tab instead of nudging.
    with st.container(key=f"editing {context.session.editing}"):
        show = _edit if context.session.editing else _review
        show(context)


def _offer_alignment(context: Context) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.write("These photos are used as they are, so they need no points.")
        if st.button("Find points and align them anyway"):
            fetch_detector_once()
            context.workspace.change_settings(align="both")
            st.rerun()


def _doubts(context: Context) -> dict[int, str]:
    """Photo id -> reason, for photos that still need a look."""
    photos = context.collection.photos
    reasons = context.workspace.memo.get(
        "doubts", context.collection.key, lambda: review_doubts(photos)
    )
    unaligned = context.collection.alignment(context.settings.align) == "none"
    return {
        photo.id: reason
        for photo, reason in zip(photos, reasons, strict=True)
        if reason and (not photo.reviewed if photo.points else not unaligned)
    }


def _cropper(context: Context) -> Cropper:
    """The trained template where there is one, else the anchors."""
    try:
        return context.lab.face_cropper if context.lab.dataset.aligned else Cropper("patch")
    except FacerecError:
        return Cropper("patch")


def _open(context: Context, photo_id: int | None) -> None:
    context.session.photo_id, context.session.editing = photo_id, True


def _close(context: Context) -> None:
    context.session.editing = False


def _review(context: Context) -> None:
    photos = context.collection.photos
    with st.container():  # the detector's second opinion on given points
        context.detect([p for p in photos if p.given and p.detected is None and not p.reviewed])
    doubts = _doubts(context)
    waiting = [photo.id for photo in photos if photo.points and not photo.reviewed]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Accept all",
            type="primary",
            disabled=not waiting,
            on_click=context.action(context.workspace.accept, waiting),
        )
        st.button("Edit one by one", on_click=_open, args=[context, None])
        accepted = sum(photo.reviewed for photo in photos)
        st.write(
            f"**{len(doubts):,} doubtful**, {len(waiting):,} to review, {accepted:,} accepted."
        )
    st.caption("Doubtful faces come first. Click one to fix its points.")
    queue = sorted(photos, key=lambda photo: (photo.id not in doubts, photo.reviewed))
    with st.container():
        shown = paged(queue, _FACES_PER_PAGE, context.key("review"))
    aligned = [photo for photo in shown if photo.points and not on_one_line(photo.points)]
    pictures = dict(zip(shown, thumbnail_uris(context.workspace, shown), strict=True))
    if aligned:
        cropper = _cropper(context)
        patches = [cropper.patch(photo.digest, photo.points) for photo in aligned]
        faces = cropper.faces(patches, context.workspace.patches(patches))
        pictures |= zip(aligned, map(picture_uri, faces), strict=True)
    tiles = [
        Tile(
            [pictures[photo]],
            photo.person or NO_NAME,
            sentence(doubts[photo.id]) if photo.id in doubts else _status(photo),
            "doubtful" if photo.id in doubts else "",
            photo.id,
        )
        for photo in shown
    ]
    show_tiles(tiles, "review", on_click=partial(_open, context), square=True, size=100)


def _status(photo: Photo) -> str:
    return f"{photo.points_source or 'no points'}{', accepted' if photo.reviewed else ''}"


def _edit(context: Context) -> None:
    photos, doubts, session = context.collection.photos, _doubts(context), context.session
    if session.photo_id not in context.collection.by_id:
        session.photo_id = next(iter(doubts), photos[0].id)
    photo = context.collection.by_id[session.photo_id or 0]
    at = photos.index(photo)
    picture = context.workspace.memo.get(
        "open picture", photo.digest, lambda: context.workspace.picture(photo.digest)
    )
    subject = f"{context.workspace.id} {photo.id}"
    editor = Editor(
        context, subject, picture, photo.points, partial(context.workspace.set_points, photo.id)
    )

    def go(step: int) -> None:
        session.photo_id = photos[(at + step) % len(photos)].id

    def accept() -> None:
        context.workspace.accept([photo.id])
        later = [
            p.id for p in (*photos[at + 1 :], *photos[:at]) if p.id in doubts or not p.reviewed
        ]
        session.photo_id = next((i for i in later if i in doubts), later[0] if later else photo.id)
        if not later:
            context.say("Every photo has been checked.")
            _close(context)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Review all", icon=":material/grid_view:", on_click=_close, args=[context])
        st.button("Previous", shortcut="P", on_click=go, args=[-1])
        st.button("Next", shortcut="N", on_click=go, args=[1])
        st.button(
            "Accept and next",
            type="primary",
            shortcut="A",
            disabled=not editor.draft.usable,
            on_click=context.action(accept),
        )
        st.text(
            f"{at + 1} of {len(photos)} · {photo.person or NO_NAME} · {photo.file_name} · "
            f"{_status(photo)}"
        )
    with st.container():
        if len(photo.detected or ()) > 1:
            _several_faces(context, photo, picture)
    editor.show(Cropper("patch") if len(photos) > 1000 else _cropper(context))
    if photo.given and photo.detected_points:
        if photo.id in doubts:
            st.caption(sentence(doubts[photo.id]))
        use_detected = context.action(context.workspace.use_face, photo.id, photo.face)
        st.button("Use the detector's points", on_click=use_detected)


def _several_faces(context: Context, photo: Photo, picture: DecodedPhoto) -> None:
    faces = [np.array(points) for points in photo.detected or ()]
    label = f"{count_of(len(faces), 'face')} in this photo: pick one, or name each"
    with st.expander(label, expanded=photo.points is None):
        boxed = picture_uri(with_boxes(picture.overview(640), faces), "JPEG")
        show_tiles([Tile([boxed])], "several faces", size=640)
        with st.container(horizontal=True):
            for face in range(len(faces)):
                use = context.action(context.workspace.use_face, photo.id, face)
                st.button(f"Use face {face + 1}", on_click=use)
        with st.form(f"name faces {photo.id}", border=False):
            with st.grid(min_column_width=220):
                names = {
                    face: choose_person(context, f"Face {face + 1}") for face in range(len(faces))
                }
            if st.form_submit_button("Add a photo for each named face"):
                named = {face: name for face, name in names.items() if name}
                context.action(context.workspace.name_faces, photo, named)()
                st.rerun()
