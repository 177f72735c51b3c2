"""One stored gallery. Every change is its own transaction, saved by the time the call returns."""

import dataclasses
import json
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from facerec._support.cache import Memo
from facerec.alignment.crops import Patch
from facerec.errors import FacerecError
from facerec.photos.collection import Collection, PhotoStore
from facerec.photos.naming import clean_name
from facerec.photos.photo import Photo, Points, natural_key
from facerec.settings import Settings
from facerec.workspace import database

_COLUMNS = ", ".join(Photo._fields[1:])
_copying = threading.Lock()


@dataclass(frozen=True)
class Details:
    """sample: which sample it began as, if any.  revision: changes with the photos or people."""

    name: str
    sample: str | None
    revision: str
    settings: Settings


@dataclass(frozen=True)
class Workspace(PhotoStore):
    """starts_as: another workspace's file, read in place of this one's until the first change."""

    path: Path
    starts_as: Path | None = None
    memo: Memo = field(default_factory=Memo, compare=False)

    @classmethod
    def create(cls, path: Path, name: str, sample: str | None = None) -> "Workspace":
        name = clean_name(name)
        with database.appearing_whole(path) as partial:
            database.create(partial)
            with cls(partial).changing() as db:
                _set_meta(db, name=name, sample=sample or "", settings="{}")
        return cls(path)

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def _readable_path(self) -> Path:
        return self.starts_as if self.starts_as and not self.path.exists() else self.path

    def materialise(self) -> None:
        """Take a copy of its own, if it has none yet."""
        with _copying:
            if self._readable_path != self.path:
                # The open transaction keeps other writers out during the copy.
                with database.appearing_whole(self.path) as partial, self._reading():
                    shutil.copyfile(self._readable_path, partial)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with database.transaction(self._readable_path) as db:
            db.execute("SELECT 1 FROM meta")
            yield db

    @contextmanager
    def changing(self, photos: bool = True) -> Iterator[sqlite3.Connection]:
        self.materialise()
        with database.transaction(self.path, write=True) as db:
            yield db
            if photos:
                db.execute(
                    "INSERT OR IGNORE INTO people SELECT person FROM photos WHERE person != ''"
                )
                _set_meta(db, revision=secrets.token_hex(16))

    def details(self) -> Details:
        with self._reading() as db:
            return _details(db)

    def collection(self) -> Collection:
        def load() -> Collection:
            with self._reading() as db:
                rows = db.execute(f"SELECT id, {_COLUMNS} FROM photos ORDER BY id").fetchall()
            return Collection(map(_photo_from_row, rows))

        return self.memo.get("gallery", self.details().revision, load)

    def people(self) -> list[str]:
        """Those without photos too."""
        with self._reading() as db:
            return sorted(
                (name for (name,) in db.execute("SELECT name FROM people")), key=natural_key
            )

    def usage(self) -> tuple[int, int]:
        """Photos, and their bytes."""
        with self._reading() as db:
            return db.execute(
                "SELECT count(*), coalesce(sum(size_bytes), 0) FROM photos"
            ).fetchone()

    def original(self, digest: str) -> bytes:
        with self._reading() as db:
            row = db.execute("SELECT content FROM files WHERE digest = ?", [digest]).fetchone()
        if row is None:
            raise FacerecError("That photo has been deleted.")
        return row[0]

    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]:
        query = "SELECT content FROM cutouts WHERE digest = ? AND key = ?"
        with self._reading() as db:
            rows = [db.execute(query, (patch.digest, patch.key)).fetchone() for patch in wanted]
        return {patch: row[0] for patch, row in zip(wanted, rows, strict=True) if row}

    def save_patches(self, made: dict[Patch, bytes]) -> None:
        # They can be made again, so a full disk need not stop anyone reading results.
        with suppress(FacerecError), database.transaction(self._readable_path, write=True) as db:
            insert_patches(db, made)

    def rename(self, name: str) -> None:
        with self.changing(photos=False) as db:
            _set_meta(db, name=clean_name(name))

    def change_settings(self, **changes: Any) -> None:
        with self.changing(photos=False) as db:
            write_settings(db, dataclasses.replace(_details(db).settings, **changes))

    def set_points(self, photo_id: int, points: Points, given_by: str = "clicked") -> None:
        with self.changing() as db:
            write_points(db, photo_id, points, given_by)

    def set_detections(self, photos: Iterable[Photo]) -> None:
        rows = [(json.dumps(photo.detected), photo.face, photo.id) for photo in photos]
        with self.changing() as db:
            db.executemany(
                "UPDATE photos SET detected = ?, face = ? WHERE id = ? AND detected IS NULL", rows
            )

    def use_face(self, photo_id: int, face: int) -> None:
        """Take one detected face's points, in place of any given ones."""
        self._update([photo_id], face=face, given=None, given_by=None, reviewed=True)

    def name_faces(self, photo: Photo, names: dict[int, str]) -> None:
        """Make a photo of each named face, all on one file. A photo with given points stays."""
        faces = [
            photo._replace(
                person=clean_name(name), face=face, given=None, given_by=None, reviewed=True
            )
            for face, name in names.items()
        ]
        if not faces:
            raise FacerecError("Name at least one of the faces.")
        with self.changing() as db:
            same_face = (
                "DELETE FROM photos WHERE given IS NULL AND (id = ? OR digest = ? AND face = ?)"
            )
            db.executemany(same_face, [(photo.id, photo.digest, face) for face in names])
            insert_photos(db, faces)

    def accept(self, photo_ids: Iterable[int]) -> None:
        self._update(photo_ids, reviewed=True)

    def mark_split(self, marks: dict[int, str]) -> None:
        with self.changing() as db:
            rows = [(side, photo_id) for photo_id, side in marks.items()]
            db.executemany("UPDATE photos SET split = ? WHERE id = ?", rows)

    def move_photos(self, photo_ids: Iterable[int], person: str) -> None:
        self._update(photo_ids, person=clean_name(person))

    def delete_photos(self, photo_ids: Iterable[int]) -> None:
        self._delete("id", photo_ids)

    def add_person(self, name: str) -> None:
        with self.changing() as db:
            db.execute("INSERT OR IGNORE INTO people VALUES (?)", [clean_name(name)])

    def rename_person(self, old: str, new: str) -> None:
        """To an existing person's name, this merges the two."""
        new = clean_name(new)
        with self.changing() as db:
            db.execute("UPDATE photos SET person = ? WHERE person = ?", (new, old))
            db.execute("UPDATE OR REPLACE people SET name = ? WHERE name = ?", (new, old))

    def delete_person(self, name: str) -> None:
        self._delete("person", [name])

    def _update(self, photo_ids: Iterable[int], **values: Any) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        with self.changing() as db:
            rows = [(*values.values(), photo_id) for photo_id in photo_ids]
            db.executemany(f"UPDATE photos SET {assignments} WHERE id = ?", rows)

    def _delete(self, column: str, values: Iterable[int | str]) -> None:
        rows = [(value,) for value in values]
        with self.changing() as db:
            db.executemany(f"DELETE FROM photos WHERE {column} = ?", rows)
            db.execute("DELETE FROM files WHERE digest NOT IN (SELECT digest FROM photos)")
            if column == "person":
                db.executemany("DELETE FROM people WHERE name = ?", rows)
        self.memo.cache.forget(self.memo.owner)


