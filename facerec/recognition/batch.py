"""Identify every photo among some files."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from facerec._support.threads import Progress, no_progress
from facerec.faces.crops import PORTRAIT, THUMBNAIL, cut_patch
from facerec.photos.containers.listing import Listing
from facerec.photos.importer import ImportedPhotos, read_listing
from facerec.photos.output_paths import paths_by_person
from facerec.photos.photo import Photo
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.identifier import Identifier
from facerec.recognition.verdicts import IdentifiedFace

COLUMNS = "path", "face", "verdict", "person", "nearest", "distance", "score"


@dataclass
class Batch:
    """This identifies many photos.

    One bad file stops no other. After an interruption, `read` goes on from where it was.
    """

    identifier: Identifier
    top: int = 5
    found: ImportedPhotos = field(default_factory=ImportedPhotos)
    answers: dict[int, list[IdentifiedFace]] = field(default_factory=dict)
    pictures: dict[int, list[bytes]] | None = None  # if wanted, a JPEG of each face

    def read(self, listing: Listing, progress: Progress = no_progress) -> None:
        _ = self.identifier.threshold, self.identifier.typical_face()  # before the threads start
        self.found = read_listing(listing, progress, self._identify, is_slow=True)

    def _identify(self, photo: Photo, image: DecodedPhoto) -> Photo:
        if photo.id not in self.answers:
            faces = self.identifier.identify_decoded(image, lambda: photo.trusted_given, self.top)
            if self.pictures is not None:
                crops = [(PORTRAIT, f.points) if f.points else (THUMBNAIL, None) for f in faces]
                self.pictures[photo.id] = [cut_patch(image, *crop) for crop in crops]
            self.answers[photo.id] = faces
        return photo

    def faces(self) -> Iterator[tuple[Photo, int, IdentifiedFace]]:
        """Give each face with its photo and its number there, counted from 1."""
        for photo in self.found.photos:
            for number, face in enumerate(self.answers[photo.id], 1):
                yield photo, number, face

    def write_by_person(self, target: IO[bytes]) -> None:
        """Write a zip with a folder for each person or other verdict.

        A group photo is in several.
        """
        filed = dict.fromkeys(
            photo._replace(person=face.recognised or f"({face.verdict})")
            for photo, _, face in self.faces()
        )
        with zipfile.ZipFile(target, "w") as archive:
            for path, photo in zip(paths_by_person(list(filed)), filed, strict=True):
                archive.writestr(path, self.found.original(photo.digest))


def table_row(path: str, number: int, face: IdentifiedFace) -> dict[str, Any]:
    nearest = next(((m.person, m.distance, m.score) for m in face.matches), (None,) * 3)
    cells = path, number, str(face.verdict), face.person, *nearest
    return dict(zip(COLUMNS, cells, strict=True))
