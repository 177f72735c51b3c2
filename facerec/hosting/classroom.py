"""One class: its gallery, its members, and what each of them may do."""

import dataclasses
import json
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from facerec._support.cache import Cache, Memo
from facerec.errors import DamagedError, FacerecError, OutOfDateError
from facerec.hosting.ownership import same_key
from facerec.limits import Limits
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.naming import clean_name, spelling_key, unused_name
from facerec.photos.photo import Photo, Points
from facerec.photos.region import encode
from facerec.workspace import edits, rows
from facerec.workspace.adding import add_import
from facerec.workspace.class_view import ClassView
from facerec.workspace.enrolling import photos_of_one
from facerec.workspace.export import export_workspace
from facerec.workspace.store import Workspace

FORMAT = 1
PHOTOS_EACH = 10
_LONG_SIDE, _MOST_PIXELS = 1280, 16_000_000
_GONE = "This class has ended, and its photos have been deleted."


def new_key() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class Roll:
    """ends: as `time.time` counts.  lecturers: browsers' ids.  members: a browser's id -> name."""

    name: str
    ends: float
    lecturers: list[str]
    members: dict[str, str] = field(default_factory=dict)
    join_key: str = field(default_factory=new_key)
    lecturer_key: str = field(default_factory=new_key)
    joining: bool = True
    format: int = FORMAT

    def write(self, db: sqlite3.Connection) -> None:
        rows.write_meta(db, **{"class": json.dumps(dataclasses.asdict(self))})


