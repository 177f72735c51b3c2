"""A server's classes: starting them, finding them, and deleting them at their end."""

import secrets
import shutil
import socket
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from facerec._support.cache import Cache
from facerec.errors import FacerecError
from facerec.hosting.classroom import Classroom, Roll
from facerec.hosting.ownership import Connection, is_loopback, same_key
from facerec.photos.naming import clean_name
from facerec.workspace.store import Workspace

LONGEST_HOURS = 7 * 24
_MOST_FOR_A_LECTURER = 3


class Classes:
    """most: 0 switches them off. Those that exist are then out of reach, and still expire."""

    def __init__(self, folder: Path, cache: Cache, most: int) -> None:
        self._folder, self._cache, self._most = folder, cache, most
        self._rooms: list[Classroom] = []
        self._lock = threading.Lock()
        for path in folder.glob("*"):
            try:
                self._rooms.append(Classroom(path, cache))
            except FacerecError:  # its end cannot be read, but is no later than this
                if time.time() - path.stat().st_mtime > LONGEST_HOURS * 3600:
                    shutil.rmtree(path, ignore_errors=True)
        self.sweep(time.time())

    def start(self, browser: str, name: str, hours: float) -> Classroom:
        with self._lock:
            running = self._running()
            if len(running) >= self._most:
                raise FacerecError(f"This server takes {self._most} classes at a time.")
            if sum(browser in room.roll.lecturers for room in running) >= _MOST_FOR_A_LECTURER:
                raise FacerecError(f"You have {_MOST_FOR_A_LECTURER} classes. End one first.")
            roll = Roll(clean_name(name), time.time() + min(hours, LONGEST_HOURS) * 3600, [browser])
            room = Classroom.create(self._folder / secrets.token_hex(8), self._cache, roll)
            self._rooms.append(room)
            return room

    def of(self, browser: str) -> list[Classroom]:
        return [room for room in self._running() if room.has(browser)]

    def views_of(self, browser: str) -> dict[str, Workspace]:
        views = (room.view(browser) for room in self.of(browser))
        return {view.id: view for view in views if view.exists}

    def with_join_key(self, key: str) -> Classroom | None:
        return next((r for r in self._running() if same_key(key, r.roll.join_key)), None)

    def with_lecturer_key(self, key: str) -> Classroom | None:
        return next((r for r in self._running() if same_key(key, r.roll.lecturer_key)), None)

    def sweep(self, now: float) -> None:
        with self._lock:
            for room in self._rooms:
                if room.roll.ends <= now:
                    with suppress(FacerecError):
                        room.erase()
            self._rooms = [room for room in self._rooms if not room.ended]

    def _running(self) -> list[Classroom]:
        rooms = self._rooms if self._most else []
        return [room for room in rooms if not room.ended and room.roll.ends > time.time()]


def reaches_this_computer_only(connection: Connection) -> bool:
    on_loopback = is_loopback(urlsplit(connection.page_url).hostname)
    return on_loopback and is_loopback(connection.server_address)


def address_for_others(connection: Connection, base_path: str) -> str:
    """The app as the lecturer reaches it; but to a phone, localhost is the phone."""
    page = urlsplit(connection.page_url)
    place = page.netloc
    if is_loopback(page.hostname) and not is_loopback(connection.server_address):
        with suppress(OSError), closing(socket.socket(type=socket.SOCK_DGRAM)) as probe:
            probe.connect(("192.0.2.1", 9))  # sends nothing: it only asks for the usual route
            place = f"{probe.getsockname()[0]}:{connection.server_port}"
    return f"{page.scheme}://{place}/{base_path.strip('/')}".rstrip("/")
