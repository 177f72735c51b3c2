"""The one importer: files in, photos with names, points and cutouts out. It stores nothing."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.alignment.crops import Patch, cut_patches, detail_needed
from facerec.alignment.detector import Detector
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.photos.collection import (
    Collection,
    PhotoStore,
    face_patches,
    needs_detection,
    points_for,
    with_detection,
)
from facerec.photos.decoding import DecodedPhoto, turn_to_decode
from facerec.photos.manifest import MANIFEST_NAME, Manifest, read_manifest
from facerec.photos.naming import guess_people, split_of
from facerec.photos.pairing import is_landmark_file, pair_landmarks
from facerec.photos.photo import Photo, Points, Skipped, as_points
from facerec.photos.point_file import check_inside
from facerec.photos.sources import Listing, SourceFile, list_path

_QUICK_TO_DECODE = 100_000  # bytes


@dataclass
class ImportedPhotos(PhotoStore):
    """What some files hold.

    locations: photo id -> its path among those files; an export's photos keep their first path.
    late_points: id of an already stored photo -> points that arrived for it now.
    """

    photos: list[Photo] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    locations: dict[int, str] = field(default_factory=dict)
    late_points: dict[int, Points] = field(default_factory=dict)
    manifest: Manifest | None = None
    _files: dict[str, SourceFile] = field(default_factory=dict)
    _patches: dict[Patch, bytes] = field(default_factory=dict)

    def original(self, digest: str) -> bytes:
        file = self._files[digest]
        try:
            content = file.read()
        except FacerecError as problem:
            raise FacerecError(f"{file.path}: {problem}.") from problem
        if hashlib.sha256(content).hexdigest() != digest:
            raise FacerecError(f"{file.path} changed while it was being imported. Import it again.")
        return content

    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]:
        return {patch: self._patches[patch] for patch in wanted if patch in self._patches}

    def save_patches(self, made: dict[Patch, bytes]) -> None:
        self._patches.update(made)

    def awaiting_detection(self, align: str) -> list[Photo]:
        return Collection(self.photos).awaiting_detection(align)

    def find_faces(self, align: str, detector: Detector, progress: Progress = no_progress) -> None:
        batches = self.detect(self.awaiting_detection(align), detector, progress)
        seen = {photo.id: photo for batch in batches for photo in batch}
        self.photos = [seen.get(photo.id, photo) for photo in self.photos]

    def guess_names(self, source: str = "auto") -> list[str]:
        """A name for each photo. Names from a manifest are no guesses, and stay."""
        paths = [self.locations[photo.id] for photo in self.photos]
        exact = self.manifest.photos if self.manifest else {}
        guesses = zip(paths, guess_people(paths, source), strict=True)
        return [exact[path]["person"] if path in exact else name for path, name in guesses]


def usual_patches(photo: Photo, alignment: str = "auto") -> list[Patch]:
    faces = face_patches(photo.digest, points_for(photo, alignment))
    # A small photo with points seldom needs its plain copy, and is quick to decode if it does.
    kinds = ["thumbnail"] if faces and photo.is_small else ["thumbnail", "plain"]
    return [Patch(photo.digest, kind) for kind in kinds] + faces


def read_photos(
    data: str | os.PathLike[str], progress: Progress = no_progress, align: str = "auto"
) -> ImportedPhotos:
    """Read a folder or a zip. Faces are not looked for: `Lab.from_path` does that as well."""
    return read_listing(list_path(Path(data), OWNER_LIMITS), align, progress=progress)


def read_listing(
    listing: Listing,
    align: str = "auto",
    detector: Detector | None = None,
    stored: Sequence[Photo] = (),
    progress: Progress = no_progress,
) -> ImportedPhotos:
    """Decode each photo once. Landmark files may also belong to the `stored` photos."""
    result = ImportedPhotos(skipped=list(listing.skipped), manifest=_manifest(listing))
    texts = [file for file in listing.files if is_landmark_file(file.path)]
    files = [f for f in listing.files if not is_landmark_file(f.path) and not _is_manifest(f)]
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

    def read(index: int) -> tuple[Photo, dict[Patch, bytes]] | Skipped:
        try:
            content = files[index].read()
            with turn_to_decode(content):
                return decode(index, content)
        except FacerecError as problem:
            return Skipped(files[index].path, str(problem))

    def decode(index: int, content: bytes) -> tuple[Photo, dict[Patch, bytes]]:
        file = files[index]
        large = index in pairing.points and file.size > _QUICK_TO_DECODE
        detail = detail_needed(pairing.points[index][1]) if large else None
        picture = DecodedPhoto(content, listing.limits.pixels, detail)
        size = picture.width, picture.height
        digests = hashlib.sha256(content).hexdigest(), picture.pixel_digest()
        photo = Photo(
            index, file.path, "", *size, *digests, len(content), split=split_of(file.path)
        )
        photo = _with_given(
            photo._replace(**restored.get(file.path, {})), given_points(index, *size)
        )
        # Small photos wait: they may turn out to be ready-made crops, and are cheap to reopen.
        if detector and not photo.is_small and needs_detection(photo, align):
            photo = with_detection(photo, picture, detector)
        return photo, cut_patches(picture, usual_patches(photo, align))

    total_bytes = sum(file.size for file in files)
    for outcome in in_parallel(read, range(len(files)), "Reading photos", progress, total_bytes):
        if isinstance(outcome, Skipped):
            result.skipped.append(outcome)
            continue
        photo, patches = outcome
        result.photos.append(photo)
        result.locations[photo.id] = files[photo.id].path
        result._files[photo.digest] = files[photo.id]
        result.save_patches(patches)
    for index, photo in enumerate(stored):
        if (points_xy := given_points(index, photo.width, photo.height)) is not None:
            result.late_points[photo.id] = as_points(points_xy)

    named = zip(result.photos, result.guess_names(), strict=True)
    result.photos = [photo._replace(person=name) for photo, name in named]
    if detector:
        result.find_faces(align, detector, progress)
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


def _is_manifest(file: SourceFile) -> bool:
    return file.path.rpartition("/")[2] == MANIFEST_NAME


def _manifest(listing: Listing) -> Manifest | None:
    found = [file for file in listing.files if _is_manifest(file)]
    if len(found) > 1:
        raise FacerecError("These files hold several exported workspaces. Import one at a time.")
    return read_manifest(found[0].read(), found[0].path.rpartition("/")[0]) if found else None
