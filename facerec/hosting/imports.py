"""Run imports that run on by themselves, whatever the page that started them does."""

import dataclasses
import logging
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeAlias

from facerec._support.threads import Progress, no_progress
from facerec.errors import CancelledError, FacerecError, OutOfDateError
from facerec.hosting.jobs import JobQueue
from facerec.loading.loading import LoadedPhotos
from facerec.photos.containers.listing import Hints
from facerec.photos.group_photos import FaceKey, with_names
from facerec.photos.importer import ImportedPhotos
from facerec.photos.photo import Photo
from facerec.recognition.face_groups import FaceGroups
from facerec.workspace import journal
from facerec.workspace.adding import Changes, add_import
from facerec.workspace.folder import FIRST_NAME, WorkspaceFolder
from facerec.workspace.store import Workspace

Reader: TypeAlias = Callable[[Hints, Progress], LoadedPhotos]
NEW_WORKSPACE = ""
_MOST_FOR_A_VISITOR = 3  # each holds its uploads in memory


class Stage(Enum):
    READING = auto()
    PREVIEW = auto()
    SAVING = auto()
    OVER = auto()


class ImportJob:
    """This reads files, waits for the user's word, and then stores them.

    opened: the workspace that was open when the files came.  destination: the one chosen for
    them.  renamed: guessed name -> the user's.  problem: why the last step did not finish.
    """

    def __init__(
        self,
        label: str,
        workspaces: WorkspaceFolder,
        opened: Workspace,
        reader: Reader,
        imports: "Imports",
    ) -> None:
        self.id = secrets.token_hex(8)
        self.label, self.workspaces, self.opened = label, workspaces, opened
        self.stage = Stage.READING
        self.progress = "Reading the files", 0, 0
        self.loaded = LoadedPhotos()
        self.destination: str | None = None
        self.hints = Hints()
        self._reader: Reader = reader
        self.renamed: dict[str, str] = {}
        self.face_names: dict[FaceKey, str] = {}
        self.groups: FaceGroups | None = None  # of the unnamed faces
        self.suggestions_from = ""  # the content key of the gallery that suggested their names
        self.changed_by: list[str] = []  # the session behind each change of the names
        self.sorted_files: set[str] = set()
        self._paired: tuple[tuple[str, int], ImportedPhotos] | None = None
        self.problem: str | None = None
        self.changes: Changes | None = None
        self.resting = threading.Event()
        self._imports = imports
        self.cancelled = False
        self._lock = threading.Lock()

    @property
    def found(self) -> ImportedPhotos:
        return self.loaded.found

    @property
    def running(self) -> bool:
        return self.stage in (Stage.READING, Stage.SAVING)

    def found_for(self, workspace: Workspace) -> ImportedPhotos:
        """Give what was found, with its spare files paired with that workspace's photos."""
        if not (workspace.exists and self.found.spare_files):
            return self.found
        key = workspace.details().revision, id(self.loaded)
        if self._paired is None or self._paired[0] != key:
            self._paired = key, self.found.paired_with(workspace.collection().photos)
        return dataclasses.replace(self._paired[1], photos=self.found.photos)

    def named_photos(self) -> list[Photo]:
        named = []
        for photo, faces in with_names(self.found.photos, self.face_names):
            if photo.person or (faces == [photo] and not self.is_sorted(photo)):
                faces = [photo._replace(person=self.renamed.get(photo.person, photo.person))]
            named += faces
        return named

    def is_sorted(self, photo: Photo) -> bool:
        """Tell whether its faces are named group by group, not along with all that have no name."""
        return not photo.person and photo.digest in self.sorted_files

    def read(self, hints: Hints) -> None:
        """Read the files: at first, and again whenever the user answers a question about them."""

        def work() -> None:
            self.loaded, self.hints = self._reader(hints, self._report), hints

        with self._lock:
            on_failure = Stage.PREVIEW if self.stage is Stage.PREVIEW else Stage.OVER
            self.stage = Stage.READING
            self._start(work, Stage.PREVIEW, on_failure)

    def save(self, destination: str) -> Workspace:
        """Start saving, and give the workspace at once. Asking again meanwhile changes nothing."""
        with self._lock:
            if self.stage is not Stage.PREVIEW:
                if self.destination is None or not (self.running or self.changes):
                    raise OutOfDateError("That import was cancelled, so nothing was added.")
                return self.workspaces.open(self.destination)
            photos = self.named_photos()
            found = dataclasses.replace(self.found, photos=photos)
            named = dataclasses.replace(self.loaded, found=found)
            if destination == NEW_WORKSPACE:
                name = found.manifest.name if found.manifest else FIRST_NAME
                destination = self.workspaces.create(name).id
            workspace = self.workspaces.open(destination)
            if not workspace.exists:
                raise OutOfDateError("That workspace has been deleted. Choose another.")
            self.destination, self.stage = destination, Stage.SAVING

            def work() -> None:
                try:
                    self.changes = self._imports.store(
                        named, self.workspaces, workspace, self._report
                    )
                except CancelledError:
                    raise CancelledError(
                        "The import was stopped. The photos that were saved by then stay."
                    ) from None

            self._start(work, Stage.OVER, on_failure=Stage.PREVIEW, saving=(workspace, photos))
            return workspace

    def cancel(self, shown: Stage) -> None:
        """Stop the import, given the stage that the user saw. Saving stops between two batches."""
        with self._lock:
            if shown is Stage.SAVING and self.stage is not Stage.SAVING:
                return
            self.cancelled = True
            if not self.running:
                self._enter(Stage.OVER)

    def _report(self, task: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError("The import was stopped.")
        self.progress = task, done, total

    def _start(
        self,
        work: Callable[[], None],
        on_success: Stage,
        on_failure: Stage,
        saving: tuple[Workspace, list[Photo]] | None = None,
    ) -> None:
        def run() -> None:
            waiting = partial(self._report, "Waiting for a turn", 0, 0)
            try:
                is_visitor = self.workspaces.temporary
                with self._imports.queue.turn(waiting) if is_visitor else nullcontext():
                    work()
            except FacerecError as problem:
                self.problem = str(problem)
            except Exception:  # on this thread, nobody else would hear of it
                logging.exception("An import failed")
                self.problem = "The import failed unexpectedly. The server's log has the cause."
            with self._lock:
                stopped = self.problem or (self.cancelled and self.stage is Stage.READING)
                self._enter(on_failure if stopped else on_success)

        with suppress(FacerecError):  # on a full disk, the import itself will say so
            journal.write_note(self.workspaces.folder, self.id, self.label, saving)
        self.problem, self.cancelled = None, False
        self.progress = "Saving photos" if saving else "Reading the files", 0, 0
        self.resting.clear()
        threading.Thread(target=run, name="import", daemon=True).start()

    def _enter(self, stage: Stage) -> None:
        self.stage = stage
        if stage is Stage.OVER:
            self.loaded, self._reader = LoadedPhotos(), lambda *_: LoadedPhotos()  # frees uploads
            self.groups = self._paired = None
            journal.remove_note(self.workspaces.folder, self.id)
        self.resting.set()


class Imports:
    """This keeps everyone's imports by their folder of workspaces, for any tab to find."""

    def __init__(self, queue: JobQueue) -> None:
        self.queue = queue
        self._jobs: dict[Path, list[ImportJob]] = defaultdict(list)
        self._saving: dict[Path, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def start(
        self,
        label: str,
        workspaces: WorkspaceFolder,
        opened: Workspace,
        reader: Reader,
    ) -> ImportJob:
        if workspaces.temporary and len(self.of(workspaces)) >= _MOST_FOR_A_VISITOR:
            raise FacerecError("Add or cancel the photos that are waiting first.")
        job = ImportJob(label, workspaces, opened, reader, self)
        with self._lock:
            self._jobs[workspaces.folder].append(job)
        job.read(Hints())
        return job

    def of(self, workspaces: WorkspaceFolder) -> list[ImportJob]:
        """Give the imports that are not over, oldest first."""
        with self._lock:
            jobs = list(self._jobs.get(workspaces.folder, ()))
        return [job for job in jobs if job.stage is not Stage.OVER]

    def take_finished(self, workspaces: WorkspaceFolder) -> list[ImportJob]:
        """Give each finished import once, so its outcome is told even if its tab has closed."""
        with self._lock:
            jobs = self._jobs.get(workspaces.folder, [])
            finished = [job for job in jobs if job.stage is Stage.OVER]
            for job in finished:
                jobs.remove(job)
        return finished

    def interrupted(self, workspaces: WorkspaceFolder) -> list[journal.Interrupted]:
        with self._lock:  # a job that is over may still be removing its note
            known = {job.id for job in self._jobs.get(workspaces.folder, ())}
        return journal.interrupted(workspaces, known)

    def cancel_all(self, folder: Path) -> None:
        with self._lock:
            jobs = self._jobs.pop(folder, [])
        for job in jobs:
            job.cancel(job.stage)

    def store(
        self,
        loaded: LoadedPhotos,
        workspaces: WorkspaceFolder,
        workspace: Workspace,
        progress: Progress = no_progress,
        renames: bool = False,
    ) -> Changes:
        with self.pausing(workspaces.folder):  # so that limits hold
            return add_import(workspace, loaded, workspaces.room(workspace), progress, renames)

    @contextmanager
    def pausing(self, folder: Path) -> Iterator[None]:
        """Keep any other import from saving into this folder meanwhile."""
        with self._saving[folder]:
            yield
