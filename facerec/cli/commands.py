"""Run a command. Each is a module whose `run` gives a JSON document and lines of text."""

import argparse
import io
import json
import os
import sys
from importlib import import_module
from typing import Any, TypeAlias

from facerec.cli.arguments import chosen_settings, flag, settings_over
from facerec.errors import FacerecError
from facerec.faces.store import FaceStore
from facerec.lab.lab import Lab
from facerec.loading.doubts import doubted_points
from facerec.networks.assets import YUNET
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Hints
from facerec.photos.importer import ImportedPhotos
from facerec.photos.pictures.decoding import trust_own_pixel_limit

DOUBT = "Check the points of {path}: {reason}"
Output: TypeAlias = tuple[dict[str, Any], list[str]]


def run(options: argparse.Namespace) -> None:
    trust_own_pixel_limit()
    notes: list[str] = []  # held back, so that bad input gets its one line and no more
    document, lines = import_module(f"facerec.cli.{options.command}").run(options, notes)
    for note in notes:
        print(note, file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a redirected table in its own code page, which lacks most letters.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    _print_result(json.dumps(document) if options.json else "\n".join(lines))


def _print_result(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        # Or Python tries again as it exits, and prints a traceback then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as in `facerec inspect DATA | head`
            raise FacerecError(f"The output could not be written: {error.strerror}.") from error


def progress(task: str, done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        text = f"{task}: {done:,} of {total:,}"
        print(text if done < total else " " * len(text), end="\r", file=sys.stderr)


def hints_in(options: argparse.Namespace) -> Hints:
    return Hints(
        options.people,
        options.zip_encoding,
        options.shape,
        options.face_arrays,
        options.label_arrays,
    )


def import_notes(found: ImportedPhotos) -> list[str]:
    asked = found.questions | ({"people": found.doubt} if found.doubt else {})
    merges = [
        f"{first} and {second} look like one person. If they are, give them one name."
        for first, second in found.likely_merges
    ]
    questions = [f"{question} {flag(hint)} settles it." for hint, question in asked.items()]
    return [*found.notes, *merges, *questions]


def open_lab(options: argparse.Namespace, notes: list[str]) -> Lab:
    chosen = chosen_settings(options)
    lab = Lab.from_path(
        options.data,
        lambda own: settings_over(own, chosen, notes),
        progress,
        download=True,
        hints=hints_in(options),
    )
    if lab.lacks_detector:
        notes.append(f"Some photos need the face detector. {YUNET.advice}.")
    notes += [f"Skipped {path}: {reason}" for path, reason in lab.imported.skipped]
    notes += import_notes(lab.imported)
    return lab


def doubts(
    store: FaceStore, collection: Collection, locations: dict[int, str]
) -> list[dict[str, str]]:
    found = doubted_points(store, collection, progress)
    return [{"path": locations[photo.id], "reason": reason} for photo, reason in found]


def dataset_notes(lab: Lab) -> list[str]:
    left_out = [
        f"Left out {lab.imported.locations[p.id]}: {reason}" for p, reason in lab.dataset.left_out
    ]
    return [*left_out, *lab.dataset.notes, *filter(None, [lab.choice.reason])]
