"""The answers that an identifier gives."""

from dataclasses import dataclass
from enum import StrEnum

from facerec.evaluation.calibration import Trials
from facerec.photos.photo import Points


class Verdict(StrEnum):
    KNOWN = "known"
    STRANGER = "stranger"
    NO_FACE = "no face"
    UNCALIBRATED = "uncalibrated"


@dataclass(frozen=True)
class Threshold:
    """The distance to accept below, and the trials that it comes from; or why there is none."""

    trials: Trials | None = None
    distance: float | None = None
    problem: str | None = None

    def accepts(self, distance: float) -> bool | None:
        return None if self.distance is None else distance < self.distance

    def score(self, distance: float) -> float | None:
        return self.trials.score(distance) if self.trials else None


@dataclass(frozen=True)
class Match:
    """index: in the identifier's gallery."""

    path: str
    person: str
    distance: float
    score: float | None
    index: int


@dataclass(frozen=True)
class IdentifiedFace:
    verdict: Verdict
    points: Points | None
    matches: list[Match]

    @property
    def person(self) -> str | None:
        """Where the gallery is too small to judge strangers, the nearest person."""
        named = self.verdict in (Verdict.KNOWN, Verdict.UNCALIBRATED)
        return self.matches[0].person if named else None

    @property
    def headline(self) -> str:
        return {
            Verdict.KNOWN: f"This is {self.person}",
            Verdict.STRANGER: "Nobody I know",
            Verdict.NO_FACE: "This does not look like a face",
            Verdict.UNCALIBRATED: f"Nearest match: {self.person}",
        }[self.verdict]


@dataclass(frozen=True)
class ComparedFaces:
    """same: None where it cannot tell, for the `reason` given."""

    same: bool | None
    distance: float | None = None
    reason: str | None = None

    @property
    def headline(self) -> str:
        return {True: "The same person", False: "Different people", None: "Cannot tell"}[self.same]
