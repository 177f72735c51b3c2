"""Give the photo sets, and larger ones made from them. Nothing made here is kept."""

import csv
import dataclasses
import io
import os
import re
import sys
import zipfile
from functools import cache
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks import simulated
from benchmarks.common import FRESH_SEEDS
from facerec import Lab, Settings
from facerec.alignment.affine import apply_affine
from facerec.evaluation.splits import place_within_person
from facerec.faces.detector import find_detector
from facerec.networks.assets import ORL, SFACE
from facerec.photos.collection import Collection

ORL_PEOPLE = np.repeat(np.arange(40), 10)


@cache
def orl_faces():
    with zipfile.ZipFile(ORL.fetch()) as archive:
        by_ending = {"/".join(name.split("/")[-2:]): name for name in archive.namelist()}
        names = [
            by_ending[f"s{person}/{shot}.pgm"] for person in range(1, 41) for shot in range(1, 11)
        ]
        return np.array([np.asarray(Image.open(io.BytesIO(archive.read(name)))) for name in names])


def split_of(codes, train_count, seed=None):
    """Give a mask that is true for the training photos."""
    order = None if seed is None else np.random.default_rng(seed).random(len(codes))
    return place_within_person(codes, order) < train_count


def orl_split(train_count, seed=None):
    return split_of(ORL_PEOPLE, train_count, seed)


def path_of(name):
    for folder in os.environ.get("FACEREC_ASSETS", "").split(os.pathsep):
        if (path := Path(folder, name)).exists() and find_detector() and SFACE.find():
            return path
    sys.exit(f"This needs both models and {name} in FACEREC_ASSETS: see docs/benchmarks.md.")


@cache
def default_lab(name):
    return Lab.from_path(ORL.fetch() if name == "orl" else path_of(name))


def groups():
    """Give the people of each group, as the labs "groups" and "london" name them."""
    found = {
        f"LFW, {folder.name}": sorted(person.name for person in folder.iterdir())
        for folder in sorted(path_of("groups").iterdir())
    }
    for person in csv.DictReader(path_of("london-people.csv").read_text().splitlines()):
        found.setdefault(f"London, {person['ethnicity']}", []).append(person["person"])
    return {title: people for title, people in found.items() if len(people) > 1}


def only(lab, people):
    photos = [photo for photo in lab.collection.photos if photo.person in people]
    return dataclasses.replace(lab, collection=Collection(photos))


def with_bursts(name, folder, frames=5):
    """Give a lab in which each photo, such as 3.jpg, has further frames, such as 3+1.jpg."""
    lab, random = default_lab(name), np.random.default_rng(FRESH_SEEDS[0])
    for photo in lab.collection.photos:
        (path := folder / photo.path).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lab.store.original(photo.digest))
        pixels = lab.store.decoded(photo.digest).at(1).pixels
        for number in range(1, frames):
            frame = Image.fromarray(simulated.another_frame(pixels, random))
            frame.save(path.with_stem(f"{path.stem}+{number}"), quality=90)
    return Lab.from_path(folder)


def original_of(path):
    return re.sub(r"\+\d+(?=\.)", "", path)


@cache
def detected_lab(name):
    return Lab.from_path(ORL.fetch() if name == "orl" else path_of(name), Settings(align="detect"))


def marked(lab, is_test, kept=None):
    """Give the lab with a split given photo by photo, and perhaps fewer photos."""
    photos = [
        photo._replace(split="test" if is_test[at] else "train")
        for at, photo in enumerate(lab.collection.photos)
        if kept is None or kept[at]
    ]
    return dataclasses.replace(lab.using(split="marked"), collection=Collection(photos))


def codes_of(lab):
    return np.unique([photo.person for photo in lab.collection.photos], return_inverse=True)[1]


def _varied(count, side):
    """Give ORL photos, each turned, scaled, shifted, lit and grained anew, and their matrices."""
    random = np.random.default_rng(1)
    for at in range(count):
        scale = random.uniform(0.62, 0.75) * side / 64
        matrix = cv2.getRotationMatrix2D((46, 56), random.normal(0, 6), scale)
        matrix[:, 2] += side / 2 - np.array([46, 56]) + random.normal(0, side / 32, 2)
        face = cv2.warpAffine(
            orl_faces()[at % 400], matrix, (side, side), borderMode=cv2.BORDER_REPLICATE
        )
        face = face * random.uniform(0.8, 1.2) + random.normal(0, 4, face.shape)
        yield face.clip(0, 255).astype(np.uint8), matrix


def many_faces(count):
    return np.array([face for face, _ in _varied(count, 64)]), np.resize(ORL_PEOPLE, count)


def write_thumbnails(folder, count):
    """Write 128×128 JPEGs with landmark files.

    Ten to a name, so large sets hold look-alike people.
    """
    sources = detected_lab("orl").collection.photos
    for at, (face, matrix) in enumerate(_varied(count, 128)):
        path = folder / f"p{at // 10}" / f"{at % 10}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(face).save(path, quality=90)
        np.savetxt(
            path.with_suffix(".txt"),
            apply_affine(matrix, np.array(sources[at % 400].points)),
            "%.1f",
        )
    return folder


def write_lfw_copies(folder, count):
    """Write LFW's photos over and over, each time as another frame, in their people's folders."""
    lab, random = default_lab("lfw-3-folds.zip"), np.random.default_rng(FRESH_SEEDS[0])
    photos = [photo for photo in lab.collection.photos if len(photo.detected) == 1]
    for at, photo in zip(range(count), cycle(photos)):
        frame = simulated.another_frame(lab.store.decoded(photo.digest).at(1).pixels, random)
        (folder / photo.person).mkdir(exist_ok=True)
        Image.fromarray(frame).save(folder / photo.person / f"{at}.jpg", quality=90)
    return folder


def write_portraits(folder, count, with_points=True):
    """Write London photos enlarged to 3000×4000 with sensor grain, about 3 MB each."""
    lab, points = detected_lab("london"), {}
    grain = np.random.default_rng(2).normal(0, 4, (4000, 3000, 1)).astype(np.int16)
    for at, photo in enumerate(lab.collection.photos[:count]):
        source = lab.store.decoded(photo.digest).at(1).pixels
        large = cv2.resize(source, (4000, 4000), interpolation=cv2.INTER_CUBIC)[:, 500:3500]
        path = folder / photo.person / f"{at}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)
        points[path] = (np.array(photo.points) + 0.5) * 4000 / 450 - 0.5 + (-500, 0)
        if with_points:
            np.savetxt(path.with_suffix(".txt"), points[path], "%.1f")
    return points
