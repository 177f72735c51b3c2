"""Tell the owner's browser from everyone else's.

Looking local is needed but is never enough, because a bare proxy on this machine looks local too.
The owner's browser also holds a secret, in a cookie.
"""

import hashlib
import hmac
import ipaddress
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from facerec.hosting.key_port import open_key_port
from facerec.workspace.database import storage_errors

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-", "true-client-ip")


@dataclass(frozen=True)
class Connection:
    """This is what the server can see of a browser's connection.

    peer_address: None for loopback.  headers: with lower-case names.
    """

    server_address: str | None
    server_port: int
    peer_address: str | None
    headers: Mapping[str, str]
    page_url: str

    @property
    def looks_local(self) -> bool:
        if not is_loopback(self.server_address) or not is_loopback(self.peer_address or "::1"):
            return False
        if any(name.startswith(_PROXY_HEADERS) for name in self.headers):
            return False
        # A proxy can rewrite the headers, but the page still reports the address bar's URL.
        origin, host = self.headers.get("origin", ""), self.headers.get("host", "")
        addressed = origin, f"//{host}", self.page_url
        return all(self.is_this_server(url) for url in addressed)

    def is_this_server(self, url: str) -> bool:
        try:
            parts = urlsplit(url)
            ports = (parts.port,) if parts.port else (80, 443)
        except ValueError:
            return False
        return is_loopback(parts.hostname) and self.server_port in ports


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class OwnerSecret:
    """This is the owner's secret. A browser gets it for the key in the owner's link."""

    def __init__(self, home: Path) -> None:
        self._file = home / "owner-secret"
        # Cookies ignore ports, so two homes on one machine need two names.
        self.cookie_name = f"facerec_owner_{hashlib.sha256(bytes(home)).hexdigest()[:8]}"
        self.link_key = secrets.token_urlsafe(24)
        self._claiming = threading.Lock()
        self._listener: ThreadingHTTPServer | None = None

    def key_port(self, connection: Connection) -> int | None:
        """Give the port at which a local browser gets the link's key, while there is no owner."""

        def key_for(origin: str) -> str | None:
            return self.link_key if connection.is_this_server(origin) and not self._read() else None

        with self._claiming:
            if self._read():
                return None
            self._listener = self._listener or open_key_port(key_for)
            return self._listener.server_port

    def grant(self, cookie: str | None, link_key: str | None) -> str | None:
        """Give the secret, if this browser has it or has the link's key."""
        with self._claiming, storage_errors():
            secret = self._read()
            if not same_key(link_key, self.link_key):
                return secret if secret and same_key(cookie, secret) else None
            if not secret:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.touch(mode=0o600)
                self._file.write_text(secret := secrets.token_urlsafe(32))
            return secret

    def _read(self) -> str:
        with storage_errors():
            return self._file.read_text().strip() if self._file.exists() else ""


def same_key(offered: str | None, expected: str) -> bool:
    return hmac.compare_digest((offered or "").encode(errors="replace"), expected.encode())
