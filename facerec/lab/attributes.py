"""Predict a tag from face space, and break accuracy down by tag or by head turn."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, flatten
from facerec.alignment.landmarks import left_to_right
from facerec.errors import FacerecError
from facerec.evaluation.metrics import Evaluation
from facerec.methods.pca import fit_pca
from facerec.photos.photo import Photo
from facerec.training.dataset import Dataset
from facerec.training.training import Training

FOLDER, HEAD_TURN = "folder", "head turn"
_FOLDS, _MOST_VALUES = 5, 50
_TURNED = 0.12  # the nose's offset over the eye distance: about 12°


class TagPrediction(NamedTuple):
    """This tells how well a tag can be predicted.

    accuracy: the mean over its values of the share predicted rightly.  baseline: that of guessing.
    """

    photos: int
    people: int
    accuracy: float
    baseline: float


class Breakdown(NamedTuple):
    """This is the result on the test photos that have one value.

    others_alike: the share whose nearest training photo of another person has that value too.
    by_chance: the share of other people's training photos that have it.
    """

    value: str
    tested: int
    right: int
    others_alike: float
    by_chance: float


def tag_names(photos: Sequence[Photo]) -> list[str]:
    return sorted({name.casefold() for photo in photos for name, _ in photo.tags})


def tag_values(photos: Sequence[Photo], tag: str) -> Array:
    """Give each photo's value of a tag, or "" where it has none.

    Unless the photos have a tag of that name, "folder" and "head turn" are worked out.
    """
    tag, names = tag.strip().casefold(), tag_names(photos)
    if tag in names:
        own = ({name.casefold(): value.casefold() for name, value in p.tags} for p in photos)
        return np.array([tags.get(tag, "") for tags in own])
    if tag == FOLDER:
        return top_folders(photos)
    if tag == HEAD_TURN:
        return head_turns(photos)
    known = ", ".join(dict.fromkeys([*names, FOLDER, HEAD_TURN]))
    raise FacerecError(f"No photo has the tag {tag!r}. They can be grouped by: {known}.")


def top_folders(photos: Sequence[Photo]) -> Array:
    """Give each photo's outermost folder, below those that all the photos share."""
    folders = [photo.path.split("/")[:-1] for photo in photos]
    levels = zip(*folders, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return np.array([own[shared] if len(own) > shared else "" for own in folders])


def head_turns(photos: Sequence[Photo]) -> Array:
    """Say which way each head is turned, by where its nose lies. Without points it is ""."""

    def turn(points_xy: Array) -> str:
        across = points_xy[1] - points_xy[0]
        offset = (points_xy[2] - points_xy[[0, 1, 3, 4]].mean(axis=0)) @ across
        if abs(offset) <= _TURNED * (across @ across):
            return "straight"
        return "to the right" if offset > 0 else "to the left"

    return np.array([turn(left_to_right(np.array(p.points))) if p.points else "" for p in photos])


def predict_tag(lab: Training, values: Array) -> TagPrediction:
    """Predict a tag by ridge regression on the eigenface weights, holding whole people out."""
    tagged = np.flatnonzero(values)
    kinds, codes = np.unique(values[tagged], return_inverse=True)
    names, people = np.unique(lab.dataset.people[tagged], return_inverse=True)
    if not 2 <= len(kinds) <= _MOST_VALUES or len(names) < 3:
        raise FacerecError(
            f"Predicting a tag takes 2 to {_MOST_VALUES} different values of it, on three people "
            f"or more. This one has {len(kinds):,}, on {len(names):,}."
        )
    rows, predicted = flatten(lab.eigenspace.features[tagged]), np.empty_like(codes)
    folds = _balanced_folds(people, codes, lab.settings.seed)
    for fold in np.unique(folds):
        train, test = folds != fold, folds == fold
        pca = fit_pca(rows[train], lab.eigenspace.k).first(lab.eigenspace.k)
        scores = _ridge_scores(pca.weights, codes[train], pca.project(rows[test]), len(kinds))
        predicted[test] = scores.argmax(axis=1)
    recalls = np.bincount(codes, predicted == codes) / np.bincount(codes)
    return TagPrediction(len(tagged), len(names), float(recalls.mean()), 1 / len(kinds))


def _balanced_folds(people: Array, codes: Array, seed: int) -> Array:
    """Deal the people into folds by their usual value, so that each fold has its share of each."""
    counts = np.zeros((people.max() + 1, codes.max() + 1), int)
    np.add.at(counts, (people, codes), 1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    order = np.lexsort((shuffled, counts.argmax(axis=1)))
    return np.argsort(order)[people] % _FOLDS


def _ridge_scores(weights: Array, codes: Array, asked: Array, kinds: int) -> Array:
    """Score each value for the asked weights, by a linear rule in which all values weigh alike."""
    shares = 1 / np.bincount(codes)[codes]
    shares /= shares.sum()
    targets = np.eye(kinds)[codes]
    centre = shares @ weights
    weighted = (weights - centre).T * shares
    scatter = weighted @ (weights - centre)
    ridge = scatter.trace() / len(scatter) * np.eye(len(scatter))
    return shares @ targets + (asked - centre) @ np.linalg.solve(
        scatter + ridge, weighted @ targets
    )


def break_down(dataset: Dataset, result: Evaluation, values: Array) -> list[Breakdown]:
    """Break the results down by these values, of which there is one for each photo."""
    tested, trained = values[dataset.test], values[dataset.train]
    trained_people = dataset.people[dataset.train]
    photos_of, parts = Counter(trained_people.tolist()), []
    for value, count in Counter(filter(None, tested.tolist())).most_common(_MOST_VALUES):
        own = tested == value
        with_value = Counter(trained_people[trained == value].tolist())
        chances = [
            (with_value.total() - with_value[person]) / max(1, len(trained) - photos_of[person])
            for person in result.people[own].tolist()
        ]
        others = result.other_nearest[own]
        alike = float(np.mean((others >= 0) & (trained[others] == value)))
        right = int(result.right[own].sum())
        parts.append(Breakdown(value, count, right, alike, float(np.mean(chances))))
    return parts
