"""List the pages."""

import streamlit as st

from facerec.errors import FacerecError
from facerec.home import app_script
from facerec.hosting.config import HostConfig

PAGES = {
    "Photos": ":material/photo_library:",
    "Landmarks": ":material/ads_click:",
    "Train": ":material/tune:",
    "Explore": ":material/explore:",
    "Evaluate": ":material/monitoring:",
    "Identify": ":material/person_search:",
    "Class": ":material/school:",
}
# Drawn here, because Streamlit would fetch a Material icon from Google.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="16" cy="16" r="16" fill="#0b6fb8"/>'
    '<path d="M10 11h0M22 11h0M16 17h0M11 23h0M21 23h0" '
    'stroke="white" stroke-width="4.5" stroke-linecap="round"/></svg>'
)
_NAVIGATED = "navigated"


def page_file(title: str) -> str:
    return str(app_script().parent / "pages" / f"{title.lower()}.py")


def run_app() -> None:
    st.set_page_config(page_icon=_ICON, layout="wide")
    titles = [title for title in PAGES if title != "Class" or _has_classes()]
    pages = [st.Page(page_file(title), title=title, icon=PAGES[title]) for title in titles]
    st.session_state[_NAVIGATED] = True
    st.navigation(pages).run()


def _has_classes() -> bool:
    try:
        return bool(HostConfig.from_environment().classes)
    except FacerecError:  # the page will name the bad setting
        return False


def ensure_navigation() -> None:
    """Start over through app.py if a cold server has run a sub-page without it."""
    if not st.session_state.get(_NAVIGATED):
        run_app()
        st.stop()


def link_to(title: str, label: str) -> None:
    st.page_link(page_file(title), label=label, icon=PAGES[title])


def next_steps(here: str, **labels: str) -> None:
    with st.container(horizontal=True):
        for title, label in labels.items():
            if title != here:
                link_to(title, label)