def insert_photos(db: sqlite3.Connection, photos: Iterable[Photo]) -> None:
    rows = [p._replace(given=_json(p.given), detected=_json(p.detected))[1:] for p in photos]
    marks = ", ".join("?" * (len(Photo._fields) - 1))
    db.executemany(f"INSERT INTO photos ({_COLUMNS}) VALUES ({marks})", rows)


def insert_patches(db: sqlite3.Connection, made: dict[Patch, bytes]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO cutouts SELECT digest, ?, ? FROM files WHERE digest = ?",
        [(patch.key, content, patch.digest) for patch, content in made.items()],
    )


def write_points(db: sqlite3.Connection, photo_id: int, points: Points, given_by: str) -> None:
    row = db.execute("SELECT digest, given FROM photos WHERE id = ?", [photo_id]).fetchone()
    if row is None:
        raise FacerecError("That photo has been deleted.")
    digest, earlier = row
    if earlier:
        outdated = [Patch(digest, kind, _tuples(json.loads(earlier))) for kind in ("patch", "head")]
        db.executemany(
            "DELETE FROM cutouts WHERE digest = ? AND key = ?", [(digest, c.key) for c in outdated]
        )
    db.execute(
        "UPDATE photos SET given = ?, given_by = ?, reviewed = 0 WHERE id = ?",
        (json.dumps(points), given_by, photo_id),
    )


def write_settings(db: sqlite3.Connection, settings: Settings) -> None:
    _set_meta(db, settings=json.dumps(dataclasses.asdict(settings)))


def _set_meta(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


def _details(db: sqlite3.Connection) -> Details:
    meta = dict(db.execute("SELECT key, value FROM meta"))
    settings = Settings(**json.loads(meta["settings"]))
    return Details(meta["name"], meta["sample"] or None, meta["revision"], settings)


def _json(value: Any) -> Any:
    return None if value is None else json.dumps(value)


def _tuples(points: list[list[float]]) -> Points:
    return tuple((x, y) for x, y in points)


def _photo_from_row(row: tuple[Any, ...]) -> Photo:
    *facts, given, given_by, detected, face, split, reviewed = row
    given = given and _tuples(json.loads(given))
    detected = detected and tuple(map(_tuples, json.loads(detected)))
    return Photo._make([*facts, given, given_by, detected, face, split, bool(reviewed)])
