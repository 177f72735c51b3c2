"""Sort unnamed faces by person, and point out names that seem wrong."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, flatten
from facerec.errors import FacerecError
from facerec.evaluation.grouping import centred_units, group_faces, suspects_among
from facerec.evaluation.quality import quality_of
from facerec.faces.points import Align, alignment_in_use
from facerec.methods.network import Network
from facerec.photos.collection import Collection
from facerec.photos.group_photos import FaceKey, face_key, faces_in
from facerec.photos.photo import Photo
from facerec.recognition.identifier import Identifier
from facerec.recognition.verdicts import Verdict
from facerec.settings import Settings, Split
from facerec.training.training import Training

MOST_FACES = 12_000  # every distance between them is held in memory


class Group(NamedTuple):
    """This is one person's faces. Its suggestion is someone who is named already."""

    faces: tuple[Photo, ...]
    suggestion: str | None


@dataclass(frozen=True)
class Sorting:
    """These are faces in groups, the largest group first.

    unclear: the faces that are too small or poor to be put in any group.
    note: why the groups are rough, if they are.
    vectors: each face as a unit vector.  guesses: the name that Identify would give a face.
    """

    groups: tuple[Group, ...]
    unclear: tuple[Photo, ...]
    method: str
    note: str
    vectors: Mapping[FaceKey, Array]
    guesses: Mapping[FaceKey, str | None]


class Misfiled(NamedTuple):
    photo: Photo
    looks_like: str | None


def unnamed_faces(collection: Collection) -> list[Photo]:
    """Give the unnamed faces that can be sorted: those with points, or ready-made crops."""
    if "" not in collection.by_person:
        return []
    crops = alignment_in_use(collection, Align.AUTO) is Align.NONE
    return [f for f in faces_in(collection.photos) if not f.person and (f.points or crops)]


def sort_faces(training: Training, faces: list[Photo]) -> Sorting:
    """Sort faces by the best method there is. The named photos give the suggestions."""
    _require_few(faces)
    named = [photo for photo in training.collection.photos if photo.person]
    # The faces of a group photo share its id, so each gets its place among `faces` instead.
    numbered = [face._replace(id=at) for at, face in enumerate(faces)]
    best = replace(
        _at_its_best(training, "sorting", Collection([*named, *numbered])), with_unnamed=True
    )
    rows = np.flatnonzero(best.dataset.people == "")
    sorted_faces = [faces[photo.id] for photo in best.dataset.pick(rows)]
    vectors = _vectors(best, best.features[rows])
    numbers, is_poor = _grouped(best, rows, vectors)
    guesses = _guesses(_at_its_best(training, "suggesting", Collection(named)), best, rows)
    groups, usable = [], set(sorted_faces)
    unclear = [face for face in faces if face not in usable]
    for members in _members(numbers):
        name, votes = Counter(guesses[at] for at in members).most_common(1)[0]
        own = tuple(sorted_faces[at] for at in members)
        if len(members) == 1 and is_poor[members[0]] and name is None:
            unclear += own
        else:
            groups.append(Group(own, name if 2 * votes > len(members) else None))
    is_rough = not isinstance(best.untrained(), Network)
    note = f"{best.choice.reason} Expect rough groups." if is_rough else ""
    keys = [face_key(face) for face in sorted_faces]
    by_face = dict(zip(keys, vectors, strict=True)), dict(zip(keys, guesses, strict=True))
    return Sorting(tuple(groups), tuple(unclear), best.method, note, *by_face)


def likely_mistakes(training: Training) -> tuple[list[Misfiled], list[tuple[str, str]]]:
    """Find photos under the wrong name, and pairs of names that seem to be one person's."""
    _require_few(training.collection.photos)
    best = _at_its_best(training, "checking", training.collection)
    names, codes = np.unique(best.dataset.people, return_inverse=True)
    duplicates = Identifier.of(best.trained).duplicates
    misfiled = [
        Misfiled(best.dataset.photos[at], None if other is None else str(names[other]))
        for at, other in suspects_among(_vectors(best, best.features), codes)
    ]
    one_person = set(map(frozenset, duplicates))
    return [m for m in misfiled if {m.photo.person, m.looks_like} not in one_person], duplicates


def _at_its_best(training: Training, name: str, collection: Collection) -> Training:
    usual = Settings(split=Split.ALL, false_accept_rate=training.settings.false_accept_rate)
    return replace(training.variant(name, collection), settings=usual)


def _require_few(faces: list[Photo] | tuple[Photo, ...]) -> None:
    if len(faces) > MOST_FACES:
        raise FacerecError(
            f"{len(faces):,} faces are over the limit of {MOST_FACES:,} that can be sorted at once."
        )


def _vectors(training: Training, features: Array) -> Array:
    if isinstance(method := training.untrained(), Network):
        return method.pair_vectors(features)
    return centred_units(flatten(features))


def _grouped(training: Training, rows: Array, vectors: Array) -> tuple[Array, Array]:
    """Give a group number for each of those faces, and whether it is a poor one."""
    features, dataset = training.features[rows], training.dataset
    photos = [photo.digest for photo in dataset.pick(rows)]
    if isinstance(training.untrained(), Network):
        quality = quality_of(features, [dataset.points[at] for at in rows])
        return group_faces(vectors, quality.penalties, photos), quality.is_poor
    return group_faces(vectors, None, photos), np.zeros(len(rows), bool)


def _members(numbers: Array) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for at, number in enumerate(numbers.tolist()):
        groups.setdefault(number, []).append(at)
    return sorted(groups.values(), key=len, reverse=True)


def _guesses(gallery: Training, pile: Training, rows: Array) -> list[str | None]:
    """Give the person whom Identify would take each of those faces of the pile for, if any."""
    try:
        identifier = Identifier.of(gallery.trained)
    except FacerecError:  # too few are named for this method
        return [None] * len(rows)
    method = pile.untrained()
    if (identifier.recogniser.features_key, identifier.cropper.crop) != (
        method.features_key,
        pile.crops.cropper(method.crop).crop,
    ):
        return [None] * len(rows)  # ready-made crops cannot be compared with aligned faces
    answers = identifier.verdicts(pile.features[rows], [pile.dataset.points[at] for at in rows])
    return [name if verdict is Verdict.KNOWN else None for verdict, name in answers]
