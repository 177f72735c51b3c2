"""Run every method on the same random splits."""

import dataclasses
import time
from dataclasses import dataclass, field

import numpy as np

from facerec._support.cache import Memo
from facerec._support.threads import no_progress
from facerec.errors import FacerecError
from facerec.methods import METHODS, method_class
from facerec.pipeline.lab import Lab
from facerec.settings import Split


@dataclass
class MethodResult:
    """Per split: top-1 accuracy, and seconds from patches to predictions."""

    title: str
    accuracies: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    problem: str | None = None

    @property
    def mean(self) -> float:
        return float(np.mean(self.accuracies))

    @property
    def interval(self) -> tuple[float, float]:
        """Student's 95% interval for the mean over splits of these photos."""
        from scipy.special import stdtrit

        count = len(self.accuracies)
        half = stdtrit(count - 1, 0.975) * np.std(self.accuracies, ddof=1) / np.sqrt(count)
        return max(0.0, self.mean - half), min(1.0, self.mean + half)


@dataclass(frozen=True)
class Comparison:
    splits: int
    train_per_person: int
    results: list[MethodResult]


def compare_methods(lab: Lab, splits: int = 10) -> Comparison:
    """Each split has its own template, so nothing is fitted on its test photos."""
    results = {name: MethodResult(method_class(name).title) for name in METHODS}
    per_person = lab.dataset.train_per_person
    for number in range(splits):
        split = {
            "split": Split.RANDOM,
            "train_per_person": per_person,
            "seed": lab.settings.seed + number,
        }
        # With a memo of its own, no method is timed on what an earlier split left behind.
        trial = dataclasses.replace(lab.using(**split), memo=Memo(), progress=no_progress)
        trial.dataset.require_test()
        for name, result in results.items():
            started = time.perf_counter()
            try:
                accuracy = trial.using(method=name).evaluation.top(1)
            except FacerecError as problem:
                result.problem = str(problem)
                continue
            result.seconds.append(time.perf_counter() - started)
            result.accuracies.append(accuracy)
        lab.progress("Comparing methods", number + 1, splits)
    return Comparison(splits, per_person, list(results.values()))
