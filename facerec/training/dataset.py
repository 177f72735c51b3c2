"""Decide which photos a model uses, with which points, on which side of the split."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec._support.wording import count_of, sentence
from facerec.alignment.affine import on_one_line
from facerec.alignment.plausibility import ONE_LINE, why_no_face
from facerec.errors import FacerecError
from facerec.evaluation.splits import (
    default_train_count,
    first_of_each_picture,
    keep_copies_together,
    place_within_person,
)
from facerec.faces.points import Align, alignment_in_use, points_for
from facerec.faces.review import why_no_points
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo, Points, identical_groups
from facerec.settings import Settings, Split


@dataclass(frozen=True)
class Dataset:
    """This holds the photos that take part, each with its points and its side of the split.

    points, people: one entry per photo.  train, test: positions in `photos`.
    photos_key: changes with the photos and their points.  key: with the split as well.
    """

    photos_key: Hashable
    key: Hashable
    crop_shape: tuple[int, int] | None
    face_size: int
    alignment: Align
    split: Split
    train_per_person: int
    photos: tuple[Photo, ...]
    points: tuple[Points | None, ...]
    people: Array
    train: Array
    test: Array
    left_out: tuple[tuple[Photo, str], ...]
    alignment_note: str
    warnings: tuple[str, ...]  # of what sways the score

    @property
    def notes(self) -> tuple[str, ...]:
        return self.alignment_note, *self.warnings

    @property
    def aligned(self) -> bool:
        return self.alignment is not Align.NONE

    def describe_split(self) -> str:
        return {
            Split.FIRST: f"the first {self.train_per_person} of each person",
            Split.RANDOM: f"{self.train_per_person} of each person at random",
            Split.MARKED: "chosen photo by photo",
            Split.ALL: "all photos",
        }[self.split]

    def require_people(self, least: int) -> None:
        if len(names := set(self.people[self.train].tolist())) < least:
            raise _too_few_people(names, self.left_out, "training photos")

    def require_test(self) -> Array:
        """Give the test positions, or raise an error that says how to get some."""
        if not len(self.test):
            advice = (
                "Train on fewer photos per person, or mark some as test photos. Copies, and shots "
                "taken in a row without moving, count as one photo."
            )
            if np.unique(self.people, return_counts=True)[1].max() == 1:
                advice = "Everyone has just one photo: add a second for some of them."
            raise FacerecError(f"There are no test photos to evaluate on. {advice}")
        return self.test

    def pick(self, positions: Array) -> list[Photo]:
        return [self.photos[at] for at in positions]


def dataset_key(collection: Collection, settings: Settings, with_unnamed: bool) -> Hashable:
    split = settings.split, settings.train_per_person, settings.seed
    return collection.key, settings.align, with_unnamed, split, settings.face_size


def make_dataset(
    collection: Collection,
    settings: Settings,
    with_unnamed: bool,
    number_pictures: Callable[[Sequence[Photo]], Array],
) -> Dataset:
    if not collection.photos:
        raise FacerecError("There are no photos yet. Add some, or load the sample.")
    alignment = alignment_in_use(collection, settings.align)
    photos, left_out = _usable(collection, alignment, with_unnamed)
    people = np.array([photo.person for photo in photos])
    if not photos:
        raise _too_few_people(set(), left_out, "usable photos")
    codes = np.unique(people, return_inverse=True)[1]
    if len({photo.picture_key for photo in photos}) == 1 < len(photos):
        raise FacerecError("The photos are all identical. Add some that differ.")

    split, per_person, notes = split_in_use(collection, settings), default_train_count(codes), []
    trains = np.array([split is Split.ALL or photo.split != "test" for photo in photos])
    if split in (Split.FIRST, Split.RANDOM):
        # Copies of a picture count as one photo, and go where the first of them goes.
        pictures = number_pictures(photos)
        firsts = first_of_each_picture(codes, pictures)
        per_person = settings.train_per_person or default_train_count(codes[firsts])
        order = random_order(photos, settings.seed)[firsts] if split is Split.RANDOM else None
        chosen = firsts[place_within_person(codes[firsts], order) < per_person]
        trains = np.isin(pictures, pictures[chosen])
        moved = int(trains.sum()) - len(chosen)
    elif trains.all():
        moved = 0
    else:
        marked, trains = trains, keep_copies_together(trains, number_pictures(photos))
        moved = int((trains & ~marked).sum())
        if trains.any():
            per_person = int(np.median(np.unique(codes[trains], return_counts=True)[1]))
    if not trains.any():
        raise _too_few_people(set(), left_out, "training photos")

    if moved:
        notes.append(
            f"{count_of(moved, 'photo')} moved to training, where a copy or another frame of the "
            "same moment already is."
        )
    if untrained := set(people[~trains].tolist()) - set(people[trains].tolist()):
        notes.append(
            f"No training photos for {', '.join(sorted(untrained)[:5])}: those tests fail."
        )
    notes += [*_set_aside_notes(collection, alignment), *two_name_notes(photos)[:5]]
    points = tuple(points_for(photo, alignment) for photo in photos)
    if alignment is Align.NONE and settings.align is Align.AUTO:  # others are framed like the crops
        points = tuple(None if p.shape == collection.usual_shape else p.points for p in photos)
    sides = np.flatnonzero(trains), np.flatnonzero(~trains)
    return Dataset(
        (collection.key, settings.align, with_unnamed),
        dataset_key(collection, settings, with_unnamed),
        collection.usual_shape,
        settings.face_size,
        alignment,
        split,
        per_person,
        photos,
        points,
        people,
        *sides,
        left_out,
        _alignment_note(collection, photos, alignment),
        tuple(notes),
    )


def split_in_use(collection: Collection, settings: Settings) -> Split:
    """Give the split that AUTO comes to, whether or not the photos allow a model."""
    if settings.split is not Split.AUTO:
        return settings.split
    tests = sum(photo.split == "test" for photo in collection.photos)
    marked = settings.train_per_person is None and 0 < tests < len(collection.photos)
    return Split.MARKED if marked else Split.FIRST


def random_order(photos: Sequence[Photo], seed: int) -> Array:
    """Give a number for each photo that depends on nothing but the seed and that photo."""
    hashes = (hashlib.sha256(f"{seed} {photo.pixel_digest}".encode()) for photo in photos)
    return np.frombuffer(b"".join(hashed.digest()[:8] for hashed in hashes), ">u8")


def two_name_notes(photos: tuple[Photo, ...] | list[Photo]) -> list[str]:
    return [
        "The same picture is under two names: "
        + " and ".join(f"{photo.person} ({photo.path})" for photo in group[:4])
        + "."
        for group in identical_groups(photos)
        if len({photo.person for photo in group}) > 1
    ]


def _usable(
    collection: Collection, alignment: Align, with_unnamed: bool
) -> tuple[tuple[Photo, ...], tuple[tuple[Photo, str], ...]]:
    points = [points_for(photo, alignment) for photo in collection.photos]
    flat = iter(on_one_line(np.array([p for p in points if p]).reshape(-1, 5, 2)))
    usable, left_out = [], []
    for photo, own in zip(collection.photos, points, strict=True):
        if own and next(flat):
            left_out.append((photo, ONE_LINE))
        elif not (photo.person or with_unnamed):
            left_out.append((photo, "it has no person's name"))
        elif own or alignment is Align.NONE:
            is_set_aside = photo.given and not photo.trusted_given and alignment is not Align.GIVEN
            usable.append(photo._replace(given=None, given_by=None) if is_set_aside else photo)
        elif alignment is Align.GIVEN:
            left_out.append((photo, "it has no given points"))
        else:
            fault = photo.given and alignment is not Align.DETECT and why_no_face(photo.given)
            left_out.append((photo, fault or why_no_points(photo)))
    return tuple(usable), tuple(left_out)


def _set_aside_notes(collection: Collection, alignment: Align) -> list[str]:
    photos = [photo for photo in collection.photos if photo.given and not photo.trusted_given]
    if not photos or alignment is not Align.BOTH:
        return []
    return [
        f"No face could have the points given for {count_of(len(photos), 'photo')}, so the "
        f"detector's are used where it finds a face. In {photos[0].path}, "
        f"{why_no_face(photos[0].given or ())}."
    ]


def _too_few_people(
    names: set[str], left_out: tuple[tuple[Photo, str], ...], kind: str
) -> FacerecError:
    found = f"only {min(names)} has" if names else "nobody has"
    message = (
        f"This needs at least two people, and {found} {kind}."
        if names
        else sentence(f"{found} {kind}")
    )
    if left_out:
        reason, count = Counter(reason for _, reason in left_out).most_common(1)[0]
        example = next(photo.path for photo, why in left_out if why == reason)
        message += f" {count_of(count, 'photo')} left out, such as {example}: {reason}."
    return FacerecError(message)


def _alignment_note(collection: Collection, photos: tuple[Photo, ...], alignment: Align) -> str:
    if alignment is Align.NONE:
        if shape := collection.usual_shape:
            others = sum(photo.shape != shape for photo in photos)
            fitted = f" {others:,} of other sizes are cut to match." if others else ""
            return f"The photos are used as they are, at {shape[1]}×{shape[0]}.{fitted}"
        return "The middle of each photo is used, without alignment."
    sources = Counter("detected" if alignment is Align.DETECT else p.points_source for p in photos)
    return (
        f"Faces are aligned by their points: {', '.join(f'{n:,} {s}' for s, n in sources.items())}."
    )
