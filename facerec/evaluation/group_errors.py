"""Measure verification errors within one group of people, with intervals that resample people.

One person is in many pairs, so pairs are not independent. Drawing whole people again and again
gives intervals that are honest about how few of them there are.
"""

from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.evaluation.pairs import Pairs

LEAST_PEOPLE = 8
_RESAMPLINGS = 400


class Rate(NamedTuple):
    """This is the share of some pairs that are judged wrongly, with its 95% interval."""

    errors: int
    pairs: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.errors / self.pairs

    def __repr__(self) -> str:
        return f"{self.value:.2%} ({self.low:.2%} to {self.high:.2%})"


class GroupErrors(NamedTuple):
    """These are a group's errors. A rate is None where the group has no pair of that kind."""

    people: int
    false_matches: Rate | None
    false_non_matches: Rate | None

    @property
    def is_too_small(self) -> bool:
        return self.people < LEAST_PEOPLE


def errors_within(members: Array, people: Array, pairs: Pairs, accepted: Array) -> GroupErrors:
    """Measure the pairs in which both photos are members.

    members, people: for each photo, whether it is in the group, and its person's number.
    """
    inside = members[pairs.first] & members[pairs.second]
    own, accepted = pairs.some(inside), accepted[inside]
    present = np.unique(people[own.photos(len(people))])
    person = np.searchsorted(present, people).astype(np.uint16)
    first, second = person[own.first], person[own.second]
    drawn = np.random.default_rng(0).integers(0, max(len(present), 1), (_RESAMPLINGS, len(present)))
    times = np.array([np.bincount(row, minlength=len(present)) for row in drawn], np.float32)

    def impostor_pairs(chosen: Array) -> Array:
        counts = np.zeros((len(present), len(present)), np.float32)
        np.add.at(counts, (first[chosen], second[chosen]), np.float32(1))
        return ((times @ counts) * times).sum(axis=1)

    def genuine_pairs(chosen: Array) -> Array:
        return times @ np.bincount(first[chosen], minlength=len(present))

    rates = [
        _rate(int(wrong.sum()), int(kind.sum()), resampled(wrong), resampled(kind))
        for kind, wrong, resampled in (
            (~own.same, ~own.same & accepted, impostor_pairs),
            (own.same, own.same & ~accepted, genuine_pairs),
        )
    ]
    return GroupErrors(len(present), *rates)


def _rate(errors: int, pairs: int, resampled_errors: Array, resampled_pairs: Array) -> Rate | None:
    if not pairs:
        return None
    has_pairs = resampled_pairs > 0
    low, high = np.quantile(
        resampled_errors[has_pairs] / resampled_pairs[has_pairs], [0.025, 0.975]
    )
    # Resampling cannot show errors that were not seen. By the rule of three, up to three may hide.
    margin = min(1, 3 / pairs)
    return Rate(errors, pairs, min(float(low), 1 - margin), max(float(high), margin))
