"""Say who is in new photos."""

import argparse
import dataclasses
import glob
import os
from pathlib import Path
from typing import Any, TypeAlias

from facerec._support.tables import csv_bytes
from facerec.cli.arguments import chosen_settings, flag
from facerec.cli.commands import Output, progress
from facerec.cli.train import trained
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.methods import AUTO
from facerec.photos.containers.archives import archive_stem
from facerec.photos.containers.array_files import is_array_file
from facerec.photos.containers.listing import Hints
from facerec.photos.containers.sources import list_path
from facerec.photos.photo import Skipped, natural_key
from facerec.recognition.batch import Batch, table_row
from facerec.recognition.identifier import Identifier
from facerec.recognition.model_file import is_model_file
from facerec.recognition.verdicts import IdentifiedFace

_Face: TypeAlias = tuple[str, int, IdentifiedFace]  # with its photo's path and its number there


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    if options.top < 1:
        raise FacerecError(f"--top must be 1 or more, got {options.top}.")
    if options.csv and options.json:
        raise FacerecError("Choose one of --csv and --json.")
    queries = [path for written in options.queries for path in _expanded(written)]
    if not any(map(os.path.exists, queries)):
        raise FacerecError(f"{queries[0]} is not a file or a folder.")
    identifier = _loaded(options) if is_model_file(options.data) else trained(options, notes)
    notes += identifier.notes
    if identifier.threshold.accept is None:
        notes.append("The nearest person is named, but could be wrong for a stranger.")
    faces: list[_Face] = []
    skipped: list[Skipped] = []
    for path in queries:
        try:
            faces += _faces_at(path, identifier, options, skipped)
        except FacerecError as problem:
            skipped.append(Skipped(path, str(problem)))
    if not faces:
        raise FacerecError("{}: {}".format(*skipped[0]) if skipped else "No query holds a photo.")
    notes += [f"Skipped {path}: {reason}" for path, reason in skipped]
    document = {
        "method": identifier.method,
        "queries": [_entry(path, face) for path, _, face in faces],
        "skipped": [each._asdict() for each in skipped],
    }
    if options.csv:
        table = csv_bytes(table_row(*face) for face in faces).decode("utf-8-sig")
        return document, table.split("\r\n")[:-1]
    lines = []
    for path, _, face in faces:
        lines.append(f"{path}: {face.headline}")
        lines += [f"  {m.distance:10.4g}  {m.person}  ({m.path})" for m in face.matches]
    return document, lines


def _expanded(written: str) -> list[str]:
    """Expand a pattern such as *.jpg, which the shells of Windows leave to the program."""
    found = [] if os.path.exists(written) else sorted(glob.glob(written), key=natural_key)
    return found or [written]


def _faces_at(
    path: str, identifier: Identifier, options: argparse.Namespace, skipped: list[Skipped]
) -> list[_Face]:
    if not (os.path.isdir(path) or archive_stem(path) or is_array_file(path)):
        return [(path, *each) for each in enumerate(identifier.identify(path, options.top), 1)]
    batch, hints = Batch(identifier, options.top), Hints(None, options.zip_encoding, options.shape)
    batch.read(list_path(Path(path), OWNER_LIMITS, hints), progress)
    skipped += [Skipped(os.path.join(path, inner), why) for inner, why in batch.found.skipped]
    return [
        (os.path.join(path, batch.found.locations[photo.id]), number, face)
        for photo, number, face in batch.faces()
    ]


def _loaded(options: argparse.Namespace) -> Identifier:
    identifier, chosen = Identifier.load(options.data, options.model), chosen_settings(options)
    for name, value in chosen.items():
        if (
            name != "false_accept_rate"
            and value != AUTO
            and value != getattr(identifier.settings, name)
        ):
            raise FacerecError(f"{flag(name)} cannot change a saved model. Train it again.")
    rate = chosen.get("false_accept_rate", identifier.settings.false_accept_rate)
    return dataclasses.replace(
        identifier, settings=identifier.settings.changed(false_accept_rate=rate)
    )


def _entry(path: str, face: IdentifiedFace) -> dict[str, Any]:
    matches = [
        {
            "path": match.path,
            "person": match.person,
            "distance": match.distance,
            "score": match.score,
        }
        for match in face.matches
    ]
    about = {"path": path, "person": face.person, "verdict": face.verdict}
    return about | {"landmarks": face.points, "matches": matches}
