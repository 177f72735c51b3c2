"""Run long experiments on their own threads, so that no click and no closed tab stops one."""

import dataclasses
import logging
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from facerec.errors import CancelledError, FacerecError
from facerec.hosting.jobs import JobQueue
from facerec.pipeline.lab import Lab
from facerec.runs import Run, RunKind, without_names
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.store import Workspace


class Experiment:
    """This makes one run and keeps it in its workspace, or else says in `problem` why not."""

    def __init__(self, label: str, kind: RunKind, workspace: Workspace) -> None:
        self.id = secrets.token_hex(8)
        self.label, self.kind, self.workspace = label, kind, workspace
        self.progress = "Starting", 0, 0
        self.problem: str | None = None
        self.cancelled = False
        self.over = threading.Event()

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, make: Callable[[Lab], Run], queue: JobQueue | None) -> None:
        waiting = partial(self._report, "Waiting for a turn", 0, 0)
        try:
            with queue.turn(waiting) if queue else nullcontext():
                lab = dataclasses.replace(self.workspace.lab(), progress=self._report)
                run = make(lab)
            self._report("Keeping the result", 0, 0)
            gone = lab.collection.by_person.keys() - self.workspace.collection().by_person.keys()
            self.workspace.keep_run(without_names(run, gone))
        except FacerecError as problem:
            self.problem = str(problem)
        except Exception:  # on this thread, nobody else would hear of it
            logging.exception("An experiment failed")
            self.problem = "It failed unexpectedly. The server's log has the cause."
        self.over.set()

    def _report(self, task: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError("It was cancelled.")
        self.progress = task, done, total


class Experiments:
    """These are everyone's experiments, by their folder of workspaces, for any tab to find."""

    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._untold: dict[Path, list[Experiment]] = defaultdict(list)
        self._lock = threading.Lock()

    def start(
        self,
        label: str,
        kind: RunKind,
        make: Callable[[Lab], Run],
        workspaces: WorkspaceFolder,
        workspace: Workspace,
    ) -> Experiment:
        """Start one. Asking again while it runs changes nothing."""
        with self._lock:
            for other in self._untold[workspaces.folder]:
                if (other.kind, other.workspace) == (kind, workspace) and not other.over.is_set():
                    return other
            experiment = Experiment(label, kind, workspace)
            self._untold[workspaces.folder].append(experiment)
        arguments = make, self._queue if workspaces.temporary else None
        threading.Thread(target=experiment.run, args=arguments, daemon=True).start()
        return experiment

    def take_news(self, workspaces: WorkspaceFolder) -> list[Experiment]:
        """Give those that are running, and once each those that are over."""
        with self._lock:
            news = self._untold.pop(workspaces.folder, [])
            if running := [each for each in news if not each.over.is_set()]:
                self._untold[workspaces.folder] = running
        return news

    def cancel_all(self, folder: Path) -> None:
        with self._lock:
            for experiment in self._untold.pop(folder, []):
                experiment.cancel()
