"""Write a workspace, or its aligned faces, as a zip."""

import hashlib
import os
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from facerec._support.files import appearing_whole
from facerec._support.tables import csv_bytes
from facerec.errors import DamagedError, FacerecError, OutOfDateError
from facerec.photos.archives import archive_stem
from facerec.photos.manifest import MANIFEST_NAME, write_manifest
from facerec.photos.naming import picture_stem
from facerec.photos.pairing import is_landmark_file
from facerec.photos.photo import Photo
from facerec.photos.region import encode
from facerec.photos.stacks import is_stack_file
from facerec.pipeline.lab import Lab
from facerec.workspace.salvage import intact_contents
from facerec.workspace.store import Workspace

_POINT_COLUMNS = [
    f"{point}_{axis}"
    for point in ("lefteye", "righteye", "nose", "leftmouth", "rightmouth")
    for axis in "xy"
]
_RESERVED = re.compile(
    r"(con|prn|aux|nul|com\d|lpt\d|readme|licen[cs]e|__macosx)(\.|$)", re.IGNORECASE
)


def export_workspace(workspace: Workspace, target: IO[bytes]) -> list[str]:
    """Whatever is intact. Returns what was not, which a note in the zip lists too."""
    contents, files = intact_contents(workspace), {}
    with zipfile.ZipFile(target, "w") as archive:
        for file, photo in zip(export_paths(contents.photos), contents.photos, strict=True):
            if original := _intact_original(workspace, photo):
                archive.writestr(file, original)
                files[file] = photo
            else:
                contents.lost.append(f"the file of {photo.path}")
        manifest = write_manifest(contents.name, contents.settings, contents.people, files)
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
        for path, face in zip(export_paths(photos), lab.crops.of(range(len(photos))), strict=True):
            archive.writestr(f"{picture_stem(path)}.png", encode(face))


def export_paths(photos: Sequence[Photo]) -> list[str]:
    """person/file for each photo: legal on every system, and distinct whatever the case."""
    taken: set[str] = set()

    def unique(stem: str) -> str:
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} ({number})"
        taken.add(name.casefold())
        return name

    people = dict.fromkeys(photo.person for photo in photos)
    folders = {person: unique(safe_file_name(person or "unnamed")) for person in people}
    paths = []
    for photo in photos:
        stem = picture_stem(photo.file_name)
        name = unique(f"{folders[photo.person]}/{safe_file_name(stem)}")
        paths.append(name + photo.file_name[len(stem) :])
    return paths


def safe_file_name(name: str) -> str:
    """Also never hidden, never taken for another kind of file, never the start of a formula."""
    safe = re.sub(r"""[<>:"/\\|?*\x00-\x1f]|^[.=+\-@＝＋－＠\s]|[.\s]$""", "_", name[:60]) or "_"
    if _RESERVED.match(safe):
        safe = f"_{safe}"
    return (
        f"{safe}_"
        if is_landmark_file(safe)
        or archive_stem(safe)
        or is_stack_file(safe)
        or safe.lower().endswith(".json")
        else safe
    )
