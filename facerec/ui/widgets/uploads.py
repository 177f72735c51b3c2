"""Take each upload once, and let Streamlit forget it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from facerec.ui import internals
from facerec.ui.state.access import session


def taking_uploads(name: str, take: Callable[[list[tuple[str, bytes]]], None]) -> dict[str, Any]:
    """Give the arguments that make an upload or camera widget hand `take` its named contents."""
    current = session()
    turn = current.uploads_taken
    key = f"{name} {turn}"

    def take_new() -> bool:
        value = st.session_state.get(key)
        files = value if isinstance(value, list) else [value] if value else []
        with current.lock:
            if not files or current.uploads_taken != turn:
                return False
            current.uploads_taken += 1  # a new key empties the widget
            current.attempt(take, [(file.name, file.getvalue()) for file in files])
            internals.release_uploads(files)
        return True

    if take_new():  # a rerun has cut the callback short
        st.rerun()
    return {"key": key, "on_change": take_new}
