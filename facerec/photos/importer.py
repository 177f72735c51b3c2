"""The one importer: files in, photos with their names and points out. It stores nothing."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.photos.decoding import DecodedPhoto, turn_to_decode
from facerec.photos.manifest import Manifest, is_manifest, manifest_in
from facerec.photos.naming import guess_people, split_of
from facerec.photos.pairing import is_landmark_file, pair_landmarks
from facerec.photos.photo import Photo, Points, Skipped, as_points
from facerec.photos.point_file import check_inside
from facerec.photos.sources import Listing, SourceFile, list_path

_QUICK_TO_DECODE = 100_000  # bytes


@dataclass
class ImportedPhotos:
    """What some files hold.

    locations: photo id -> its path among those files; an export's photos keep their first path.
    late_points: id of an already stored photo -> points that arrived for it now.
    """

    photos: list[Photo] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    locations: dict[int, str] = field(default_factory=dict)
    late_points: dict[int, Points] = field(default_factory=dict)
    manifest: Manifest | None = None
    files: dict[str, SourceFile] = field(default_factory=dict)

    def original(self, digest: str) -> bytes:
        file = self.files[digest]
        try:
            content = file.read()
        except FacerecError as problem:
            raise FacerecError(f"{file.path}: {problem}.") from problem
        if hashlib.sha256(content).hexdigest() != digest:
            raise FacerecError(f"{file.path} changed while it was being imported. Import it again.")
        return content

    def guess_names(self, source: str = "auto") -> list[str]:
        """A name for each photo. Names from a manifest are no guesses, and stay."""
        paths = [self.locations[photo.id] for photo in self.photos]
        exact = self.manifest.photos if self.manifest else {}
        guesses = zip(paths, guess_people(paths, source), strict=True)
        return [exact[path]["person"] if path in exact else name for path, name in guesses]


class WhileDecoded:
    """What a caller does with each photo's pixels, so that it need not decode them again."""

    def detail_needed(self, points_xy: Array) -> float | None:
        return None

    def use(self, photo: Photo, image: DecodedPhoto) -> Photo:
        return photo


def read_photos(data: str | os.PathLike[str], progress: Progress = no_progress) -> ImportedPhotos:
    """Read a folder or a zip. Faces are not looked for: `Lab.from_path` does that as well."""
    return read_listing(list_path(Path(data), OWNER_LIMITS), progress=progress)


def read_listing(
    listing: Listing,
    stored: Sequence[Photo] = (),
    progress: Progress = no_progress,
    while_decoded: WhileDecoded | None = None,
) -> ImportedPhotos:
    """Landmark files may also belong to the `stored` photos."""
    caller = while_decoded or WhileDecoded()
    result = ImportedPhotos(skipped=list(listing.skipped), manifest=manifest_in(listing))
    texts = [file for file in listing.files if is_landmark_file(file.path)]
    files = [f for f in listing.files if not is_landmark_file(f.path) and not is_manifest(f)]
    if len(files) > listing.limits.photos:
        raise FacerecError(
            f"{len(files):,} photos are over the limit of {listing.limits.photos:,}."
        )
    stored = () if files else stored
    paths = [file.path for file in files] + [photo.path for photo in stored]
    pairing = pair_landmarks(texts, paths)
    result.skipped += pairing.skipped
    restored = result.manifest.photos if result.manifest else {}

    def given_points(index: int, width: int, height: int) -> Array | None:
        if index not in pairing.points:
            return None
        source, points_xy = pairing.points[index]
        try:
            check_inside(points_xy, width, height)
        except FacerecError as problem:
            result.skipped.append(Skipped(source, f"{problem} ({paths[index]})"))
            return None
        return points_xy

    def read(index: int) -> Photo | Skipped:
        try:
            content = files[index].read()
            with turn_to_decode(content):
                return decode(index, content)
        except FacerecError as problem:
            return Skipped(files[index].path, str(problem))

    def decode(index: int, content: bytes) -> Photo:
        path = files[index].path
        large = index in pairing.points and len(content) > _QUICK_TO_DECODE
        detail = caller.detail_needed(pairing.points[index][1]) if large else None
        image = DecodedPhoto(content, listing.limits.pixels, detail)
        size = image.width, image.height
        digests = hashlib.sha256(content).hexdigest(), image.pixel_digest()
        photo = Photo(index, path, "", *size, *digests, len(content), split=split_of(path))
        photo = _with_given(photo._replace(**restored.get(path, {})), given_points(index, *size))
        return caller.use(photo, image)

    total_bytes = sum(file.size for file in files)
    for outcome in in_parallel(read, range(len(files)), "Reading photos", progress, total_bytes):
        if isinstance(outcome, Skipped):
            result.skipped.append(outcome)
        else:
            result.photos.append(outcome)
            result.locations[outcome.id] = files[outcome.id].path
            result.files[outcome.digest] = files[outcome.id]
    for index, photo in enumerate(stored):
        if (points_xy := given_points(index, photo.width, photo.height)) is not None:
            result.late_points[photo.id] = as_points(points_xy)

    named = zip(result.photos, result.guess_names(), strict=True)
    result.photos = [photo._replace(person=name) for photo, name in named]
    if restored:
        place = {path: at for at, path in enumerate(restored)}
        result.photos.sort(key=lambda photo: place.get(result.locations[photo.id], len(place)))
        missing = restored.keys() - {file.path for file in files}
        result.skipped += [
            Skipped(path, "the manifest lists it, but it is missing") for path in missing
        ]
    result.skipped.sort()
    return result


def _with_given(photo: Photo, points_xy: Array | None) -> Photo:
    """An export's CSV repeats its manifest, so it counts only where someone has edited it."""
    if points_xy is None or (
        photo.points and np.allclose(photo.points, points_xy, atol=0.01, rtol=0)
    ):
        return photo
    return photo._replace(given=as_points(points_xy), given_by="imported", reviewed=False)
