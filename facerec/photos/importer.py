"""Read listed files into photos with their names and points. Nothing is stored."""

import hashlib
import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec._support.wording import photos_of_people
from facerec.errors import FacerecError
from facerec.photos.annotations.label_list import Label
from facerec.photos.annotations.pair_list import is_pair_list
from facerec.photos.annotations.pairing import (
    MAX_TEXT_BYTES,
    Pairing,
    is_landmark_file,
    pair_landmarks,
)
from facerec.photos.annotations.point_file import check_inside
from facerec.photos.annotations.tag_table import read_tags
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Listing, SourceFile
from facerec.photos.manifest import Manifest, is_manifest, manifest_in
from facerec.photos.names.guessing import namings_of
from facerec.photos.names.naming import Naming
from facerec.photos.names.spelling import one_spelling
from facerec.photos.names.words import side_folders
from facerec.photos.photo import Photo, Points, Skipped, as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.unreadable import known_cause

_MOST_NOTES, _MOST_TAG_TABLES = 12, 5


@dataclass
class ImportedPhotos:
    """This is what some files hold.

    locations: photo id -> its path among those files; an export's photos keep their first path.
    late_points, late_labels: after `paired_with`, what arrived for stored photos, by their ids.
    spare_files: the landmark files and lists of which something was left unused.
    namings: ways to tell who is in each photo, the one in use first.
    questions, choices: as in `Listing`.  dates: photo id -> when its file was last changed.
    overruled: guessed names that the faces spoke against.
    likely_merges: pairs of names that are spelt nearly alike and show one person.
    """

    photos: list[Photo] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    locations: dict[int, str] = field(default_factory=dict)
    late_points: dict[int, Points] = field(default_factory=dict)
    late_labels: dict[int, Label] = field(default_factory=dict)
    namings: list[Naming] = field(default_factory=list)
    questions: dict[str, str] = field(default_factory=dict)
    choices: dict[str, list[str]] = field(default_factory=dict)
    dates: dict[int, float] = field(default_factory=dict)
    overruled: list[str] = field(default_factory=list)
    likely_merges: list[tuple[str, str]] = field(default_factory=list)
    listing_notes: list[str] = field(default_factory=list)
    manifest: Manifest | None = None
    files: dict[str, SourceFile] = field(default_factory=dict)
    spare_files: list[SourceFile] = field(default_factory=list)
    pair_lists: list[SourceFile] = field(default_factory=list)
    pairing: Pairing = field(default_factory=Pairing)

    def __repr__(self) -> str:
        photos = photos_of_people([photo.person for photo in self.photos])
        return f"<ImportedPhotos: {photos}, {len(self.skipped):,} skipped>"

    def paired_with(self, stored: Sequence[Photo]) -> "ImportedPhotos":
        """Give a copy in which the spare files have met one workspace's stored photos."""
        if not (self.spare_files and stored):
            return self
        late = pair_landmarks(self.spare_files, [photo.path for photo in stored])
        # Each file's problems are those of the attempt that made use of it.
        solved = {s for s in self.pairing.skipped if s.path in late.sources} - set(late.skipped)
        only_late = late.sources - self.pairing.sources
        skipped = {*self.skipped} - solved | {s for s in late.skipped if s.path in only_late}
        paired = replace(self, skipped=sorted(skipped), late_points={}, late_labels={})
        for index, photo in enumerate(stored):
            if (points_xy := _checked_points(late, index, photo, paired.skipped)) is not None:
                paired.late_points[photo.id] = as_points(points_xy)
            if index in late.labels:
                paired.late_labels[photo.id] = late.labels[index]
        return paired

    def original(self, digest: str) -> bytes:
        file = self.files[digest]
        try:
            content = file.read()
        except FacerecError as problem:
            raise FacerecError(f"{file.path}: {problem}.") from problem
        if hashlib.sha256(content).hexdigest() != digest:
            raise FacerecError(f"{file.path} changed while it was being imported. Import it again.")
        return content

    def use_naming(self, key: str) -> None:
        """Name the photos by it, and put it first. A manifest's names are no guesses, and stay."""
        chosen = next((naming for naming in self.namings if naming.key == key), None)
        if chosen is None:
            keys = ", ".join(naming.key for naming in self.namings)
            raise FacerecError(f"The people in these files can be read from {keys}; got {key!r}.")
        self.namings.sort(key=lambda naming: naming is not chosen)
        exact = self.manifest.photos if self.manifest else {}
        self.photos = [
            photo if self.locations[photo.id] in exact else photo._replace(person=name)
            for photo, name in zip(self.photos, chosen.names, strict=True)
        ]

    @property
    def doubt(self) -> str | None:
        if not (self.namings and self.namings[0].doubtful):
            return None
        return f"Who is in each photo is a doubtful guess: {self.example(self.namings[0])}."

    @property
    def notes(self) -> list[str]:
        """Say what was decided about the files, beyond what their names show."""
        notes = self.listing_notes[:_MOST_NOTES]
        notes += [f"{file.path} lists pairs, for verification." for file in self.pair_lists[:3]]
        if overruled := [name for name in self.overruled if name not in self.namings[0].people]:
            listed = ", ".join(overruled[:5]) + (" and others" if len(overruled) > 5 else "")
            notes.append(f"Not taken as names, since the faces speak against them: {listed}.")
        return notes

    def example(self, naming: Naming) -> str:
        """Give one path, with the part that names the person in brackets."""
        at = next((at for at, name in enumerate(naming.names) if name), 0)
        path, name = self.locations[self.photos[at].id], naming.names[at]
        folded = path.lower().replace("_", " "), name.lower().replace("_", " ")
        start = (
            folded[0].find(folded[1])
            if "folder" in naming.key
            else folded[0].find(folded[1], path.rfind("/") + 1)
        )
        if not name or start < 0 or naming.key == "list":
            return f"{path} → [{name or 'nobody'}]"
        return f"{path[:start]}[{path[start : start + len(name)]}]{path[start + len(name) :]}"


