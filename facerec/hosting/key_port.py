"""Hand the owner's first key to a browser that is really on this computer.

A proxy can make anyone look local, but it passes on only the app's own port. So the key is given
out on another loopback port, to the app's own page, and only until there is an owner.
"""

import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def open_key_port(key_for: Callable[[str], str | None]) -> ThreadingHTTPServer:
    """Start answering. `key_for` gives the key for a page's origin, or None to refuse it."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            origin = self.headers.get("Origin", "")
            if not (key := key_for(origin)):
                self.send_error(HTTPStatus.FORBIDDEN)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Access-Control-Allow-Origin", origin)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(key.encode())

        def log_message(self, *details: Any) -> None:
            pass

    listener = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=listener.serve_forever, name="key port", daemon=True).start()
    return listener
