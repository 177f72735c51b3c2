"""Keep one class: its gallery, its members, and what each of them may do."""

import dataclasses
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from facerec._support.cache import Cache, Memo
from facerec._support.files import erase_folder
from facerec.errors import FacerecError, OutOfDateError
from facerec.faces.detector import main_face
from facerec.hosting.mailbox import Mailbox
from facerec.hosting.ownership import same_key
from facerec.hosting.roster import Roster, new_key
from facerec.limits import Limits, byte_size
from facerec.photos.names.spelling import clean_name, spelling_key, unused_name
from facerec.photos.photo import Photo, Points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import encode
from facerec.workspace import edits, rows
from facerec.workspace.adding import add_import
from facerec.workspace.class_view import ClassView
from facerec.workspace.enrolling import photos_of_one
from facerec.workspace.export import export_workspace
from facerec.workspace.store import Workspace

PHOTOS_EACH = 10
LONG_SIDE = 1280
ENDED_MARK = ".ended"  # a file of this ending beside a class's folder says that it must go
_MOST_PIXELS = 16_000_000
_GONE = "This class has ended, and its photos have been deleted."


def finish_erasing(folder: Path) -> None:
    """Delete an ended class's folder. Its mark stays until that has worked, to be tried again."""
    if erase_folder(folder):
        with suppress(OSError):
            folder.with_suffix(ENDED_MARK).unlink(missing_ok=True)


