"""Turn distances into verdicts: by SFace's known distances, or by trials on the gallery."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec.evaluation import impostors
from facerec.evaluation.calibration import Calibration
from facerec.evaluation.grouping import COLLAGE
from facerec.evaluation.impostors import Impostors, cosine_at, distance_at
from facerec.evaluation.quality import quality_of
from facerec.evaluation.threshold import Threshold, find_threshold
from facerec.photos.photo import Points
from facerec.recognition.verdicts import ComparedFaces, Verdict, verdict_at

_UNSURE = "They are too far apart to be sure of, and too close to rule out."
_UNFAMILIAR = "These photos are unlike the gallery's, so its threshold does not hold for them."
_UNCLEAR = "One of these faces is too small or unclear to judge, or is no human face."


class Face(NamedTuple):
    """This is a face that is asked about: its crop, its features and, if known, its points."""

    crop: Array
    features: Array
    points: Points | None


class Judge(ABC):
    """This decides whether a distance is small enough, at one rate of false accepts."""

    @property
    @abstractmethod
    def threshold(self) -> Threshold:
        """This is the threshold for a good face's nearest match."""

    @property
    @abstractmethod
    def duplicates(self) -> Array:
        """These are the pairs (n, 2) of person numbers that seem to be one person."""

    @abstractmethod
    def thresholds(self, features: Array, points: Points | None, codes: Array) -> list[Threshold]:
        """Give the threshold that one face must pass to match each of these people."""

    @abstractmethod
    def is_poor(self, features: Array, points: Points | None) -> bool:
        """Tell whether a face that matches nobody is too poor to be called a stranger."""

    @abstractmethod
    def compare(self, faces: Sequence[Face], distance: float) -> ComparedFaces:
        """Say whether two faces at this distance are one person's."""

    @abstractmethod
    def is_collage(self, distance: float) -> bool:
        """Tell whether two faces of one photo are close enough to be one person's even so."""

    def verdict(
        self, features: Array, points: Points | None, code: int, distance: float
    ) -> Verdict:
        """Judge a face whose nearest match is that person, at that distance."""
        (threshold,) = self.thresholds(features, points, np.array([code]))
        verdict = verdict_at(distance, threshold)
        if verdict is not Verdict.KNOWN and self.is_poor(features, points):
            return Verdict.UNCLEAR
        return verdict


@dataclass(frozen=True)
class TrialJudge(Judge):
    """This judges a method whose distances mean something only within one gallery."""

    calibration: Calibration | None
    rate: float
    people: int

    @lazy_property
    def threshold(self) -> Threshold:
        trials = self.calibration.matches if self.calibration else None
        return find_threshold(trials, self.rate, self.people)

    @lazy_property
    def pair_threshold(self) -> Threshold:
        """This is twice as strict, as photos that are brought together often share a room."""
        trials = self.calibration.pairs if self.calibration else None
        return find_threshold(trials, self.rate / 2, self.people)

    @property
    def duplicates(self) -> Array:
        return self.calibration.duplicates if self.calibration else np.empty((0, 2), int)

    def thresholds(self, features: Array, points: Points | None, codes: Array) -> list[Threshold]:
        return [self.threshold] * len(codes)

    def is_poor(self, features: Array, points: Points | None) -> bool:
        return False

    def is_collage(self, distance: float) -> bool:
        return verdict_at(distance, self.pair_threshold) is Verdict.KNOWN

    def compare(self, faces: Sequence[Face], distance: float) -> ComparedFaces:
        threshold = self.pair_threshold
        if self.calibration and threshold.trials:
            familiarity = self.calibration.familiarity
            if not (familiarity and familiarity.holds(np.array([face.crop for face in faces]))):
                return ComparedFaces(None, distance, _UNFAMILIAR, threshold)
        if threshold.problem:
            return ComparedFaces(None, distance, threshold.problem, threshold)
        return _compared(distance, threshold)


@dataclass(frozen=True)
class NetworkJudge(Judge):
    """This judges SFace's distances, more strictly for look-alikes and for poor faces."""

    impostors: Impostors
    rate: float

    @lazy_property
    def threshold(self) -> Threshold:
        return self.impostors.match_threshold(self.rate)

    @property
    def duplicates(self) -> Array:
        return self.impostors.duplicates(self.rate)

    def thresholds(self, features: Array, points: Points | None, codes: Array) -> list[Threshold]:
        (penalty,) = quality_of(features[None], [points]).penalties
        least = np.maximum(self._least_cosines[codes], self._usual_cosine + penalty)
        return [self.threshold.tightened_to(limit) for limit in distance_at(least).tolist()]

    def is_poor(self, features: Array, points: Points | None) -> bool:
        return bool(quality_of(features[None], [points]).is_poor[0])

    def is_collage(self, distance: float) -> bool:
        return bool(cosine_at(distance) > COLLAGE)

    def compare(self, faces: Sequence[Face], distance: float) -> ComparedFaces:
        embeddings = np.array([face.features for face in faces])
        quality = quality_of(embeddings, [face.points for face in faces])
        usual = threshold = self._usual_pair_threshold
        if self.impostors.are_like_gallery(embeddings):
            threshold = self._gallery_pair_threshold
        assert usual.accept is not None
        limit = distance_at(cosine_at(usual.accept) + quality.penalties.max())
        answer = _compared(distance, threshold.tightened_to(float(limit)))
        if not answer.same and quality.is_poor.any():
            return ComparedFaces(None, distance, _UNCLEAR, answer.threshold)
        return answer

    @lazy_property
    def _least_cosines(self) -> Array:
        return self.impostors.least_cosines(self.rate)

    @lazy_property
    def _usual_cosine(self) -> float:
        return self.impostors.usual_cosine(self.rate)

    @lazy_property
    def _usual_pair_threshold(self) -> Threshold:
        return impostors.pair_threshold(impostors.USUAL, self.rate)

    @lazy_property
    def _gallery_pair_threshold(self) -> Threshold:
        return impostors.pair_threshold(self.impostors.to_photos, self.rate)


def _compared(distance: float, threshold: Threshold) -> ComparedFaces:
    verdict = verdict_at(distance, threshold)
    if verdict is Verdict.UNSURE:
        return ComparedFaces(None, distance, _UNSURE, threshold)
    return ComparedFaces(verdict is Verdict.KNOWN, distance, None, threshold)
