"""Hold what all of a server's pages share. Only this hands out workspaces."""

import dataclasses
import re
import secrets
import threading
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from facerec._support.cache import Cache
from facerec.hosting.background import BackgroundJobs
from facerec.hosting.classes import Classes
from facerec.hosting.config import HostConfig
from facerec.hosting.imports import Imports
from facerec.hosting.jobs import JobQueue
from facerec.hosting.live_seats import LiveSeats
from facerec.hosting.mailbox import Mailbox
from facerec.hosting.ownership import Connection, OwnerSecret
from facerec.hosting.receipts import Receipts
from facerec.hosting.scratch import ScratchFolder
from facerec.hosting.visitors import Clearable, Visitors, visitor_id
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.starters import Starters


class Server:
    def __init__(self, home: Path, config: HostConfig) -> None:
        self.id, self.config = secrets.token_hex(8), config
        self.cache = Cache(config.cache_bytes)
        self.secret = OwnerSecret(home)
        self.scratch = ScratchFolder(home / "visitors")
        self.starters = Starters(self.scratch.path / "starters")
        self.jobs = JobQueue(config.heavy_jobs)
        self.live_seats = LiveSeats(config.live_viewers)
        self.imports = Imports(self.jobs)
        self.visitors = Visitors(self.scratch.path / "data", home / "notices", config, self._forget)
        self.experiments = BackgroundJobs(self.jobs)
        self.preparations = BackgroundJobs(self.jobs)
        self.receipts = Receipts(home / "receipts.sqlite")
        self.mailbox = Mailbox(home / "messages")
        self.classes = Classes(home / "classes", self.cache, config, self.mailbox)
        self._home = home

    def could_be_owner(self, connection: Connection) -> bool:
        return connection.looks_local and not self.config.hosted

    def owner_secret(
        self, connection: Connection, cookie: str | None, link_key: str | None = None
    ) -> str | None:
        """Give the secret for this browser to keep, or None if it is not the owner's."""
        return self.secret.grant(cookie, link_key) if self.could_be_owner(connection) else None

    def workspaces(
        self, connection: Connection, secret: str | None, visitor_token: str, private: Clearable
    ) -> WorkspaceFolder:
        """Give the stored workspaces to the owner, and private temporary ones to anyone else."""
        classes = self.classes.views_of(visitor_id(visitor_token))
        if secret and self.owner_secret(connection, secret):
            return dataclasses.replace(self._stored(), classes=classes)
        folder = self.visitors.admit(visitor_id(visitor_token), private)
        first = self.starters.get(self.config.gallery)
        return WorkspaceFolder(folder, first, self.cache, self.config.visitor_limits, True, classes)

    def store_work_of(self, visitor: str) -> list[str]:
        """Move what the owner did as a visitor into the stored workspaces. Returns their names."""
        if not re.fullmatch("[0-9a-f]{32}", visitor):
            return []
        stored, names = self._stored(), []
        with self.imports.pausing(self.visitors.folder(visitor)):
            for workspace in WorkspaceFolder(self.visitors.folder(visitor)):
                if workspace.people() or workspace.usage()[0]:
                    copy = stored.create(workspace.name(), copy_of=workspace.path)
                    stored.remember_opened(copy)
                    names.append(copy.name())
            self.visitors.erase(
                visitor, "Your work has moved to this computer's stored workspaces."
            )
        return names

    def start_sweeping(self) -> None:
        def sweep_for_ever() -> None:
            while True:
                time.sleep(min(30, self.config.idle_minutes * 15))
                for swept in (self.visitors, self.classes, self.mailbox, self.receipts):
                    swept.sweep(time.time())

        threading.Thread(target=sweep_for_ever, name="sweeper", daemon=True).start()

    def heavy_job(self, workspaces: WorkspaceFolder) -> AbstractContextManager[None]:
        return self.jobs.turn() if workspaces.temporary else nullcontext()

    def _stored(self) -> WorkspaceFolder:
        return WorkspaceFolder(self._home / "workspaces", self.starters.get(None), self.cache)

    def _forget(self, folder: Path) -> None:
        self.imports.cancel_all(folder)
        self.experiments.cancel_all(folder)
        self.preparations.cancel_all(folder)
        self.cache.forget(str(folder))
