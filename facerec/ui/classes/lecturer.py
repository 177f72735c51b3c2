"""Start a class, show its code, watch people arrive, and end it."""

from functools import partial

import segno
import streamlit as st

from facerec._support.wording import count_of
from facerec.hosting.classes import LONGEST_HOURS, address_for_others, reaches_this_computer_only
from facerec.hosting.classroom import Classroom
from facerec.photos.file_names import safe_file_name
from facerec.photos.photo import Photo
from facerec.ui.classes.news import gallery_button, rerun_when, time_left
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button, open_dialog
from facerec.ui.widgets.basic import headline
from facerec.ui.widgets.downloads import download, written_by
from facerec.ui.widgets.pictures import diagram_uri, thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_glance, show_tiles

JOIN, LECTURER = "join", "lecturer"  # in links
_LENGTHS = {2: "2 hours", 24: "A day", LONGEST_HOURS: "A week"}


def offer_to_start(context: Context) -> None:
    def start(*running: str) -> None:
        name, hours = st.session_state["class name"], st.session_state["class hours"]
        room = server().classes.start(context.session.browser, name.strip() or "Our class", hours)
        context.session.class_id = room.id

    running = [room.id for room in server().classes.of(context.session.browser)]
    with st.form("starting a class", border=False):
        st.text_input("Name of the class", key="class name", placeholder="Our class", width=320)
        st.segmented_control(
            "Deleted after",
            list(_LENGTHS),
            default=24,
            required=True,
            format_func=_LENGTHS.__getitem__,
            key="class hours",
        )
        action_button(context, "Start a class", start, *running, submits=True, type="primary")


def warn_if_out_of_reach(context: Context) -> None:
    if reaches_this_computer_only(context.session.connection):
        st.warning(
            "The app listens on this computer only, so no phone can reach it. Stop it and start it "
            "with the command below, which opens it to everyone on your network. A class carries "
            "over; your stored workspaces are hidden until you start it the usual way again.",
            icon=":material/wifi_off:",
        )
        st.code("streamlit run app.py --server.address 0.0.0.0", None, wrap_lines=True)


def show_lecturer(context: Context, room: Classroom) -> None:
    browser, roll, changes = context.session.browser, room.roll, room.changes
    address = address_for_others(context.session.connection, st.get_option("server.baseUrlPath"))
    link = f"{address}/class?{JOIN}={roll.join_key}"
    headline(roll.name, f"The class is deleted in {time_left(room)}.")
    rerun_when(lambda: room.ended or room.changes != changes)
    invitation, arrivals = st.columns([2, 3], gap="medium")
    with invitation:
        code = segno.make(link, error="m").png_data_uri(scale=12)
        closed = "" if roll.joining else "opacity:.15"
        st.html(f'<img src="{code}" alt="QR code to join" style="width:100%;{closed}">')
        st.code(link, None, wrap_lines=True)
        with st.container(horizontal=True):
            label = "Close joining" if roll.joining else "Open joining"
            action_button(context, label, room.allow_joining, browser, not roll.joining)
            action_button(context, "Replace the link", room.replace_link, browser, roll.join_key)
    with arrivals:
        _show_members(context, room)
    with st.container(horizontal=True):
        gallery_button(context, room, ready=bool(roll.members), role="lecturer")
        export = partial(written_by, partial(room.export, browser))
        download("Export the gallery", f"{safe_file_name(roll.name)}.zip", export)
        private = f"{address}/class?{LECTURER}={roll.lecturer_key}"
        dialog_button("Your private link", "Your private link", _show_private_link, private)
        dialog_button("End the class", "End the class", _confirm_ending, room)


def _show_members(context: Context, room: Classroom) -> None:
    gallery, photos = room.photos_for(context.session.browser)
    pictures = dict(zip(photos, thumbnail_uris(gallery, photos, close=True), strict=True))
    groups: dict[str, list[Tile]] = {}
    targets: dict[int, tuple[str, Photo | None]] = {}
    for member, name in room.roll.members.items():
        own: list[Photo | None] = [photo for photo in photos if photo.person == name]
        for photo in own or [None]:
            number = photo.id if photo else -int(member[:8], 16)
            targets[number], tone = (member, photo), "doubtful" * bool(photo and not photo.points)
            tile = Tile([pictures[photo] if photo else diagram_uri(None)], tone=tone, id=number)
            groups.setdefault(name, []).append(tile)

    def manage(number: int) -> None:
        if number in targets:
            open_dialog("A student", _manage, room, *targets[number])

    counts = f"{count_of(len(groups), 'student')}, {count_of(len(photos), 'photo')}"
    st.markdown(f"**{counts}.**" + " Click a face to correct or remove it." * bool(groups))
    show_tiles(groups, f"members {room.id}", 56, manage, square=True)


def _manage(context: Context, room: Classroom, member: str, photo: Photo | None) -> None:
    browser, key = context.session.browser, f"name of {member}"

    def rename(member: str) -> None:
        room.rename_member(browser, member, st.session_state[key])

    gallery, photos = room.photos_for(browser)
    shown = [each for each in photos if photo and each.id == photo.id]
    show_glance(gallery, shown, "managed photo")
    with st.form("correcting", border=False):
        st.text_input("Name", room.roll.members.get(member, ""), key=key)
        action_button(context, "Correct the name", rename, member, submits=True)
    with st.container(horizontal=True):
        for each in shown:
            action_button(context, "Remove this photo", room.remove_photo, browser, each.id)
        title = "Remove a student"
        dialog_button("Remove the student", title, _confirm_removal, room, member)


def _confirm_removal(context: Context, room: Classroom, member: str) -> None:
    st.text(f"Remove {room.roll.members.get(member, 'them')}, with all their photos?")
    confirm_deletion(context, room.remove_member, context.session.browser, member)


def _show_private_link(context: Context, link: str) -> None:
    st.write("Whoever opens this has your rights in the class. Keep it off the projector.")
    st.code(link, None, wrap_lines=True)


def _confirm_ending(context: Context, room: Classroom) -> None:
    st.text(f"End {room.roll.name}, and delete every photo and result in it?")
    confirm_deletion(context, room.end, context.session.browser)
