"""Keep track of visitors, and delete their data when they have been idle too long."""

import gc
import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakSet

from facerec._support.files import erase_folder
from facerec._support.memory import return_free_memory
from facerec.errors import FacerecError
from facerec.hosting.config import HostConfig

REMEMBERED_SECONDS = 7 * 24 * 3600  # that a visitor had data, to tell them that it has gone


class Clearable(Protocol):
    def clear(self) -> None: ...


def visitor_id(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:32]


class Visitors:
    """This keeps the visitors' temporary data.

    data: holds a folder for each visitor.  notices: holds a note for each who has had one.

    forget: called with an erased folder, to drop all that was computed from it.
    """

    def __init__(
        self, data: Path, notices: Path, config: HostConfig, forget: Callable[[Path], None]
    ) -> None:
        self._data, self._notices, self._config, self._forget = data, notices, config, forget
        self._last_seen: dict[str, float] = {}
        self._in_memory: dict[str, WeakSet[Clearable]] = defaultdict(WeakSet)
        self._with_data: set[str] = set()
        self._half_erased: set[str] = set()
        self._lock = threading.RLock()

    def folder(self, visitor: str) -> Path:
        return self._data / visitor

    def admit(self, visitor: str, private: Clearable) -> Path:
        """Let a visitor in, and give their folder.

        private: what the visitor's page keeps in memory, to be cleared along with their files.
        """
        with self._lock:
            if visitor in self._half_erased and not erase_folder(self.folder(visitor)):
                raise FacerecError("Your data is still being deleted. Reload in a moment.")
            self._half_erased.discard(visitor)
            if visitor not in self._last_seen and self._crowd() >= self._config.visitors:
                raise FacerecError(
                    f"This server is full: it takes {self._config.visitors} visitors at a time. "
                    "Please try again later."
                )
            self._last_seen[visitor] = time.time()
            self._in_memory[visitor].add(private)
            if self.folder(visitor).exists() and not (self._notices / visitor).exists():
                self._leave_notice(visitor, "Your work here was deleted when the server stopped.")
                self._with_data.add(visitor)
        return self.folder(visitor)

    def take_notice(self, visitor: str) -> str | None:
        """Say why this visitor's data has gone, if it has. That is told once."""
        with self._lock, suppress(OSError):
            if visitor not in self._with_data:
                notice = (self._notices / visitor).read_text("utf-8")
                (self._notices / visitor).unlink()
                return notice
        return None

    def erase(self, visitor: str, notice: str) -> None:
        with self._lock:
            self._last_seen.pop(visitor, None)
            self._with_data.discard(visitor)
            for private in self._in_memory.pop(visitor, ()):
                private.clear()
            self._forget(self.folder(visitor))
            if self.folder(visitor).exists():
                self._leave_notice(visitor, notice)
            if not erase_folder(self.folder(visitor)):
                self._half_erased.add(visitor)

    def sweep(self, now: float) -> None:
        minutes = self._config.idle_minutes
        with self._lock:
            seen = {folder.name: 0.0 for folder in self._data.glob("*")} | self._last_seen
            idle = [visitor for visitor, last in seen.items() if now - last > minutes * 60]
            for visitor in idle:
                self.erase(
                    visitor,
                    f"Your work here expired after {minutes:g} minutes without use. It is deleted.",
                )
            for notice in self._notices.glob("*"):
                with suppress(OSError):
                    if now - notice.stat().st_mtime > REMEMBERED_SECONDS:
                        notice.unlink()
        if idle:
            gc.collect()
            return_free_memory()

    def _crowd(self) -> int:
        """Count the visitors with something stored, or with a page open."""
        return sum(self.folder(v).exists() or bool(self._in_memory[v]) for v in self._last_seen)

    def _leave_notice(self, visitor: str, notice: str) -> None:
        with suppress(OSError):
            self._notices.mkdir(mode=0o700, exist_ok=True)
            (self._notices / visitor).write_text(notice, "utf-8")
