"""Turn trials into the two distances that verdicts hang on."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from facerec._support.arrays import Array
from facerec.evaluation.calibration import MIN_PEOPLE, Trials

SELDOM = 0.025  # the share of a person's own photos that may be taken for nobody's
_SCORED_RATES = np.r_[np.geomspace(1e-4, 0.01, 20, endpoint=False), np.arange(1, 100) / 100]


@dataclass(frozen=True)
class Threshold:
    """This holds the two distances that verdicts hang on.

    accept: below it, two faces are one person's.  refuse: from it on, they are not.

    Between the two it is unsure. problem: why there is no threshold, or why it says little.
    rates, distances: shares of strangers, and the distance that each share comes within.
    """

    accept: float | None = None
    refuse: float = math.inf
    problem: str | None = None
    trials: Trials | None = None
    rates: Array = field(default_factory=lambda: np.empty(0))
    distances: Array = field(default_factory=lambda: np.empty(0))

    @property
    def tells_strangers(self) -> bool:
        return self.accept is not None and self.problem is None

    def score(self, distance: float) -> float | None:
        """Give the share of strangers who would not come this close."""
        rates = self.rates[self.distances > distance]
        return None if self.accept is None else round(1 - float(rates.min(initial=1)), 6)

    def accept_at(self, rate: float) -> float:
        """Give the distance for another share of strangers, or for the least that is known."""
        return float(self.distances[self.rates <= rate].max(initial=self.distances[0]))

    def tightened_to(self, accept: float) -> "Threshold":
        """Give this threshold with a lower distance to accept, and with scores to match."""
        if self.accept is None or accept >= self.accept:
            return self
        return replace(self, accept=accept, distances=self.distances - (self.accept - accept))


def t_quantile(freedom: int, share: float | Array) -> Array:
    """Give the value of Student's t below which that share lies."""
    from scipy.special import stdtrit

    return stdtrit(freedom, share)


def scored_rates(rate: float) -> Array:
    """Give the shares of strangers that scores are told in, with this one among them."""
    return np.union1d(_SCORED_RATES, [rate])


def find_threshold(trials: Trials | None, rate: float, people: int) -> Threshold:
    """Give the threshold that accepts this share of strangers, or say why there is none."""
    if trials is None or not len(trials.different):
        return Threshold(
            problem=f"This method can rank these photos, but cannot tell a stranger from someone "
            f"known. That takes {MIN_PEOPLE} people to practise on, and this gallery has {people}."
        )
    rates = scored_rates(rate)
    resolved = rates * trials.coverage * (len(trials.different) + 1) >= 1 - 1e-9
    if not resolved[rates == rate].all():
        return Threshold(
            problem=f"Holding false accepts to {rate * 100:g}% takes at least "
            f"{math.ceil(1 / (rate * trials.coverage)) - 1} trials with strangers, and these "
            f"training photos give {len(trials.different)}. Add photos, or allow a higher rate."
        )
    rates = rates[resolved]
    distances = _from_trials(trials, rates)

    accept = float(distances[rates == rate][0])
    if len(trials.same) and (named := np.mean(trials.same < accept)) < 0.5:
        # Such a threshold tells kinds of photo apart rather than people, and fails on other kinds.
        accept = float(trials.different[0] / 2)
        problem = (
            "This method can rank these photos, but cannot tell a stranger from someone known. A "
            f"threshold that keeps strangers out lets in only {named:.0%} of known people's photos."
        )
        return Threshold(accept, math.inf, problem, trials, rates, distances)
    refuse = max(accept, _seldom_beyond(trials.same))
    return Threshold(accept, refuse, None, trials, rates, distances)


def _from_trials(trials: Trials, rates: Array) -> Array:
    """Give the distance that each of these shares of strangers comes within.

    A new stranger is under the j-th of m trials with probability j / (m + 1).

    One person's photos tend to fall together, so with few people the lowest trials understate the
    risk. Student's prediction for one more person then counts too, where it is more cautious.
    """
    different, people, rates = trials.different, trials.people, rates * trials.coverage
    spread = different.std() * math.sqrt((people + 1) / (people - 1))
    predicted = different.mean() + t_quantile(people - 1, rates) * spread
    places = np.floor(rates * (len(different) + 1) + 1e-9).astype(int)
    counted = np.where(places > 0, different[places - 1], np.minimum(predicted, different[0]))
    cautious = counted - min(1, 10 / people) ** 2 * np.maximum(counted - predicted, 0)
    return np.maximum.accumulate(np.maximum(cautious, different[0] / 2))


def _seldom_beyond(own: Array) -> float:
    """Give the distance that a person's own photos seldom pass, or infinity if few were seen."""
    if len(own) < 5:
        return math.inf
    predicted = own.mean() + t_quantile(len(own) - 1, 1 - SELDOM) * own.std(ddof=1)
    return float(max(predicted, np.quantile(own, 1 - SELDOM)))
