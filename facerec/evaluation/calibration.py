"""Learn what distances mean, from training photos alone.

Photos that a model was fitted to lie too close to it. So every distance here comes from a model
refitted without the photo in question: without its whole person, for strangers.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.evaluation.splits import keep_copies_together, place_within_person
from facerec.methods.recogniser import Recogniser

MIN_PEOPLE = 6
_LARGE_GALLERY = 1000  # photos; then a few refits give distances enough
_MAX_PAIR_PHOTOS = 300


@dataclass(frozen=True)
class Trials:
    """Sorted distances seen for the same person and for different people.

    people: how many took part. One person's photos tend to fall together, so with few people the
    lowest distances seen understate the risk. Each answer is therefore the more cautious of the
    count itself and Student's prediction for one more person.
    coverage: the share of the gallery that `different` was measured against. The whole gallery
    offers a stranger proportionally more chances of a false match.
    """

    same: Array
    different: Array
    people: int
    coverage: float = 1.0

    def threshold(self, false_accept_rate: float) -> float:
        """Accept below this. A new stranger is under the j-th of m with probability j / (m + 1)."""
        from scipy.special import stdtrit

        rate = false_accept_rate * self.coverage
        place = math.floor(rate * (len(self.different) + 1) + 1e-9)
        if place < 1:
            raise FacerecError(
                f"Holding false accepts to {false_accept_rate * 100:g}% takes at least "
                f"{math.ceil(1 / rate) - 1} trials with strangers, and these training photos give "
                f"{len(self.different)}. Add photos, or allow a higher rate."
            )
        predicted = self.different.mean() + stdtrit(self.people - 1, rate) * self._spread
        return float(min(self.different[place - 1], predicted))

    def score(self, distance: float) -> float:
        """The share of strangers who would not come this close."""
        from scipy.special import stdtr

        as_close = int(np.searchsorted(self.different, distance, side="right")) + 1
        predicted = stdtr(self.people - 1, (distance - self.different.mean()) / self._spread)
        return max(
            0.0, 1 - float(max(as_close / (len(self.different) + 1), predicted)) / self.coverage
        )

    @property
    def _spread(self) -> float:
        return max(
            float(self.different.std()) * math.sqrt((self.people + 1) / (self.people - 1)), 1e-12
        )


@dataclass(frozen=True)
class Calibration:
    """matches: for a query's nearest training photo.  pairs: for two photos compared directly."""

    matches: Trials
    pairs: Trials

    def arrays(self) -> dict[str, Array]:
        return {
            f"{kind}/{name}": np.asarray(value)
            for kind, trials in vars(self).items()
            for name, value in vars(trials).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Calibration":
        def trials(kind: str) -> Trials:
            same, different, people, coverage = (arrays[f"{kind}/{f.name}"] for f in fields(Trials))
            return Trials(same, different, int(people), float(coverage))

        return cls(trials("matches"), trials("pairs"))


def calibrate(trained: Recogniser, features: Array, pictures: Array) -> Calibration:
    """features: those that it was trained on.  pictures: numbers the distinct pictures."""
    codes = trained.codes_

    def fit(kept: Array) -> Recogniser:
        return trained.refit(features[kept], codes[kept])

    people = int(codes.max()) + 1
    if people < MIN_PEOPLE:
        raise FacerecError(
            f"Telling strangers from known people takes at least {MIN_PEOPLE} people to practise "
            f"on, and this gallery has {people}."
        )
    large = len(codes) > _LARGE_GALLERY
    folds = min(10, people // 2)
    fold_of = np.random.default_rng(0).permutation(people)[codes] % folds
    strangers, same_pairs, different_pairs, coverage = [], [], [], []
    for fold in range(2 if large else folds):
        held = keep_copies_together(fold_of == fold, pictures)
        model = fit(~held)
        strangers.append(model.rank_features(features[held], top=1).distances[:, 0])
        coverage.append(1 - held.mean())
        some = np.flatnonzero(held)[:_MAX_PAIR_PHOTOS]
        first, second = np.triu_indices(len(some), 1)
        distances = model.distances_between(features[some])[first, second]
        distinct = pictures[some[first]] != pictures[some[second]]
        same = codes[some[first]] == codes[some[second]]
        same_pairs.append(distances[same & distinct])
        different_pairs.append(distances[~same & distinct])

    known = []
    places = place_within_person(codes, np.random.default_rng(0).random(len(codes)))
    counts = np.bincount(codes)[codes]
    for place in range(1 if large else 3):
        held = keep_copies_together((places == place) & (counts > 1), pictures)
        if held.any():
            known.append(_own_distances(fit, features, codes, held))

    def pooled(parts: list[Array]) -> Array:
        return np.sort(np.concatenate([np.empty(0), *parts]))

    return Calibration(
        Trials(pooled(known), pooled(strangers), people, float(np.mean(coverage))),
        Trials(pooled(same_pairs), pooled(different_pairs), people),
    )


def _own_distances(
    fit: Callable[[Array], Recogniser], features: Array, codes: Array, held: Array
) -> Array:
    try:
        model = fit(~held)
    except FacerecError:  # too few photos remain; these distances are only ever drawn
        return np.empty(0)
    distances = np.vstack(list(model.distance_blocks(features[held])))
    own = np.where(codes[held, None] == codes[~held], distances, np.inf).min(axis=1)
    return own[np.isfinite(own)]
