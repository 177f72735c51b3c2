"""Write a workspace, or its aligned faces, as a zip."""

import hashlib
import os
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from facerec._support.files import appearing_whole
from facerec._support.tables import csv_bytes
from facerec.errors import DamagedError, FacerecError, OutOfDateError
from facerec.lab.lab import Lab
from facerec.photos.manifest import MANIFEST_NAME, write_manifest
from facerec.photos.names.words import picture_stem
from facerec.photos.output_paths import paths_by_person
from facerec.photos.photo import Photo
from facerec.photos.pictures.region import encode
from facerec.runs import run_as_json
from facerec.workspace.salvage import intact_contents
from facerec.workspace.store import Workspace

_POINT_COLUMNS = [
    f"{point}_{axis}"
    for point in ("lefteye", "righteye", "nose", "leftmouth", "rightmouth")
    for axis in "xy"
]


def export_workspace(workspace: Workspace, target: IO[bytes]) -> list[str]:
    """Export whatever is intact, and give what was not, which a note in the zip lists too."""
    contents, files = intact_contents(workspace), {}
    with zipfile.ZipFile(target, "w") as archive:
        for file, photo in zip(paths_by_person(contents.photos), contents.photos, strict=True):
            if original := _intact_original(workspace, photo):
                archive.writestr(file, original)
                files[file] = photo
            else:
                contents.lost.append(f"the file of {photo.path}")
        runs = [run_as_json(run) for run in contents.runs]
        manifest = write_manifest(
            contents.name, contents.settings.without_paths().as_dict(), contents.people, files, runs
        )
        archive.writestr(MANIFEST_NAME, manifest, zipfile.ZIP_DEFLATED)
        archive.writestr("landmarks.csv", _landmarks_csv(files))
        if contents.lost:
            heading = "The workspace was damaged. This export lacks:"
            archive.writestr("README.txt", "\n".join([heading, *contents.lost, ""]))
    return contents.lost


def _intact_original(workspace: Workspace, photo: Photo) -> bytes | None:
    with suppress(DamagedError, OutOfDateError, TypeError):
        content = workspace.original(photo.digest)
        if hashlib.sha256(content).hexdigest() == photo.digest:
            return content
    return None


def _landmarks_csv(files: dict[str, Photo]) -> bytes:
    columns = ["file", *_POINT_COLUMNS]
    landmarks = [
        dict(zip(columns, [file, *(value for xy in photo.points for value in xy)], strict=True))
        for file, photo in files.items()
        if photo.points
    ]
    return csv_bytes(landmarks, columns)


def save_export(workspace: Workspace, path: Path) -> None:
    if os.path.exists(path):
        raise FacerecError(f"{path} exists already. Choose another name.")
    with appearing_whole(path) as partial, partial.open("xb") as file:
        export_workspace(workspace, file)


def export_faces(lab: Lab, target: IO[bytes]) -> None:
    photos = lab.dataset.photos
    with zipfile.ZipFile(target, "w") as archive:
        for path, face in zip(
            paths_by_person(photos), lab.crops.of(range(len(photos))), strict=True
        ):
            archive.writestr(f"{picture_stem(path)}.png", encode(face))
