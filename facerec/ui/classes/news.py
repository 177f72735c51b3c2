"""Show what every page says while a class's gallery is open."""

import time
from collections.abc import Callable

import streamlit as st

from facerec._support.wording import count_of, photos_of_people
from facerec.errors import FacerecError
from facerec.hosting.classroom import Classroom
from facerec.ui.state.access import server, session
from facerec.ui.state.context import Context


def time_left(room: Classroom) -> str:
    """Say how long is left. A time of day would be in the server's zone, not the reader's."""
    minutes = max(1, round((room.roster.ends - time.time()) / 60))
    if minutes < 90:
        return count_of(minutes, "minute")
    hours = round(minutes / 60)
    return count_of(hours, "hour") if hours < 48 else count_of(round(hours / 24), "day")


def show_class_news(context: Context) -> None:
    current = context.session
    current.guest = True  # if this is the owner's computer, they have chosen
    for room in server().classes.of(current.browser):
        if room.view(current.browser) == context.workspace:
            if room.take_removal_news(current.browser):
                current.private.dialog = None
                if current.private.batch:
                    current.private.batch.forget_answers()
                current.say(
                    "Photos have left the class's gallery, or a name was corrected. Your results "
                    "follow the gallery as it is now."
                )
            # Results never change under someone, but here they have none on screen yet.
            is_arriving = current.comes_from_class_page or not context.collection.photos
            current.comes_from_class_page = False
            if is_arriving and room.view(current.browser).waiting():
                room.take_in(current.browser)
                st.rerun()
            _show_arrivals(context, room, context.details.revision)


@st.fragment(run_every=4)
def _show_arrivals(context: Context, room: Classroom, revision: str) -> None:
    browser = context.session.browser
    try:
        outdated = room.has_news_for(browser) or context.workspace.details().revision != revision
        waiting = room.view(browser).waiting()
    except FacerecError:  # the whole page will say what happened
        outdated = True
    if outdated or (waiting and not context.collection.photos):
        st.rerun()
    if waiting:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.write(
                f"New or changed in the class: {photos_of_people([p.person for p in waiting])}."
            )
            st.button(
                "Include them", on_click=context.action(room.take_in, browser), type="primary"
            )


@st.fragment(run_every=3)
def rerun_when(changed: Callable[[], bool]) -> None:
    """Draw the page again when something has changed, but never under an open dialog."""
    if not session().private.dialog and changed():
        st.rerun()


def gallery_button(context: Context, room: Classroom, ready: bool, role: str) -> None:
    def open_gallery() -> None:
        context.open(room.take_in(context.session.browser))
        context.session.next_page = "Photos"

    action = context.action(open_gallery)
    st.button(
        "Open the class's gallery", role, on_click=action, type="primary" if ready else "secondary"
    )
