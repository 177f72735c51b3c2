"""Do what users do to a workspace's photos and people.

Each edit takes the photos as they were shown, and is refused if they have changed or gone since.
"""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from facerec.alignment.affine import on_one_line
from facerec.errors import FacerecError, OutOfDateError
from facerec.photos.group_photos import FaceKey, face_key, faces_in, with_names
from facerec.photos.names.spelling import clean_name, one_spelling, spelling_key
from facerec.photos.photo import Photo, Points, Tags
from facerec.workspace import rows
from facerec.workspace.store import Workspace

_NOT_DONE = "meanwhile, perhaps in another tab, so nothing was done. Look again first."


class Person(NamedTuple):
    """This is someone as they were shown."""

    name: str
    photos: tuple[Photo, ...]


def people_in(workspace: Workspace) -> dict[str, Person]:
    by_person = workspace.collection().by_person
    return {name: Person(name, tuple(by_person.get(name, ()))) for name in workspace.people()}


def add_person(workspace: Workspace, name: str) -> None:
    with workspace.editing() as db:
        if _spelt_as_stored(db, name) in rows.read_people(db):
            raise FacerecError("Someone has that name already.")
        rows.insert_people(db, [clean_name(name)])


def rename_person(workspace: Workspace, person: Person, name: str) -> None:
    name = clean_name(name)
    with workspace.editing() as db:
        _require_person(db, person)
        if _spelt_as_stored(db, name) in set(rows.read_people(db)) - {person.name}:
            raise FacerecError("Someone has that name already. To join the two, use Merge.")
        rows.update_photos(db, person.photos, person=name)
        db.execute("UPDATE people SET name = ? WHERE name = ?", (name, person.name))


def merge_people(workspace: Workspace, person: Person, into: Person) -> None:
    with workspace.editing() as db:
        _require_person(db, person)
        _require_person(db, into)
        rows.update_photos(db, person.photos, person=into.name)
        db.execute("DELETE FROM people WHERE name = ?", [person.name])


def delete_person(workspace: Workspace, person: Person) -> None:
    with workspace.editing() as db:
        _require_person(db, person)
        rows.delete_photos(db, person.photos)
        db.execute("DELETE FROM people WHERE name = ?", [person.name])
    workspace.memo.forget()


def name_photos(
    workspace: Workspace, photos: Sequence[Photo], name: str, people: Collection[str] = ()
) -> None:
    """Name photos. people: those who were offered, and whom the user takes to be still there."""
    with workspace.editing() as db:
        _as_shown(db, photos, "person")
        rows.update_photos(db, photos, person=_spelt_as_stored(db, name, people))


def clear_names(workspace: Workspace, photos: Sequence[Photo]) -> None:
    """Take these photos' names away. Someone who is left without photos goes too."""
    with workspace.editing() as db:
        _as_shown(db, photos, "person")
        rows.update_photos(db, photos, person="")
        rows.delete_unused_people(db, {photo.person for photo in photos})


def name_sorted(
    workspace: Workspace, shown: Mapping[FaceKey, str], name: str, people: Collection[str] = ()
) -> None:
    """Name faces, or with an empty `name` take their names away.

    shown: each face, and the name that it had.  people: as for `name_photos`.
    """
    with workspace.editing() as db:
        now = {(face_key(face), face.person) for face in faces_in(_photos_with(db, shown))}
        if not shown.items() <= now:
            raise OutOfDateError(f"These faces were changed {_NOT_DONE}")
        spelt = _spelt_as_stored(db, name, people) if name.strip() else ""
        write_face_names(db, dict.fromkeys(shown, spelt))


def write_face_names(db: sqlite3.Connection, names: Mapping[FaceKey, str]) -> None:
    """Name faces within a transaction. A name that is left without photos was a slip, and goes."""
    photos = _photos_with(db, names)
    for photo, (own, *others) in with_names(photos, names):
        rows.update_photos(db, [photo], person=own.person, face=own.face)
        rows.insert_photos(db, others)
    rows.delete_unused_people(db, {photo.person for photo in photos})


