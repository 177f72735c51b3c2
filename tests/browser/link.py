"""A connection between a browser and the app that can be cut, as by a sleeping phone."""

import socket
import threading
from contextlib import suppress


class Link:
    """It passes bytes on to a local server. `up` and `down` can each be switched off."""

    def __init__(self, server):
        self._port, self._sockets = server.port, []
        self.is_open = self.up = self.down = True
        self.bytes_up = 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_open = False
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_open = self.up = self.down = True

    def _accept(self):
        while True:
            browser, _ = self._listener.accept()
            try:
                if not self.is_open:
                    raise ConnectionRefusedError
                app = socket.create_connection(("127.0.0.1", self._port))
            except OSError:
                browser.close()
                continue
            self._sockets += [browser, app]
            for ends in ((browser, app, "up"), (app, browser, "down")):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, target, direction):
        with suppress(OSError):
            while chunk := source.recv(65536):
                self.bytes_up += len(chunk) if direction == "up" else 0
                if getattr(self, direction):
                    target.sendall(chunk)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
