"""What one browser tab keeps between runs."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from facerec.errors import FacerecError, OutOfDateError
from facerec.hosting.imports import ImportJob
from facerec.hosting.ownership import Connection
from facerec.hosting.visitors import visitor_id

_READING_SECONDS = 3


@dataclass
class Message:
    text: str
    is_problem: bool
    first_shown: float | None = None


class Held:
    """All that is about the user's photos. It is cleared when a visitor's data is deleted."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.dialog: Any = None
        self.new_photos: dict[tuple[str, str], Any] = {}
        self.sortings: dict[str, Any] = {}  # groups stay as they are while they get their names
        self.shots: dict[bytes, str] = {}  # from the camera, not stored yet, and their thumbnails
        self.batch: Any = None
        self.imports: set[ImportJob] = set()  # whose end this tab is to be told of
        self.selected: dict[int, None] = {}  # photos' ids, in the order of selection
        self.photo_id: int | None = None  # the one in the landmark editor
        self.own_photo_id: int | None = None  # likewise, on the Class page
        self.editing: bool | None = None  # the editor or the review queue; None until chosen
        self.zoom: tuple[str, list[float]] | None = None
        self.refusal = ""  # why the editor's last points were not saved


@dataclass
class Session:
    """guest: on the owner's computer, has chosen to go on without the stored workspaces."""

    connection: Connection
    owner_secret: str | None
    visitor_token: str
    guest: bool = False
    workspace_id: str | None = None
    class_id: str | None = None  # the one on the Class page
    uploads_taken: int = 0
    next_page: str | None = None  # where an action leads
    commands_done: dict[str, dict[str, Any]] = field(default_factory=dict)
    held: Held = field(default_factory=Held)
    lock: threading.RLock = field(default_factory=threading.RLock)  # quick clicks overlap runs
    _messages: list[Message] = field(default_factory=list)

    @property
    def browser(self) -> str:
        return visitor_id(self.visitor_token)

    def say(self, text: str, is_problem: bool = False) -> None:
        self._messages.append(Message(text, is_problem))

    @property
    def has_news(self) -> bool:
        return any(not message.first_shown for message in self._messages)

    def messages(self) -> list[Message]:
        """Each stays for a moment, so that a run which follows at once does not wipe it."""
        now = time.monotonic()
        for message in self._messages:
            message.first_shown = message.first_shown or now
        self._messages = [
            m for m in self._messages if now - (m.first_shown or now) < _READING_SECONDS
        ]
        return self._messages

    def attempt(self, change: Callable[..., object], *arguments: Any) -> bool:
        """Whether it went well. If not, the page says why."""
        with self.lock:
            self._messages = [message for message in self._messages if not message.first_shown]
            try:
                change(*arguments)
            except FacerecError as problem:
                self.say(str(problem), is_problem=True)
                if isinstance(problem, OutOfDateError):
                    self.held.dialog = None
                return False
            return True
