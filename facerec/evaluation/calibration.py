"""Learn what distances mean, from training photos alone.

Photos that a model was fitted to lie too close to it. So every distance here comes from a model
refitted without the photo in question: without its whole person, for strangers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.evaluation.duplicates import duplicates_among
from facerec.evaluation.familiarity import Familiarity
from facerec.evaluation.splits import (
    first_of_each_picture,
    keep_copies_together,
    place_within_person,
)
from facerec.methods.ranking import Neighbours, nearest_of_each
from facerec.methods.recogniser import Recogniser

MIN_PEOPLE = 6
_LARGE_GALLERY = 1000  # photos; then a few refits give distances enough
_MAX_PAIR_PHOTOS = 300
_STORED_NAMES = {
    "matches": ("same", "different", "people", "coverage"),
    "pairs": ("same", "different", "people", "coverage"),
    "familiarity": ("mean_pixels", "mean_texture", "reaches"),
}


@dataclass(frozen=True)
class Trials:
    """These are the sorted distances seen for the same person and for different people.

    people: how many took part.  coverage: the share of the gallery that `different` was measured
    against. The whole gallery offers a stranger proportionally more chances of a false match.
    """

    same: Array
    different: Array
    people: int
    coverage: float = 1.0


@dataclass(frozen=True)
class Calibration:
    """This holds the trials on which a method's thresholds rest.

    matches: for a query's nearest training photo.  pairs: for two photos compared directly.
    familiarity: the kind of photo that the pairs were.  duplicates: (n, 2), the numbers of people
    who seem to be one person. Each was kept out of the other's trials.
    """

    matches: Trials
    pairs: Trials
    familiarity: Familiarity | None
    duplicates: Array

    def arrays(self) -> dict[str, Array]:
        """Give its arrays under the names that a model file keeps them by."""
        arrays = {"twins": self.duplicates}
        for part, names in _STORED_NAMES.items():
            if own := getattr(self, part):
                values = (np.asarray(getattr(own, field.name)) for field in fields(own))
                arrays |= {
                    f"{part}/{name}": value for name, value in zip(names, values, strict=True)
                }
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Calibration":
        def values(part: str) -> list[Any]:
            return [arrays[f"{part}/{name}"][()] for name in _STORED_NAMES[part]]

        has_familiarity = "familiarity/reaches" in arrays
        familiarity = Familiarity(*values("familiarity")) if has_familiarity else None
        return cls(
            Trials(*values("matches")), Trials(*values("pairs")), familiarity, arrays["twins"]
        )


class _Fold(NamedTuple):
    """This is what a model gives for the people that it was refitted without.

    left_out: the photos left out.  to_people: (left_out, people), their distance to everyone else.
    """

    left_out: Array
    to_people: Array
    pair_photos: Array
    pair_distances: Array


def calibrate(trained: Recogniser, features: Array, pictures: Array, faces: Array) -> Calibration:
    """Run the trials for a model, on the features that it was trained on.

    pictures: a number for each photo, equal for copies.  faces: a sample of the photos' crops.
    """
    codes, people = trained.codes_, len(trained.classes_)
    count, large = min(10, people // 2), len(codes) > _LARGE_GALLERY
    # Dealt by their pictures, so that renaming someone moves no threshold.
    first_picture = np.full(people, pictures.max())
    np.minimum.at(first_picture, codes, pictures)
    fold_of = np.argsort(np.argsort(first_picture, kind="stable"))[codes] % count
    folds = [
        _leave_out(trained, features, keep_copies_together(fold_of == fold, pictures))
        for fold in range(2 if large else count)
    ]
    known = _own_distances(trained, features, pictures, rounds=1 if large else 3)
    tried = np.concatenate([codes[fold.left_out] for fold in folds])
    duplicates = duplicates_among(np.vstack([fold.to_people for fold in folds]), tried, known)
    person = np.arange(people)
    person[duplicates[:, 1]] = duplicates[:, 0]

    strangers, same_pairs, different_pairs = [], [], []
    for left_out, to_people, some, distances in folds:
        absent = np.isin(np.arange(people), codes[left_out]) | (
            person[codes[left_out], None] == person
        )
        strangers.append(np.where(absent, np.inf, to_people).min(axis=1))
        first, second = np.triu_indices(len(some), 1)
        distinct = pictures[some[first]] != pictures[some[second]]
        same = person[codes[some[first]]] == person[codes[some[second]]]
        same_pairs.append(distances[first, second][same & distinct])
        different_pairs.append(distances[first, second][~same & distinct])

    coverage = 1 - float(np.mean([len(fold.left_out) for fold in folds])) / len(codes)
    return Calibration(
        Trials(known, _pooled(strangers), people, coverage),
        Trials(_pooled(same_pairs), _pooled(different_pairs), people),
        Familiarity.of(faces),
        duplicates,
    )


def _leave_out(trained: Recogniser, features: Array, mask: Array) -> _Fold:
    codes, left_out = trained.codes_, np.flatnonzero(mask)
    model = trained.refit(features[~mask], codes[~mask])
    to_people = np.full((len(left_out), len(trained.classes_)), np.inf, np.float32)
    to_people[:, model.classes_] = np.vstack(
        [
            nearest_of_each(block, model.codes_)
            for block in model.distance_blocks(features[left_out])
        ]
    )
    # Someone's other name may have been left out along with them.
    vectors, (absent_people, own) = (
        model.embed(features[left_out]),
        np.unique(codes[left_out], return_inverse=True),
    )
    to_people[:, absent_people] = nearest_of_each(
        Neighbours(vectors, model.cosine).distances(vectors), own
    )
    to_people[np.arange(len(left_out)), codes[left_out]] = np.inf
    some = left_out[:_MAX_PAIR_PHOTOS]
    return _Fold(left_out, to_people, some, model.distances_between(features[some]))


def _own_distances(trained: Recogniser, features: Array, pictures: Array, rounds: int) -> Array:
    """Measure from one picture of each person at a time to that person's other pictures."""
    codes, found = trained.codes_, []
    firsts = first_of_each_picture(codes, pictures)
    places = place_within_person(codes[firsts], pictures[firsts])
    has_others = np.bincount(codes[firsts])[codes[firsts]] > 1
    # Where few people have a second picture, those are most often frames that were not noticed.
    if len(np.unique(codes[firsts[has_others]])) < len(trained.classes_) / 3:
        return np.empty(0)
    for place in range(rounds):
        left_out = np.isin(pictures, pictures[firsts[(places == place) & has_others]])
        if not left_out.any():
            break
        try:
            model = trained.refit(features[~left_out], codes[~left_out])
        except FacerecError:  # too few photos remain
            break
        distances = np.vstack(list(model.distance_blocks(features[left_out])))
        found.append(
            np.where(codes[left_out, None] == codes[~left_out], distances, np.inf).min(axis=1)
        )
    return _pooled(found)


def _pooled(parts: list[Array]) -> Array:
    distances = np.concatenate([np.empty(0), *parts])
    return np.sort(distances[np.isfinite(distances)])
