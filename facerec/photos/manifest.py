"""Read and write the JSON file in an export that keeps what folders and a CSV cannot."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from facerec.errors import FacerecError
from facerec.photos.containers.listing import Listing, SourceFile, clean_path
from facerec.photos.names.spelling import clean_name
from facerec.photos.photo import Photo, Points, as_points

MANIFEST_NAME = "facerec.json"
FORMAT = 2
_KEPT_FIELDS = ("path", "person", "given", "given_by", "detected", "face", "split", "reviewed")


@dataclass(frozen=True)
class Manifest:
    """This is what an export says of itself. Its settings and runs are still as JSON has them.

    photos: a file's path in the export -> the `Photo` fields to restore, in workspace order.
    """

    name: str
    settings: dict[str, Any]
    people: list[str]
    photos: dict[str, dict[str, Any]]
    runs: list[dict[str, Any]]


def write_manifest(
    name: str,
    settings: Mapping[str, Any],
    people: Sequence[str],
    files: dict[str, Photo],
    runs: Sequence[dict[str, Any]],
) -> str:
    document = {
        "format": FORMAT,
        "name": name,
        "settings": dict(settings),
        "people": list(people),
        "runs": list(runs),
        "photos": [
            {
                "file": file,
                **{field: getattr(photo, field) for field in _KEPT_FIELDS},
                "tags": dict(photo.tags),
                "searched": photo.searched,
            }
            for file, photo in files.items()
        ],
    }
    return json.dumps(document, ensure_ascii=False, indent=1)


def is_manifest(file: SourceFile) -> bool:
    return file.path.rpartition("/")[2] == MANIFEST_NAME


def manifest_in(listing: Listing) -> Manifest | None:
    found = [file for file in listing.files if is_manifest(file)]
    if len(found) > 1:
        raise FacerecError("These files hold several exported workspaces. Import one at a time.")
    return _read_manifest(found[0].read(), found[0].path.rpartition("/")[0]) if found else None


def _read_manifest(content: bytes, folder: str) -> Manifest:
    with manifest_errors():
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise FacerecError("it was exported by a newer facerec; upgrade to import it")
        return Manifest(
            clean_name(document["name"]),
            dict(document["settings"]),
            [clean_name(person) for person in document["people"]],
            {
                clean_path(f"{folder}/{entry['file']}"): _fields(entry)
                for entry in document["photos"]
            },
            list(document.get("runs", [])),
        )


@contextmanager
def manifest_errors() -> Iterator[None]:
    """Turn whatever goes wrong in reading a manifest into a message."""
    try:
        yield
    except FacerecError as error:
        raise FacerecError(f"{MANIFEST_NAME} cannot be used: {error}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise FacerecError(
            f"{MANIFEST_NAME} is damaged ({error!r}). Remove it to import the photos without it."
        ) from error


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    given, detected, face = entry["given"], entry["detected"], entry["face"]
    if entry["split"] not in (None, "train", "test") or face not in (
        None,
        *range(len(detected or ())),
    ):
        raise ValueError(f"the entry for {entry['file']}")
    return {
        "path": clean_path(entry["path"]),
        "person": clean_name(entry["person"]) if entry["person"] else "",
        "given": _five_points(given) if given else None,
        "given_by": ("clicked" if entry["given_by"] == "clicked" else "imported")
        if given
        else None,
        "detected": None if detected is None else tuple(map(_five_points, detected)),
        "face": None if face is None else int(face),
        "split": entry["split"],
        "reviewed": bool(entry["reviewed"]),
        "searched": bool(entry.get("searched")),
        "tags": tuple(
            (str(name), str(value)) for name, value in dict(entry.get("tags", ())).items()
        ),
    }


def _five_points(value: Any) -> Points:
    points_xy = np.array(value, dtype=float)
    if points_xy.shape != (5, 2) or not (abs(points_xy) < 1e6).all():
        raise ValueError(f"{value} is not five points")
    return as_points(points_xy)
