"""Every use of something that Streamlit or Plotly does not promise to keep.

tests/test_internals.py checks each, and requirements.txt holds both to the versions tested.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import plotly.graph_objects
import plotly.io
import streamlit as st
from streamlit import runtime
from streamlit.config import set_option
from streamlit.runtime.scriptrunner import get_script_run_ctx

MAIN_COLUMN = ".stMainBlockContainer"
CAPTION = '[data-testid="stCaptionContainer"]'
ALERT = '[data-testid="stAlert"]'
_OPEN_SIDEBAR = '[data-testid="stSidebar"][data-collapsed="false"]'
FOR_THE_TAB = {
    "app": '[data-testid="stApp"]',
    "connectionState": "data-test-connection-state",
    "scriptState": "data-test-script-state",
    "button": ':is([data-testid="stButton"], [data-testid="stFormSubmitButton"]) button',
    "closeSidebar": f'{_OPEN_SIDEBAR} [data-testid="stSidebarCollapseButton"] button',
    "sidebarChoice": f'{_OPEN_SIDEBAR} :is([data-testid="stButton"] button, a)',
}


def component_registry() -> object:
    return runtime.get_instance().bidi_component_registry


def release_uploads(files: Iterable[Any]) -> None:
    """Streamlit would keep them in memory until the tab closes."""
    if run := get_script_run_ctx():
        for file in files:
            run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]


def limit_uploads(megabytes: int) -> None:
    """At the server. A widget's own limit is only checked by the browser."""
    set_option("server.maxUploadSize", min(megabytes, st.get_option("server.maxUploadSize")))


class UncheckedFigure(plotly.graph_objects.Figure):  # type: ignore[misc]
    """Skips Plotly's validation, which takes longer than the rest of a page. The tests run it."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self._figure = figure

    def to_dict(self) -> dict[str, Any]:
        return self._figure | {"layout": self._figure["layout"] | {"template": _theme()}}


@cache
def _theme() -> dict[str, Any]:
    return plotly.io.templates["streamlit"].to_plotly_json()
