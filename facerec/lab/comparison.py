"""Run the experiments that are kept: one evaluation, or every method on the same splits."""

import dataclasses
import time
from datetime import datetime

import numpy as np

from facerec._support.cache import Memo
from facerec._support.threads import no_progress
from facerec.errors import FacerecError
from facerec.evaluation.threshold import t_quantile
from facerec.lab.lab import Lab
from facerec.methods import AUTO, METHODS
from facerec.methods.eigenfaces import Eigenfaces
from facerec.options import options_of
from facerec.photos.names.spelling import clean_name
from facerec.runs import Run, RunKind, Score
from facerec.settings import Settings, Split

_LEARNING_SPLITS, _LEARNING_STEPS = 3, 6


def settings_in_use(lab: Lab) -> Settings:
    """Give the settings with nothing left to "auto", and only the running method's options."""
    dataset, model = lab.dataset, lab.model
    own = {o.name: getattr(lab.settings, o.name) for o in options_of(type(model))}
    if isinstance(model, Eigenfaces):
        own |= {"components": model.n_components_, "variance": Settings().variance}
    counted = dataset.split in (Split.FIRST, Split.RANDOM)
    return Settings(
        lab.method,
        lab.settings.align if lab.crops.typical else dataset.alignment,
        dataset.split,
        dataset.train_per_person if counted else None,
        lab.settings.seed if dataset.split is Split.RANDOM else 0,
        face_size=lab.settings.face_size,
        **own,
    )


def within_rank(lab: Lab) -> Lab:
    """Give the lab with eigenfaces, and with no more of them than its training photos allow."""
    model = lab.eigenspace.model
    return lab.using(
        method="eigenfaces", components=model.n_components_, drop_first=model.drop_first
    )


def evaluation_run(lab: Lab, name: str) -> Run:
    dataset, curve = lab.dataset, lab.accuracy_by_k if lab.method == "eigenfaces" else {}
    score = Score(
        lab.model.title,
        dataset.train_per_person,
        len(dataset.test),
        [lab.evaluation.top(1)],
        [],
        first_k=min(curve, default=1),
        by_k=tuple(curve.values()),
    )
    return _run(RunKind.EVALUATION, name, lab, settings_in_use(lab), [score])


def compare_methods(lab: Lab, splits: int = 10) -> Run:
    """Score every method on random splits. Each split has its own template."""
    scores = _on_random_splits(lab, [lab.dataset.train_per_person], splits, timed=True)
    return _run(RunKind.COMPARISON, "All methods", lab, lab.settings.changed(method=AUTO), scores)


def learning_curves(lab: Lab) -> Run:
    """Score every method from one training photo each up to all but one of a typical person's."""
    counts = np.unique(lab.dataset.people, return_counts=True)[1]
    most = max(1, int(np.median(counts)) - 1)
    steps = np.unique(np.geomspace(1, most, _LEARNING_STEPS + 1).round().astype(int)).tolist()
    scores = _on_random_splits(lab, steps, _LEARNING_SPLITS, timed=False)
    return _run(RunKind.LEARNING, "Training photos", lab, lab.settings.changed(method=AUTO), scores)


def interval(score: Score) -> tuple[float, float]:
    """Give Student's 95% interval for the mean over splits of these photos."""
    count, mean = len(score.accuracies), float(np.mean(score.accuracies))
    half = t_quantile(count - 1, 0.975) * np.std(score.accuracies, ddof=1) / np.sqrt(count)
    return max(0.0, mean - half), min(1.0, mean + half)


def _on_random_splits(lab: Lab, train_counts: list[int], splits: int, timed: bool) -> list[Score]:
    scores: dict[tuple[str, int], Score] = {}
    trials, memo = [(count, number) for count in train_counts for number in range(splits)], Memo()
    for done, (count, number) in enumerate(trials, 1):
        split = lab.using(
            split=Split.RANDOM, train_per_person=count, seed=lab.settings.seed + number
        )
        # With a memo of its own, no method is timed on what an earlier split left behind.
        trial = dataclasses.replace(split, memo=Memo() if timed else memo, progress=no_progress)
        tests = len(trial.dataset.require_test())
        for name in compared_methods(lab.settings):
            empty = Score(lab.settings.method_class(name).title, count, tests, [], [])
            score, started = scores.setdefault((name, count), empty), time.perf_counter()
            try:
                tried = within_rank(trial) if name == "eigenfaces" else trial.using(method=name)
                score.accuracies.append(tried.evaluation.top(1))
                if isinstance(tried.model, Eigenfaces):
                    scores[name, count] = score._replace(ks=(*score.ks, tried.model.n_components_))
            except FacerecError as problem:
                scores[name, count] = score._replace(problem=str(problem))
            score.seconds.append(time.perf_counter() - started)
        lab.progress("Comparing methods", done, len(trials))
    return list(scores.values())


def compared_methods(settings: Settings) -> list[str]:
    """Give every method, except one that is only there on request and has not been downloaded."""
    methods = {name: settings.method_class(name) for name in METHODS}
    return [
        name
        for name, method in methods.items()
        if method.automatic or not method.asset or method.asset.find()
    ]


def _run(kind: RunKind, name: str, lab: Lab, settings: Settings, scores: list[Score]) -> Run:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    photos = lab.collection.content_key
    return Run(kind, clean_name(name), now, photos, settings.without_paths(), scores)
