"""Start and find a server's classes, and delete them at their end."""

import secrets
import socket
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from facerec._support.cache import Cache
from facerec._support.files import erase_folder
from facerec.errors import FacerecError
from facerec.hosting.classroom import ENDED_MARK, Classroom, finish_erasing
from facerec.hosting.config import HostConfig
from facerec.hosting.mailbox import Mailbox
from facerec.hosting.ownership import Connection, is_loopback, same_key
from facerec.hosting.relay import Relay
from facerec.hosting.roster import Roster
from facerec.photos.names.spelling import clean_name, spelling_key, unused_name
from facerec.workspace.store import Workspace

LONGEST_HOURS = 7 * 24
UNJOINED_HOURS = 3  # or strangers' empty classes would take every place on a shared server
_MOST_FOR_A_LECTURER = 3
_RELAY_GRACE_SECONDS = 60  # in which phones can still hear that their class has ended


class Classes:
    """This keeps a server's classes.

    Where classes are switched off, those that exist are out of reach, and still expire.
    """

    def __init__(self, folder: Path, cache: Cache, config: HostConfig, mailbox: Mailbox) -> None:
        self._folder, self._cache, self._mailbox = folder, cache, mailbox
        self._most, self._hosted = config.classes, config.hosted
        self._rooms: list[Classroom] = []
        self._lock = threading.RLock()
        self._relay: Relay | None = None
        self._relay_needed_at = 0.0
        for path in folder.glob("*"):
            if not path.is_dir() or path.with_suffix(ENDED_MARK).exists():
                continue
            try:
                self._rooms.append(Classroom(path, cache, mailbox))
            except FacerecError:  # its end cannot be read, but is no later than this
                if time.time() - path.stat().st_mtime > LONGEST_HOURS * 3600:
                    erase_folder(path)
        self.sweep(time.time())

    def start(self, browser: str, name: str, hours: float, is_owner: bool = False) -> Classroom:
        with self._lock:
            running, now = self._running(), time.time()
            if len(running) >= self._most and not (is_owner and self._most):
                raise FacerecError(f"This server takes {self._most} classes at a time.")
            if sum(browser in room.roster.lecturers for room in running) >= _MOST_FOR_A_LECTURER:
                raise FacerecError(f"You have {_MOST_FOR_A_LECTURER} classes. End one first.")
            taken = [room.roster.name for room in self.of(browser)]
            name = unused_name(clean_name(name), taken, spelling_key)
            roster = Roster(name, now + min(hours, LONGEST_HOURS) * 3600, [browser])
            if not is_owner:
                roster.lapses = now + UNJOINED_HOURS * 3600
            folder = self._folder / secrets.token_hex(8)
            self._rooms.append(Classroom.create(folder, self._cache, self._mailbox, roster))
            return self._rooms[-1]

    @property
    def relay_port(self) -> int | None:
        """This is the port at which phones reach an app that listens on this computer only."""
        return self._relay.port if self._relay else None

    def open_to_network(self, room: Classroom, browser: str, connection: Connection) -> None:
        """Let phones in while this class lasts. The caller checks that the owner asks for it."""
        with self._lock:
            relay = self._relay or self._start_relay(connection, connection.server_port + 1)
            room.note_relay(browser, relay.port)

    def close_to_network(self) -> None:
        with self._lock:
            for room in self._running():
                if room.roster.relay_port:
                    room.note_relay(room.roster.lecturers[0], None)
            self._stop_relay()

    def reopen_to_network(self, connection: Connection) -> None:
        """Let phones in again after a restart, where they were let in before."""
        with self._lock, suppress(FacerecError):  # the lecturer's page then offers it again
            ports = [port for room in self._running() if (port := room.roster.relay_port)]
            is_closed = is_loopback(connection.server_address) and not (self._relay or self._hosted)
            if ports and is_closed:
                self._start_relay(connection, ports[0])

    def of(self, browser: str) -> list[Classroom]:
        return [room for room in self._running() if room.has(browser)]

    def views_of(self, browser: str) -> dict[str, Workspace]:
        views = (room.view(browser) for room in self.of(browser))
        return {view.id: view for view in views if view.exists}

    def with_join_key(self, key: str) -> Classroom | None:
        return next((r for r in self._running() if same_key(key, r.roster.join_key)), None)

    def with_lecturer_key(self, key: str) -> Classroom | None:
        return next((r for r in self._running() if same_key(key, r.roster.lecturer_key)), None)

    def with_member_key(self, key: str) -> Classroom | None:
        return next((room for room in self._running() if room.member_with(key)), None)

    def sweep(self, now: float) -> None:
        with self._lock:
            for room in self._rooms:
                with suppress(FacerecError):
                    room.erase() if room.roster.is_over(now) else room.erase_leavers()
            self._rooms = [room for room in self._rooms if not room.ended]
            for mark in self._folder.glob(f"*{ENDED_MARK}"):
                finish_erasing(mark.with_suffix(""))
            if any(room.roster.relay_port for room in self._rooms):
                self._relay_needed_at = now
            elif now - self._relay_needed_at > _RELAY_GRACE_SECONDS:
                self._stop_relay()

    def _running(self) -> list[Classroom]:
        rooms = self._rooms if self._most else []
        return [room for room in rooms if not room.ended and not room.roster.is_over(time.time())]

    def _start_relay(self, connection: Connection, port: int) -> Relay:
        self._relay = Relay(connection.server_address or "", connection.server_port, port)
        self._relay_needed_at = time.time()
        return self._relay

    def _stop_relay(self) -> None:
        if self._relay:
            self._relay.close()
        self._relay = None


def reaches_this_computer_only(connection: Connection) -> bool:
    on_loopback = is_loopback(urlsplit(connection.page_url).hostname)
    return on_loopback and is_loopback(connection.server_address)


def is_unencrypted(connection: Connection) -> bool:
    """Tell whether a page's traffic crosses a network as plain HTTP."""
    page = urlsplit(connection.page_url)
    return page.scheme == "http" and not is_loopback(page.hostname)


def address_for_others(
    connection: Connection, base_path: str, relay_port: int | None = None
) -> str:
    """Give the app's address as the lecturer reaches it; but to a phone, localhost is the phone."""
    page = urlsplit(connection.page_url)
    place = page.netloc
    if is_loopback(page.hostname) and (relay_port or not is_loopback(connection.server_address)):
        place = f"{_address_on_network()}:{relay_port or connection.server_port}"
    return f"{page.scheme}://{place}/{base_path.strip('/')}".rstrip("/")


def _address_on_network() -> str:
    with suppress(OSError), closing(socket.socket(type=socket.SOCK_DGRAM)) as probe:
        probe.connect(("192.0.2.1", 9))  # sends nothing: it only asks for the usual route
        return probe.getsockname()[0]
    with suppress(OSError):  # a network without a way out, such as a bare access point's
        return socket.gethostbyname(socket.gethostname())
    return "localhost"
