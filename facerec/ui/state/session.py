"""Hold what one browser tab keeps between runs."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from facerec.errors import FacerecError, OutOfDateError
from facerec.hosting.background import BackgroundJob
from facerec.hosting.imports import ImportJob
from facerec.hosting.ownership import Connection
from facerec.hosting.visitors import visitor_id
from facerec.lab.groups import Grouping
from facerec.lab.protocol import PairList
from facerec.recognition.face_groups import FaceGroups
from facerec.recognition.tracking import Tracker

_READING_SECONDS, _PROBLEM_READING_SECONDS = 3, 15
_SENDERS_KEPT = 50


class Shot(NamedTuple):
    """This is a photo from the camera: its thumbnail, and what is wrong with it, if anything."""

    picture: str
    fault: str


@dataclass
class Message:
    text: str
    is_problem: bool
    first_shown: float | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def has_been_read(self, now: float) -> bool:
        seconds = _PROBLEM_READING_SECONDS if self.is_problem else _READING_SECONDS
        return self.first_shown is not None and now - self.first_shown > seconds


class PrivateWork:
    """This is all that is about the user's photos. It is cleared with a visitor's data."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.dialog: Any = None
        self.new_photos: dict[tuple[str, str], Any] = {}
        self.sortings: dict[str, FaceGroups] = {}
        self.shots: dict[bytes, Shot] = {}  # by their content; not stored yet
        self.batch: Any = None
        self.tracking: tuple[Hashable, Tracker] | None = None  # with the model that it follows
        self.pair_lists: dict[str, PairList] = {}  # by workspace
        self.groupings: dict[str, Grouping] = {}  # likewise
        self.imports: set[ImportJob] = set()  # whose end this tab is to be told of
        self.experiments: set[BackgroundJob] = set()  # likewise
        self.selected: dict[int, None] = {}  # photos' ids, in the order of selection
        self.photo_id: int | None = None  # the one in the landmark editor
        self.own_photo_id: int | None = None  # likewise, on the Class page
        self.editing: bool | None = None  # the editor or the review queue; None until chosen
        self.zoom: tuple[str, list[float]] | None = None
        self.refusal = ""  # why the editor's last points were not saved

    def unsaved(self) -> list[str]:
        """Name the user's work that would be lost along with this session."""
        kinds = {
            "the photos that you had taken but not added": self.shots,
            "the photos that you gave to be identified": self.new_photos or self.batch,
            "the list of pairs that you gave": self.pair_lists,
        }
        return [kind for kind, private in kinds.items() if private]


@dataclass
class Session:
    """This lasts while the tab stays connected, and two minutes more.

    guest: on the owner's computer, has chosen to go on without the stored workspaces.
    has_waited: for the tab to say where it was in the session before.
    commands_done: the number of the last command, for each of the components' outboxes.
    """

    connection: Connection
    owner_secret: str | None
    visitor_token: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    guest: bool = False
    has_waited: bool = False
    comes_from_class_page: bool = False
    workspace_id: str | None = None
    class_id: str | None = None  # the one on the Class page
    uploads_taken: int = 0
    next_page: str | None = None  # where an action leads
    commands_done: dict[str, int] = field(default_factory=dict)
    private: PrivateWork = field(default_factory=PrivateWork)
    lock: threading.RLock = field(default_factory=threading.RLock)  # quick clicks overlap runs
    _messages: list[Message] = field(default_factory=list)

    @property
    def browser(self) -> str:
        return visitor_id(self.visitor_token)

    def note_done(self, sender: str, number: int) -> None:
        self.commands_done.pop(sender, None)
        self.commands_done[sender] = number
        if len(self.commands_done) > _SENDERS_KEPT:
            del self.commands_done[next(iter(self.commands_done))]

    def say(self, text: str, is_problem: bool = False) -> None:
        self._messages.append(Message(text, is_problem))

    @property
    def has_news(self) -> bool:
        return any(not message.first_shown for message in self._messages)

    def messages(self) -> list[Message]:
        """Give the messages. Each stays a moment, so that a run which follows at once keeps it."""
        now = time.monotonic()
        for message in self._messages:
            message.first_shown = message.first_shown or now
        self._messages = [message for message in self._messages if not message.has_been_read(now)]
        return self._messages

    def attempt(self, change: Callable[..., object], *arguments: Any) -> bool:
        """Make a change, and tell whether it went well. If not, the page says why."""
        with self.lock:
            self._messages = [message for message in self._messages if not message.first_shown]
            try:
                change(*arguments)
            except FacerecError as problem:
                self.say(str(problem), is_problem=True)
                if isinstance(problem, OutOfDateError):
                    self.private.dialog = None
                return False
            return True
