"""What surrounds every page: access, the sidebar, notices, and errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from facerec.errors import DamagedError, FacerecError
from facerec.ui import internals, notices, sidebar
from facerec.ui.navigation import ensure_navigation, link_to, next_steps
from facerec.ui.state.access import keep_cookie
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import show_dialog, show_messages
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.samples import offer_samples

_STYLE = f"<style>{internals.MAIN_COLUMN} {{padding-top: 3rem; max-width: 1280px}}</style>"


@contextmanager
def page(title: str, purpose: str, needs_photos: bool = True) -> Iterator[Context]:
    ensure_navigation()
    st.set_page_config(page_title=f"{title} · facerec")
    st.html(_STYLE)
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.caption(purpose)
    context = None
    try:
        with st.sidebar:
            keep_cookie()
        context = Context()
        _begin(context, title, needs_photos)
    except FacerecError as problem:
        if context and isinstance(problem, DamagedError):
            notices.show_damage(context, problem)
        else:
            st.error(plain(str(problem)), icon=":material/error:")
        st.stop()
    try:
        yield context
    except DamagedError as problem:
        notices.show_damage(context, problem)
    except FacerecError as problem:
        st.warning(plain(str(problem)), icon=":material/info:")
        next_steps(
            title, Photos="Add photos", Landmarks="Place points", Train="Change the settings"
        )


def _begin(context: Context, title: str, needs_photos: bool) -> None:
    with st.container():  # one place for all that comes and goes, so that the page stays put
        notices.show_access(context)
        saving = notices.show_imports(context, title)
        if not context.session.held.dialog:
            show_messages()
    with st.sidebar:
        sidebar.show(context)
    show_dialog()
    if not context.collection.photos and needs_photos:
        st.info("There are no photos yet. Add your own, or start with a sample.")
        link_to("Photos", "Add photos")
        offer_samples(context)
        st.stop()
    with st.container():
        if not saving:
            context.find_missing_points()
