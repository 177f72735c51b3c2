"""Run work on a thread of its own, so that no click and no closed tab stops it."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TypeAlias

from facerec._support.threads import Progress
from facerec.errors import CancelledError, FacerecError
from facerec.hosting.jobs import JobQueue
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.store import Workspace

Work: TypeAlias = Callable[[Workspace, Progress], None]


class BackgroundJob:
    """This does some work on a workspace, or else says in `problem` why it could not."""

    def __init__(self, label: str, kind: str, workspace: Workspace) -> None:
        self.id = secrets.token_hex(8)
        self.label, self.kind, self.workspace = label, kind, workspace
        self.progress = "Starting", 0, 0
        self.problem: FacerecError | None = None
        self.cancelled = False
        self.over = threading.Event()

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, work: Work, queue: JobQueue | None) -> None:
        waiting = partial(self._report, "Waiting for a turn", 0, 0)
        try:
            with queue.turn(waiting) if queue else nullcontext():
                work(self.workspace, self._report)
        except FacerecError as problem:
            self.problem = problem
        except Exception:  # on this thread, nobody else would hear of it
            logging.exception("A background job failed")
            self.problem = FacerecError("It failed unexpectedly. The server's log has the cause.")
        self.over.set()

    def _report(self, task: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError("It was cancelled.")
        self.progress = task, done, total


class BackgroundJobs:
    """This keeps everyone's jobs by their folder of workspaces, for any of their tabs to find."""

    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._untold: dict[Path, list[BackgroundJob]] = {}
        self._lock = threading.Lock()

    def start(
        self, label: str, kind: str, work: Work, workspaces: WorkspaceFolder, workspace: Workspace
    ) -> BackgroundJob:
        """Start a job, or give the one of that kind that is running on the workspace already."""
        with self._lock:
            untold = self._untold.setdefault(workspaces.folder, [])
            for other in untold:
                if (other.kind, other.workspace) == (kind, workspace) and not other.over.is_set():
                    return other
            job = BackgroundJob(label, kind, workspace)
            untold.append(job)
        arguments = work, self._queue if workspaces.temporary else None
        threading.Thread(target=job.run, args=arguments, daemon=True).start()
        return job

    def take_news(self, workspaces: WorkspaceFolder) -> list[BackgroundJob]:
        """Give the jobs that are running, and once each those that are over."""
        with self._lock:
            news = self._untold.pop(workspaces.folder, [])
            if running := [job for job in news if not job.over.is_set()]:
                self._untold[workspaces.folder] = running
        return news

    def cancel_all(self, folder: Path) -> None:
        with self._lock:
            for job in self._untold.pop(folder, []):
                job.cancel()
