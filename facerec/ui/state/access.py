"""Tell who this browser is: the owner's, or a visitor's."""

import re
import secrets
import threading
import time
import webbrowser
from functools import cache
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from facerec.home import home
from facerec.hosting.config import HostConfig
from facerec.hosting.ownership import Connection
from facerec.hosting.server import Server
from facerec.hosting.visitors import REMEMBERED_SECONDS
from facerec.limits import MB
from facerec.photos.pictures.decoding import trust_own_pixel_limit
from facerec.ui import internals
from facerec.ui.state.session import Session
from facerec.workspace.folder import WorkspaceFolder

VISITOR_COOKIE = "facerec_visitor"
_KEY, _GUEST = "key", "guest"  # in the owner's link
_OWNER_COOKIE_SECONDS = 400 * 24 * 3600
_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)
_last_opened_on_desktop = 0.0


@st.cache_resource(show_spinner=False)
def server() -> Server:
    trust_own_pixel_limit()
    made = Server(home(), HostConfig.from_environment())
    if made.config.hosted:
        internals.limit_uploads(max(1, made.config.visitor_limits.file_bytes // MB))
    made.start_sweeping()
    return made


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = _new_session()
    return st.session_state.session


def workspaces_of(current: Session) -> WorkspaceFolder:
    """Give this browser's workspaces. Asking counts as activity."""
    return server().workspaces(
        current.connection, current.owner_secret, current.visitor_token, current.private
    )


def _new_session() -> Session:
    connection = Connection(
        st.get_option("server.address"),
        st.get_option("server.port"),
        st.context.ip_address,
        {name.lower(): value for name, value in st.context.headers.items()},
        st.context.url or "",
    )
    server().classes.reopen_to_network(connection)
    cookies = st.context.cookies
    owner_cookie, link_key = cookies.get(server().secret.cookie_name), st.query_params.get(_KEY)
    secret = server().owner_secret(connection, owner_cookie, link_key)
    token = cookies.get(VISITOR_COOKIE, "")
    new = Session(
        connection, secret, token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(32)
    )
    if secret:
        guests = {
            new.browser,
            st.query_params.get(_GUEST, "") if link_key else "",
        }
        for guest in guests:
            new.attempt(_store_work, new, guest)
    elif server().could_be_owner(connection):
        _print_once(_owner_link(connection))
    return new


def _store_work(current: Session, guest: str) -> None:
    for name in server().store_work_of(guest):
        current.say(f"Your work as a guest is now saved on this computer, as “{name}”.")


def adopt_token(kept: object) -> None:
    """Take the token from a cookie that the browser has, in case the server was not shown it."""
    if isinstance(kept, str) and _TOKEN.fullmatch(kept):
        session().visitor_token = kept


def key_port() -> int | None:
    """Give the port at which this browser can show that it is on this computer, if it needs to."""
    connection = session().connection
    return server().secret.key_port(connection) if server().could_be_owner(connection) else None


def claim_ownership(key: object) -> None:
    current = session()
    if isinstance(key, str) and not current.owner_secret:
        current.owner_secret = server().owner_secret(current.connection, None, key)


def cookies_to_keep() -> list[dict[str, Any]]:
    """Give this browser's cookies, and take what earned them out of the address bar."""
    current = session()
    for parameter in (_KEY, _GUEST):
        if parameter in st.query_params:
            del st.query_params[parameter]
    # The owner has this one too, so that their class is still theirs once the server is opened up.
    seconds = round(server().config.idle_minutes * 60) + REMEMBERED_SECONDS
    cookies = [{"name": VISITOR_COOKIE, "value": current.visitor_token, "seconds": seconds}]
    if current.owner_secret:
        name, secret = server().secret.cookie_name, current.owner_secret
        cookies.append({"name": name, "value": secret, "seconds": _OWNER_COOKIE_SECONDS})
    return cookies


def open_owner_link() -> None:
    """Open the owner's link on the server's own desktop, which only its owner can see."""
    global _last_opened_on_desktop
    if time.time() - _last_opened_on_desktop > 5:
        _last_opened_on_desktop = time.time()
        guest = urlencode({_GUEST: session().browser})
        link = f"{_owner_link(session().connection)}&{guest}"
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _owner_link(connection: Connection) -> str:
    """Give the link by this browser's host name: localhost and 127.0.0.1 keep separate cookies."""
    address = urlsplit(connection.headers["origin"]).hostname or ""
    host = f"[{address}]" if ":" in address else address
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    port, key = st.get_option("server.port"), server().secret.link_key
    return f"{scheme}://{host}:{port}{base}/?{_KEY}={key}"


@cache
def _print_once(link: str) -> None:
    print(f"\n  To open your stored workspaces in another browser:\n  {link}\n", flush=True)