def read_listing(
    listing: Listing,
    progress: Progress = no_progress,
    prepare: Callable[[Photo, DecodedPhoto], Photo] = lambda photo, image: photo,
    is_slow: bool = False,
) -> ImportedPhotos:
    """Read every photo, with its name and its points.

    prepare: gets each photo while its pixels are at hand, and may give back a changed one.
    is_slow: whether `prepare` is worth every core even for tiny files.
    """
    result = ImportedPhotos(skipped=list(listing.skipped), manifest=manifest_in(listing))
    result.questions, result.choices = listing.questions, listing.choices
    result.listing_notes = listing.notes
    result.pair_lists = [file for file in listing.files if is_pair_list(file.path)]
    texts = [f for f in listing.files if is_landmark_file(f.path) and not is_pair_list(f.path)]
    files = [f for f in listing.files if not is_landmark_file(f.path) and not is_manifest(f)]
    if len(files) > listing.limits.photos:
        raise FacerecError(
            f"{len(files):,} photos are over the limit of {listing.limits.photos:,}."
        )
    pairing = pair_landmarks(texts, [file.path for file in files])
    unused = {skipped.path for skipped in pairing.skipped}
    result.pairing, result.spare_files = pairing, [file for file in texts if file.path in unused]
    result.skipped += pairing.skipped
    restored = result.manifest.photos if result.manifest else {}
    # A folder or a zip called Train or Test gives its side, like one within.
    above = f"{listing.name}/" if side_folders([f"{listing.name}/"]) and not restored else ""
    sides = side_folders(above + file.path for file in files)

    def read(index: int) -> Photo | Skipped:
        content = b""
        try:
            content = files[index].read()
            with ExitStack() as in_use:
                return decode(index, content, in_use)
        except FacerecError as problem:
            return Skipped(
                files[index].path, known_cause(files[index].path, content[:200]) or str(problem)
            )

    def decode(index: int, content: bytes, in_use: ExitStack) -> Photo:
        path = files[index].path
        image = DecodedPhoto(content, listing.limits.pixels, in_use)
        size = image.width, image.height
        digests = hashlib.sha256(content).hexdigest(), image.pixel_digest()
        label, folders = pairing.labels.get(index), (above + path).split("/")[-2::-1]
        side = next((sides[folder] for folder in folders if folder in sides), label and label.side)
        marks: dict[str, Any] = {"split": side or None, "tags": label.tags if label else ()}
        photo = Photo(index, above + path, "", *size, *digests, len(content), **marks)
        if path in restored:
            photo = photo._replace(**restored[path])
        if index in pairing.points and not _is_as_exported(photo, pairing.points[index][1]):
            photo = _with_given(photo, _checked_points(pairing, index, photo, result.skipped))
        return prepare(photo, image)

    total_bytes = math.inf if is_slow else sum(file.size for file in files)
    for outcome in in_parallel(read, range(len(files)), "Reading photos", progress, total_bytes):
        if isinstance(outcome, Skipped):
            result.skipped.append(outcome)
        else:
            result.photos.append(outcome)
            result.locations[outcome.id] = files[outcome.id].path
            result.files[outcome.digest] = files[outcome.id]
            if (modified := files[outcome.id].modified) is not None:
                result.dates[outcome.id] = modified
    if restored:
        place = {path: at for at, path in enumerate(restored)}
        result.photos.sort(key=lambda photo: place.get(result.locations[photo.id], len(place)))
        missing = restored.keys() - {file.path for file in files}
        result.skipped += [
            Skipped(path, "the manifest lists it, but it is missing") for path in missing
        ]
    if result.photos:
        result.namings = _namings(result, listing, pairing)
        result.use_naming(listing.hints.people or result.namings[0].key)
    _take_tag_tables(result)
    result.skipped.sort()
    return result


