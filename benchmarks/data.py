"""The photo sets, and larger ones made from them. Nothing made here is kept."""

import io
import os
import sys
import zipfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facerec import Lab, Settings
from facerec.evaluation.splits import per_person_split
from facerec.samples.assets import ORL, find_detector

ORL_PEOPLE = np.repeat(np.arange(40), 10)


@cache
def orl_faces():
    with zipfile.ZipFile(ORL.fetch()) as archive:
        by_ending = {"/".join(name.split("/")[-2:]): name for name in archive.namelist()}
        names = [
            by_ending[f"s{person}/{shot}.pgm"] for person in range(1, 41) for shot in range(1, 11)
        ]
        return np.array([np.asarray(Image.open(io.BytesIO(archive.read(name)))) for name in names])


def orl_split(train_count, seed=None):
    return per_person_split(ORL_PEOPLE, train_count, seed)


def london_folder():
    for folder in os.environ.get("FACEREC_ASSETS", "").split(os.pathsep):
        if (path := Path(folder, "london")).is_dir() and find_detector():
            return path
    sys.exit(
        "This needs the detector and a london/ folder in FACEREC_ASSETS: see docs/benchmarks.md."
    )


@cache
def detected_lab(name):
    london = london_folder()
    return Lab.from_path(london if name == "london" else ORL.fetch(), Settings(align="detect"))


def many_faces(count, side=64, seed=1):
    """ORL photos, each turned, scaled, shifted, lit and grained anew; and their people."""
    random, faces = np.random.default_rng(seed), []
    sources = np.arange(count) % 400
    for source in sources:
        scale = random.uniform(0.62, 0.75) * side / 64
        matrix = cv2.getRotationMatrix2D((46, 56), random.normal(0, 6), scale)
        matrix[:, 2] += side / 2 - np.array([46, 56]) + random.normal(0, side / 32, 2)
        face = cv2.warpAffine(
            orl_faces()[source], matrix, (side, side), borderMode=cv2.BORDER_REPLICATE
        )
        faces.append(face * random.uniform(0.8, 1.2) + random.normal(0, 4, face.shape))
    return np.clip(faces, 0, 255).astype(np.uint8), ORL_PEOPLE[sources]


def write_crops(folder, count, side=96):
    """Ten photos to a name, as in ORL, so larger sets have more (and look-alike) people."""
    for at, face in enumerate(many_faces(count, side)[0]):
        (folder / f"p{at // 10}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(face).save(folder / f"p{at // 10}" / f"{at % 10}.png", compress_level=1)
    return folder


def write_portraits(folder, count, with_points=True):
    """London photos enlarged to 3000×4000 with sensor grain: about 3 MB each, as from a phone."""
    lab, points = detected_lab("london"), {}
    grain = np.random.default_rng(2).normal(0, 4, (4000, 3000, 1)).astype(np.int16)
    made = {}
    for at in range(count):
        photo = lab.gallery.photos[at % 24]
        if photo.id not in made:
            source = lab.pixels.picture(photo.digest).at(1).pixels
            large = cv2.resize(source, (4000, 4000), interpolation=cv2.INTER_CUBIC)[:, 500:3500]
            made[photo.id] = (large + grain).clip(0, 255).astype(np.uint8)
        path = folder / photo.person / f"{at}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        shift = at // 24  # so that no two are identical
        Image.fromarray(np.roll(made[photo.id], shift, axis=0)).save(path, quality=92)
        points[path] = (np.array(photo.points) + 0.5) * 4000 / 450 - 0.5 + (-500, shift)
        if with_points:
            np.savetxt(path.with_suffix(".txt"), points[path], "%.1f")
    return points
