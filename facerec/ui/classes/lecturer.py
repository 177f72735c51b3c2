"""Start a class, show its code, watch people arrive, and end it."""

from functools import partial

import streamlit as st

from facerec._support.wording import count_of
from facerec.hosting.classes import (
    LONGEST_HOURS,
    UNJOINED_HOURS,
    reaches_this_computer_only,
)
from facerec.hosting.classroom import Classroom
from facerec.photos.output_paths import safe_file_name
from facerec.photos.photo import Photo
from facerec.ui.classes import links
from facerec.ui.classes.news import gallery_button, rerun_when, time_left
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button, open_dialog
from facerec.ui.widgets.basic import headline
from facerec.ui.widgets.downloads import download, written_by
from facerec.ui.widgets.pictures import diagram_uri, thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_thumbnails, show_tiles

_LENGTHS = {2: "2 hours", 24: "A day", LONGEST_HOURS: "A week"}


def offer_to_start(context: Context) -> None:
    def start(*running: str) -> None:
        name, hours = st.session_state["class name"], st.session_state["class hours"]
        browser, is_owner = context.session.browser, bool(context.session.owner_secret)
        room = server().classes.start(browser, name.strip() or "Our class", hours, is_owner)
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


def _offer_network(context: Context, room: Classroom) -> None:
    """Let the owner of an app that listens on this computer only open it to the room's phones."""
    classes, connection = server().classes, context.session.connection
    if not reaches_this_computer_only(connection):
        return
    if not context.session.owner_secret or st.get_option("server.sslCertFile"):
        st.warning(
            "The app listens on this computer only, so no phone can reach it. Its owner can let "
            "phones in from this page, or start it with `--server.address 0.0.0.0`.",
            icon=":material/wifi_off:",
        )
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if classes.relay_port and room.roster.relay_port:
            st.write("Phones on your network can join. If your firewall asks, allow it.")
            action_button(context, "Shut phones out", classes.close_to_network)
        else:
            st.write(
                "**No phone can reach this computer yet.** Anyone on your network whom you let in "
                "can use the app as a visitor, until the class ends. Your workspaces stay hidden."
            )
            let_in = partial(classes.open_to_network, room, context.session.browser, connection)
            action_button(context, "Let phones in", let_in, key=f"let in {room.id}", type="primary")


def show_lecturer(context: Context, room: Classroom) -> None:
    browser, roster, changes = context.session.browser, room.roster, room.changes
    end = f"The class is deleted in {time_left(room)}"
    if roster.lapses and roster.lapses < roster.ends:
        end += f", or {UNJOINED_HOURS} hours after its start if nobody has joined by then"
    headline(roster.name, f"{end}.")
    rerun_when(lambda: room.ended or room.changes != changes)
    with st.container():
        _offer_network(context, room)
    invitation, arrivals = st.columns([2, 3], gap="medium")
    with invitation:
        link = links.link_with(context, links.JOIN, roster.join_key)
        caption = f"Scan to join {roster.name}. Joined so far: {len(roster.members)}."
        links.show_code(link, "QR code to join", caption, faded=not roster.joining)
        with st.container(horizontal=True):
            label = "Close joining" if roster.joining else "Open joining"
            allow = room.allow_joining
            action_button(
                context, label, allow, browser, not roster.joining, key=f"{label} {room.id}"
            )
            action_button(context, "Replace the link", room.replace_link, browser, roster.join_key)
    with arrivals:
        _show_members(context, room)
    with st.container(horizontal=True):
        gallery_button(context, room, ready=bool(roster.members), role="lecturer")
        export = partial(written_by, partial(room.export, browser))
        download("Export the gallery", f"{safe_file_name(roster.name)}.zip", export)
        private = links.link_with(context, links.LECTURER, roster.lecturer_key)
        dialog_button("Your private link", "Your private link", _show_private_link, private)
        dialog_button("End the class", "End the class", _confirm_ending, room)


def _show_members(context: Context, room: Classroom) -> None:
    gallery, photos = room.photos_for(context.session.browser)
    pictures = dict(zip(photos, thumbnail_uris(gallery, photos, close=True), strict=True))
    groups: dict[str, list[Tile]] = {}
    targets: dict[int, tuple[str, Photo | None]] = {}
    for member, name in room.roster.members.items():
        own: list[Photo | None] = [photo for photo in photos if photo.person == name]
        for photo in own or [None]:
            number = photo.id if photo else -int(member[:8], 16)
            targets[number], tone = (
                (member, photo),
                ("doubtful" if photo and not photo.points else ""),
            )
            tile = Tile([pictures[photo] if photo else diagram_uri(None)], tone=tone, id=number)
            groups.setdefault(name, []).append(tile)

    def manage(number: int) -> None:
        if number in targets:
            open_dialog("A student", _manage, room, *targets[number])

    counts = f"{count_of(len(groups), 'student')}, {count_of(len(photos), 'photo')}"
    st.markdown(f"**{counts}.**" + (" Click a face to correct or remove it." if groups else ""))
    show_tiles(groups, f"members {room.id}", 56, manage, square=True)


def _manage(context: Context, room: Classroom, member: str, photo: Photo | None) -> None:
    browser, key = context.session.browser, f"name of {member}"

    def rename(member: str) -> None:
        room.rename_member(browser, member, st.session_state[key])

    gallery, photos = room.photos_for(browser)
    shown = [each for each in photos if photo and each.id == photo.id]
    show_thumbnails(gallery, shown, "managed photo")
    with st.form("correcting", border=False):
        st.text_input("Name", room.roster.members.get(member, ""), key=key)
        action_button(context, "Correct the name", rename, member, submits=True)
    with st.container(horizontal=True):
        for each in shown:
            action_button(context, "Remove this photo", room.remove_photo, browser, each.id)
        title = "Remove a student"
        dialog_button("Remove the student", title, _confirm_removal, room, member)
        title = "A student's private link"
        dialog_button("Their private link", title, _show_students_link, room, member)


def _show_students_link(context: Context, room: Classroom, member: str) -> None:
    name = room.roster.members.get(member, "them")
    st.text(f"Whoever scans this is {name} in the class. Keep it off the projector.")
    link = links.link_with(context, links.STUDENT, room.roster.member_key(member))
    links.show_code(link, "QR code of a private link", f"For {name} alone.")


def _confirm_removal(context: Context, room: Classroom, member: str) -> None:
    st.text(f"Remove {room.roster.members.get(member, 'them')}, with all their photos?")
    confirm_deletion(context, room.remove_member, context.session.browser, member)


def _show_private_link(context: Context, link: str) -> None:
    st.write("Whoever opens this has your rights in the class. Keep it off the projector.")
    st.code(link, None, wrap_lines=True)


def _confirm_ending(context: Context, room: Classroom) -> None:
    students = count_of(len(room.roster.members), "student")
    st.text(
        f"End {room.roster.name}, with its {students}, and delete every photo and result in it?"
    )
    confirm_deletion(context, room.end, context.session.browser)
