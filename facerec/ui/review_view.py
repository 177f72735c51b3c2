"""The Landmarks page: the review queue, and the editor on a stored photo."""

from functools import partial

import numpy as np
import streamlit as st

from facerec.alignment.affine import on_one_line
from facerec.alignment.review import review_doubts
from facerec.errors import FacerecError
from facerec.framing import Framing
from facerec.photos.photo import Photo
from facerec.photos.picture import Picture
from facerec.ui.editor import Editor
from facerec.ui.gallery_view import NO_NAME, choose_person
from facerec.ui.pictures import picture_uri, thumbnail_uris, with_boxes
from facerec.ui.samples import fetch_detector_once, offer_detector
from facerec.ui.tiles import Tile, show_tiles
from facerec.ui.visit import Visit
from facerec.ui.widgets import paged
from facerec.wording import count_of, sentence

_FACES_PER_PAGE = 48


def show_landmarks(visit: Visit) -> None:
    photos = visit.gallery.photos
    with st.container():
        if visit.gallery.alignment(visit.settings.align) == "none":
            _offer_alignment(visit)
        offer_detector(visit)
    if visit.session.editing is None:
        visit.session.editing = not any(photo.points for photo in photos)
    # Not tabs: with the focus on one, the arrow keys would switch tab instead of nudging.
    with st.container(key=f"editing {visit.session.editing}"):
        show = _edit if visit.session.editing else _review
        show(visit)


def _offer_alignment(visit: Visit) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.write("These photos are used as they are, so they need no points.")
        if st.button("Find points and align them anyway"):
            fetch_detector_once()
            visit.workspace.change_settings(align="both")
            st.rerun()


def _doubts(visit: Visit) -> dict[int, str]:
    """Photo id -> reason, for photos that still need a look."""
    photos = visit.gallery.photos
    reasons = visit.workspace.memo.get("doubts", visit.gallery.key, lambda: review_doubts(photos))
    unaligned = visit.gallery.alignment(visit.settings.align) == "none"
    return {
        photo.id: reason
        for photo, reason in zip(photos, reasons, strict=True)
        if reason and (not photo.reviewed if photo.points else not unaligned)
    }


def _framing(visit: Visit) -> Framing:
    """The trained template where there is one, else the anchors."""
    try:
        return visit.lab.face_framing if visit.lab.plan.aligned else Framing("patch")
    except FacerecError:
        return Framing("patch")


def _open(visit: Visit, photo_id: int | None) -> None:
    visit.session.photo_id, visit.session.editing = photo_id, True


def _close(visit: Visit) -> None:
    visit.session.editing = False


def _review(visit: Visit) -> None:
    photos = visit.gallery.photos
    with st.container():  # the detector's second opinion on given points
        visit.detect([p for p in photos if p.given and p.detected is None and not p.reviewed])
    doubts = _doubts(visit)
    waiting = [photo.id for photo in photos if photo.points and not photo.reviewed]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Accept all",
            type="primary",
            disabled=not waiting,
            on_click=visit.action(visit.workspace.accept, waiting),
        )
        st.button("Edit one by one", on_click=_open, args=[visit, None])
        accepted = sum(photo.reviewed for photo in photos)
        st.write(
            f"**{len(doubts):,} doubtful**, {len(waiting):,} to review, {accepted:,} accepted."
        )
    st.caption("Doubtful faces come first. Click one to fix its points.")
    queue = sorted(photos, key=lambda photo: (photo.id not in doubts, photo.reviewed))
    with st.container():
        shown = paged(queue, _FACES_PER_PAGE, visit.key("review"))
    aligned = [photo for photo in shown if photo.points and not on_one_line(photo.points)]
    pictures = dict(zip(shown, thumbnail_uris(visit.workspace, shown), strict=True))
    if aligned:
        framing = _framing(visit)
        cutouts = [framing.cutout(photo.digest, photo.points) for photo in aligned]
        faces = framing.faces(cutouts, visit.workspace.cutouts(cutouts))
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
    show_tiles(tiles, "review", on_click=partial(_open, visit), square=True, size=100)


def _status(photo: Photo) -> str:
    return f"{photo.points_source or 'no points'}{', accepted' if photo.reviewed else ''}"


def _edit(visit: Visit) -> None:
    photos, doubts, session = visit.gallery.photos, _doubts(visit), visit.session
    if session.photo_id not in visit.gallery.by_id:
        session.photo_id = next(iter(doubts), photos[0].id)
    photo = visit.gallery.by_id[session.photo_id or 0]
    at = photos.index(photo)
    picture = visit.workspace.memo.get(
        "open picture", photo.digest, lambda: visit.workspace.picture(photo.digest)
    )
    subject = f"{visit.workspace.id} {photo.id}"
    editor = Editor(
        visit, subject, picture, photo.points, partial(visit.workspace.set_points, photo.id)
    )

    def go(step: int) -> None:
        session.photo_id = photos[(at + step) % len(photos)].id

    def accept() -> None:
        visit.workspace.accept([photo.id])
        later = [
            p.id for p in (*photos[at + 1 :], *photos[:at]) if p.id in doubts or not p.reviewed
        ]
        session.photo_id = next((i for i in later if i in doubts), later[0] if later else photo.id)
        if not later:
            visit.say("Every photo has been checked.")
            _close(visit)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Review all", icon=":material/grid_view:", on_click=_close, args=[visit])
        st.button("Previous", shortcut="P", on_click=go, args=[-1])
        st.button("Next", shortcut="N", on_click=go, args=[1])
        st.button(
            "Accept and next",
            type="primary",
            shortcut="A",
            disabled=not editor.draft.usable,
            on_click=visit.action(accept),
        )
        st.text(
            f"{at + 1} of {len(photos)} · {photo.person or NO_NAME} · {photo.file_name} · "
            f"{_status(photo)}"
        )
    with st.container():
        if len(photo.detected or ()) > 1:
            _several_faces(visit, photo, picture)
    editor.show(Framing("patch") if len(photos) > 1000 else _framing(visit))
    if photo.given and photo.detected_points:
        if photo.id in doubts:
            st.caption(sentence(doubts[photo.id]))
        use_detected = visit.action(visit.workspace.use_face, photo.id, photo.face)
        st.button("Use the detector's points", on_click=use_detected)


def _several_faces(visit: Visit, photo: Photo, picture: Picture) -> None:
    faces = [np.array(points) for points in photo.detected or ()]
    label = f"{count_of(len(faces), 'face')} in this photo: pick one, or name each"
    with st.expander(label, expanded=photo.points is None):
        boxed = picture_uri(with_boxes(picture.overview(640), faces), "JPEG")
        show_tiles([Tile([boxed])], "several faces", size=640)
        with st.container(horizontal=True):
            for face in range(len(faces)):
                use = visit.action(visit.workspace.use_face, photo.id, face)
                st.button(f"Use face {face + 1}", on_click=use)
        with st.form(f"name faces {photo.id}", border=False):
            with st.grid(min_column_width=220):
                names = {
                    face: choose_person(visit, f"Face {face + 1}") for face in range(len(faces))
                }
            if st.form_submit_button("Add a photo for each named face"):
                named = {face: name for face, name in names.items() if name}
                visit.action(visit.workspace.name_faces, photo, named)()
                st.rerun()
