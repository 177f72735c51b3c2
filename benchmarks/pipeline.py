"""Time the way from files to names: beside dlib, and in a large gallery."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import data, peers
from benchmarks.common import heading, ms, row, side_by_side, timed
from facerec import read_photos
from facerec.faces.detector import find_detector
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.networks import sface
from facerec.photos.containers.sources import list_path
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.workspace.adding import add_import
from facerec.workspace.enrolling import photos_of_one
from facerec.workspace.store import Workspace

_RESTARTED = """
import pathlib, sys
from facerec.workspace.store import Workspace
assert Workspace(pathlib.Path(sys.argv[1])).lab().enrolled().identifier.identify(sys.argv[2])
"""


def ratio_row(work, ours, theirs, target):
    verdict = f"{target:g}×" + (", missed" if theirs / ours < target else "")
    row(work, ms(ours), ms(theirs), f"**{theirs / ours:.2f}×**", verdict)


def time_row(work, seconds, target):
    row(work, ms(seconds), "", "", ms(target) + (", missed" if seconds > target else ""))


def processor_seconds(run, items):
    run(items[0])
    started = time.process_time()
    for item in items:
        run(item)
    return (time.process_time() - started) / len(items)


def beside_dlib():
    folder = data.path_of("everyday")
    paths = sorted(folder.glob("*/*.jpg"))
    command = [sys.executable, "-m", "facerec", "evaluate", folder]
    contenders = {
        "facerec": lambda: subprocess.run(command, capture_output=True, check=True),
        "dlib": lambda: peers.dlib("embed", paths),
    }
    ours, theirs = (seconds for seconds, _ in side_by_side(contenders, 5).values())
    ratio_row("`facerec evaluate` on everyday, whole process", ours, theirs, 2)

    portraits = sorted(data.path_of("london").glob("*.jpg"))[:60]
    detecting, embedding = np.median(peers.dlib("times", portraits, 1), axis=0)
    faces = [np.zeros((1, sface.SIDE, sface.SIDE, 3), np.uint8)] * 50
    ratio_row("One embedding, per core", processor_seconds(sface.embeddings, faces), embedding, 3)
    images = [DecodedPhoto(path.read_bytes()) for path in portraits]
    ours = processor_seconds(find_detector().detect, images)
    ratio_row("Detection of a portrait, per core", ours, detecting, 3)


def large_query(scratch):
    identifier = data.default_lab("everyday").enrolled().identifier
    paths = data.write_portraits(scratch / "portraits", 7)

    def main_face(image):
        return lambda: identifier.identify_face(identifier.find_faces(image, bystanders=False)[0])

    seconds = [timed(main_face(DecodedPhoto(path.read_bytes()))) for path in paths]
    time_row("A 12 MP query after decoding, to its main face's verdict", np.median(seconds), 0.1)


def reading(folder):
    paths = sorted(folder.glob("*/*.jpg"))

    def pillow_loop():
        for path in paths:
            np.asarray(Image.open(path))
            np.array(path.with_suffix(".txt").read_text().split(), float)

    contenders = {"facerec": lambda: read_photos(folder), "Pillow": pillow_loop}
    ours, theirs = (seconds for seconds, _ in side_by_side(contenders, 5).values())
    ratio_row(f"Reading {len(paths):,} thumbnails with landmark files", ours, theirs, 0.5)


def large_gallery(folder, scratch):
    workspace = Workspace.create(scratch / "large.sqlite", "Large")
    add_import(workspace, load_photos(list_path(folder, OWNER_LIMITS)))
    query_path = min(data.path_of("london").glob("*.jpg"))
    query = query_path.read_bytes()
    count = len(workspace.collection().photos)

    def verdict():
        return workspace.lab().enrolled().identifier.identify(query)

    def one_more():
        add_import(workspace, photos_of_one("New", [("new.jpg", query)], OWNER_LIMITS))
        verdict()

    verdict()
    time_row(f"One more photo among {count:,}, to the next verdict", timed(one_more), 1)
    restarted = [sys.executable, "-c", _RESTARTED, workspace.path, query_path]
    seconds = np.median([timed(lambda: subprocess.run(restarted, check=True)) for _ in range(3)])
    time_row("A new process opens that gallery, to the first verdict", seconds, 3)


def main():
    heading("From files to names", "Work", "facerec", "Peer", "Ratio", "Target")
    if peers.dlib_python():
        beside_dlib()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        large_query(scratch)
        folder = data.write_thumbnails(scratch / "thumbnails", 10_000)
        reading(folder)
        for person in range(800, 1000):
            shutil.rmtree(folder / f"p{person}")
        large_gallery(folder, scratch)
