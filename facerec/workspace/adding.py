"""Store an import in a workspace."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.errors import FacerecError
from facerec.limits import MB, OWNER_LIMITS, Limits, byte_size
from facerec.loading.exports import exported_runs, exported_settings
from facerec.loading.loading import LoadedPhotos
from facerec.photos.group_photos import face_key
from facerec.photos.importer import ImportedPhotos
from facerec.photos.names.spelling import one_spelling
from facerec.photos.photo import Photo, Points
from facerec.workspace import rows
from facerec.workspace.edits import write_face_names
from facerec.workspace.repeats import stored_already
from facerec.workspace.store import Workspace

_BATCH_BYTES, _BATCH_PHOTOS = 64 * MB, 250


@dataclass
class Changes:
    """This is what an import would change in a workspace.

    new_points: a stored photo -> imported points for it.

    relabelled: stored photos as they are to be, with a side, tags or a listed name.
    named: stored faces -> the name that they get.
    """

    new: list[Photo] = field(default_factory=list)
    already_stored: int = 0
    new_points: dict[Photo, Points] = field(default_factory=dict)
    clicked_kept: int = 0
    relabelled: list[Photo] = field(default_factory=list)
    named: dict[Photo, str] = field(default_factory=dict)

    @property
    def labelled(self) -> int:
        """This is how many stored photos or faces get a name, a side or tags."""
        return len({face_key(photo) for photo in (*self.relabelled, *self.named)})


def changes_from(
    found: ImportedPhotos, stored: Sequence[Photo], people: Sequence[str], renames: bool = False
) -> Changes:
    """Work out what storing `found` would do, once it is paired with the stored photos.

    Clicked points are never replaced. Neither are stored names, unless `renames` is set.
    """
    changes = Changes()
    exact = [*people, *(found.manifest.people if found.manifest else ())]
    names = one_spelling([photo.person for photo in found.photos], preferred=exact)
    arriving = [p._replace(person=name) for p, name in zip(found.photos, names, strict=True)]
    offered = dict(found.late_points)
    labels = {at: (label.side, label.tags) for at, label in found.late_labels.items()}
    late_names = {at: label.person for at, label in found.late_labels.items() if label.person}
    for photo, same in zip(arriving, stored_already(arriving, stored, renames), strict=True):
        if same is None:
            changes.new.append(photo)
            continue
        changes.already_stored += 1
        labels[same.id] = photo.split, photo.tags
        if photo.person and photo.person != same.person and (renames or not same.person):
            changes.named[same] = photo.person
        if photo.given and (same.path == photo.path or not same.given):
            offered[same.id] = photo.given
    for photo in stored:
        side, tags = labels.get(photo.id, (None, ()))
        tags = tuple((dict(photo.tags) | dict(tags)).items())
        person = photo.person
        if not person and photo.id in late_names:
            person = one_spelling([late_names[photo.id]], preferred=exact)[0]
        if (fuller := photo._replace(person=person, split=photo.split or side, tags=tags)) != photo:
            changes.relabelled.append(fuller)
        if photo.id in offered and offered[photo.id] != photo.given:
            if photo.given_by == "clicked" or (photo.reviewed and not photo.given):
                changes.clicked_kept += 1
            else:
                changes.new_points[photo] = offered[photo.id]
    return changes


def add_import(
    workspace: Workspace,
    loaded: LoadedPhotos,
    room: Limits = OWNER_LIMITS,
    progress: Progress = no_progress,
    renames: bool = False,
) -> Changes:
    """Store the photos in batches, each whole or not at all. After a crash, just import again."""
    found, stored = loaded.found, workspace.collection().photos
    changes = changes_from(found.paired_with(stored), stored, workspace.people(), renames)
    total_bytes = sum(photo.size_bytes for photo in changes.new)
    if len(changes.new) > room.photos or total_bytes > room.total_bytes:
        raise FacerecError(
            f"There is room for {room.photos:,} more photos and {byte_size(room.total_bytes)}, "
            "and this is over that limit. Delete some photos or import fewer."
        )
    if changes.new_points or changes.labelled:
        with workspace.editing() as db:
            for photo in changes.relabelled:
                rows.update_photos(
                    db, [photo], person=photo.person, split=photo.split, tags=photo.tags
                )
            write_face_names(db, {face_key(face): name for face, name in changes.named.items()})
            for photo, points in changes.new_points.items():
                for now in rows.read_photos(db, "id = ? AND given_by IS NOT 'clicked'", photo.id):
                    rows.write_points(db, now, points, "imported")
    if found.manifest:
        with workspace.annotating() as db:
            rows.insert_people(db, found.manifest.people)
            if not stored:
                rows.write_settings(db, exported_settings(found.manifest))
                rows.insert_runs(db, exported_runs(found.manifest))

    # Reading and checking the next files goes on while these are written.
    contents = in_parallel(
        lambda p: found.original(p.digest),
        changes.new,
        "Saving photos",
        progress,
        total_bytes,
        ahead=2,
    )
    seen: Counter[tuple[str, str]] = Counter()
    newest = max((photo.id for photo in stored), default=0)
    for batch in _batches(changes.new):
        with workspace.editing() as db:
            for photo in batch:
                content = next(contents)
                seen[photo.digest, photo.path] += 1  # each face of a group photo is one
                # Another import of the same files may have got here first.
                since = "digest = ? AND path = ? AND id > ?", photo.digest, photo.path, newest
                if len(rows.read_photos(db, *since)) < seen[photo.digest, photo.path]:
                    _insert(db, photo, content, loaded)
    return changes


def _insert(db: sqlite3.Connection, photo: Photo, content: bytes, loaded: LoadedPhotos) -> None:
    db.execute(
        "INSERT OR IGNORE INTO files (digest, content) VALUES (?, ?)", (photo.digest, content)
    )
    rows.insert_photos(db, [photo])
    rows.insert_patches(db, loaded.patches_of.get(photo.digest, {}))


def _batches(photos: Sequence[Photo]) -> Iterator[list[Photo]]:
    batch: list[Photo] = []
    for photo in photos:
        batch.append(photo)
        if len(batch) == _BATCH_PHOTOS or sum(p.size_bytes for p in batch) > _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
