"""Describe a result that is kept with its workspace."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

from facerec.methods import method_class
from facerec.photos.names.spelling import MAX_NAME_LENGTH, clean_name
from facerec.settings import Settings

MOST_RUNS = 50
_FORMER_DLIB_TITLE = "Network"  # stored runs have it, so no method may take this title again


class RunKind(StrEnum):
    EVALUATION = "evaluation"
    COMPARISON = "comparison"  # of all methods
    LEARNING = "learning"  # accuracy against the number of training photos


class Run(NamedTuple):
    """This is a kept experiment. `photos` is the content key that the collection had then."""

    kind: RunKind
    name: str
    created: str
    photos: str
    settings: Settings
    scores: list["Score"]


class Score(NamedTuple):
    """This is one method's accuracy on each split and, for eigenfaces, from k = `first_k` on."""

    method: str
    train_per_person: int
    tests: int
    accuracies: list[float]
    seconds: list[float]
    problem: str = ""
    first_k: int = 1
    by_k: tuple[float, ...] = ()
    ks: tuple[int, ...] = ()  # for eigenfaces, the k on each split


def run_as_json(run: Run) -> dict[str, Any]:
    scores = [score._asdict() for score in run.scores]
    return run._asdict() | {"settings": run.settings.as_dict(), "scores": scores}


def run_from_json(entry: dict[str, Any]) -> Run:
    """Read a run. It raises KeyError, TypeError or ValueError unless the run is whole."""
    scores = [
        Score(
            str(score["method"]),
            int(score["train_per_person"]),
            int(score["tests"]),
            [float(value) for value in score["accuracies"]],
            [float(value) for value in score["seconds"]],
            str(score["problem"]),
            int(score["first_k"]),
            tuple(map(float, score["by_k"])),
            tuple(map(int, score.get("ks", ()))),
        )
        for score in entry["scores"]
    ]
    if not scores or not all(score.problem or score.accuracies for score in scores):
        raise ValueError("a run has no scores")
    about = clean_name(entry["name"]), str(entry["created"]), str(entry["photos"])
    run = Run(RunKind(entry["kind"]), *about, Settings(**entry["settings"]), scores)
    return _with_dlib_named(run)


def _with_dlib_named(run: Run) -> Run:
    """Give a run from before SFace the name that dlib's network has now."""
    if all(score.method != _FORMER_DLIB_TITLE for score in run.scores):
        return run
    scores = [
        score._replace(method=method_class("dlib").title)
        if score.method == _FORMER_DLIB_TITLE
        else score
        for score in run.scores
    ]
    if run.settings.method == "network":
        run = run._replace(settings=run.settings.changed(method="dlib"))
    return run._replace(scores=scores)


def without_names(run: Run, names: Collection[str]) -> Run:
    """Give a run whose title and messages mention none of these people."""
    if not (alternatives := "|".join(map(re.escape, sorted(filter(None, names), key=len)[::-1]))):
        return run
    mention = re.compile(rf"(?<!\w)({alternatives})(?!\w)", re.IGNORECASE)
    scores = [score._replace(problem=mention.sub("someone", score.problem)) for score in run.scores]
    return run._replace(name=mention.sub("someone", run.name)[:MAX_NAME_LENGTH], scores=scores)
