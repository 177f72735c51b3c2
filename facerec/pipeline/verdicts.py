"""Say who a face is, or that it is nobody known, and whether two faces are one person."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from facerec.errors import FacerecError
from facerec.evaluation.calibration import Trials
from facerec.photos.photo import Photo
from facerec.pipeline.lab import Lab
from facerec.pipeline.queries import Query


class Verdict(StrEnum):
    KNOWN = "known"
    STRANGER = "stranger"
    NO_FACE = "no face"
    UNCALIBRATED = "uncalibrated"


@dataclass(frozen=True)
class Threshold:
    """The distance to accept below, or why there is none."""

    scale: Trials | None = None
    threshold: float | None = None
    problem: str | None = None

    def accepts(self, distance: float) -> bool | None:
        return None if self.threshold is None else distance < self.threshold

    def score(self, distance: float) -> float | None:
        return self.scale.score(distance) if self.scale else None


@dataclass(frozen=True)
class Match:
    photo: Photo
    position: int  # in the plan
    distance: float
    score: float | None


@dataclass(frozen=True)
class Identification:
    verdict: Verdict
    matches: list[Match]
    rule: Threshold

    @property
    def person(self) -> str | None:
        """Where the gallery is too small to judge strangers, the nearest person."""
        named = self.verdict in (Verdict.KNOWN, Verdict.UNCALIBRATED)
        return self.matches[0].photo.person if named else None

    @property
    def headline(self) -> str:
        return {
            Verdict.KNOWN: f"This is {self.person}",
            Verdict.STRANGER: "Nobody I know",
            Verdict.NO_FACE: "This does not look like a face",
            Verdict.UNCALIBRATED: f"Nearest match: {self.person}",
        }[self.verdict]


def threshold_for(lab: Lab, pairs: bool = False) -> Threshold:
    lab.model  # noqa: B018  (a failure to train is an error, not a lack of calibration)
    try:
        scale = lab.calibration.pairs if pairs else lab.calibration.matches
        return Threshold(scale, scale.threshold(lab.settings.false_accept_rate))
    except FacerecError as problem:
        return Threshold(problem=str(problem))


def identify(lab: Lab, query: Query, top: int = 5) -> Identification:
    rule, model = threshold_for(lab), lab.model
    ranking = model.rank_features(model.features(query.seen[None]), top)
    positions = lab.dataset.train[ranking.indices[0]].tolist()
    matches = [
        Match(lab.dataset.photos[at], at, distance, rule.score(distance))
        for at, distance in zip(positions, ranking.distances[0].tolist(), strict=True)
    ]
    accepted = rule.accepts(matches[0].distance)
    if accepted:  # a close match outweighs a detector that missed the face
        verdict = Verdict.KNOWN
    elif not query.looks_like_face:
        verdict = Verdict.NO_FACE
    else:
        verdict = Verdict.UNCALIBRATED if accepted is None else Verdict.STRANGER
    return Identification(verdict, matches, rule)


def compare(lab: Lab, first: Query, second: Query) -> tuple[float, Threshold]:
    """The distance between two faces, and the rule that says whether they are one person."""
    features = lab.model.features(np.array([first.seen, second.seen]))
    return float(lab.model.distances_between(features)[0, 1]), threshold_for(lab, pairs=True)
