"""Sort unnamed faces by person, and point out names that seem wrong."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.evaluation.grouping import centred_units, group_faces, suspects_among
from facerec.evaluation.quality import quality_of
from facerec.methods import AUTO
from facerec.methods.network import Network
from facerec.methods.recogniser import flatten
from facerec.photos.collection import Collection
from facerec.photos.group_photos import FaceKey, face_key, faces_in
from facerec.photos.photo import Photo
from facerec.pipeline.detection import alignment_in_use
from facerec.pipeline.lab import Lab
from facerec.pipeline.verdicts import Verdict
from facerec.settings import Align, Split

MOST_FACES = 12_000  # every distance between them is held in memory
_NOBODY = "\n"  # the lab leaves out photos without a name, and no real name is this one


class Group(NamedTuple):
    """suggestion: someone who is named already."""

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
    """Those that can be sorted: with points, or ready-made crops."""
    if "" not in collection.by_person:
        return []
    crops = alignment_in_use(collection, Align.AUTO) is Align.NONE
    return [f for f in faces_in(collection.photos) if not f.person and (f.points or crops)]


def sort_faces(lab: Lab, faces: list[Photo]) -> Sorting:
    """By the best method there is, whichever the lab uses. Its named photos give suggestions."""
    _require_few(faces)
    named = [p._replace(split="train") for p in lab.collection.photos if p.person]
    loose = [f._replace(id=-1 - at, person=_NOBODY, split="test") for at, f in enumerate(faces)]
    best = _at_its_best(lab, "sorting", Collection([*named, *loose]))
    rows = np.flatnonzero(best.dataset.people == _NOBODY)
    sorted_faces = [faces[-1 - photo.id] for photo in best.dataset.pick(rows)]
    vectors = _vectors(best, best.features[rows])
    numbers, is_poor = _grouped(best, rows, vectors)
    guesses = _guesses(best, rows) if named else [None] * len(rows)
    groups, usable = [], set(sorted_faces)
    unclear = [face for face in faces if face not in usable]
    for members in _members(numbers):
        name, votes = Counter(guesses[at] for at in members).most_common(1)[0]
        own = tuple(sorted_faces[at] for at in members)
        if len(members) == 1 and is_poor[members[0]] and name is None:
            unclear += own
        else:
            groups.append(Group(own, name if 2 * votes > len(members) else None))
    rough = not isinstance(best.untrained(), Network)
    note = f"{best.choice.reason} Expect rough groups." * rough
    keys = [face_key(face) for face in sorted_faces]
    by_face = dict(zip(keys, vectors, strict=True)), dict(zip(keys, guesses, strict=True))
    return Sorting(tuple(groups), tuple(unclear), best.method, note, *by_face)


def likely_mistakes(lab: Lab) -> tuple[list[Misfiled], list[tuple[str, str]]]:
    """Photos under the wrong name, and pairs of names that seem to be one person's."""
    _require_few(lab.collection.photos)
    best = _at_its_best(lab, "checking", lab.collection)
    names, codes = np.unique(best.dataset.people, return_inverse=True)
    twins = best.identifier.twins
    misfiled = [
        Misfiled(best.dataset.photos[at], None if other is None else str(names[other]))
        for at, other in suspects_among(_vectors(best, best.features), codes)
    ]
    one_person = set(map(frozenset, twins))
    return [m for m in misfiled if {m.photo.person, m.looks_like} not in one_person], twins


def _at_its_best(lab: Lab, name: str, collection: Collection) -> Lab:
    return lab.variant(name, collection, method=AUTO, align=Align.AUTO, split=Split.ALL)


def _require_few(faces: list[Photo] | tuple[Photo, ...]) -> None:
    if len(faces) > MOST_FACES:
        raise FacerecError(
            f"{len(faces):,} faces are over the limit of {MOST_FACES:,} that can be sorted at once."
        )


def _vectors(lab: Lab, features: Array) -> Array:
    if isinstance(method := lab.untrained(), Network):
        return method.pair_vectors(features)
    return centred_units(flatten(features))


def _grouped(lab: Lab, rows: Array, vectors: Array) -> tuple[Array, Array]:
    """Give a group number for each of those faces, and whether it is a poor one."""
    features, dataset = lab.features[rows], lab.dataset
    photos = [photo.digest for photo in dataset.pick(rows)]
    if isinstance(lab.untrained(), Network):
        quality = quality_of(features, [dataset.points[at] for at in rows])
        return group_faces(vectors, quality.penalties, photos), quality.is_poor
    return group_faces(vectors, None, photos), np.zeros(len(rows), bool)


def _members(numbers: Array) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for at, number in enumerate(numbers.tolist()):
        groups.setdefault(number, []).append(at)
    return sorted(groups.values(), key=len, reverse=True)


def _guesses(lab: Lab, rows: Array) -> list[str | None]:
    """Whom Identify would take each of those faces for."""
    marked = lab.using(split=Split.MARKED)
    try:
        identifier = marked.identifier
    except FacerecError:  # too few are named for this method
        return [None] * len(rows)
    answers = identifier.verdicts(marked.features[rows], [marked.dataset.points[at] for at in rows])
    return [
        name if verdict is Verdict.KNOWN and name != _NOBODY else None for verdict, name in answers
    ]
