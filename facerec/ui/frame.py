"""Draw what surrounds every page: access, the sidebar, notices, and errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from facerec.errors import DamagedError, FacerecError
from facerec.ui import internals, notices, sidebar, welcome
from facerec.ui.classes.news import show_class_news
from facerec.ui.help import show_help
from facerec.ui.navigation import ensure_navigation, link_to, next_steps, page_file
from facerec.ui.state.context import Context
from facerec.ui.tab import keep_tab_informed, wait_for_hello
from facerec.ui.widgets import canvas
from facerec.ui.widgets.actions import dialog_button, show_dialog, show_messages
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.samples import offer_samples

_STYLE = f"""<style>
{internals.MAIN_COLUMN} {{padding: 3rem clamp(1rem, 3vw - .5rem, 3rem) 6rem; max-width: 2000px}}
{internals.CAPTION} {{opacity: .85}}
.st-key-messages {{
    position: fixed; top: .5rem; left: 50%; translate: -50%; z-index: 1000000;
    width: min(640px, 100vw - 6.5rem); pointer-events: none;
}}
.st-key-messages {internals.ALERT} {{
    border-radius: .5rem; backdrop-filter: blur(40px); box-shadow: 0 2px 10px #0005;
}}
.st-key-messages [class*="st-key-success"] {{animation: fade-away .5s 7s forwards}}
{internals.FOR_THE_CANVAS["frame"]} {{position: relative; overflow: clip; isolation: isolate}}
{internals.FOR_THE_CANVAS["box"]} {{
    position: absolute; top: 0; left: 0; z-index: 1; width: {canvas.SIDE}px; max-width: none;
    transform: scale(0); transform-origin: 0 0;
}}
@keyframes fade-away {{to {{opacity: 0}}}}
</style>"""
_NEXT = {
    "Photos": ("Landmarks", "Next: check the points"),
    "Landmarks": ("Train", "Next: train"),
    "Train": ("Explore", "Next: explore the eigenfaces"),
    "Explore": ("Evaluate", "Next: see the accuracy"),
    "Evaluate": ("Identify", "Next: identify a face"),
    "Identify": ("Photos", "Next: add more people"),
}


@contextmanager
def page(
    title: str,
    purpose: str,
    needs_photos: bool = True,
    welcomes: bool = False,
    shows_access: bool = True,
) -> Iterator[Context]:
    """Draw what surrounds a page, and give its context.

    welcomes: it greets the user of an empty workspace.  shows_access: it says who sees what.
    """
    ensure_navigation()
    st.set_page_config(page_title=f"{title} · facerec")
    st.html(_STYLE)
    # Without a gap, messages come and go and the page does not move under a click.
    context, top = None, st.container(gap=None)
    heading, messages = top.empty(), top.container(gap=None)
    try:
        with st.sidebar.container(gap=None):
            wait_for_hello()
            context = Context()
            keep_tab_informed()
        empty = (
            welcomes
            and not notices.is_saving(context)
            and sidebar.readable_photos(context.workspace) == ()
        )
        _show_heading(
            heading, *((welcome.HEADING, welcome.SENTENCE) if empty else (title, purpose))
        )
        _begin(context, title, messages, needs_photos, shows_access)
    except FacerecError as problem:
        _show_heading(heading, title, purpose)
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
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            if context.collection.photos and title in _NEXT:
                link_to(*_NEXT[title])
            help_title, icon = f"Help: {title}", ":material/help:"
            dialog_button("Help", help_title, show_help, title, icon=icon, type="tertiary")


def _show_heading(place: Any, title: str, purpose: str) -> None:
    with place.container(gap=None):
        st.title(title, anchor=False)
        st.caption(purpose)


def _begin(
    context: Context, title: str, messages: Any, needs_photos: bool, shows_access: bool
) -> None:
    wanted, context.session.next_page = context.session.next_page, None
    if wanted not in (None, title):
        st.switch_page(page_file(wanted or title))
    with st.container():  # one place for all that comes and goes, so that the page stays put
        if shows_access:
            (show_class_news if context.is_class else notices.show_access)(context)
        if notices.show_imports(context, title):
            # Reading the workspace would wait for the saving, and hold up Cancel along with it.
            st.caption("The page comes back when the photos are saved.")
            st.stop()
        notices.show_experiments(context)
    with messages:
        if not context.session.private.dialog:
            show_messages()
    with st.sidebar:
        sidebar.show(context)
    show_dialog()
    if not context.collection.photos and needs_photos:
        if context.is_class:
            st.info("The class has no photos yet.")
            link_to("Class", "Take your photos")
            st.stop()
        st.info("There are no photos yet. Add your own, or start with a sample.")
        link_to("Photos", "Add photos")
        offer_samples(context)
        st.stop()
    with st.container():
        context.obtain_network()
        context.wait_until_prepared()
