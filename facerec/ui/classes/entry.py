"""Decide which class the page shows, and in which role."""

import streamlit as st

from facerec.errors import FacerecError
from facerec.hosting.classroom import Classroom
from facerec.photos.names.spelling import unused_name
from facerec.ui.classes import lecturer, links, student
from facerec.ui.state.access import server
from facerec.ui.state.context import Context

_BAD_LINK = "That link leads to no class. It may have been replaced, or the class has ended."


def show_class(context: Context) -> None:
    current, classes = context.session, server().classes
    current.comes_from_class_page = True
    # A private link leaves the address bar at once, as that may be copied or on a projector.
    for parameter, admit in ((links.LECTURER, _admit_lecturer), (links.STUDENT, _admit_student)):
        if key := st.query_params.pop(parameter, None):
            current.attempt(admit, context, key)
            st.rerun()
    if key := st.query_params.get(links.JOIN):
        current.guest = True
        invited = classes.with_join_key(key)
        if invited and not invited.name_of(current.browser):
            student.show_invitation(context, invited, key)
            return
        if invited:
            if current.class_id != invited.id:
                student.enter(context, invited)
            del st.query_params[links.JOIN]
            st.rerun()
        elif not classes.of(current.browser):
            st.warning(_BAD_LINK, icon=":material/link_off:")
            return
    rooms = {room.id: room for room in classes.of(current.browser)}
    with st.container():
        if current.class_id and current.class_id not in rooms:
            st.info(
                "That class has ended, or you are no longer in it. Your photos in it are deleted."
            )
        room = rooms.get(current.class_id or "") or next(reversed(rooms.values()), None)
        if room and len(rooms) > 1:
            _choose_class(context, rooms, room)
    if room is None:
        st.write("Students join by scanning a code, and give five photos each from their phones.")
        lecturer.offer_to_start(context)
        return
    current.class_id = room.id
    if room.name_of(current.browser):
        student.show_student(context, room)
    if current.browser in room.roster.lecturers:
        lecturer.show_lecturer(context, room)
        with st.expander("Start another class"):
            lecturer.offer_to_start(context)


def _choose_class(context: Context, rooms: dict[str, Classroom], shown: Classroom) -> None:
    labels: dict[str, str] = {}  # a select box tells its options apart by their labels
    for room in rooms.values():
        labels[room.id] = unused_name(room.roster.name, labels.values())
    st.session_state["class"] = shown.id
    st.selectbox(
        "Class",
        list(rooms),
        format_func=labels.__getitem__,
        key="class",
        on_change=lambda: setattr(context.session, "class_id", st.session_state["class"]),
        width=320,
    )


def _admit_lecturer(context: Context, key: str) -> None:
    if not (room := server().classes.with_lecturer_key(key)):
        raise FacerecError(_BAD_LINK)
    room.admit_lecturer(context.session.browser, key)
    context.session.class_id, context.session.guest = room.id, True


def _admit_student(context: Context, key: str) -> None:
    if not (room := server().classes.with_member_key(key)):
        raise FacerecError(_BAD_LINK)
    room.admit_member(context.session.browser, key)
    student.enter(context, room)
