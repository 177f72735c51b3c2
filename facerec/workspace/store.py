"""Read one stored workspace, and give the transactions in which `edits` change it."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from facerec._support.cache import Memo
from facerec._support.files import appearing_whole
from facerec.errors import FacerecError, OutOfDateError
from facerec.faces.patches import PatchKey
from facerec.faces.store import FaceStore
from facerec.lab.lab import Lab
from facerec.photos.collection import Collection
from facerec.photos.names.spelling import clean_name
from facerec.photos.photo import natural_key
from facerec.runs import MOST_RUNS, Run, RunKind
from facerec.settings import Settings
from facerec.workspace import database, rows
from facerec.workspace.rights import Right

SAMPLE_NAMES = {"sample": "Sample (synthetic)", "orl": "ORL faces"}
_CHANGED_SAMPLE_NAMES = {"sample": "Sample (changed)", "orl": "ORL faces (changed)"}
_copying = threading.Lock()


@dataclass(frozen=True)
class Details:
    """This is what a workspace says of itself.

    sample: which sample it is, while unchanged.  revision: changes with the photos or people.
    """

    name: str
    sample: str | None
    revision: str
    settings: Settings


@dataclass(frozen=True)
class Workspace(FaceStore):
    """This is a stored collection with its settings.

    starts_as: another workspace's file, read in place of this one's until the first change.
    """

    path: Path
    starts_as: Path | None = None
    memo: Memo = field(default_factory=Memo, compare=False)
    rights: frozenset[Right] = frozenset(Right)

    @classmethod
    def create(cls, path: Path, name: str) -> "Workspace":
        name = clean_name(name)
        with appearing_whole(path) as partial:
            database.create(partial)
            with database.transaction(partial, write=True) as db:
                rows.write_meta(db, name=name, sample="", settings="{}")
                rows.note_revision(db)
        return cls(path)

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def exists(self) -> bool:
        return self.path.exists() or bool(self.starts_as and not self._deleted_mark.exists())

    @property
    def file(self) -> Path:
        """Give the file to read."""
        if not self.exists:
            raise OutOfDateError("That workspace has been deleted, so nothing was changed.")
        return self.starts_as if self.starts_as and not self.path.exists() else self.path

    @property
    def _deleted_mark(self) -> Path:
        return self.path.with_suffix(".deleted")

    def allows(self, right: Right) -> bool:
        return right in self.rights

    def require(self, right: Right) -> None:
        if not self.allows(right):
            raise FacerecError(right.value)

    def delete(self) -> None:
        self.require(Right.DELETE)
        with database.storage_errors():
            if self.starts_as:  # or it would start afresh
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._deleted_mark.touch()
            for path in self.path.parent.glob(f"{self.path.name}*"):  # with any journal
                path.unlink(missing_ok=True)
        self.memo.forget()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return database.transaction(self.file)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Begin a transaction that is saved when it ends."""
        with _copying:
            if self.file != self.path:
                with appearing_whole(self.path) as partial, self.reading() as db:
                    rows.read_meta(db, "name")  # having read, the transaction keeps writers out
                    shutil.copyfile(self.file, partial)
        return database.transaction(self.path, write=True)

    @contextmanager
    def annotating(self) -> Iterator[sqlite3.Connection]:
        """Begin a change of detections, reviews or split marks, which leave a sample the sample."""
        with self.writing() as db:
            yield db
            rows.note_revision(db)

    @contextmanager
    def editing(self) -> Iterator[sqlite3.Connection]:
        """Begin a change of photos, people or points."""
        self.require(Right.CHANGE_PHOTOS)
        with self.annotating() as db:
            yield db
            sample = rows.read_meta(db, "sample")
            if rows.read_meta(db, "name") == SAMPLE_NAMES.get(sample):
                rows.write_meta(db, name=_CHANGED_SAMPLE_NAMES[sample])
            rows.write_meta(db, sample="")

    def name(self) -> str:
        """Give its name, which needs nothing else in the file to be sound."""
        with database.connected(self.file) as db:
            return rows.read_meta(db, "name")

    def details(self) -> Details:
        with self.reading() as db:
            name, sample, revision = (rows.read_meta(db, k) for k in ("name", "sample", "revision"))
            return Details(name, sample or None, revision, rows.read_settings(db))

    def collection(self) -> Collection:
        def load() -> Collection:
            with self.reading() as db:
                return Collection(rows.read_photos(db))

        return self.memo.get("collection", self.details().revision, load)

    def lab(self) -> Lab:
        return Lab(self.collection(), self, self.details().settings, self.memo)

    def people(self) -> list[str]:
        """Give its people, including those without photos."""
        with self.reading() as db:
            return sorted(rows.read_people(db), key=natural_key)

    def runs(self) -> dict[int, Run]:
        with self.reading() as db:
            return rows.read_runs(db)

    def keep_run(self, run: Run) -> None:
        """Keep a run. Of the kinds that cover all methods, only the last is kept."""
        with self.writing() as db:
            if run.kind is not RunKind.EVALUATION:
                db.execute("DELETE FROM runs WHERE kind = ?", [run.kind])
            elif sum(r.kind is run.kind for r in rows.read_runs(db).values()) >= MOST_RUNS:
                raise FacerecError(f"A workspace keeps {MOST_RUNS} runs at most. Remove some.")
            rows.insert_runs(db, [run])

    def remove_run(self, run_id: int) -> None:
        with self.writing() as db:
            db.execute("DELETE FROM runs WHERE id = ?", [run_id])

    def usage(self) -> tuple[int, int]:
        """Give the number of photos and their bytes."""
        with self.reading() as db:
            return db.execute(
                "SELECT count(*), coalesce(sum(size_bytes), 0) FROM photos"
            ).fetchone()

    def original(self, digest: str) -> bytes:
        self.require(Right.WHOLE_PHOTOS)
        with database.connected(self.file) as db:
            row = db.execute("SELECT content FROM files WHERE digest = ?", [digest]).fetchone()
        if row is None:
            raise OutOfDateError("That photo has been deleted.")
        return row[0]

    def saved_patches(self, wanted: Sequence[PatchKey]) -> dict[PatchKey, bytes]:
        query = "SELECT content FROM patches WHERE digest = ? AND key = ?"
        with self.reading() as db:
            found = [db.execute(query, (patch.digest, patch.text)).fetchone() for patch in wanted]
        return {patch: row[0] for patch, row in zip(wanted, found, strict=True) if row}

    def save_patches(self, made: dict[PatchKey, bytes]) -> None:
        # They can be made again, so a full disk need not stop anyone reading results.
        with suppress(FacerecError), database.transaction(self.file, write=True) as db:
            rows.drop_outdated_patches(db)
            rows.insert_patches(db, made)

    def rename(self, name: str) -> None:
        with self.writing() as db:
            rows.write_meta(db, name=clean_name(name))

    def change_settings(self, **changes: Any) -> None:
        with self.writing() as db:
            rows.write_settings(db, rows.read_settings(db).changed(**changes))
