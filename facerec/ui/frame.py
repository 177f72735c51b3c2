"""What surrounds every page: access, the sidebar, messages, and errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from facerec.errors import FacerecError
from facerec.ui import sidebar
from facerec.ui.navigation import ensure_navigation, link_to
from facerec.ui.state.context import Context
from facerec.ui.state.session import keep_cookie, open_owner_link, server
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.samples import offer_samples

_STYLE = "<style>.stMainBlockContainer {padding-top: 3rem; max-width: 1280px}</style>"


@contextmanager
def page(title: str, purpose: str, needs_photos: bool = True) -> Iterator[Context]:
    ensure_navigation()
    st.set_page_config(page_title=f"{title} · facerec")
    st.html(_STYLE)
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.caption(purpose)
    try:
        with st.sidebar:
            keep_cookie()
        context = Context()
        with st.sidebar:
            sidebar.show(context)
        with st.container():
            _visitor_notice(context)
        context.show_messages()
        if needs_photos and not context.collection.photos:
            st.info("There are no photos yet. Add your own, or start with a sample.")
            link_to("Photos", "Add photos")
            offer_samples(context)
            st.stop()
        with st.container():
            context.detect(context.collection.awaiting_detection(context.settings.align))
    except FacerecError as problem:
        st.error(plain(str(problem)), icon=":material/error:")
        st.stop()
    try:
        yield context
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


def _visitor_notice(context: Context) -> None:
    if not context.workspaces.temporary:
        return
    st.caption(
        ":material/lock: Your work here is private to this browser, and is deleted after "
        f"{server().hosting.idle_minutes:g} minutes without use. The sidebar has the export."
    )
    if server().could_be_owner(context.session.connection):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.write("Is this your computer? Your stored workspaces open in one click.")
            if st.button("Open my workspaces", type="primary"):
                open_owner_link()
                st.caption(
                    "They are opening in this computer's usual browser. To use this browser "
                    "instead, open the link that the app printed in its terminal."
                )
