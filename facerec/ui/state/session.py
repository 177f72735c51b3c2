"""Who this browser is, and what its page keeps between runs."""

import re
import secrets
import threading
import time
import webbrowser
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from facerec.home import home
from facerec.hosting.config import HostConfig
from facerec.hosting.ownership import Connection
from facerec.hosting.server import Server
from facerec.photos.decoding import trust_own_pixel_limit
from facerec.ui.components import component
from facerec.workspace.folder import WorkspaceFolder

_VISITOR_COOKIE = "facerec_visitor"
_LINK_PARAMETER = "key"
_DAY = 24 * 3600
_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)
_last_opened_on_desktop = 0.0


class Held:
    """Pictures that the page keeps in memory. The desk clears them when a visitor expires."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.pending_import: Any = None
        self.queries: dict[str, Any] = {}
        self.comparison: Any = None


@dataclass
class Session:
    connection: Connection
    owner_secret: str | None
    visitor_token: str
    workspace_id: str | None = None
    photo_id: int | None = None  # the one in the landmark editor
    editing: bool | None = None  # the editor or the review queue; None until one is chosen
    zoomed: bool = False
    drafts: dict[str, Any] = field(default_factory=dict)
    uploads_taken: int = 0
    messages: list[tuple[str, bool]] = field(default_factory=list)  # text, and whether a problem
    held: Held = field(default_factory=Held)

    def workspaces(self) -> WorkspaceFolder:
        return server().workspaces(
            self.connection, self.owner_secret, self.visitor_token, self.held
        )

    def release_uploads(self) -> None:
        """Empty the upload widgets, whose files Streamlit would keep until the tab closes."""
        self.uploads_taken += 1
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)


@st.cache_resource(show_spinner=False)
def server() -> Server:
    trust_own_pixel_limit()
    made = Server(home(), HostConfig.from_environment())
    made.start_sweeping()
    return made


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = _new_session()
    return st.session_state.session


def _new_session() -> Session:
    connection = Connection(
        st.get_option("server.address"),
        st.get_option("server.port"),
        st.context.ip_address,
        {name.lower(): value for name, value in st.context.headers.items()},
        st.context.url or "",
    )
    cookies = st.context.cookies
    link_key = st.query_params.get(_LINK_PARAMETER)
    secret = server().owner_secret(connection, cookies.get(server().secret.cookie_name), link_key)
    if not secret and server().could_be_owner(connection):
        _print_once(_owner_link(connection))
    token = cookies.get(_VISITOR_COOKIE, "")
    return Session(
        connection, secret, token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(32)
    )


def keep_cookie() -> None:
    """Give the browser its cookie, and adopt one that it has but the server was not shown."""
    current = session()
    if _LINK_PARAMETER in st.query_params:  # the address bar must be safe to copy
        del st.query_params[_LINK_PARAMETER]
    if current.owner_secret:
        name, value, seconds = server().secret.cookie_name, current.owner_secret, 400 * _DAY
    else:
        seconds = round(server().hosting.idle_minutes * 60) + 7 * _DAY
        name, value = _VISITOR_COOKIE, current.visitor_token

    def adopt() -> None:
        kept = st.session_state.cookie.get("kept")
        if isinstance(kept, str) and _TOKEN.fullmatch(kept) and not current.owner_secret:
            current.visitor_token, current.workspace_id = kept, None

    data = {"name": name, "value": value, "seconds": seconds, "replace": bool(current.owner_secret)}
    component("cookie")(key="cookie", data=data, on_kept_change=adopt, height=0)


def open_owner_link() -> None:
    """On the server's own desktop, which only its owner can see."""
    global _last_opened_on_desktop
    if time.time() - _last_opened_on_desktop > 5:
        _last_opened_on_desktop = time.time()
        link = _owner_link(session().connection)
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _owner_link(connection: Connection) -> str:
    """By the name that this browser used: localhost and 127.0.0.1 keep separate cookies."""
    address = urlsplit(connection.headers["origin"]).hostname or ""
    host = f"[{address}]" if ":" in address else address
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    port, key = st.get_option("server.port"), server().secret.link_key
    return f"{scheme}://{host}:{port}{base}/?{_LINK_PARAMETER}={key}"


@cache
def _print_once(link: str) -> None:
    print(f"\n  To open your stored workspaces in another browser:\n  {link}\n", flush=True)
