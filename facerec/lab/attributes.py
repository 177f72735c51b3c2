"""Predict a tag from face space, and break accuracy down by tag or by head turn."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, flatten
from facerec.alignment.landmarks import left_to_right
from facerec.errors import FacerecError
from facerec.lab.lab import Lab
from facerec.methods.pca import fit_pca
from facerec.photos.photo import Photo

_FOLDS, _MOST_VALUES = 5, 50
_TURNED = 0.12  # the nose's offset over the eye distance: about 12°


class TagPrediction(NamedTuple):
    """This tells how well a tag can be predicted.

    baseline: of always answering with the value that the training people have most.
    """

    photos: int
    people: int
    accuracy: float
    baseline: float


class Breakdown(NamedTuple):
    """This is the result on the test photos that have one value.

    matched_alike: test photos whose nearest training photo has the same value.
    """

    value: str
    tested: int
    right: int
    matched_alike: int


def tag_names(photos: Sequence[Photo]) -> list[str]:
    return sorted({name.casefold() for photo in photos for name, _ in photo.tags})


def tag_values(photos: Sequence[Photo], tag: str) -> Array:
    """Give each photo's value of a tag, or "" where it has none."""
    own = ({name.casefold(): value.casefold() for name, value in p.tags} for p in photos)
    return np.array([tags.get(tag, "") for tags in own])


def head_turns(photos: Sequence[Photo]) -> Array:
    """Say which way each head is turned, by where its nose lies. Without points it is ""."""

    def turn(points_xy: Array) -> str:
        across = points_xy[1] - points_xy[0]
        offset = (points_xy[2] - points_xy[[0, 1, 3, 4]].mean(axis=0)) @ across
        if abs(offset) <= _TURNED * (across @ across):
            return "straight"
        return "to the right" if offset > 0 else "to the left"

    return np.array([turn(left_to_right(np.array(p.points))) if p.points else "" for p in photos])


def predict_tag(lab: Lab, values: Array) -> TagPrediction:
    """Predict a tag by ridge regression on the eigenface weights, holding whole people out."""
    tagged = np.flatnonzero(values)
    kinds, codes = np.unique(values[tagged], return_inverse=True)
    names, people = np.unique(lab.dataset.people[tagged], return_inverse=True)
    if not 2 <= len(kinds) <= _MOST_VALUES or len(names) < 3:
        raise FacerecError(
            f"Predicting a tag takes 2 to {_MOST_VALUES} different values of it, on three people "
            f"or more. This one has {len(kinds):,}, on {len(names):,}."
        )
    rows, right, usual = flatten(lab.eigenspace.features[tagged]), 0, 0
    folds = np.random.default_rng(lab.settings.seed).permutation(len(names))[people] % _FOLDS
    for fold in np.unique(folds):
        train, test = folds != fold, folds == fold
        pca = fit_pca(rows[train], lab.eigenspace.k).first(lab.eigenspace.k)
        targets = np.eye(len(kinds))[codes[train]]
        # The weights are uncorrelated, so each one's coefficient can be found alone.
        squares = (pca.weights**2).sum(axis=0)
        slopes = pca.weights.T @ targets / (squares + squares.mean())[:, None]
        scores = targets.mean(axis=0) + pca.project(rows[test]) @ slopes
        right += int((scores.argmax(axis=1) == codes[test]).sum())
        usual += int((codes[test] == targets.sum(axis=0).argmax()).sum())
    return TagPrediction(len(tagged), len(names), right / len(tagged), usual / len(tagged))


def break_down(lab: Lab, values: Array) -> list[Breakdown]:
    """Break the results down by these values, of which there is one for each photo."""
    result, tested = lab.evaluation, values[lab.dataset.test]
    alike = tested == values[lab.dataset.train[result.nearest]]
    return [
        Breakdown(value, count, *(int(hit[tested == value].sum()) for hit in (result.right, alike)))
        for value, count in Counter(filter(None, tested.tolist())).most_common(_MOST_VALUES)
    ]