def _photos_with(db: sqlite3.Connection, faces: Collection[FaceKey]) -> list[Photo]:
    digests = {digest for digest, _, _ in faces}
    return [photo for digest in digests for photo in rows.read_photos(db, "digest = ?", digest)]


def delete_photos(workspace: Workspace, photos: Sequence[Photo]) -> None:
    with workspace.editing() as db:
        _as_shown(db, photos, "person")
        rows.delete_photos(db, photos)
    workspace.memo.forget()


def moved(earlier: Points | None, points: Points, changed: Collection[int]) -> Points:
    """Give `earlier` with just the changed points replaced, so that moves made elsewhere stay."""
    merged = tuple(
        xy if at in changed or not earlier else earlier[at] for at, xy in enumerate(points)
    )
    if on_one_line(merged):
        raise FacerecError("The points lie on one line, so they cannot align a face.")
    return merged


def set_points(
    workspace: Workspace, photo: Photo, points: Points, changed: Collection[int] = range(5)
) -> None:
    with workspace.editing() as db:
        (stored,) = _as_shown(db, [photo])
        rows.write_points(db, stored, moved(stored.points, points, changed), "clicked")


def remove_points(workspace: Workspace, photo: Photo) -> None:
    """Remove a photo's clicked or imported points. Detected ones then count again."""
    with workspace.editing() as db:
        _as_shown(db, [photo], "given")
        rows.write_points(db, photo, None, None)


def use_face(workspace: Workspace, photo: Photo, face: int) -> None:
    """Take one detected face's points, in place of any given ones."""
    with workspace.editing() as db:
        _as_shown(db, [photo], "detected", "given")
        for other in rows.read_photos(db, "digest = ? AND id != ?", photo.digest, photo.id):
            if other.face_under_points == face and other.person != photo.person:
                raise FacerecError(
                    f"Face {face + 1} is in the workspace already, as another photo."
                )
        rows.write_points(db, photo, None, None)
        rows.update_photos(db, [photo], face=face, reviewed=True)


def photos_of_faces(photo: Photo, photos: Sequence[Photo]) -> dict[int, Photo]:
    """Give the photo among `photos` that stands for each detected face in a photo's file."""
    sharing = [*(other for other in photos if other.digest == photo.digest), photo]
    return {face: other for other in sharing if (face := other.face_under_points) is not None}


def name_faces(
    workspace: Workspace,
    photo: Photo,
    shown: Mapping[int, Photo],
    names: Mapping[int, str],
    keeps_name: bool = True,
) -> None:
    """Give each named face of a group photo a photo of its own. No photo is ever deleted.

    shown: from `photos_of_faces`.  names: an empty one takes a face's name away.
    keeps_name: for a photo with no face picked yet, whether its own name is that of a face too.
    """
    with workspace.editing() as db:
        _as_shown(db, [photo, *shown.values()], "person", "detected", "face_under_points")
        holders = photos_of_faces(photo, rows.read_photos(db, "digest = ?", photo.digest))
        if holders.keys() != shown.keys():
            raise OutOfDateError(f"These faces were named {_NOT_DONE}")
        spelt = {face: name.strip() and _spelt_as_stored(db, name) for face, name in names.items()}
        new = {face: name for face, name in spelt.items() if name and face not in holders}
        for face in holders.keys() & spelt.keys():
            rows.update_photos(db, [holders[face]], person=spelt[face])
        if new and not photo.points:  # still waiting for a face: its own person's, if that is here
            none_left = len(holders) + len(new) == len(photo.detected or ())
            fitting = [face for face, name in new.items() if name == photo.person]
            if fitting or none_left:
                face = (fitting or list(new))[0]
                rows.update_photos(db, [photo], person=new.pop(face), face=face, reviewed=True)
            elif not keeps_name:  # it now stands for the faces that are still to be named
                rows.update_photos(db, [photo], person="")
        blank = photo._replace(given=None, given_by=None, reviewed=True)
        rows.insert_photos(
            db, [blank._replace(person=name, face=face) for face, name in new.items()]
        )
        rows.delete_unused_people(db, {photo.person, *(each.person for each in holders.values())})


