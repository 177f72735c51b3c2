"""A member's workspace on a class's gallery: their own settings, split and runs, and no pixels."""

import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NoReturn

from facerec._support.threads import Progress, no_progress
from facerec.alignment.crops import PORTRAIT, THUMBNAIL, Patch
from facerec.errors import FacerecError, OutOfDateError
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Photo
from facerec.workspace import rows
from facerec.workspace.store import Workspace

READ_ONLY = "These are your class's photos. You can change your own on the Class page."


@dataclass(frozen=True)
class ClassView(Workspace):
    """It lists the gallery's photos as they were when its member last took them in."""

    gallery: Workspace = field(kw_only=True)
    shared = True

    def original(self, digest: str) -> NoReturn:
        raise FacerecError("Only the lecturer can export a class's photos.")

    def decoded(self, digest: str) -> DecodedPhoto:
        return self.gallery.decoded(digest)

    def patches(self, wanted: Sequence[Patch], progress: Progress = no_progress) -> list[bytes]:
        """The face stands in for the whole picture."""
        points = {photo.digest: photo.points for photo in self.collection().photos}
        small = [
            Patch(p.digest, PORTRAIT, points.get(p.digest)) if p.crop == THUMBNAIL else p
            for p in wanted
        ]
        if any(patch.digest not in points for patch in wanted):
            raise OutOfDateError("That photo has been taken out of the class.")
        return self.gallery.patches(small, progress)

    def editing(self) -> AbstractContextManager[sqlite3.Connection]:  # type: ignore[override]
        raise FacerecError(READ_ONLY)

    def delete(self) -> NoReturn:
        raise FacerecError("To leave this class, withdraw on the Class page.")

    def waiting(self) -> list[Photo]:
        """The gallery's photos that are new, or have new points."""
        here = {photo.id: photo.points for photo in self.collection().photos}
        return [
            p for p in self.gallery.collection().photos if p.points and here.get(p.id) != p.points
        ]

    def take_in(self) -> None:
        waiting, here = self.waiting(), self.collection().by_id
        with self.annotating() as db:
            rows.delete_photos(db, waiting)
            blanks = [[photo.digest] for photo in waiting]
            db.executemany("INSERT OR IGNORE INTO files (digest, content) VALUES (?, '')", blanks)
            # With the gallery's ids, members who chose the same settings share one result.
            marked = [p._replace(split=here[p.id].split) if p.id in here else p for p in waiting]
            rows.insert_photos(db, marked, with_ids=True)

    def follow_removals(self) -> bool:
        """And corrected names: neither can wait for the member's word. Whether there were any."""
        names = {photo.id: photo.person for photo in self.gallery.collection().photos}
        changed = [p for p in self.collection().photos if names.get(p.id) != p.person]
        if changed:
            with self.annotating() as db:
                db.execute("DELETE FROM people")
                for photo in changed:
                    if photo.id in names:
                        rows.update_photos(db, [photo], person=names[photo.id])
                rows.delete_photos(db, [photo for photo in changed if photo.id not in names])
            self.memo.forget()
        return bool(changed)
