"""Give a class's member a workspace of their own settings, split and runs, with no pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from facerec._support.threads import Progress, no_progress
from facerec.errors import OutOfDateError
from facerec.faces.crops import PORTRAIT, THUMBNAIL
from facerec.faces.patches import PatchKey
from facerec.faces.points import Align
from facerec.photos.photo import Photo
from facerec.runs import without_names
from facerec.workspace import rows
from facerec.workspace.rights import Right
from facerec.workspace.store import Details, Workspace


@dataclass(frozen=True)
class ClassView(Workspace):
    """This lists the gallery's photos as they were when its member last took them in."""

    gallery: Workspace = field(kw_only=True)
    rights: frozenset[Right] = frozenset()

    def details(self) -> Details:
        """Give its details, in which the faces are always aligned by the points that they have."""
        details = super().details()
        return replace(details, settings=details.settings.changed(align=Align.BOTH))

    def patches(self, wanted: Sequence[PatchKey], progress: Progress = no_progress) -> list[bytes]:
        """Give only crops of the members' own faces. The face stands in for the whole picture."""
        points = {photo.digest: photo.points for photo in self.collection().photos}
        if any(patch.digest not in points for patch in wanted):
            raise OutOfDateError("That photo has been taken out of the class.")
        faces = [
            PatchKey(p.digest, PORTRAIT, points[p.digest]) if p.crop == THUMBNAIL else p
            for p in wanted
        ]
        if not all(p.crop.uses_points and p.points == points[p.digest] for p in faces):
            self.require(Right.WHOLE_PHOTOS)
        return self.gallery.patches(faces, progress)

    def waiting(self) -> list[Photo]:
        """Give the gallery's photos that are new, or have new points."""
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
        """Follow the gallery's removals and corrected names at once.

        It gives whether there were any.
        """
        here, now = self.collection().by_id, self.gallery.collection().photos
        # A photo in which another face has been picked leaves, and comes again as a new one.
        names = {p.id: p.person for p in now if p.id not in here or here[p.id].face == p.face}
        changed = [p for p in self.collection().photos if names.get(p.id) != p.person]
        if changed:
            gone = {photo.person for photo in changed} - set(names.values())
            with self.annotating() as db:
                for run_id, run in rows.read_runs(db).items():
                    rows.replace_run(db, run_id, without_names(run, gone))
                db.execute("DELETE FROM people")
                for photo in changed:
                    if photo.id in names:
                        rows.update_photos(db, [photo], person=names[photo.id])
                rows.delete_photos(db, [photo for photo in changed if photo.id not in names])
            self.memo.forget()
        return bool(changed)
