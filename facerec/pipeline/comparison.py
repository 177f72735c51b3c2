"""Run every method on the same random splits."""

import dataclasses
import time
from dataclasses import dataclass, field

import numpy as np

from facerec._support.cache import Memo
from facerec._support.threads import no_progress
from facerec.errors import FacerecError
from facerec.pipeline.lab import Lab, method_class
from facerec.settings import METHODS


@dataclass
class MethodResult:
    """Per split: top-1 accuracy, and seconds for features, fit and predict."""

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
    scratch = dataclasses.replace(lab, memo=Memo(), progress=no_progress)
    for number in range(splits):
        trial = scratch.using(
            split="random", train_per_person=per_person, seed=lab.settings.seed + number
        )
        train, test, people = trial.dataset.train, trial.test, trial.dataset.people
        framed = {}
        for name, result in results.items():
            method = trial.using(method=name)
            if method.cropper not in framed:
                framed[method.cropper] = trial.faces(range(len(people)), method.cropper)
            faces, model = framed[method.cropper], method.untrained()
            started = time.perf_counter()
            try:
                accuracy = model.fit(faces[train], people[train]).score(faces[test], people[test])
            except FacerecError as problem:
                result.problem = str(problem)
                continue
            result.seconds.append(time.perf_counter() - started)
            result.accuracies.append(accuracy)
        lab.progress("Comparing methods", number + 1, splits)
    return Comparison(splits, per_person, list(results.values()))
