"""Buttons, dialogs and components whose actions happen once, and to what the user was shown."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple

import streamlit as st

from facerec.errors import FacerecError
from facerec.ui.components import Command, component
from facerec.ui.state.access import session, workspaces_of
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import plain, problems_shown


class Dialog(NamedTuple):
    title: str
    show: Callable[[Context], None]
    width: Literal["small", "large"]


def action_button(
    context: Context,
    label: str,
    change: Callable[..., object],
    *shown: Hashable,
    submits: bool = False,
    key: str | None = None,
    **style: Any,
) -> None:
    """Calls `change(*shown)`, and then closes any dialog. submits: it is a form's button.

    The key follows what is shown, so a late click never counts for whatever has taken its place.
    """
    current, done = context.session, False

    def act() -> None:
        nonlocal done
        with current.lock:
            if not done and (done := current.attempt(change, *shown)):
                current.held.dialog = None

    key = context.key(f"{key or label} {hash(shown)}")
    (st.form_submit_button if submits else st.button)(label, key=key, on_click=act, **style)


def open_dialog(
    title: str,
    show: Callable[..., None],
    *shown: Any,
    width: Literal["small", "large"] = "small",
) -> None:
    """It stays open, whatever reruns the page, and calls `show(context, *shown)`."""
    session().held.dialog = Dialog(title, lambda context: show(context, *shown), width)


def dialog_button(
    label: str, title: str, show: Callable[..., None], *shown: Any, **style: Any
) -> None:
    st.button(label, on_click=open_dialog, args=(title, show, *shown), **style)


def close_dialog() -> None:
    session().held.dialog = None


def show_dialog() -> None:
    dialog: Dialog | None = session().held.dialog
    if dialog is None:
        return

    @st.dialog(dialog.title, width=dialog.width, on_dismiss=close_dialog)
    def body() -> None:
        with problems_shown():
            context = Context()  # afresh: the workspace may have gone or expired meanwhile
            if context.session.held.dialog is not dialog:
                st.rerun()
            show_messages()
            dialog.show(context)

    body()


def confirm_deletion(context: Context, change: Callable[..., object], *shown: Hashable) -> None:
    st.caption("This cannot be undone.")
    with st.container(horizontal=True):
        action_button(context, "Yes, delete", change, *shown, type="primary")
        st.button("Cancel", key=f"keep {hash(shown)}", on_click=close_dialog)


def show_messages() -> None:
    with st.container():  # always there, so that a message does not shift what follows
        for message in session().messages():
            if message.is_problem:
                st.error(plain(message.text), icon=":material/error:")
            else:
                st.success(plain(message.text), icon=":material/check_circle:")


def commanding(
    name: str, key: str, data: dict[str, Any], handle: Callable[[Command], None]
) -> None:
    """Show a component. Each command that it sends is handled once, in order."""
    current = session()

    def handle_new() -> bool:
        sent = (st.session_state.get(key) or {}).get("commands") or {"waiting": []}
        with current.lock:
            done = current.commands_done.get(key, {})
            last = done.get("number", 0) if done.get("sender") == sent.get("sender") else 0
            new = [command for command in sent["waiting"] if command["number"] > last]
            for command in new:
                current.attempt(handle, command)
                current.commands_done[key] = {"sender": sent["sender"], "number": command["number"]}
        return bool(new)

    if handle_new():  # a rerun has cut the callback short
        st.rerun()
    data = data | {"done": current.commands_done.get(key)}
    component(name)(key=key, data=data, on_commands_change=handle_new)


def fragment(show: Callable[[Context], None]) -> Callable[[Context], None]:
    """A part that reruns alone, unless more than that part has to change."""

    @st.fragment
    def part(context: Context, dialog: Dialog | None) -> None:
        try:
            workspaces_of(context.session)
            unchanged = context.workspace.details() == context.details
        except FacerecError:  # the whole page will say what happened
            unchanged = False
        news = context.session.has_news or context.session.held.dialog not in (None, dialog)
        if news or not unchanged:
            st.rerun()
        with problems_shown():
            show(context)

    @functools.wraps(show)
    def run(context: Context) -> None:
        part(context, context.session.held.dialog)

    return run
