"""Let other devices on the network reach an app that listens on this computer only.

The relay listens on every address and passes each request on. It marks the request as forwarded,
so whoever comes through it is a visitor and never sees the stored workspaces.
"""

import asyncio
import socket
import threading
from contextlib import suppress

from facerec.errors import FacerecError

_PORTS_TRIED = 20
_HEAD_SECONDS = 20
_CHUNK_BYTES = 64 * 1024
_END_OF_HEAD = b"\r\n\r\n"


class Relay:
    """This forwards connections from the network to the app.

    port: the first free one from `first_port` on, at which the app can now be reached.
    """

    def __init__(self, app_host: str, app_port: int, first_port: int) -> None:
        self._app = app_host, app_port
        self._listener = _listen(first_port)
        self.port: int = self._listener.getsockname()[1]
        self._closing = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop listening, and cut every connection."""
        self._closing.set()
        self._thread.join()

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._pass_on, sock=self._listener)
        while not self._closing.is_set():
            await asyncio.sleep(0.2)
        server.close()

    async def _pass_on(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writers = [writer]
        with suppress(OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
            head = await asyncio.wait_for(reader.readuntil(_END_OF_HEAD), _HEAD_SECONDS)
            app_reader, app_writer = await asyncio.open_connection(*self._app)
            writers.append(app_writer)
            app_writer.write(marked_head(head, writer.get_extra_info("peername")[0]))
            await asyncio.gather(_copy(reader, app_writer), _copy(app_reader, writer))
        for each in writers:
            each.close()


def marked_head(head: bytes, peer: str) -> bytes:
    """Give a request's head with the forwarding header, as the only request of its connection.

    A second request on the same connection would reach the app unmarked.
    """
    request, *fields = head.strip().splitlines()
    is_websocket = b"upgrade: websocket" in (field.lower() for field in fields)
    kept = [field for field in fields if not field.lower().startswith(b"connection:")]
    connection = b"Connection: Upgrade, close" if is_websocket else b"Connection: close"
    return (
        b"\r\n".join([request, f"X-Forwarded-For: {peer}".encode(), connection, *kept])
        + _END_OF_HEAD
    )


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while chunk := await reader.read(_CHUNK_BYTES):
        writer.write(chunk)
        await writer.drain()
    writer.close()


def _listen(first_port: int) -> socket.socket:
    for port in range(first_port, first_port + _PORTS_TRIED):
        with suppress(OSError, OverflowError):
            return socket.create_server(("0.0.0.0", port))
    raise FacerecError(f"No port from {first_port} on could be opened to the network.")
