"""Provide buttons, dialogs and components whose actions happen once, to what was shown."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple

import streamlit as st

from facerec.errors import FacerecError
from facerec.ui.state.access import session, workspaces_of
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import plain, problems_shown


class Dialog(NamedTuple):
    title: str
    show: Callable[[Context], None]
    width: Literal["small", "large"]
    dismissible: bool


def action_button(
    context: Context,
    label: str,
    change: Callable[..., object],
    *shown: Hashable,
    submits: bool = False,
    key: str | None = None,
    **style: Any,
) -> None:
    """Show a button that calls `change(*shown)` and closes any dialog. It `submits` a form.

    The key follows what is shown, so a late click never counts for whatever has taken its place.
    """
    current, done = context.session, False

    def act() -> None:
        nonlocal done
        with current.lock:
            if not done and (done := current.attempt(change, *shown)):
                current.private.dialog = None

    key = context.key(f"{key or label} {hash(shown)}")
    (st.form_submit_button if submits else st.button)(label, key=key, on_click=act, **style)


def open_dialog(
    title: str,
    show: Callable[..., None],
    *shown: Any,
    width: Literal["small", "large"] = "small",
    dismissible: bool = True,
) -> None:
    """Open a dialog that calls `show(context, *shown)`. It stays open whatever reruns the page."""
    session().private.dialog = Dialog(
        title, lambda context: show(context, *shown), width, dismissible
    )


def dialog_button(
    label: str, title: str, show: Callable[..., None], *shown: Any, **style: Any
) -> None:
    st.button(label, on_click=open_dialog, args=(title, show, *shown), **style)


def close_dialog() -> None:
    session().private.dialog = None


def show_dialog() -> None:
    dialog: Dialog | None = session().private.dialog
    if dialog is None:
        return

    @st.dialog(
        dialog.title, width=dialog.width, dismissible=dialog.dismissible, on_dismiss=close_dialog
    )
    def body() -> None:
        with problems_shown():
            context = Context()  # afresh: the workspace may have gone or expired meanwhile
            if context.session.private.dialog is not dialog:
                st.rerun()
            show_messages(floating=False)
            dialog.show(context)

    body()


def confirm_deletion(context: Context, change: Callable[..., object], *shown: Hashable) -> None:
    st.caption("This cannot be undone.")
    with st.container(horizontal=True):
        action_button(context, "Yes, delete", change, *shown, type="primary")
        st.button("Cancel", key=f"keep {hash(shown)}", on_click=close_dialog)


def show_messages(floating: bool = True) -> None:
    """Show what the last actions had to say. Floating, it is in view wherever the page is."""
    # The container is always there, so that a message does not shift what follows.
    with st.container(key="messages" if floating else None, gap="xsmall"):
        for message in session().messages():
            if message.is_problem:
                with st.container(key=f"problem-{message.id}-{floating}"):
                    st.error(plain(message.text), icon=":material/error:")
            else:
                with st.container(key=f"success-{message.id}-{floating}"):
                    st.success(plain(message.text), icon=":material/check_circle:")


def fragment(show: Callable[[Context], None]) -> Callable[[Context], None]:
    """Make a part that reruns alone, unless more than that part has to change."""

    @st.fragment
    def part(context: Context, dialog: Dialog | None) -> None:
        try:
            workspaces_of(context.session)
            unchanged = context.workspace.details() == context.details
        except FacerecError:  # the whole page will say what happened
            unchanged = False
        news = context.session.has_news or context.session.private.dialog not in (None, dialog)
        if news or not unchanged:
            st.rerun()
        with problems_shown():
            show(context)

    @functools.wraps(show)
    def run(context: Context) -> None:
        part(context, context.session.private.dialog)

    return run
