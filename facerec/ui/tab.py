"""Carry a browser's tab over from one session to the next.

A reload, a long sleep or a restart gives a tab a new session, which knows nothing. So a new session
first asks the tab who and where it was, and tells the user of anything that has been lost.
"""

import re
import time
from typing import Any

import streamlit as st

from facerec.ui import internals
from facerec.ui.components import Command
from facerec.ui.state.access import (
    VISITOR_COOKIE,
    adopt_token,
    claim_ownership,
    cookies_to_keep,
    key_port,
    server,
    session,
)
from facerec.ui.state.session import Session
from facerec.ui.widgets.commands import commanding

_HELLO_SECONDS = 5
_ID = re.compile(r"[\w .()-]{1,100}")
_NOT_DONE = (
    "Your last action was not carried out, as the page changed or lost its connection. Check "
    "what is shown, and do it again if you need to."
)
_PERHAPS_NOT_DONE = (
    "The connection was lost as you pressed a button. Check whether it has had its effect."
)


def wait_for_hello() -> None:
    """Hold a new session's page back until the tab has said where it was.

    The run is not ended meanwhile, as that would clear the page and any commands waiting in it.
    """
    current = session()
    if current.has_waited:
        return
    _show({"asksForHello": True, "cookieName": VISITOR_COOKIE, "keyPort": key_port()})
    deadline, nothing = time.monotonic() + _HELLO_SECONDS, st.empty()
    while time.monotonic() < deadline:
        time.sleep(0.01)
        nothing.empty()  # lets Streamlit stop this run when the answer comes
    current.has_waited = True
    st.rerun()


def keep_tab_informed() -> None:
    """Give the tab its cookies, and what it must tell the next session."""
    current = session()
    private = current.private
    state = {
        "server": server().id,
        "is_owner": bool(current.owner_secret),
        "workspace": current.workspace_id,
        "class": current.class_id,
        "photo": private.photo_id,
        "own_photo": private.own_photo_id,
        "editing": private.editing,
        "unsaved": private.unsaved(),
        "running": [each.label for each in private.experiments if not each.over.is_set()],
    }
    _show({"cookies": cookies_to_keep(), "state": state, "heard": dict(current.commands_done)})


def _show(data: dict[str, Any]) -> None:
    commanding("tab", "tab", data | {"page": internals.FOR_THE_TAB}, _handle, height=0)


def _handle(command: Command) -> None:
    current, receipts = session(), server().receipts
    if command["kind"] == "hello":
        current.has_waited = True
        adopt_token(command.get("cookie"))
        claim_ownership(command.get("key"))
        if command["state"].get("is_owner") == bool(current.owner_secret):
            _return_to(current, command["state"])
        _tell_losses(current, command["state"], command["reloaded"])
    if command.get("unanswered"):
        current.say(_PERHAPS_NOT_DONE, is_problem=True)
    orphans, unheard = command.get("orphans", []), command.get("unheard", [])
    never_came = any(receipts.of(each["sender"]).done < each["last"] for each in orphans)
    refused = any(receipts.of(each["sender"]).failed >= each["first"] for each in orphans + unheard)
    if never_came or refused:
        current.say(_NOT_DONE, is_problem=True)


def _return_to(current: Session, state: dict[str, Any]) -> None:
    def checked(name: str, kind: type) -> Any:
        value = state.get(name)
        return value if isinstance(value, kind) and _ID.fullmatch(str(value)) else None

    private = current.private
    current.workspace_id, current.class_id = checked("workspace", str), checked("class", str)
    private.photo_id, private.own_photo_id = checked("photo", int), checked("own_photo", int)
    private.editing = checked("editing", bool)


def _tell_losses(current: Session, state: dict[str, Any], reloaded: bool) -> None:
    if state.get("unsaved") and not reloaded:
        lost = " and ".join(map(str, state["unsaved"]))
        current.say(f"This page was cut off from the app, and has lost {lost}.", is_problem=True)
    if state.get("server") != server().id:
        for label in state.get("running", ()):
            current.say(
                f"The app restarted while “{label}” was running. If its result is not there, "
                "start it again.",
                is_problem=True,
            )
