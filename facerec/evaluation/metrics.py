"""Score a trained recogniser on test photos."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.markup import titled_table
from facerec.methods.ranking import nearest_of_each
from facerec.methods.recogniser import Recogniser

TOP_RANKS = (1, 5, 15)
_MAX_IMPOSTOR_PAIRS = 500_000


@dataclass(frozen=True)
class Evaluation:
    """This holds the results, with one entry for each test photo in all but `impostor`.

    nearest, distance: the closest training photo.  own_nearest, own_distance: the closest of the
    right person (-1 and infinity if there is none).  rank: that photo's place, counted from 1.
    other_nearest: the closest training photo of any other person, or -1.
    impostor: distances from test photos to each other person's closest photo; a seeded sample
    where there are very many.
    """

    people: Array
    predicted: Array
    nearest: Array
    distance: Array
    own_nearest: Array
    own_distance: Array
    rank: Array
    other_nearest: Array
    impostor: Array

    def __repr__(self) -> str:
        return f"<Evaluation: {self.correct:,} of {len(self.people):,} right, {self.top(1):.1%}>"

    def _repr_html_(self) -> str:
        tops = {f"top-{rank}": f"{self.top(rank):.1%}" for rank in TOP_RANKS}
        return titled_table(f"{self.correct:,} of {len(self.people):,} test photos right", [tops])

    @property
    def right(self) -> Array:
        return self.rank == 1

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    def top(self, rank: int) -> float:
        return float(np.mean(self.rank <= rank))

    @lazy_property
    def per_person(self) -> dict[str, tuple[int, int]]:
        """Give each person's numbers of right and of tested photos."""
        scores: dict[str, tuple[int, int]] = {}
        for person, right in zip(self.people.tolist(), self.right.tolist(), strict=True):
            hits, tested = scores.get(person, (0, 0))
            scores[person] = hits + right, tested + 1
        return scores

    @lazy_property
    def roc(self) -> "Roc | None":
        genuine = self.own_distance[np.isfinite(self.own_distance)]
        return roc_curve(genuine, self.impostor) if len(genuine) and len(self.impostor) else None


@dataclass(frozen=True)
class Roc:
    false_accepts: Array
    true_accepts: Array
    thresholds: Array
    equal_error_rate: float


def evaluate(model: Recogniser, features: Array, people: Array) -> Evaluation:
    code_of = {name: code for code, name in enumerate(model.classes_.tolist())}
    codes = np.array([code_of.get(name, -1) for name in people.tolist()])
    kept_share = _MAX_IMPOSTOR_PAIRS / (len(codes) * len(code_of))
    random = np.random.default_rng(0)
    columns = np.arange(len(model.codes_))

    parts, at = [], 0
    for distances in model.distance_blocks(features):
        own = codes[at : at + len(distances), None]
        at += len(distances)
        own_distances = np.where(model.codes_ == own, distances, np.inf)
        own_nearest, best = own_distances.argmin(axis=1), own_distances.min(axis=1, keepdims=True)
        order = model.ranking_order(distances)
        own_place = np.take_along_axis(order, own_nearest[:, None], axis=1)
        ahead = (order < own_place) | ((order == own_place) & (columns < own_nearest[:, None]))
        first = order.argmin(axis=1)
        known = own[:, 0] >= 0
        to_others = np.where(model.codes_ == own, np.inf, distances)
        to_people = nearest_of_each(distances, model.codes_)
        impostor = to_people[np.arange(len(code_of)) != own]
        parts.append(
            (
                first,
                distances[np.arange(len(first)), first],
                np.where(known, own_nearest, -1),
                best[:, 0],
                np.where(known, ahead.sum(axis=1) + 1, np.inf),
                np.where(np.isfinite(to_others.min(axis=1)), to_others.argmin(axis=1), -1),
                impostor[random.random(len(impostor)) < kept_share],
            )
        )
    nearest, *rest = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Evaluation(people, model.people_[nearest], nearest, *rest)


def roc_curve(genuine: Array, impostor: Array) -> Roc:
    """Accept every claim up to a distance, and raise that distance from 0."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    # The curve turns only at genuine distances, so a point just before and at each one is exact.
    steps = np.unique(genuine)
    false_accepts, true_accepts = (
        np.column_stack(
            [np.searchsorted(values, steps, side) for side in ("left", "right")]
        ).ravel()
        / len(values)
        for values in (impostor, genuine)
    )
    false_accepts, true_accepts = np.r_[0, false_accepts, 1], np.r_[0, true_accepts, 1]
    crossing = np.interp(0, false_accepts - (1 - true_accepts), false_accepts)
    thresholds = np.r_[0, np.repeat(steps, 2), max(genuine[-1], impostor[-1])]
    return Roc(false_accepts, true_accepts, thresholds, float(crossing))


def confusions(evaluation: Evaluation) -> tuple[list[str], Array]:
    """Give the names, and a row (true, predicted, count) for each pair of them that occurs."""
    names = list(dict.fromkeys([*evaluation.people.tolist(), *evaluation.predicted.tolist()]))
    place = {name: at for at, name in enumerate(names)}
    outcomes = zip(evaluation.people.tolist(), evaluation.predicted.tolist(), strict=True)
    counts = Counter((place[true], place[predicted]) for true, predicted in outcomes)
    return names, np.array([(*pair, count) for pair, count in counts.items()])
