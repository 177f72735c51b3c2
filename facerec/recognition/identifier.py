"""Identify and compare new photos with a trained model."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.files import appearing_whole
from facerec.errors import FacerecError
from facerec.evaluation.impostors import Impostors
from facerec.evaluation.metrics import Evaluation, evaluate
from facerec.evaluation.threshold import Threshold
from facerec.faces.detector import find_detector
from facerec.faces.points import Align
from facerec.networks.assets import YUNET
from facerec.photos.containers.listing import Hints
from facerec.photos.names.spelling import near_spellings
from facerec.photos.photo import Points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.single import PhotoSource, open_photo, points_beside
from facerec.recognition.judges import Face, Judge, NetworkJudge, TrialJudge
from facerec.recognition.model_file import read_model, write_model
from facerec.recognition.queries import (
    Query,
    detected_queries,
    main_query,
    query_at,
    reframed_query,
    unaligned_queries,
)
from facerec.recognition.verdicts import ComparedFaces, EmbeddedFace, IdentifiedFace, Match, Verdict
from facerec.settings import Settings
from facerec.training.trained import TrainedModel
from facerec.training.training import Training


@dataclass(frozen=True, eq=False, repr=False)
class Identifier(TrainedModel):
    """This says who is in new photos, by one trained model."""

    @classmethod
    def of(cls, model: TrainedModel) -> "Identifier":
        return cls(**{field.name: getattr(model, field.name) for field in fields(model)})

    @classmethod
    def train(
        cls,
        data: str | os.PathLike[str],
        settings: Settings | None = None,
        hints: Hints | None = None,
    ) -> "Identifier":
        """Train on every photo of a folder, a zip or an export, except those in a Test/ folder."""
        training = Training.from_path(data, settings, download=True, hints=hints)
        return cls.of(training.enrolled().trained)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], model: str | os.PathLike[str] | None = None
    ) -> "Identifier":
        """Load a saved model. `model` says where its network is, if that is the user's own."""
        return cls.of(read_model(Path(path), os.fspath(model) if model else None))

    def save(self, path: str | os.PathLike[str]) -> None:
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
    def judge(self) -> Judge:
        calibration, rate = self.calibration(), self.settings.false_accept_rate
        if isinstance(calibration, Impostors):
            return NetworkJudge(calibration, rate)
        return TrialJudge(calibration, rate, len(self.people))

    @property
    def threshold(self) -> Threshold:
        """This is the threshold for a good face's nearest match, unless look-alikes tighten it."""
        return self.judge.threshold

    @property
    def duplicates(self) -> list[tuple[str, str]]:
        """These are the pairs of names that seem to be one person's."""
        pairs = [tuple(self.recogniser.classes_[pair].tolist()) for pair in self.judge.duplicates]
        if isinstance(self.judge, NetworkJudge):
            return pairs
        # The other methods also take look-alikes for one, so the spelling has to agree.
        return [pair for pair in pairs if near_spellings(pair)]

    @property
    def notes(self) -> list[str]:
        """Say what limits its verdicts."""
        duplicates = [
            f"{a} and {b} look like one person. If they are, merge them."
            for a, b in self.duplicates
        ]
        return [*filter(None, [self.threshold.problem]), *duplicates[:5]]

    def identify(self, photo: PhotoSource, top: int = 5) -> list[IdentifiedFace]:
        """Identify each face, largest first. A photo without one gets the one verdict "no face"."""
        image = open_photo(photo)
        return self.identify_decoded(image, partial(points_beside, photo, image), top)

    def identify_decoded(
        self, image: DecodedPhoto, given: Callable[[], Points | None], top: int = 5
    ) -> list[IdentifiedFace]:
        """Identify a decoded photo.

        `given` gives the points that came with it, if they are needed.
        """
        faces = self.identify_faces(self._queries_in(image, given), top)
        return faces or [IdentifiedFace(Verdict.NO_FACE, None, [])]

    def compare(self, first: PhotoSource, second: PhotoSource) -> ComparedFaces:
        """Say whether the main faces of two photos are one person's."""
        queries = []
        for which, photo in (("first", first), ("second", second)):
            image = open_photo(photo)
            found = self._queries_in(image, partial(points_beside, photo, image))
            if not found:
                return ComparedFaces(None, reason=f"No face was found in the {which} photo.")
            if (main := main_query(found, image)) is None:
                reason = f"The {which} photo shows {len(found)} faces, and none is the main one."
                return ComparedFaces(None, reason=reason)
            queries.append(found[main])
        return self.compare_faces(*queries)

    def embed(self, photo: PhotoSource) -> list[EmbeddedFace]:
        """Give the vector that describes each face of a photo, largest face first."""
        image = open_photo(photo)
        faces = map(self._described, self._queries_in(image, partial(points_beside, photo, image)))
        return [
            EmbeddedFace(
                np.array(face.points) if face.points else None,
                self.recogniser.transform_features(face.features[None])[0],
            )
            for face in faces
        ]

    def find_faces(self, image: DecodedPhoto) -> list[Query]:
        """Give the faces, largest first. Without the detector, an aligned gallery finds none."""
        typical = self.typical_face()
        detector = find_detector(download=typical is None)
        if typical:
            return unaligned_queries(
                image, typical, detector, self.settings.align is not Align.NONE
            )
        return detected_queries(image, detector) if detector else []

    def query_of(self, image: DecodedPhoto, points: Points) -> Query:
        """Give the face at these points, framed as the gallery's faces are."""
        typical = self.typical_face()
        if typical and not typical.points:
            raise FacerecError("No face was found in the gallery's crops, to frame this one by.")
        return reframed_query(image, points, typical) if typical else query_at(image, points)

    def identify_face(self, query: Query, top: int = 5) -> IdentifiedFace:
        return self.identify_faces([query], top)[0]

    def identify_faces(self, queries: Sequence[Query], top: int = 5) -> list[IdentifiedFace]:
        """Identify the faces of one photo, in which a person is seldom seen twice."""
        faces = [self._described(query) for query in queries]
        answers = [
            self._identified(face, query.looks_like_face, top)
            for face, query in zip(faces, queries, strict=True)
        ]
        named = [at for at, answer in enumerate(answers) if answer.verdict is Verdict.KNOWN]
        closest: dict[str | None, int] = {}
        for at in sorted(named, key=lambda at: answers[at].matches[0].distance):
            rival = closest.setdefault(answers[at].person, at)
            if rival != at and not self.judge.is_collage(self._distance(faces[rival], faces[at])):
                answers[at] = replace(answers[at], verdict=Verdict.UNSURE)
        return answers

    def compare_faces(self, first: Query, second: Query) -> ComparedFaces:
        faces = self._described(first), self._described(second)
        distance = self._distance(*faces)
        if not (first.looks_like_face and second.looks_like_face):
            return ComparedFaces(None, distance, "One of these does not look like a face.")
        if (faces[0].crop == faces[1].crop).all():
            return ComparedFaces(True, 0.0, "It is the same picture.")
        return self.judge.compare(faces, distance)

    def verdicts(
        self, features: Array, points: Sequence[Points | None]
    ) -> list[tuple[Verdict, str]]:
        """Give the verdict and the nearest person for faces whose features are known already."""
        ranking = self.recogniser.rank_features(features, top=1)
        codes = self.recogniser.codes_[ranking.indices[:, 0]]
        faces = zip(features, points, codes, ranking.distances[:, 0], strict=True)
        verdicts = [self.judge.verdict(*face) for face in faces]
        return list(zip(verdicts, ranking.people[:, 0].tolist(), strict=True))

    def _described(self, query: Query) -> Face:
        crop = query.face(self.cropper)
        key = self.cropper, self.recogniser.features_key
        if key not in query.features:
            query.features[key] = self.recogniser.features(crop[None])[0]
        return Face(crop, query.features[key], query.points)

    def _distance(self, first: Face, second: Face) -> float:
        features = np.array([first.features, second.features])
        return float(self.recogniser.distances_between(features)[0, 1])

    def _identified(self, face: Face, looks_like_face: bool, top: int) -> IdentifiedFace:
        ranking = self.recogniser.rank_features(face.features[None], top)
        indices, distances = ranking.indices[0].tolist(), ranking.distances[0].tolist()
        codes = self.recogniser.codes_[indices]
        thresholds = self.judge.thresholds(face.features, face.points, codes)
        matches = [
            Match(self.gallery[at].path, self.gallery[at].person, d, own.score(d), at, own)
            for at, d, own in zip(indices, distances, thresholds, strict=True)
        ]
        verdict = self.judge.verdict(face.features, face.points, codes[0], distances[0])
        if verdict is not Verdict.KNOWN and not looks_like_face:
            verdict = Verdict.NO_FACE  # but a close match outweighs a detector that missed it
        return IdentifiedFace(verdict, face.points, matches)

    def evaluate(self, features: Array, people: Array) -> Evaluation:
        return evaluate(self.recogniser, features, people)

    def _queries_in(self, image: DecodedPhoto, given: Callable[[], Points | None]) -> list[Query]:
        """Give a photo's faces: by its landmark file, its copy in the gallery, or the detector."""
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
