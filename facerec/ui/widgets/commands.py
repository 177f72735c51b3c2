"""Show one of the app's own components, and carry out each of its commands exactly once."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import streamlit as st

from facerec.ui.components import Command, show_component
from facerec.ui.state.access import server, session


def commanding(
    name: str,
    key: str,
    data: dict[str, Any],
    handle: Callable[[Command], None],
    is_ready: Callable[[Command], bool] = bool,
    **layout: Any,
) -> None:
    """Show a component, and give `handle` each command that it sends, once and in order.

    is_ready: a command that is not waits, with all that follow it, for a later run.
    """
    take = partial(take_commands, key, handle, is_ready)
    if take():  # a rerun has cut the callback short
        st.rerun()
    current, sender = session(), _sent_by(key).get("sender", "")
    about = {"session": current.id, "done": {sender: current.commands_done.get(sender, 0)}}
    show_component(name, key, data | about, on_commands_change=lambda: take(), **layout)
    # A new session sees what the page has sent only once the component has been shown.
    if take():
        st.rerun()


def take_commands(
    key: str, handle: Callable[[Command], None], is_ready: Callable[[Command], bool] = bool
) -> bool:
    """Carry out a component's new commands now, and tell whether this session had any to take."""
    current, receipts, sent = session(), server().receipts, _sent_by(key)
    sender = sent.get("sender", "")
    with current.lock:
        done = current.commands_done.get(sender, 0)
        waiting = (command for command in sent.get("waiting", ()) if command["number"] > done)
        new = list(takewhile(is_ready, waiting))
        for command in new:
            if receipts.claim(sender, command["number"]):
                receipts.record(sender, command["number"], current.attempt(handle, command))
            current.note_done(sender, command["number"])
    return bool(new)


def _sent_by(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("commands") or {}
