"""Train on all photos and save the model."""

import argparse
import os

from facerec._support.wording import photos_of_people
from facerec.cli.commands import Output, dataset_notes, open_lab
from facerec.errors import FacerecError
from facerec.recognition.identifier import Identifier
from facerec.recognition.model_file import is_model_file


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    if os.path.exists(options.output) and not is_model_file(options.output):
        raise FacerecError(f"{options.output} exists and is not a model. Choose another name.")
    identifier = trained(options, notes)
    identifier.save(options.output)
    document = {
        "method": identifier.method,
        "people": len(identifier.people),
        "train": len(identifier.gallery),
        "output": options.output,
    }
    enrolled = photos_of_people([photo.person for photo in identifier.gallery])
    return document, [
        f"{identifier.recogniser.title}: {enrolled}, saved as {options.output}",
        "The file holds biometric data. Share it only as you would the photos.",
    ]


def trained(options: argparse.Namespace, notes: list[str]) -> Identifier:
    lab = open_lab(options, notes).enrolled()
    notes += dataset_notes(lab)
    return lab.identifier
