"""A set of photos and the way to their pixels, whether just read or stored in a workspace."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from facerec._support.cache import lazy_property
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.alignment.affine import on_one_line
from facerec.alignment.crops import Patch, cut_patches
from facerec.alignment.detector import Detector, main_face
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Photo, Points, as_points, natural_key

_SAVED_AT_ONCE = 64


class Collection:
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
        """What "auto" comes to: "none" for ready-made crops, unless most have given points."""
        if align != "auto":
            return align
        most_have_points = 2 * sum(bool(photo.given) for photo in self.photos) > len(self.photos)
        return "none" if self.crop_shape and not most_have_points else "both"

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


def with_detection(photo: Photo, picture: DecodedPhoto, detector: Detector) -> Photo:
    faces = detector.detect(picture)
    return photo._replace(detected=tuple(as_points(xy, 2) for xy in faces), face=main_face(faces))


def face_patches(digest: str, points: Points | None) -> list[Patch]:
    """Cut both while the photo is decoded anyway, so that no change of method decodes it again."""
    if points is None or on_one_line(np.array(points)):
        return []
    return [Patch(digest, kind, points) for kind in ("patch", "head")]


class PhotoStore(ABC):
    """Original files by digest, and the cutouts made from them."""

    @abstractmethod
    def original(self, digest: str) -> bytes: ...

    @abstractmethod
    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]: ...

    @abstractmethod
    def save_patches(self, made: dict[Patch, bytes]) -> None: ...

    def picture(self, digest: str) -> DecodedPhoto:
        return DecodedPhoto(self.original(digest))

    def patches(self, wanted: Sequence[Patch], progress: Progress = no_progress) -> list[bytes]:
        """Decodes only the photos whose cutouts are not saved yet."""

        def make(patch: Patch) -> dict[Patch, bytes]:
            together = face_patches(patch.digest, patch.points) or [patch]
            return cut_patches(self.picture(patch.digest), together)

        found = self.saved_patches(wanted)
        missing = [patch for patch in dict.fromkeys(wanted) if patch not in found]
        made: dict[Patch, bytes] = {}
        for some in in_parallel(make, missing, "Aligning faces", progress):
            made |= some
        if made:
            self.save_patches(made)
        found |= made
        return [found[patch] for patch in wanted]

    def detect(
        self, photos: Sequence[Photo], detector: Detector, progress: Progress = no_progress
    ) -> Iterator[list[Photo]]:
        """The photos with their detections, in batches that can be stored as they come."""

        def look(photo: Photo) -> tuple[Photo, dict[Patch, bytes]]:
            picture = self.picture(photo.digest)
            seen = with_detection(photo, picture, detector)
            wanted = [] if seen.given else face_patches(seen.digest, seen.points)
            return seen, cut_patches(picture, wanted)

        batch, made = [], {}
        for done, (photo, patches) in enumerate(
            in_parallel(look, photos, "Finding faces", progress)
        ):
            batch.append(photo)
            made.update(patches)
            if len(batch) == _SAVED_AT_ONCE or done + 1 == len(photos):
                self.save_patches(made)
                yield batch
                batch, made = [], {}
