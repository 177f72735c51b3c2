"""Which class the page shows, and in which role."""

import streamlit as st

from facerec.errors import FacerecError
from facerec.ui.classes import lecturer, student
from facerec.ui.state.access import server
from facerec.ui.state.context import Context

_BAD_LINK = "That link leads to no class. It may have been replaced, or the class has ended."


def show_class(context: Context) -> None:
    current, classes = context.session, server().classes
    if key := st.query_params.pop(lecturer.LECTURER, None):  # the address bar may be on a projector
        current.attempt(_admit_lecturer, context, key)
        st.rerun()
    if key := st.query_params.get(lecturer.JOIN):
        current.guest = True
        invited = classes.with_join_key(key)
        if invited and current.browser not in invited.roll.members:
            student.show_invitation(context, invited, key)
            return
        if invited:
            current.class_id = invited.id
            del st.query_params[lecturer.JOIN]
        elif not classes.of(current.browser):
            st.warning(_BAD_LINK, icon=":material/link_off:")
            return
    rooms = {room.id: room for room in classes.of(current.browser)}
    with st.container():
        if current.class_id and current.class_id not in rooms:
            st.info(
                "That class has ended, or you are no longer in it. Your photos in it are deleted."
            )
        if len(rooms) > 1:
            st.session_state["class"] = current.class_id if current.class_id in rooms else None
            st.selectbox(
                "Class",
                list(rooms),
                format_func=lambda key: rooms[key].roll.name,
                key="class",
                on_change=lambda: setattr(current, "class_id", st.session_state["class"]),
                width=320,
            )
    room = rooms.get(current.class_id or "") or next(reversed(rooms.values()), None)
    if room is None:
        st.write("Students join by scanning a code, and give five photos each from their phones.")
        lecturer.warn_if_out_of_reach(context)
        lecturer.offer_to_start(context)
        return
    current.class_id = room.id
    if current.browser in room.roll.members:
        student.show_student(context, room)
    if current.browser in room.roll.lecturers:
        lecturer.warn_if_out_of_reach(context)
        lecturer.show_lecturer(context, room)
        with st.expander("Start another class"):
            lecturer.offer_to_start(context)


def _admit_lecturer(context: Context, key: str) -> None:
    if not (room := server().classes.with_lecturer_key(key)):
        raise FacerecError(_BAD_LINK)
    room.admit_lecturer(context.session.browser, key)
    context.session.class_id, context.session.guest = room.id, True