class Classroom:
    """This is one class. Every change takes the asking browser's id, and checks its rights."""

    def __init__(self, folder: Path, cache: Cache, mailbox: Mailbox) -> None:
        self.folder, self.id, self._cache, self._mailbox = folder, folder.name, cache, mailbox
        self._gallery = Workspace(folder / "gallery.sqlite", memo=Memo(cache, f"{folder} gallery"))
        self._lock, self.changes, self.ended = threading.RLock(), 0, False
        self._untold: set[str] = set()  # members whose view has lost or renamed someone
        with self._gallery.reading() as db:
            self.roster = Roster.read(db)
        self._follow_removals()  # in case the server stopped half-way through one

    @classmethod
    def create(cls, folder: Path, cache: Cache, mailbox: Mailbox, roster: Roster) -> "Classroom":
        with Workspace.create(folder / "gallery.sqlite", roster.name).writing() as db:
            roster.write(db)
        return cls(folder, cache, mailbox)

    def has(self, browser: str) -> bool:
        return bool(self.roster.member_of(browser)) or browser in self.roster.lecturers

    def name_of(self, browser: str) -> str | None:
        """Give the name of the student whose browser this is."""
        return self.roster.members.get(self.roster.member_of(browser) or "")

    def member_with(self, key: str) -> str | None:
        """Give the member whose private link has this key."""
        return next(
            (m for m in self.roster.members if same_key(key, self.roster.member_key(m))), None
        )

    def view(self, browser: str) -> ClassView:
        path = self.folder / self._viewer(browser) / f"class-{self.id}.sqlite"
        return ClassView(path, memo=Memo(self._cache, str(path)), gallery=self._gallery)

    def take_in(self, browser: str) -> ClassView:
        """Give the browser's view, with every photo that is ready by now."""
        with self._lock:
            self._require(self.has(browser))
            if not (view := self.view(browser)).exists:
                Workspace.create(view.path, self.roster.name)
            view.take_in()
            return view

    def take_removal_news(self, browser: str) -> bool:
        with self._lock:
            news = self._viewer(browser) in self._untold
            self._untold.discard(self._viewer(browser))
            return news

    def has_news_for(self, browser: str) -> bool:
        return self.ended or not self.has(browser) or self._viewer(browser) in self._untold

    def photos_for(self, browser: str) -> tuple[Workspace, tuple[Photo, ...]]:
        """Give all the photos to a lecturer, and their own to a student."""
        self._require(self.has(browser))
        photos, name = self._gallery.collection().photos, self.name_of(browser)
        everything = browser in self.roster.lecturers
        return self._gallery, tuple(p for p in photos if everything or p.person == name)

    def join(self, browser: str, key: str, name: str, most_members: int) -> str:
        """Join the class, and give the name, with a number if someone has it already."""
        with self._changing() as (_, roster):
            if not (member := roster.member_of(browser)):
                if not (roster.joining and same_key(key, roster.join_key)):
                    raise FacerecError("Joining is closed, or the link has been replaced.")
                if len(roster.members) >= most_members:
                    raise FacerecError(f"This class is full: it takes {most_members} students.")
                member, roster.lapses = browser, None
                roster.members[member] = self.free_name(name)
            return roster.members[member]

    def free_name(self, name: str) -> str:
        """Give the name that a newcomer who types this one would get."""
        return unused_name(clean_name(name), self.roster.members.values(), spelling_key)

    def admit_member(self, browser: str, key: str) -> None:
        """Let a further browser act as the student whose private link it has opened."""
        with self._changing() as (_, roster):
            member = self.member_with(key)
            self._require(member is not None)
            if browser in roster.members and browser != member:
                raise FacerecError(
                    f"This browser is in the class as {roster.members[browser]}. Withdraw that "
                    "name first, and then open your link again."
                )
            if member and browser != member:
                roster.other_browsers[browser] = member

    def admit_lecturer(self, browser: str, key: str) -> None:
        with self._changing() as (_, roster):
            self._require(same_key(key, roster.lecturer_key))
            roster.lecturers = [*dict.fromkeys([*roster.lecturers, browser])]

    def add_photo(self, browser: str, content: bytes, most_bytes: int) -> Photo:
        """Keep only its pixels, so that no location or other metadata is kept.

        most_bytes: how much the whole class may take on disk.
        """
        name = self._with_room(browser)
        pixels = DecodedPhoto(content, _MOST_PIXELS).overview(LONG_SIDE).pixels
        loaded = photos_of_one(name, [("photo.jpg", encode(pixels, "JPEG"))], Limits())
        with self._lock:
            name, (photo,) = self._with_room(browser), loaded.found.photos
            stored = self._gallery.collection().photos
            if any(other.digest == photo.digest for other in stored):
                raise FacerecError("That photo is in the class already.")
            if self._gallery.path.stat().st_size + photo.size_bytes > most_bytes:
                raise FacerecError(f"This class is full: it takes {byte_size(most_bytes)}.")
            number = max((other.id for other in stored), default=0) + 1
            # Classmates would see whichever face is picked, so among several the student picks.
            face = main_face(list(np.array(photo.detected or ())))
            loaded.found.photos = [photo._replace(person=name, path=f"{number}.jpg", face=face)]
            add_import(self._gallery, loaded)
            self.changes += 1
            return max(self._gallery.collection().photos, key=lambda each: each.id)

    def use_face(self, browser: str, photo_id: int, face: int) -> None:
        with self._lock:
            photo = self._own(browser, photo_id)
            self._require(face in range(len(photo.detected or ())))
            edits.use_face(self._gallery, photo, face)
            self.changes += 1
            self._follow_removals()  # the face that stood for it until now is someone else's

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
        """Remove a member. A student can withdraw, and a lecturer can remove anyone."""
        with self._changing(removes=True) as (db, roster):
            self._require(
                member in (browser, roster.member_of(browser)) or browser in roster.lecturers
            )
            if not (name := roster.members.pop(member, None)):
                return
            rows.delete_photos(db, rows.read_photos(db, "person = ?", name))
            db.execute("DELETE FROM people WHERE name = ?", [name])
            browsers = roster.browsers_of(member)
            roster.other_browsers = {b: m for b, m in roster.other_browsers.items() if m != member}
        news = f"You are no longer in “{roster.name}”. Your name and photos in it are deleted."
        for other in set(browsers) - {browser}:
            self._mailbox.leave(other, news)

    def forget_results(self, browser: str) -> None:
        """Delete a browser's own settings and runs in this class."""
        with self._lock:
            view = self.view(browser)
            erase_folder(view.path.parent)
            view.memo.forget()

    def note_relay(self, browser: str, port: int | None) -> None:
        with self._changing() as (_, roster):
            self._require(browser in roster.lecturers)
            roster.relay_port = port

    def rename_member(self, browser: str, member: str, name: str) -> None:
        with self._changing(removes=True) as (db, roster):
            self._require(browser in roster.lecturers and member in roster.members)
            old, name = roster.members.pop(member), clean_name(name)
            if spelling_key(name) in map(spelling_key, roster.members.values()):
                raise FacerecError("Someone has that name already.")
            rows.update_photos(db, rows.read_photos(db, "person = ?", old), person=name)
            db.execute("DELETE FROM people WHERE name = ?", [old])
            roster.members[member] = name

    def allow_joining(self, browser: str, joining: bool) -> None:
        with self._changing() as (_, roster):
            self._require(browser in roster.lecturers)
            roster.joining = joining

    def replace_link(self, browser: str, shown_key: str) -> None:
        with self._changing() as (_, roster):
            self._require(browser in roster.lecturers)
            roster.join_key = new_key() if roster.join_key == shown_key else roster.join_key

    def export(self, browser: str, target: IO[bytes]) -> None:
        self._require(browser in self.roster.lecturers)
        export_workspace(self._gallery, target)

    def end(self, browser: str) -> None:
        self._require(browser in self.roster.lecturers)
        self.erase(by=browser)

    def erase(self, by: str | None = None) -> None:
        """End the class. That is recorded first, so it stays ended even if deleting fails."""
        with self._lock:
            if self.ended:
                return
            with suppress(OSError):  # on a full disk, deleting is what makes room
                self.folder.with_suffix(ENDED_MARK).touch()
            self.ended, roster = True, self.roster
            finish_erasing(self.folder)
            self._cache.forget(str(self.folder))
        news = f"The class “{roster.name}” has ended. Its names and photos are deleted."
        for browser in {*roster.lecturers, *roster.members, *roster.other_browsers} - {by}:
            self._mailbox.leave(browser, news)

    def erase_leavers(self) -> None:
        """Delete the views of those who have left, which an open file may have prevented before."""
        with self._lock:
            for viewer in self._viewers():
                if not self.has(viewer):
                    self.forget_results(viewer)

    def _viewer(self, browser: str) -> str:
        """Give the id under which a browser's view is kept. A student's browsers share one."""
        return self.roster.member_of(browser) or browser

    def _viewers(self) -> list[str]:
        return [path.name for path in self.folder.glob("*") if path.is_dir()]

    def _with_room(self, browser: str) -> str:
        name = self.name_of(browser) or ""
        self._require(bool(name))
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
    def _changing(self, removes: bool = False) -> Iterator[tuple[sqlite3.Connection, Roster]]:
        """Change the roster and the photos in one transaction."""
        with self._lock:
            self._require(True)
            roster = Roster(**dataclasses.asdict(self.roster))
            with self._gallery.annotating() as db:
                yield db, roster
                roster.write(db)
            self.roster = roster
            self.changes += 1
            if removes:
                self._follow_removals()

    def _follow_removals(self) -> None:
        self.erase_leavers()
        for viewer in filter(self.has, self._viewers()):
            try:
                if self.view(viewer).follow_removals():
                    self._untold.add(viewer)
            except FacerecError:  # a damaged view must not keep a name, so it goes too
                self.forget_results(viewer)
