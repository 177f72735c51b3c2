"""One trained model: the crop, the recogniser, the names and the threshold together."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.files import appearing_whole
from facerec.alignment.cropper import Cropper
from facerec.assets import YUNET, find_detector
from facerec.errors import FacerecError
from facerec.evaluation.calibration import Calibration
from facerec.evaluation.metrics import Evaluation, evaluate
from facerec.evaluation.threshold import Threshold, find_threshold
from facerec.methods.recogniser import Recogniser
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.listing import Hints
from facerec.photos.photo import Points
from facerec.photos.single import PhotoSource, open_photo, points_beside
from facerec.pipeline.queries import (
    Query,
    detected_queries,
    query_at,
    unaligned_queries,
)
from facerec.pipeline.typical import TypicalFace
from facerec.pipeline.verdicts import ComparedFaces, IdentifiedFace, Match, Verdict, verdict_at
from facerec.settings import Align, Settings


class GalleryPhoto(NamedTuple):
    path: str
    person: str


@dataclass(frozen=True, eq=False, repr=False)
class Identifier:
    """The last three parts are asked for only when needed, as they take time to work out.

    calibration: None where the gallery is too small.  typical_face: None for an aligned gallery.
    given_points: by the digest of a picture's pixels, for queries that are known photos.
    """

    settings: Settings
    cropper: Cropper
    recogniser: Recogniser
    gallery: tuple[GalleryPhoto, ...]
    calibration: Callable[[], Calibration | None]
    typical_face: Callable[[], TypicalFace | None]
    given_points: Callable[[], Mapping[str, Points]]

    @classmethod
    def train(
        cls,
        data: str | os.PathLike[str],
        settings: Settings | None = None,
        hints: Hints | None = None,
    ) -> "Identifier":
        """On a folder, a zip or an export: every photo, except those in a Test/ folder."""
        from facerec.pipeline.lab import Lab

        return Lab.from_path(data, settings, download=True, hints=hints).enrolled().identifier

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Identifier":
        from facerec.pipeline.model_file import read_model

        return read_model(Path(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        from facerec.pipeline.model_file import write_model

        with appearing_whole(Path(path)) as partial, partial.open("wb") as file:
            write_model(self, file)

    def __repr__(self) -> str:
        return f"<Identifier: {self.recogniser.title}, {len(self.people)} people>"

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(photo.person for photo in self.gallery))

    @lazy_property
    def threshold(self) -> Threshold:
        """For a face's nearest match."""
        trials = found.matches if (found := self.calibration()) else None
        usual, rate = self.recogniser.usual_for_matches, self.settings.false_accept_rate
        return find_threshold(trials, usual, rate, len(self.people))

    @lazy_property
    def pair_threshold(self) -> Threshold:
        """Twice as strict: two photos that are brought together often share a room or a smile."""
        usual, rate = self.recogniser.usual_for_pairs, self.settings.false_accept_rate / 2
        trials = found.pairs if not usual and (found := self.calibration()) else None
        return find_threshold(trials, usual, rate, len(self.people))

    @property
    def twins(self) -> list[tuple[str, str]]:
        """Pairs of names that seem to be one person's."""
        pairs = found.twins.tolist() if (found := self.calibration()) else []
        return [tuple(self.recogniser.classes_[pair].tolist()) for pair in pairs]

    @property
    def notes(self) -> list[str]:
        """What limits its verdicts."""
        twins = [
            f"{a} and {b} look like one person. If they are, merge them." for a, b in self.twins
        ]
        return [*filter(None, [self.threshold.problem]), *twins[:5]]

    def identify(self, photo: PhotoSource, top: int = 5) -> list[IdentifiedFace]:
        """Each face, largest first. A photo without one gets the one verdict "no face"."""
        image = open_photo(photo)
        return self.identify_decoded(image, partial(points_beside, photo, image), top)

    def identify_decoded(
        self, image: DecodedPhoto, given: Callable[[], Points | None], top: int = 5
    ) -> list[IdentifiedFace]:
        """given: the points that came with it, asked for only if they would be used."""
        faces = [self.identify_face(query, top) for query in self._queries_in(image, given)]
        return faces or [IdentifiedFace(Verdict.NO_FACE, None, [])]

    def compare(self, first: PhotoSource, second: PhotoSource) -> ComparedFaces:
        """The largest face of each photo."""
        opened = ((photo, open_photo(photo)) for photo in (first, second))
        both = [self._queries_in(im, partial(points_beside, at, im))[:1] for at, im in opened]
        if not all(both):
            return ComparedFaces(None, reason="No face was found in one of the photos.")
        return self.compare_faces(*both[0], *both[1])

    def find_faces(self, image: DecodedPhoto, bystanders: bool = True) -> list[Query]:
        """Largest first. None where points are needed and the detector is missing.

        bystanders: whether to search on for small faces beside a large one, which takes longer.
        """
        typical = self.typical_face()
        detector = find_detector(download=typical is None)
        if typical:
            return unaligned_queries(
                image, typical, detector, self.settings.align is not Align.NONE
            )
        return detected_queries(image, detector, bystanders) if detector else []

    def identify_face(self, query: Query, top: int = 5) -> IdentifiedFace:
        ranking = self.recogniser.rank(query.face(self.cropper)[None], top)
        ranked = zip(ranking.indices[0].tolist(), ranking.distances[0].tolist(), strict=True)
        matches = [
            Match(self.gallery[at].path, self.gallery[at].person, d, self.threshold.score(d), at)
            for at, d in ranked
        ]
        verdict = verdict_at(matches[0].distance, self.threshold)
        if verdict is not Verdict.KNOWN and not query.looks_like_face:
            verdict = Verdict.NO_FACE  # but a close match outweighs a detector that missed it
        return IdentifiedFace(verdict, query.points, matches)

    def compare_faces(self, first: Query, second: Query) -> ComparedFaces:
        faces = np.array([query.face(self.cropper) for query in (first, second)])
        features, threshold = self.recogniser.features(faces), self.pair_threshold
        distance = float(self.recogniser.distances_between(features)[0, 1])
        if not (first.looks_like_face and second.looks_like_face):
            return ComparedFaces(None, distance, "One of these does not look like a face.")
        if (faces[0] == faces[1]).all():
            return ComparedFaces(True, 0.0, "It is the same picture.")
        tried = self.calibration() if threshold.trials else None
        if tried and tried.familiarity and not tried.familiarity.holds(faces):
            reason = (
                "These photos are unlike the gallery's, so its threshold does not hold for them."
            )
            return ComparedFaces(None, distance, reason)
        if threshold.problem:
            return ComparedFaces(None, distance, threshold.problem)
        same = {Verdict.KNOWN: True, Verdict.STRANGER: False}.get(verdict_at(distance, threshold))
        between = "They are too far apart to be sure of, and too close to rule out."
        return ComparedFaces(same, distance, between if same is None else None)

    def evaluate(self, features: Array, people: Array) -> Evaluation:
        return evaluate(self.recogniser, features, people)

    def _queries_in(self, image: DecodedPhoto, given: Callable[[], Points | None]) -> list[Query]:
        """Points come from a landmark file beside it, from the same picture, or the detector."""
        align = self.settings.align
        if self.typical_face():
            return self.find_faces(image)
        if align is not Align.DETECT:
            known = self.given_points()
            points = given() or (known and known.get(image.pixel_digest()))
            if points:
                return [query_at(image, points)]
        if align is Align.GIVEN:
            raise FacerecError("--align given needs a landmark file beside it")
        if not find_detector(download=True):
            raise FacerecError(f"Finding a face takes the detector. {YUNET.advice}.")
        return self.find_faces(image)