class Classroom:
    """Every change takes the asking browser's id, and checks its rights here."""

    def __init__(self, folder: Path, cache: Cache) -> None:
        self.folder, self.id, self._cache = folder, folder.name, cache
        self._gallery = Workspace(folder / "gallery.sqlite", memo=Memo(cache, f"{folder} gallery"))
        self._lock, self.changes, self.ended = threading.RLock(), 0, False
        self._untold: set[str] = set()  # browsers whose view has lost or renamed someone
        with self._gallery.reading() as db:
            try:
                self.roll = Roll(**json.loads(rows.read_meta(db, "class")))
            except (TypeError, ValueError) as error:
                raise DamagedError("its list of members cannot be read") from error
        if self.roll.format > FORMAT:
            raise FacerecError("This class was saved by a newer facerec.")
        self._follow_removals()  # in case the server stopped half-way through one

    @classmethod
    def create(cls, folder: Path, cache: Cache, roll: Roll) -> "Classroom":
        with Workspace.create(folder / "gallery.sqlite", roll.name).writing() as db:
            roll.write(db)
        return cls(folder, cache)

    def has(self, browser: str) -> bool:
        return browser in self.roll.members or browser in self.roll.lecturers

    def view(self, browser: str) -> ClassView:
        path = self.folder / browser / f"class-{self.id}.sqlite"
        return ClassView(path, memo=Memo(self._cache, str(path)), gallery=self._gallery)

    def take_in(self, browser: str) -> ClassView:
        """The browser's view, with every photo that is ready by now."""
        with self._lock:
            self._require(self.has(browser))
            if not (view := self.view(browser)).exists:
                Workspace.create(view.path, self.roll.name)
            view.take_in()
            return view

    def take_removal_news(self, browser: str) -> bool:
        with self._lock:
            news = browser in self._untold
            self._untold.discard(browser)
            return news

    def has_news_for(self, browser: str) -> bool:
        return self.ended or not self.has(browser) or browser in self._untold

    def photos_for(self, browser: str) -> tuple[Workspace, tuple[Photo, ...]]:
        """All of them for a lecturer; a student's own."""
        self._require(self.has(browser))
        photos, name = self._gallery.collection().photos, self.roll.members.get(browser)
        everything = browser in self.roll.lecturers
        return self._gallery, tuple(p for p in photos if everything or p.person == name)

    def join(self, browser: str, key: str, name: str, most_members: int) -> str:
        """Returns the name, with a number if someone has it already."""
        with self._changing() as (_, roll):
            if browser not in roll.members:
                if not (roll.joining and same_key(key, roll.join_key)):
                    raise FacerecError("Joining is closed, or the link has been replaced.")
                if len(roll.members) >= most_members:
                    raise FacerecError(f"This class is full: it takes {most_members} students.")
                roll.members[browser] = unused_name(
                    clean_name(name), roll.members.values(), spelling_key
                )
            return roll.members[browser]

    def admit_lecturer(self, browser: str, key: str) -> None:
        with self._changing() as (_, roll):
            self._require(same_key(key, roll.lecturer_key))
            roll.lecturers = [*dict.fromkeys([*roll.lecturers, browser])]

    def add_photo(self, browser: str, content: bytes) -> None:
        """Only its pixels are kept, so no location or other metadata is."""
        name = self._with_room(browser)
        pixels = DecodedPhoto(content, _MOST_PIXELS).overview(_LONG_SIDE).pixels
        loaded = photos_of_one(name, [("photo.jpg", encode(pixels, "JPEG"))], Limits())
        with self._lock:
            name, (photo,) = self._with_room(browser), loaded.found.photos
            stored = self._gallery.collection().photos
            if any(other.digest == photo.digest for other in stored):
                raise FacerecError("That photo is in the class already.")
            number = max((other.id for other in stored), default=0) + 1
            loaded.found.photos = [photo._replace(person=name, path=f"{number}.jpg")]
            add_import(self._gallery, loaded)
            self.changes += 1

    def set_points(
        self, browser: str, photo_id: int, points: Points, changed: Collection[int]
    ) -> None:
        with self._lock:
            edits.set_points(self._gallery, self._own(browser, photo_id), points, changed)
            self.changes += 1

    def remove_photo(self, browser: str, photo_id: int) -> None:
        with self._changing(removes=True) as (db, _):
            rows.delete_photos(db, [self._own(browser, photo_id)])

    def remove_member(self, browser: str, member: str) -> None:
        """A student can withdraw, and a lecturer can remove anyone."""
        with self._changing(removes=True) as (db, roll):
            self._require(browser == member or browser in roll.lecturers)
            if name := roll.members.pop(member, None):
                rows.delete_photos(db, rows.read_photos(db, "person = ?", name))
                db.execute("DELETE FROM people WHERE name = ?", [name])

    def rename_member(self, browser: str, member: str, name: str) -> None:
        with self._changing(removes=True) as (db, roll):
            self._require(browser in roll.lecturers and member in roll.members)
            old, name = roll.members.pop(member), clean_name(name)
            if spelling_key(name) in map(spelling_key, roll.members.values()):
                raise FacerecError("Someone has that name already.")
            rows.update_photos(db, rows.read_photos(db, "person = ?", old), person=name)
            db.execute("DELETE FROM people WHERE name = ?", [old])
            roll.members[member] = name

    def allow_joining(self, browser: str, joining: bool) -> None:
        with self._changing() as (_, roll):
            self._require(browser in roll.lecturers)
            roll.joining = joining

    def replace_link(self, browser: str, shown_key: str) -> None:
        with self._changing() as (_, roll):
            self._require(browser in roll.lecturers)
            roll.join_key = new_key() if roll.join_key == shown_key else roll.join_key

    def export(self, browser: str, target: IO[bytes]) -> None:
        self._require(browser in self.roll.lecturers)
        export_workspace(self._gallery, target)

    def end(self, browser: str) -> None:
        self._require(browser in self.roll.lecturers)
        self.erase()

    def erase(self) -> None:
        with self._lock:
            self.ended = True
            self._gallery.delete()
            shutil.rmtree(self.folder, ignore_errors=True)
            self._cache.forget(str(self.folder))

    def _with_room(self, browser: str) -> str:
        self._require(browser in self.roll.members)
        name = self.roll.members[browser]
        if len(self._gallery.collection().by_person.get(name, ())) >= PHOTOS_EACH:
            raise FacerecError(f"The limit is {PHOTOS_EACH} photos each. Delete one first.")
        return name

    def _own(self, browser: str, photo_id: int) -> Photo:
        photo = next((p for p in self.photos_for(browser)[1] if p.id == photo_id), None)
        if photo is None:
            raise OutOfDateError("That photo has been deleted, or is not yours.")
        return photo

    def _require(self, allowed: bool) -> None:
        if self.ended or not allowed:
            raise OutOfDateError(_GONE if self.ended else "You cannot do that in this class.")

    @contextmanager
    def _changing(self, removes: bool = False) -> Iterator[tuple[sqlite3.Connection, Roll]]:
        """The roll and the photos change in one transaction."""
        with self._lock:
            self._require(True)
            roll = Roll(**dataclasses.asdict(self.roll))
            with self._gallery.annotating() as db:
                yield db, roll
                roll.write(db)
            self.roll = roll
            self.changes += 1
            if removes:
                self._follow_removals()

    def _follow_removals(self) -> None:
        for browser in [path.name for path in self.folder.iterdir() if path.is_dir()]:
            with suppress(FacerecError):  # a damaged view must not keep a name, so it goes too
                if self.has(browser):
                    if self.view(browser).follow_removals():
                        self._untold.add(browser)
                    continue
            shutil.rmtree(self.folder / browser, ignore_errors=True)
            self.view(browser).memo.forget()
