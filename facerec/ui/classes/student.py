"""Join a class, give photos, check their points, and withdraw."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from facerec.alignment.cropper import Cropper
from facerec.hosting.classroom import Classroom
from facerec.photos.photo import Photo, Points
from facerec.ui.classes.news import gallery_button, rerun_when, time_left
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button
from facerec.ui.widgets.basic import headline
from facerec.ui.widgets.camera import show_camera
from facerec.ui.widgets.editor import Subject, show_editor
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles

_WANTED = 5


def show_invitation(context: Context, room: Classroom, key: str) -> None:
    def join() -> None:
        typed, most = st.session_state["student name"], server().config.class_members
        name = room.join(context.session.browser, key, typed, most)
        context.session.class_id = room.id
        if name != typed.strip():
            context.session.say(f"Someone has that name already, so you are {name}.")

    headline(f"Join {room.roll.name}")
    if not room.roll.joining:
        st.info("The lecturer has closed joining.")
        return
    st.write(
        "Your classmates will see your name and small pictures of your face; the lecturer also "
        "sees your photos, and can keep a copy. Everything is deleted from this server in "
        f"{time_left(room)}, or as soon as you withdraw."
    )
    with st.form("joining", border=False):
        st.text_input("Your name", key="student name", autocomplete="name", width=320)
        action_button(context, "I agree: join", join, submits=True, type="primary")


def show_student(context: Context, room: Classroom) -> None:
    browser, held = context.session.browser, context.session.held
    name = room.roll.members[browser]
    gallery, photos = room.photos_for(browser)
    photos = tuple(photo for photo in photos if photo.person == name)
    headline(f"{name} in {room.roll.name}", f"The class is deleted in {time_left(room)}.")
    rerun_when(lambda: room.ended or room.roll.members.get(browser) != name)

    def add(content: bytes) -> None:
        with context.heavy_job():
            room.add_photo(browser, content)

    show_camera(len(photos), add)
    lacking = [photo for photo in photos if not photo.points]
    chosen = next((p for p in photos if p.id == held.own_photo_id), lacking[0] if lacking else None)
    held.own_photo_id = chosen and chosen.id
    tiles = [
        Tile([uri], "" if photo.points else "Needs points", "", _tone(photo, chosen), photo.id)
        for photo, uri in zip(photos, thumbnail_uris(gallery, photos, close=True), strict=True)
    ]
    heading = "Your photos. Tap one to check its five points." * bool(photos)
    choose = partial(setattr, held, "own_photo_id")
    show_tiles({heading: tiles}, "own photos", 64, choose, square=True)
    with st.container():
        if chosen:
            _edit(context, room, chosen)
    with st.container(horizontal=True):
        gallery_button(context, room, ready=len(photos) >= _WANTED and not lacking, role="student")
        dialog_button("Withdraw", "Withdraw from the class", _confirm_withdrawal, room)


def _tone(photo: Photo, chosen: Photo | None) -> str:
    return "chosen" if photo == chosen else "" if photo.points else "doubtful"


def _edit(context: Context, room: Classroom, photo: Photo) -> None:
    browser, held = context.session.browser, context.session.held
    gallery, _ = room.photos_for(browser)

    def save(photo_id: int, points: Points, changed: Collection[int]) -> None:
        room.set_points(browser, photo_id, points, changed)

    subject = Subject(photo.id, photo.digest, gallery.decoded(photo.digest), photo.points)
    show_editor(context, "own editor", subject, Cropper(), save)
    with st.container(horizontal=True):
        done = held, "own_photo_id", None
        st.button("Done", on_click=setattr, args=done, disabled=not photo.points)
        action_button(context, "Delete this photo", room.remove_photo, browser, photo.id)


def _confirm_withdrawal(context: Context, room: Classroom) -> None:
    def withdraw(browser: str) -> None:
        room.remove_member(browser, browser)
        context.session.workspace_id = context.session.class_id = None
        context.session.say("You have withdrawn. Your photos and your name are deleted.")

    st.text("Delete your name, your photos and what was computed from them, for everyone?")
    confirm_deletion(context, withdraw, context.session.browser)
