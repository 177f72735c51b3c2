"""A set of photos and the way to their pixels, whether just read or stored in a workspace."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from facerec.alignment.affine import on_one_line
from facerec.alignment.cutouts import Cutout, make_cutouts
from facerec.alignment.detector import Detector, main_face
from facerec.cache import lazy_property
from facerec.parallel import Progress, in_parallel, no_progress
from facerec.photos.photo import Photo, Points, as_points, natural_key
from facerec.photos.picture import Picture

_SAVED_AT_ONCE = 64


class Gallery:
    """An unchanging list of photos in natural order: by person, then by path."""

    def __init__(self, photos: Iterable[Photo]) -> None:
        unsorted = list(photos)
        order = {name: (natural_key(name), name) for name in {photo.person for photo in unsorted}}
        self.photos = tuple(sorted(unsorted, key=lambda p: (order[p.person], natural_key(p.path))))

    @lazy_property
    def key(self) -> str:
        """Changes whenever anything that a result can depend on does."""
        described = [photo._replace(reviewed=False) for photo in self.photos]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()

    @lazy_property
    def by_id(self) -> dict[int, Photo]:
        return {photo.id: photo for photo in self.photos}

    @lazy_property
    def by_person(self) -> dict[str, list[Photo]]:
        people = defaultdict(list)
        for photo in self.photos:
            people[photo.person].append(photo)
        return dict(people)

    @lazy_property
    def crop_shape(self) -> tuple[int, int] | None:
        """(height, width) if all photos are small and of one size."""
        shapes = {(photo.height, photo.width) for photo in self.photos}
        return shapes.pop() if len(shapes) == 1 and self.photos[0].is_small else None

    def alignment(self, align: str) -> str:
        """What "auto" comes to: "none" for ready-made crops without given points, else "both"."""
        if align != "auto":
            return align
        return "none" if self.crop_shape and not any(p.given for p in self.photos) else "both"

    def awaiting_detection(self, align: str) -> list[Photo]:
        alignment = self.alignment(align)
        return [photo for photo in self.photos if needs_detection(photo, alignment)]


def needs_detection(photo: Photo, alignment: str) -> bool:
    wanted = alignment == "detect" or (alignment in ("both", "auto") and not photo.given)
    return wanted and photo.detected is None


def points_for(photo: Photo, alignment: str) -> Points | None:
    if alignment in ("given", "detect"):
        return photo.given if alignment == "given" else photo.detected_points
    return None if alignment == "none" else photo.points


def with_detection(photo: Photo, picture: Picture, detector: Detector) -> Photo:
    faces = detector.detect(picture)
    return photo._replace(detected=tuple(as_points(xy, 2) for xy in faces), face=main_face(faces))


def face_cutouts(digest: str, points: Points | None) -> list[Cutout]:
    """Cut both while the photo is decoded anyway, so that no change of method decodes it again."""
    if points is None or on_one_line(np.array(points)):
        return []
    return [Cutout(digest, kind, points) for kind in ("patch", "head")]


class Pixels(ABC):
    """Original files by digest, and the cutouts made from them."""

    @abstractmethod
    def original(self, digest: str) -> bytes: ...

    @abstractmethod
    def saved_cutouts(self, wanted: Sequence[Cutout]) -> dict[Cutout, bytes]: ...

    @abstractmethod
    def save_cutouts(self, made: dict[Cutout, bytes]) -> None: ...

    def picture(self, digest: str) -> Picture:
        return Picture(self.original(digest))

    def cutouts(self, wanted: Sequence[Cutout], progress: Progress = no_progress) -> list[bytes]:
        """Decodes only the photos whose cutouts are not saved yet."""

        def make(cutout: Cutout) -> dict[Cutout, bytes]:
            together = face_cutouts(cutout.digest, cutout.points) or [cutout]
            return make_cutouts(self.picture(cutout.digest), together)

        found = self.saved_cutouts(wanted)
        missing = [cutout for cutout in dict.fromkeys(wanted) if cutout not in found]
        made: dict[Cutout, bytes] = {}
        for some in in_parallel(make, missing, "Aligning faces", progress):
            made |= some
        if made:
            self.save_cutouts(made)
        found |= made
        return [found[cutout] for cutout in wanted]

    def detect(
        self, photos: Sequence[Photo], detector: Detector, progress: Progress = no_progress
    ) -> Iterator[list[Photo]]:
        """The photos with their detections, in batches that can be stored as they come."""

        def look(photo: Photo) -> tuple[Photo, dict[Cutout, bytes]]:
            picture = self.picture(photo.digest)
            seen = with_detection(photo, picture, detector)
            wanted = [] if seen.given else face_cutouts(seen.digest, seen.points)
            return seen, make_cutouts(picture, wanted)

        batch, made = [], {}
        for done, (photo, cutouts) in enumerate(
            in_parallel(look, photos, "Finding faces", progress)
        ):
            batch.append(photo)
            made.update(cutouts)
            if len(batch) == _SAVED_AT_ONCE or done + 1 == len(photos):
                self.save_cutouts(made)
                yield batch
                batch, made = [], {}
