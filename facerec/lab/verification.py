"""Hold a method's scores on pairs of photos, and all that follows from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.markup import titled_table
from facerec.evaluation.group_errors import GroupErrors, errors_within
from facerec.evaluation.pairs import Pairs
from facerec.evaluation.verification import USUAL_RATES, FoldAccuracy, Scores, fold_accuracy
from facerec.photos.photo import Photo

_MOST_GROUPS = 50
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Verification:
    """This is one method's result on some pairs. `distances` has an entry for each pair.

    photos, people: what the pairs' numbers stand for, and a number for each one's person.
    threshold: Compare's, if the method has one that does not come from these photos.
    """

    method: str
    title: str
    photos: Sequence[Photo]
    people: Array
    pairs: Pairs
    distances: Array
    threshold: float | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Verification: {self.title}, {len(self.pairs):,} pairs, EER {self.eer:.2%}>"

    def _repr_html_(self) -> str:
        rows = [{"measure": name, "value": value} for name, value in self.summary().items()]
        return titled_table(self.title, rows)

    @lazy_property
    def scores(self) -> Scores:
        return Scores.of(self.distances, self.pairs.same)

    @property
    def eer(self) -> float:
        return self.scores.equal_error_rate

    @property
    def d_prime(self) -> float:
        return self.scores.d_prime

    @property
    def tar_at_far(self) -> dict[float, float | None]:
        return {rate: self.scores.true_accept_rate(rate) for rate in USUAL_RATES}

    @lazy_property
    def accuracy(self) -> FoldAccuracy | None:
        folds = self.pairs.folds
        return None if folds is None else fold_accuracy(self.distances, self.pairs.same, folds)

    @property
    def usual_threshold(self) -> float:
        """This is Compare's threshold or, without one, that for 1% of false matches."""
        return self.threshold or self.scores.threshold_for(USUAL_RATES[0])

    def summary(self) -> dict[str, str]:
        """Give the main figures in words."""
        figures = {
            "Genuine pairs": f"{len(self.scores.genuine):,}",
            "Impostor pairs": f"{len(self.scores.impostor):,}",
            "Equal error rate over pairs (EER)": f"{self.eer:.2%}",
            "Separation (d′)": f"{self.d_prime:.2f}",
        }
        for rate, accepted in self.tar_at_far.items():
            name = f"True accepts at {100 * rate:g}% false accepts (TAR at FAR)"
            figures[name] = "too few pairs" if accepted is None else f"{accepted:.2%}"
        if self.accuracy:
            mean, error, folds = self.accuracy
            figures[f"Accuracy over {folds} folds ± standard error"] = f"{mean:.2%} ± {error:.2%}"
        if self.threshold:
            false_matches, false_non_matches = self.scores.errors_at(self.threshold)
            figures["False matches at Compare's threshold"] = f"{false_matches:.2%}"
            figures["False non-matches at Compare's threshold"] = f"{false_non_matches:.2%}"
        return figures

    def worst(self, same: bool, count: int) -> Array:
        """Give the numbers of the farthest genuine pairs, or of the nearest impostor pairs."""
        genuine, impostor = self.scores.finite
        if same:
            bad = (self.distances >= genuine[-count:][0]) & (self.distances <= genuine[-1])
        else:
            bad = self.distances <= impostor[:count][-1]
        found = np.flatnonzero(bad & (self.pairs.same == same))
        badness = self.distances[found] if same else -self.distances[found]
        return found[np.argsort(-badness, kind="stable")[:count]]

    def by_group(self, values: Array, threshold: float | None = None) -> dict[str, GroupErrors]:
        """Give the errors within each group, given each photo's value of a tag or ""."""
        accepted = self.distances < (self.usual_threshold if threshold is None else threshold)
        common = Counter(filter(None, values.tolist())).most_common(_MOST_GROUPS)
        return {
            value: errors_within(values == value, self.people, self.pairs, accepted)
            for value, _ in common
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """Give a row for each pair. Its distance is empty if a face is missing."""
        pairs, paths = self.pairs, [photo.path for photo in self.photos]
        folds = np.broadcast_to("", len(pairs)) if pairs.folds is None else pairs.folds
        for start in range(0, len(pairs), _ROWS_AT_ONCE):
            columns = pairs.first, pairs.second, pairs.same, folds, self.distances
            cells = (column[start : start + _ROWS_AT_ONCE].tolist() for column in columns)
            for first, second, same, fold, distance in zip(*cells, strict=True):
                yield {
                    "first": paths[first],
                    "second": paths[second],
                    "same": int(same),
                    "fold": fold,
                    "distance": distance if distance < np.inf else "",
                }
