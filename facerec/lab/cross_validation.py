"""Test every photo once, by k-fold or leave-one-out cross-validation."""

from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.evaluation.splits import first_of_each_picture
from facerec.settings import Split
from facerec.training.dataset import random_order
from facerec.training.training import Training

MOST_LEFT_OUT = 1000  # photos; each takes a training of its own


class CrossValidation(NamedTuple):
    """This holds the numbers of right and of tested photos in each fold.

    untested: the photos of people who have no other picture to be trained on.
    """

    right: tuple[int, ...]
    tested: tuple[int, ...]
    untested: int

    @property
    def accuracy(self) -> float:
        return sum(self.right) / sum(self.tested)

    def rows(self) -> list[dict[str, int]]:
        folds = enumerate(zip(self.right, self.tested, strict=True), 1)
        return [{"fold": at, "right": right, "tested": tested} for at, (right, tested) in folds]

    def __repr__(self) -> str:
        score = f"{sum(self.right):,} of {sum(self.tested):,} right ({self.accuracy:.1%})"
        return f"{score} over {count_of(len(self.right), 'fold')}"


def cross_validate(training: Training) -> CrossValidation | None:
    """Cross-validate as the settings ask, or give None if they do not."""
    settings = training.settings
    if not (settings.folds or settings.leave_one_out):
        return None
    every = training.variant("folds", split=Split.ALL)

    def run() -> CrossValidation:
        people, folds = every.dataset.people, _folds(every)
        right, tested, numbers = [], [], np.unique(folds[folds >= 0])
        for done, fold in enumerate(numbers, 1):
            train, test = np.flatnonzero(folds != fold), folds == fold
            model, features = every.fitted_on(train, people[train])
            predicted = model.rank_features(features[test], top=1).people[:, 0]
            right.append(int((predicted == people[test]).sum()))
            tested.append(int(test.sum()))
            every.progress("Testing the folds", done, len(numbers))
        return CrossValidation(tuple(right), tuple(tested), int((folds < 0).sum()))

    return every.keep("cross-validation", run, settings.folds, settings.leave_one_out)


def _folds(training: Training) -> Array:
    """Give each photo's fold, or -1 if it always trains. Copies of a picture share their fold."""
    photos, settings = training.dataset.photos, training.settings
    _, people = np.unique(training.dataset.people, return_inverse=True)
    pictures = training.picture_numbers(photos)
    firsts = first_of_each_picture(people, pictures)
    firsts = firsts[np.bincount(people[firsts])[people[firsts]] > 1]
    if not len(firsts):
        raise FacerecError("Cross-validation needs two different photos of someone.")
    if settings.leave_one_out and len(firsts) > MOST_LEFT_OUT:
        raise FacerecError(
            f"Leave-one-out trains once for each photo, so it takes {MOST_LEFT_OUT:,} photos at "
            f"most, and there are {len(firsts):,}. Use folds instead."
        )
    # Dealt person by person, so that each person's photos are spread over the folds.
    dealt = firsts[np.lexsort((random_order(photos, settings.seed)[firsts], people[firsts]))]
    count = len(dealt) if settings.leave_one_out else settings.folds or 1
    fold_of_picture = np.full(pictures.max() + 1, -1)
    fold_of_picture[pictures[dealt]] = np.arange(len(dealt)) % count
    return fold_of_picture[pictures]
