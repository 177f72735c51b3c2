"""The one place that hands out workspaces, and takes visitors' back when they expire."""

import atexit
import gc
import hashlib
import os
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakSet

from facerec._support.cache import Cache
from facerec._support.memory import return_free_memory
from facerec.errors import FacerecError
from facerec.hosting.config import HostConfig
from facerec.hosting.ownership import Connection, OwnerSecret
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.starters import starter

_QUEUE_SECONDS = 120


class Clearable(Protocol):
    def clear(self) -> None: ...


class Server:
    def __init__(self, home: Path, hosting: HostConfig) -> None:
        self.hosting = hosting
        self.cache = Cache(hosting.cache_bytes)
        self.secret = OwnerSecret(home)
        self._home = home
        self._visitors = home / "visitors"
        self._last_seen: dict[Path, float] = {}
        self._in_memory: dict[Path, WeakSet[Clearable]] = defaultdict(WeakSet)
        self._lock = threading.RLock()
        self._heavy = threading.BoundedSemaphore(hosting.heavy_jobs)
        self._working = threading.local()

    def could_be_owner(self, connection: Connection) -> bool:
        return connection.looks_local and not self.hosting.hosted

    def owner_secret(
        self, connection: Connection, cookie: str | None, link_key: str | None = None
    ) -> str | None:
        """The secret for this browser to keep, or None if it is not the owner's."""
        if not self.could_be_owner(connection):
            return None
        with self._lock:
            return self.secret.grant(cookie, link_key)

    def workspaces(
        self, connection: Connection, secret: str | None, visitor_token: str, held: Clearable
    ) -> WorkspaceFolder:
        """The stored workspaces for the owner; private temporary ones for anyone else.

        held: what the visitor's page keeps in memory, to be cleared along with their files.
        """
        if secret and self.owner_secret(connection, secret):
            return WorkspaceFolder(self._home / "workspaces", starter(None), self.cache)
        folder = self._visitors / hashlib.sha256(visitor_token.encode()).hexdigest()[:32]
        with self._lock:
            if folder not in self._last_seen and self._crowd() >= self.hosting.visitors:
                raise FacerecError(
                    f"This server is full: it takes {self.hosting.visitors} visitors at a time. "
                    "Please try again later."
                )
            self._last_seen[folder] = time.time()
            self._in_memory[folder].add(held)
        with suppress(OSError):
            os.utime(folder)  # for the sweep of a later server, should this one be killed
        first = starter(self.hosting.gallery)
        return WorkspaceFolder(
            folder, first, self.cache, self.hosting.visitor_limits, temporary=True
        )

    def _crowd(self) -> int:
        """Visitors with something stored, or with a page open."""
        return sum(folder.exists() or bool(self._in_memory[folder]) for folder in self._last_seen)

    def erase(self, folder: Path) -> None:
        """Delete a visitor's files and all that was computed from them."""
        if folder.parent != self._visitors:
            raise ValueError(f"{folder} is not a visitor's folder")
        with self._lock:
            self._last_seen.pop(folder, None)
            for held in self._in_memory.pop(folder, ()):
                held.clear()
            shutil.rmtree(folder, ignore_errors=True)
        self.cache.forget(str(folder))

    def sweep(self, now: float) -> None:
        """Erase everyone who has been idle too long."""
        with self._lock:
            seen = dict(self._last_seen)
            for folder in self._visitors.glob("*"):
                with suppress(OSError):
                    seen.setdefault(folder, folder.stat().st_mtime)
            idle = [f for f, time in seen.items() if now - time > self.hosting.idle_minutes * 60]
            for folder in idle:
                self.erase(folder)
        if idle:
            gc.collect()
            return_free_memory()

    def start_sweeping(self) -> None:
        def sweep_for_ever() -> None:
            while True:
                self.sweep(time.time())
                time.sleep(min(30, self.hosting.idle_minutes * 15))

        threading.Thread(target=sweep_for_ever, name="sweeper", daemon=True).start()
        atexit.register(self._erase_all)

    def _erase_all(self) -> None:
        for folder in list(self._last_seen):
            self.erase(folder)

    @contextmanager
    def heavy_job(self) -> Iterator[None]:
        """Wait for a turn. Light work never waits, so a long job holds up only other long jobs."""
        if getattr(self._working, "now", False):
            yield
            return
        if not self._heavy.acquire(timeout=_QUEUE_SECONDS):
            raise FacerecError(
                f"The server is busy: it runs {self.hosting.heavy_jobs} long jobs at a time. "
                "Please try again in a minute."
            )
        self._working.now = True
        try:
            yield
        finally:
            self._working.now = False
            self._heavy.release()