def accept(workspace: Workspace, photos: Sequence[Photo]) -> None:
    """Accept these photos' points or, where they have none, that there is no face to mark."""
    with workspace.annotating() as db:
        _as_shown(db, photos, "points")
        rows.update_photos(db, photos, reviewed=True)


def tag_photos(workspace: Workspace, tags: Mapping[Photo, Tags]) -> None:
    """Tag photos. Their other tags stay, and an empty value takes that tag away."""
    with workspace.annotating() as db:
        for photo, new in zip(_as_shown(db, list(tags)), tags.values(), strict=True):
            merged = {name.casefold(): (name, value) for name, value in (*photo.tags, *new)}
            rows.update_photos(db, [photo], tags=tuple(tag for tag in merged.values() if tag[1]))


def mark_split(workspace: Workspace, **sides: Sequence[Photo]) -> None:
    """Mark photos for the sides `train` and `test`."""
    with workspace.annotating() as db:
        for side, photos in sides.items():
            rows.update_photos(db, _as_shown(db, photos), split=side)


def save_detections(workspace: Workspace, photos: Sequence[Photo]) -> None:
    with workspace.annotating() as db:
        for photo in photos:
            unseen = rows.read_photos(db, "id = ? AND detected IS NULL", photo.id)
            rows.update_photos(db, unseen, detected=photo.detected, face=photo.face)
            if photo.searched:  # the faces found earlier have kept their places
                sharing = rows.read_photos(db, "digest = ? AND NOT searched", photo.digest)
                found = photo.detected or ()
                begun = [p for p in sharing if p.detected == found[: len(p.detected or ())]]
                rows.update_photos(db, begun, detected=found, searched=True)


def save_picked_faces(workspace: Workspace, photos: Sequence[Photo]) -> None:
    with workspace.annotating() as db:
        for photo in photos:
            waiting = rows.read_photos(db, "id = ? AND face IS NULL", photo.id)
            rows.update_photos(db, waiting, face=photo.face)


def _as_shown(db: sqlite3.Connection, shown: Sequence[Photo], *relied_on: str) -> list[Photo]:
    """Give the photos as they are now, provided that the fields relied on are as they were."""
    stored = []
    for photo in shown:
        now = rows.read_photos(db, "id = ? AND digest = ?", photo.id, photo.digest)
        if not now or any(getattr(now[0], name) != getattr(photo, name) for name in relied_on):
            raise OutOfDateError(f"{photo.path} was {'changed' if now else 'deleted'} {_NOT_DONE}")
        stored += now
    return stored


def _require_person(db: sqlite3.Connection, person: Person) -> None:
    now = {(photo.id, photo.digest) for photo in rows.read_photos(db, "person = ?", person.name)}
    if person.name not in rows.read_people(db) or now != {(p.id, p.digest) for p in person.photos}:
        raise OutOfDateError(f"{person.name} was changed {_NOT_DONE}")


def _spelt_as_stored(db: sqlite3.Connection, name: str, offered: Collection[str] = ()) -> str:
    people = rows.read_people(db)
    require_still_there(name, offered, people)
    return one_spelling([clean_name(name)], preferred=people)[0]


def require_still_there(name: str, offered: Collection[str], people: Collection[str]) -> None:
    """Refuse the name of someone who was offered, but has since been renamed or deleted."""
    key = spelling_key(clean_name(name))
    if key in set(map(spelling_key, offered)) - set(map(spelling_key, people)):
        raise OutOfDateError(f"{name.strip()} was renamed or deleted {_NOT_DONE}")
