"""Measure how well distances part genuine pairs (one person) from impostor pairs (two people).

A pair is accepted if its distance is below the threshold. A pair in which a face could not be
found has an infinite distance, so it is never accepted.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec.evaluation.metrics import roc_curve

USUAL_RATES = (0.01, 0.001)  # of false matches, at which true accepts are reported
_LEAST_ERRORS = 3  # a rate is not measured on pairs that would give fewer errors
_CURVE_STEPS = 150


class ErrorRates(NamedTuple):
    false_match_rate: Array
    false_non_match_rate: Array


class FoldAccuracy(NamedTuple):
    mean: float
    standard_error: float
    folds: int


@dataclass(frozen=True, repr=False)
class Scores:
    """This holds the distances of the genuine pairs and of the impostor pairs, each sorted."""

    genuine: Array
    impostor: Array

    @classmethod
    def of(cls, distances: Array, same: Array) -> "Scores":
        genuine, impostor = distances[same], distances[~same]
        genuine.sort()
        impostor.sort()
        return cls(genuine, impostor)

    def errors_at(self, thresholds: Array | float) -> ErrorRates:
        limits = np.asarray(thresholds, self.genuine.dtype)  # or NumPy converts all the scores
        return ErrorRates(
            np.searchsorted(self.impostor, limits) / len(self.impostor),
            1 - np.searchsorted(self.genuine, limits) / len(self.genuine),
        )

    def threshold_for(self, false_match_rate: float) -> float:
        """Give the loosest threshold that accepts no more than this share of impostor pairs."""
        allowed = int(false_match_rate * len(self.impostor) + 1e-9)
        return float(self.impostor[min(allowed, len(self.impostor) - 1)])

    def true_accept_rate(self, false_match_rate: float) -> float | None:
        """Give the share of genuine pairs accepted at that rate, if there are enough pairs."""
        if false_match_rate * len(self.impostor) < _LEAST_ERRORS - 1e-9:
            return None
        return 1 - float(self.errors_at(self.threshold_for(false_match_rate))[1])

    @lazy_property
    def equal_error_rate(self) -> float:
        return roc_curve(self.genuine, self.impostor).equal_error_rate

    @property
    def finite(self) -> tuple[Array, Array]:
        """These are the genuine and the impostor distances of the pairs that have both faces."""
        genuine, impostor = (
            own[: np.searchsorted(own, np.array(np.inf, own.dtype))]
            for own in (self.genuine, self.impostor)
        )
        return genuine, impostor

    @lazy_property
    def d_prime(self) -> float:
        """This is the gap between the two means over their spread:  Δμ / √((σ₁² + σ₂²) / 2)."""
        genuine, impostor = self.finite
        spread = np.sqrt((genuine.var() + impostor.var()) / 2)
        return float((impostor.mean() - genuine.mean()) / max(spread, 1e-12))

    @lazy_property
    def curve_thresholds(self) -> Array:
        """These are a few hundred thresholds, which lie closest together where errors are rare."""
        genuine, impostor = self.finite
        low, high = (
            np.geomspace(1, len(own), _CURVE_STEPS).astype(int) for own in (impostor, genuine)
        )
        return np.union1d(impostor[low - 1], genuine[-high])

    def best_threshold(self) -> float:
        """Give the threshold that judges the most pairs rightly, midway between two distances."""
        steps = np.unique(np.concatenate(self.finite))
        thresholds = np.r_[steps[0], (steps[1:] + steps[:-1]) / 2, np.nextafter(steps[-1], np.inf)]
        false_matches, false_non_matches = self.errors_at(thresholds)
        errors = false_matches * len(self.impostor) + false_non_matches * len(self.genuine)
        return float(thresholds[errors.round().argmin()])


def fold_accuracy(distances: Array, same: Array, folds: Array) -> FoldAccuracy | None:
    """Score each fold at the best threshold for the other folds, as LFW's protocol does.

    There is no result unless the other folds always hold both kinds of pair.
    """
    accuracies = []
    for fold in np.unique(folds):
        own = folds == fold
        others = Scores.of(distances[~own], same[~own])
        if not all(map(len, others.finite)):
            return None
        accuracies.append(np.mean((distances[own] < others.best_threshold()) == same[own]))
    error = np.std(accuracies, ddof=1) / np.sqrt(len(accuracies))
    return FoldAccuracy(float(np.mean(accuracies)), float(error), len(accuracies))
