"""The list of pages."""

import streamlit as st

from facerec.launch import app_script

PAGES = {
    "Photos": ":material/photo_library:",
    "Landmarks": ":material/ads_click:",
    "Train": ":material/tune:",
    "Explore": ":material/explore:",
    "Evaluate": ":material/monitoring:",
    "Identify": ":material/person_search:",
}
_NAVIGATED = "navigated"


def page_file(title: str) -> str:
    return str(app_script().parent / "pages" / f"{title.lower()}.py")


def run_app() -> None:
    st.set_page_config(page_icon="🙂", layout="wide")  # a Material icon would come from Google
    pages = [st.Page(page_file(title), title=title, icon=icon) for title, icon in PAGES.items()]
    st.session_state[_NAVIGATED] = True
    st.navigation(pages).run()


def ensure_navigation() -> None:
    """On a cold server, Streamlit runs a sub-page's file without app.py. Start over through it."""
    if not st.session_state.get(_NAVIGATED):
        run_app()
        st.stop()


def link_to(title: str, label: str) -> None:
    st.page_link(page_file(title), label=label, icon=PAGES[title])
