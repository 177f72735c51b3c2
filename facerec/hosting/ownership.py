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
from pathlib import Path
from urllib.parse import urlsplit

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
        return all(self._is_this_server(url) for url in addressed)

    def _is_this_server(self, url: str) -> bool:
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
    """This is the owner's secret. The first local browser gets it; later ones need the link."""

    def __init__(self, home: Path) -> None:
        self._file = home / "owner-secret"
        # Cookies ignore ports, so two homes on one machine need two names.
        self.cookie_name = f"facerec_owner_{hashlib.sha256(bytes(home)).hexdigest()[:8]}"
        self.link_key = secrets.token_urlsafe(24)
        self._claiming = threading.Lock()

    def grant(self, cookie: str | None, link_key: str | None) -> str | None:
        """Give the secret, if this browser has it, has the link, or is the first."""
        with self._claiming, storage_errors():
            secret = self._file.read_text().strip() if self._file.exists() else ""
            if not secret:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.touch(mode=0o600)
                self._file.write_text(secret := secrets.token_urlsafe(32))
                return secret
        return secret if same_key(cookie, secret) or same_key(link_key, self.link_key) else None


def same_key(offered: str | None, expected: str) -> bool:
    return hmac.compare_digest((offered or "").encode(errors="replace"), expected.encode())
