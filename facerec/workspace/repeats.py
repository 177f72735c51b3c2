"""Tell which arriving photos a workspace holds already, however they came the first time."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from facerec.faces.detector import same_face
from facerec.photos.group_photos import faces_in
from facerec.photos.photo import Photo


def stored_already(
    arriving: Sequence[Photo], stored: Sequence[Photo], whatever_its_name: bool = False
) -> list[Photo | None]:
    """Give for each arriving photo the stored photo, or the face of one, that it repeats.

    One file under two people's names is kept twice, so that the user can be warned of it. With
    `whatever_its_name` it is not, as the user is saying who is in it.
    """
    digests, by_digest = {photo.digest for photo in arriving}, defaultdict(list)
    for face in faces_in([photo for photo in stored if photo.digest in digests]):
        by_digest[face.digest].append(face)
    entries = Counter((photo.digest, photo.path) for photo in arriving)

    def repeated(new: Photo) -> Photo | None:
        # The same file at the same path is the same photo even if it has been renamed since.
        olds = sorted(by_digest[new.digest], key=lambda old: old.path != new.path)
        for old in olds:
            if _show_one_face(new, old) and (whatever_its_name or _may_be_one_person(new, old)):
                return old
        is_whole = entries[new.digest, new.path] == 1  # and not one of its file's several faces
        for old in olds:
            if new.person and new.person == old.person:
                return old
            if is_whole and not whatever_its_name and (new.path == old.path or not new.person):
                return old
        return None

    return [repeated(photo) for photo in arriving]


def _show_one_face(first: Photo, second: Photo) -> bool:
    if first.points and second.points:
        return same_face(np.array(first.points), np.array(second.points))
    return all(len(photo.detected or ()) <= 1 for photo in (first, second))


def _may_be_one_person(new: Photo, old: Photo) -> bool:
    """Tell it from their names. A file that came loose before has the same name in its folder."""
    was_loose = new.file_name == old.file_name and "/" not in min(new.path, old.path, key=len)
    names = {new.person, old.person}
    return new.path == old.path or was_loose or len(names) == 1 or "" in names
