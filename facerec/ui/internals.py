"""Collect every use of something that Streamlit or its canvas does not promise to keep.

tests/test_internals.py checks each. If a later Streamlit changes one, the app still runs.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.config import set_option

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
FOR_THE_CANVAS = {
    "frame": '[class*="st-key-canvas-frame"]',
    "box": '[class*="st-key-canvas-box"]',
    "top": ".upper-canvas",
    "toolbar": ".dc-toolbar",
    "send": '[aria-label="Update the app with this drawing"]',
    "reset": '[aria-label="Reset canvas & history"]',
}


def release_uploads(files: Iterable[Any]) -> None:
    """Free uploaded files, which Streamlit would keep in memory until the tab closes."""
    with suppress(ImportError, AttributeError):
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        if run := get_script_run_ctx():
            for file in files:
                run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]


def limit_uploads(megabytes: int) -> None:
    """Lower the server's own limit, since only the browser checks a widget's.

    A host could set this option too, but a hosted demo must be safe without that.
    """
    set_option("server.maxUploadSize", min(megabytes, st.get_option("server.maxUploadSize")))
