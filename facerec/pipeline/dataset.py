"""Which photos a model uses, with which points, on which side of the split."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec._support.wording import count_of
from facerec.alignment.affine import on_one_line
from facerec.alignment.review import ONE_LINE, why_no_points
from facerec.errors import FacerecError
from facerec.evaluation.splits import default_train_count, keep_copies_together, place_within_person
from facerec.photos.collection import Collection, points_for
from facerec.photos.photo import Photo, Points, identical_groups
from facerec.settings import Settings


@dataclass(frozen=True)
class Dataset:
    """points, people, pictures: one entry per photo.  train, test: positions in `photos`."""

    alignment: str
    split: str
    train_per_person: int
    photos: tuple[Photo, ...]
    points: tuple[Points | None, ...]
    people: Array
    pictures: Array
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
        return self.alignment != "none"

    def describe_split(self) -> str:
        return {
            "first": f"the first {self.train_per_person} of each person",
            "random": f"{self.train_per_person} of each person at random",
            "marked": "chosen photo by photo",
            "all": "all photos",
        }[self.split]

    def pick(self, positions: Array) -> list[Photo]:
        return [self.photos[at] for at in positions]


def make_dataset(collection: Collection, settings: Settings) -> Dataset:
    if not collection.photos:
        raise FacerecError("There are no photos yet. Add some, or load the sample.")
    alignment = collection.alignment(settings.align)
    photos, left_out = _usable(collection, alignment)
    people = np.array([photo.person for photo in photos])
    _require_two_people(set(people.tolist()), left_out, "usable photos")
    codes = np.unique(people, return_inverse=True)[1]
    numbering: dict[tuple[str, int], int] = {}
    pictures = np.array([numbering.setdefault(p.picture_key, len(numbering)) for p in photos])
    if len(numbering) == 1:
        raise FacerecError("The photos are all identical. Add some that differ.")

    split, per_person = split_in_use(collection, settings), default_train_count(codes)
    if split in ("first", "random"):
        per_person = settings.train_per_person or per_person
        order = random_order(photos, settings.seed) if split == "random" else None
        chosen = place_within_person(codes, order) < per_person
    else:
        chosen = np.array([split == "all" or photo.split != "test" for photo in photos])
    trains = keep_copies_together(chosen, pictures)
    _require_two_people(set(people[trains].tolist()), left_out, "training photos")

    notes = []
    if moved := int((trains & ~chosen).sum()):
        notes.append(f"{count_of(moved, 'test photo')} moved to training, where a copy already is.")
    if untrained := set(people[~trains].tolist()) - set(people[trains].tolist()):
        notes.append(
            f"No training photos for {', '.join(sorted(untrained)[:5])}: those tests fail."
        )
    notes += two_name_notes(photos)[:5]
    points = tuple(points_for(photo, alignment) for photo in photos)
    sides = np.flatnonzero(trains), np.flatnonzero(~trains)
    return Dataset(
        alignment,
        split,
        per_person,
        photos,
        points,
        people,
        pictures,
        *sides,
        left_out,
        _alignment_note(collection, photos, alignment),
        tuple(notes),
    )


def split_in_use(collection: Collection, settings: Settings) -> str:
    """What "auto" comes to, whether or not the photos allow a model."""
    if settings.split != "auto":
        return settings.split
    marked = settings.train_per_person is None and any(photo.split for photo in collection.photos)
    return "marked" if marked else "first"


def random_order(photos: Sequence[Photo], seed: int) -> Array:
    """A number for each photo that depends on nothing but the seed and that photo."""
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
    collection: Collection, alignment: str
) -> tuple[tuple[Photo, ...], tuple[tuple[Photo, str], ...]]:
    points = [points_for(photo, alignment) for photo in collection.photos]
    flat = iter(on_one_line(np.array([p for p in points if p]).reshape(-1, 5, 2)))
    usable, left_out = [], []
    for photo, own in zip(collection.photos, points, strict=True):
        if own and next(flat):
            left_out.append((photo, ONE_LINE))
        elif not photo.person:
            left_out.append((photo, "it has no person's name"))
        elif own or alignment == "none":
            usable.append(photo)
        else:
            reason = "it has no given points" if alignment == "given" else why_no_points(photo)
            left_out.append((photo, reason))
    return tuple(usable), tuple(left_out)


def _require_two_people(
    names: set[str], left_out: tuple[tuple[Photo, str], ...], kind: str
) -> None:
    if len(names) >= 2:
        return
    found = f"only {min(names)} has" if names else "nobody has"
    message = f"Recognition needs at least two people, and {found} {kind}."
    if left_out:
        reason, count = Counter(reason for _, reason in left_out).most_common(1)[0]
        example = next(photo.path for photo, why in left_out if why == reason)
        message += f" {count_of(count, 'photo')} left out, such as {example}: {reason}."
    raise FacerecError(message)


def _alignment_note(collection: Collection, photos: tuple[Photo, ...], alignment: str) -> str:
    if alignment == "none":
        if shape := collection.crop_shape:
            return f"The photos are used as they are, at {shape[1]}×{shape[0]}, without alignment."
        return "The middle of each photo is used at 64×64, without alignment."
    sources = Counter("detected" if alignment == "detect" else p.points_source for p in photos)
    return (
        f"Faces are aligned by their points: {', '.join(f'{n:,} {s}' for s, n in sources.items())}."
    )
