"""Describe the answers that an identifier gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec._support.markup import titled_table
from facerec.evaluation.threshold import Threshold
from facerec.photos.photo import Points

_MATCHES_IN_A_NOTEBOOK = 15


class Verdict(StrEnum):
    KNOWN = "known"
    UNSURE = "unsure"
    STRANGER = "stranger"
    UNCLEAR = "unclear"
    NO_FACE = "no face"
    UNCALIBRATED = "uncalibrated"


def verdict_at(distance: float, threshold: Threshold) -> Verdict:
    if threshold.accept is None:
        return Verdict.UNCALIBRATED
    if distance < threshold.accept:
        return Verdict.KNOWN
    return Verdict.UNSURE if distance < threshold.refuse else Verdict.STRANGER


class VerdictCounts(NamedTuple):
    """These count the test photos by their verdict. Unclear faces count as unsure."""

    named_rightly: int
    named_wrongly: int
    unsure: int
    refused: int

    @classmethod
    def of(cls, given: Sequence[Verdict], right: Array) -> "VerdictCounts":
        verdicts = np.array(given)
        named = verdicts == Verdict.KNOWN
        kinds = (
            named & right,
            named & ~right,
            np.isin(verdicts, [Verdict.UNSURE, Verdict.UNCLEAR]),
            verdicts == Verdict.STRANGER,
        )
        return cls(*(int(kind.sum()) for kind in kinds))

    def __str__(self) -> str:
        return ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in self._asdict().items())


@dataclass(frozen=True)
class Match:
    """This is one gallery photo, with its place in the gallery and the threshold for its person."""

    path: str
    person: str
    distance: float
    score: float | None
    index: int
    threshold: Threshold = field(repr=False, compare=False)


@dataclass(frozen=True, eq=False)
class EmbeddedFace:
    """This is one face's points (5, 2), if they are known, and the vector that describes it."""

    points: Array | None
    embedding: Array

    def __repr__(self) -> str:
        return f"<EmbeddedFace: {len(self.embedding):,} numbers>"


@dataclass(frozen=True)
class IdentifiedFace:
    verdict: Verdict
    points: Points | None
    matches: list[Match]

    def __repr__(self) -> str:
        return f"<IdentifiedFace: {self.headline}>"

    def _repr_html_(self) -> str:
        rows = [
            {"person": match.person, "photo": match.path, "distance": f"{match.distance:.4g}"}
            for match in self.matches[:_MATCHES_IN_A_NOTEBOOK]
        ]
        return titled_table(self.headline, rows)

    @property
    def person(self) -> str | None:
        """Give the person who is named: the nearest, even where strangers cannot be judged."""
        named = self.verdict in (Verdict.KNOWN, Verdict.UNCALIBRATED)
        return self.matches[0].person if named else None

    @property
    def recognised(self) -> str | None:
        """Give the person if the face is known. Unlike `person`, this is never a mere guess."""
        return self.person if self.verdict is Verdict.KNOWN else None

    @property
    def headline(self) -> str:
        closest = self.matches[0].person if self.matches else None
        return {
            Verdict.KNOWN: f"This is {closest}",
            Verdict.UNSURE: f"Closest: {closest}, but not sure",
            Verdict.STRANGER: "Nobody I know",
            Verdict.UNCLEAR: "Too unclear to judge",
            Verdict.NO_FACE: "This does not look like a face",
            Verdict.UNCALIBRATED: f"Nearest match: {closest}",
        }[self.verdict]


@dataclass(frozen=True)
class ComparedFaces:
    """This says whether two faces are one person's. `same` is None where it cannot tell."""

    same: bool | None
    distance: float | None = None
    reason: str | None = None
    threshold: Threshold | None = field(default=None, repr=False, compare=False)

    @property
    def headline(self) -> str:
        return {True: "The same person", False: "Different people", None: "Cannot tell"}[self.same]
