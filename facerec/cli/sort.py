"""Group photos by person."""

import argparse
import dataclasses
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from facerec._support.files import filled_whole, is_free_folder
from facerec._support.wording import count_of
from facerec.cli.commands import Output, hints_in, progress
from facerec.errors import FacerecError
from facerec.lab.lab import Lab
from facerec.limits import Limits
from facerec.networks.assets import YUNET
from facerec.photos.collection import Collection
from facerec.photos.importer import ImportedPhotos
from facerec.photos.names.naming import NOBODY
from facerec.photos.output_paths import paths_by_person
from facerec.photos.photo import Photo, Skipped
from facerec.recognition.sorting import MOST_FACES, sort_faces, unnamed_faces
from facerec.settings import Settings

_UNCLEAR = "Unclear"


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    output = options.output
    if output and not is_free_folder(Path(output)):
        raise FacerecError(f"{output} exists and is not an empty folder. Choose another name.")
    hints = dataclasses.replace(hints_in(options), people=NOBODY)
    lab = Lab.from_path(
        options.data, lambda _: Settings(), progress, True, hints, Limits(MOST_FACES)
    )
    found = lab.imported
    lab = dataclasses.replace(
        lab, collection=Collection(photo._replace(person="") for photo in found.photos)
    )
    if not (faces := unnamed_faces(lab.collection)):
        raise FacerecError(f"No face was found in {options.data}.")
    sorting, with_face = sort_faces(lab, faces), {face.id for face in faces}
    faceless = [photo for photo in found.photos if photo.id not in with_face]
    reason = f"it needs the detector. {YUNET.advice}" if lab.lacks_detector else "no face was found"
    skipped = [*found.skipped, *(Skipped(found.locations[p.id], reason) for p in faceless)]
    notes += [*(f"Skipped {path}: {why}" for path, why in skipped), *filter(None, [sorting.note])]
    digits = len(str(len(sorting.groups)))
    groups = {f"Person {n:0{digits}}": group.faces for n, group in enumerate(sorting.groups, 1)}
    if output:
        filed = {(n, face.id): face._replace(person=n) for n, own in groups.items() for face in own}
        placed = {photo_id for _, photo_id in filed}
        unplaced = {
            f.id: f._replace(person=_UNCLEAR) for f in sorting.unclear if f.id not in placed
        }
        _copy([*filed.values(), *unplaced.values()], found, Path(output))

    def entries(faces: Sequence[Photo]) -> list[dict[str, Any]]:
        return [{"path": found.locations[face.id], "landmarks": face.points} for face in faces]

    document = {
        "method": sorting.method,
        "groups": [entries(own) for own in groups.values()],
        "unclear": entries(sorting.unclear),
        "skipped": [each._asdict() for each in skipped],
    }
    lines, listed = [], (groups | {_UNCLEAR: sorting.unclear}) if sorting.unclear else groups
    for name, own in listed.items():
        lines.append(f"{name}: {count_of(len(own), 'face')}")
        lines += [f"  {found.locations[face.id]}" for face in own]
    return document, lines


def _copy(photos: list[Photo], found: ImportedPhotos, folder: Path) -> None:
    with filled_whole(folder) as staging:
        for path, photo in zip(paths_by_person(photos), photos, strict=True):
            copy = staging / path
            copy.parent.mkdir(mode=0o700, exist_ok=True)
            copy.write_bytes(found.original(photo.digest))
            if photo.id in found.dates:
                with suppress(OverflowError, ValueError):  # an archive can claim any date
                    os.utime(copy, (time.time(), found.dates[photo.id]))
