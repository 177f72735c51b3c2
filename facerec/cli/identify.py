"""Say who is in new photos."""

import argparse
import dataclasses
import os
from typing import Any

from facerec.cli.arguments import chosen_settings, flag
from facerec.cli.commands import Output
from facerec.cli.train import trained
from facerec.errors import FacerecError
from facerec.methods import AUTO
from facerec.pipeline.identifier import Identifier
from facerec.pipeline.model_file import is_model_file
from facerec.pipeline.verdicts import IdentifiedFace


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    if options.top < 1:
        raise FacerecError(f"--top must be 1 or more, got {options.top}.")
    for path in options.queries:
        if not os.path.isfile(path):
            raise FacerecError(f"{path} is not a file.")
    identifier = _loaded(options) if is_model_file(options.data) else trained(options, notes)
    notes += identifier.notes
    if identifier.threshold.accept is None:
        notes.append("The nearest person is named, but could be wrong for a stranger.")
    entries, lines = [], []
    for path in options.queries:
        try:
            faces = identifier.identify(path, options.top)
        except FacerecError as problem:
            raise FacerecError(f"{path}: {problem}") from problem
        for face in faces:
            entries.append(_entry(path, face))
            lines.append(f"{path}: {face.headline}")
            lines += [f"  {m.distance:10.4g}  {m.person}  ({m.path})" for m in face.matches]
    return {"method": identifier.method, "queries": entries}, lines


def _loaded(options: argparse.Namespace) -> Identifier:
    identifier, chosen = Identifier.load(options.data), chosen_settings(options)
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
