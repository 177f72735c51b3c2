"""Join a class, give photos, check their points, and withdraw."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from facerec.errors import FacerecError
from facerec.faces.cropper import Cropper
from facerec.hosting.classes import is_unencrypted
from facerec.hosting.classroom import LONG_SIDE, Classroom
from facerec.photos.names.spelling import clean_name
from facerec.photos.photo import Photo, Points
from facerec.ui.classes import links
from facerec.ui.classes.news import gallery_button, rerun_when, time_left
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button
from facerec.ui.widgets.basic import headline, plain
from facerec.ui.widgets.camera import show_camera
from facerec.ui.widgets.editor import Subject, show_editor
from facerec.ui.widgets.pictures import face_uris, thumbnail_uris
from facerec.ui.widgets.reveal import reveal
from facerec.ui.widgets.tiles import Tile, show_tiles

_WANTED = 5
_TAKEN_NAME = "name that was taken"


def show_invitation(context: Context, room: Classroom, key: str) -> None:
    def join(taken: str | None) -> None:
        typed = clean_name(st.session_state["student name"])
        if room.free_name(typed) != typed and typed != taken:
            st.session_state[_TAKEN_NAME] = typed
            return
        name = room.join(context.session.browser, key, typed, server().config.class_members)
        enter(context, room)
        if name != typed:
            context.session.say(f"Someone has that name already, so you are {name}.")

    headline(f"Join {room.roster.name}")
    if not room.roster.joining:
        st.info("The lecturer has closed joining.")
        return
    st.write(
        "Your classmates will see your name and small pictures of your face. They can download "
        "them, in reports and as recognition models. The lecturer also sees your whole photos, and "
        f"can keep a copy. Everything is deleted from this server in {time_left(room)}, or as soon "
        "as you withdraw, but what others have downloaded cannot be called back."
    )
    if is_unencrypted(context.session.connection):
        st.write(
            "This connection is not encrypted, so others on the network could see your photos."
        )
    with st.container():
        if taken := st.session_state.get(_TAKEN_NAME):
            st.info(
                plain(
                    f"{taken} has joined already. If that was you in another browser, open your "
                    "private link, which the lecturer can show you. If it was someone else, type "
                    f"more of your name, or join as {room.free_name(taken)}."
                )
            )
    with st.form("joining", border=False):
        st.text_input("Your name", key="student name", autocomplete="name", width=320)
        action_button(context, "I agree: join", join, taken, submits=True, type="primary")


def enter(context: Context, room: Classroom) -> None:
    """Make this class the one that every page of the tab works on."""
    context.open(room.take_in(context.session.browser))
    context.session.class_id, context.session.guest = room.id, True


def show_student(context: Context, room: Classroom) -> None:
    browser, private = context.session.browser, context.session.private
    name, (gallery, _) = room.name_of(browser), room.photos_for(browser)
    photos = _own_photos(room, browser)
    headline(f"{name} in {room.roster.name}", f"The class is deleted in {time_left(room)}.")
    rerun_when(lambda: (room.name_of(browser), _own_photos(room, browser)) != (name, photos))

    def add(content: bytes) -> None:
        with context.heavy_job():
            photo = room.add_photo(browser, content, server().config.class_bytes)
        private.own_photo_id = None if photo.points else photo.id

    lacking = [photo for photo in photos if not photo.points]
    chosen = next(
        (p for p in photos if p.id == private.own_photo_id), lacking[0] if lacking else None
    )
    private.own_photo_id = chosen.id if chosen else None
    usable = len(photos) - len(lacking)
    show_camera("camera", add, taken=usable, long_side=LONG_SIDE)
    tiles = [
        Tile([uri], _fault(photo), "", _tone(photo, chosen), photo.id)
        for photo, uri in zip(photos, thumbnail_uris(gallery, photos, close=True), strict=True)
    ]
    heading = "Your photos. Tap one to check its five points." if photos else ""
    choose = partial(setattr, private, "own_photo_id")
    show_tiles({heading: tiles}, "own photos", 64, choose, square=True)
    reveal("own photo", private.own_photo_id)
    with st.container():
        if chosen:
            _edit(context, room, chosen)
    with st.container(horizontal=True):
        gallery_button(context, room, ready=usable >= _WANTED, role="student")
        dialog_button("Withdraw", "Withdraw from the class", _confirm_withdrawal, room)
    st.caption(
        "This is your private link. Keep it, to come back in another browser or to withdraw from "
        "there. Whoever opens it is you in this class."
    )
    member_key = room.roster.member_key(room.roster.member_of(browser) or "")
    st.code(links.link_with(context, links.STUDENT, member_key), None, wrap_lines=True)


def _own_photos(room: Classroom, browser: str) -> list[Photo]:
    """Give a student's photos; none once they have left or the class has ended."""
    try:
        return [p for p in room.photos_for(browser)[1] if p.person == room.name_of(browser)]
    except FacerecError:
        return []


def _fault(photo: Photo) -> str:
    if photo.points:
        return ""
    if photo.detected is None:
        return "Needs points"
    return f"{len(photo.detected)} faces" if photo.detected else "No face"


def _tone(photo: Photo, chosen: Photo | None) -> str:
    if photo == chosen:
        return "chosen"
    return "" if photo.points else "doubtful"


def _edit(context: Context, room: Classroom, photo: Photo) -> None:
    browser, private = context.session.browser, context.session.private
    gallery, _ = room.photos_for(browser)

    def save(photo_id: int, points: Points, changed: Collection[int]) -> None:
        room.set_points(browser, photo_id, points, changed)

    def delete(photo_id: int) -> None:
        room.remove_photo(browser, photo_id)
        context.session.say("That photo is deleted.")

    def pick(face: int) -> None:
        room.use_face(browser, photo.id, face)
        private.own_photo_id = None

    faces = photo.detected or ()
    with st.container():
        if len(faces) > 1:
            tiles = [
                Tile([uri], tone="chosen" if face == photo.face_under_points else "", id=face)
                for face, uri in enumerate(face_uris(gallery, photo))
            ]
            heading = f"This photo shows {len(faces)} faces. Tap your own."
            show_tiles({heading: tiles}, f"faces of {photo.id}", 80, pick, square=True)
        elif photo.detected == () and not photo.points:
            st.write("**No face was found in this photo.** Delete it, or tap its five points.")
    with st.container(horizontal=True):
        done = private, "own_photo_id", None
        st.button("Done", on_click=setattr, args=done, disabled=not photo.points)
        action_button(context, "Delete this photo", delete, photo.id)
    if photo.points or len(faces) < 2:
        subject = Subject(photo.id, photo.digest, gallery.decoded(photo.digest), photo.points)
        show_editor(context, f"own editor {room.id}", subject, Cropper(), save)


def _confirm_withdrawal(context: Context, room: Classroom) -> None:
    def withdraw(browser: str) -> None:
        room.remove_member(browser, room.roster.member_of(browser) or browser)
        context.session.workspace_id = context.session.class_id = None
        context.session.say("You have withdrawn. Your photos and your name are deleted.")

    st.text("Delete your name, your photos and what was computed from them, for everyone?")
    confirm_deletion(context, withdraw, context.session.browser)