def _take_tag_tables(result: ImportedPhotos) -> None:
    """Tag the photos from any table that has a row for each person."""
    unused = [file for file in result.spare_files if file.path not in result.pairing.sources]
    for file in [file for file in unused if file.size < MAX_TEXT_BYTES][:_MOST_TAG_TABLES]:
        with suppress(FacerecError):  # then it stays among the skipped files
            if tags := read_tags(file.read(), Collection(result.photos), people_only=True):
                result.photos = [
                    p._replace(tags=(*p.tags, *tags.get(p, ()))) for p in result.photos
                ]
                result.skipped = [each for each in result.skipped if each.path != file.path]
                result.spare_files.remove(file)


def _namings(result: ImportedPhotos, listing: Listing, pairing: Pairing) -> list[Naming]:
    """Give the ways to name the photos. What a manifest or a list says comes before any guess."""
    paths = [result.locations[photo.id] for photo in result.photos]
    guesses = namings_of(paths, listing.name, listing.is_archive)
    exact = (
        {path: kept["person"] for path, kept in result.manifest.photos.items()}
        if result.manifest
        else {}
    )
    listed = (
        listing.labels
        | exact
        | {
            result.locations[at]: label.person
            for at, label in pairing.labels.items()
            if label.person and at in result.locations
        }
    )
    if not listed:
        return guesses
    by_folder = guesses[0].names if guesses[0].key == "folder" else [""] * len(paths)
    names = [listed.get(path, name) for path, name in zip(paths, by_folder, strict=True)]
    return [Naming("list", "The list of names", one_spelling(names)), *guesses]


def _checked_points(
    pairing: Pairing, index: int, photo: Photo, skipped: list[Skipped]
) -> Array | None:
    if index not in pairing.points:
        return None
    source, points_xy = pairing.points[index]
    try:
        check_inside(points_xy, photo.width, photo.height)
    except FacerecError as problem:
        skipped.append(Skipped(source, f"{problem} ({photo.path})"))
        return None
    return points_xy


def _is_as_exported(photo: Photo, points_xy: Array) -> bool:
    """Tell whether these points only repeat an export's manifest, as its unedited CSV does."""
    return bool(photo.points and np.allclose(photo.points, points_xy, atol=0.01, rtol=0))


def _with_given(photo: Photo, points_xy: Array | None) -> Photo:
    if points_xy is None:
        return photo
    return photo._replace(given=as_points(points_xy), given_by="imported", reviewed=False)
