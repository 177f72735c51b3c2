"""Treat each face of an unnamed photo as a photo of its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from facerec.photos.photo import Photo

FaceKey: TypeAlias = tuple[str, str, int | None]


def face_key(photo: Photo) -> FaceKey:
    """Give a key that is the same before and after a face becomes a photo of its own."""
    return photo.digest, photo.path, photo.face_under_points


def each_face(photos: Sequence[Photo]) -> Iterator[tuple[Photo, list[Photo]]]:
    """Give each photo and its faces: its own and, if it is unnamed, any without a photo."""
    taken = {(photo.digest, photo.face_under_points) for photo in photos}
    for photo in photos:
        blank = photo._replace(given=None, given_by=None)
        found = () if photo.person else range(len(photo.detected or ()))
        others = [blank._replace(face=at) for at in found if (photo.digest, at) not in taken]
        taken.update((photo.digest, other.face) for other in others)
        yield photo, ([photo, *others] if photo.points or not others else others)


def faces_in(photos: Sequence[Photo]) -> list[Photo]:
    return [face for _, faces in each_face(photos) for face in faces]


def with_names(
    photos: Sequence[Photo], names: Mapping[FaceKey, str]
) -> Iterator[tuple[Photo, list[Photo]]]:
    """Give what each photo becomes. Once one of its faces has a name, all of them are photos."""
    for photo, faces in each_face(photos):
        named = [face._replace(person=names.get(face_key(face), face.person)) for face in faces]
        yield photo, (named if named != faces else [photo])
