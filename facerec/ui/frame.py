"""What surrounds every page: access, the sidebar, messages, and errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from facerec.errors import FacerecError
from facerec.ui import sidebar
from facerec.ui.navigation import ensure_navigation, link_to
from facerec.ui.samples import offer_samples
from facerec.ui.session import desk, keep_cookie, open_owner_link
from facerec.ui.visit import Visit
from facerec.ui.widgets import plain

_STYLE = "<style>.stMainBlockContainer {padding-top: 3rem; max-width: 1280px}</style>"


@contextmanager
def page(title: str, purpose: str, needs_photos: bool = True) -> Iterator[Visit]:
    ensure_navigation()
    st.set_page_config(page_title=f"{title} · facerec")
    st.html(_STYLE)
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.caption(purpose)
    try:
        with st.sidebar:
            keep_cookie()
        visit = Visit()
        with st.sidebar:
            sidebar.show(visit)
        with st.container():
            _visitor_notice(visit)
        visit.show_messages()
        if needs_photos and not visit.gallery.photos:
            st.info("There are no photos yet. Add your own, or start with a sample.")
            link_to("Photos", "Add photos")
            offer_samples(visit)
            st.stop()
        with st.container():
            visit.detect(visit.gallery.awaiting_detection(visit.settings.align))
    except FacerecError as problem:
        st.error(plain(str(problem)), icon=":material/error:")
        st.stop()
    try:
        yield visit
    except FacerecError as problem:
        st.warning(plain(str(problem)), icon=":material/info:")
        next_steps(
            title, Photos="Add photos", Landmarks="Place points", Train="Change the settings"
        )


def next_steps(here: str, **labels: str) -> None:
    with st.container(horizontal=True):
        for title, label in labels.items():
            if title != here:
                link_to(title, label)


def _visitor_notice(visit: Visit) -> None:
    if not visit.shelf.temporary:
        return
    st.caption(
        ":material/lock: Your work here is private to this browser, and is deleted after "
        f"{desk().hosting.idle_minutes:g} minutes without use. The sidebar has the export."
    )
    if desk().could_be_owner(visit.session.connection):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.write("Is this your computer? Your stored workspaces open in one click.")
            if st.button("Open my workspaces", type="primary"):
                open_owner_link()
                st.caption(
                    "They are opening in this computer's usual browser. To use this browser "
                    "instead, open the link that the app printed in its terminal."
                )
