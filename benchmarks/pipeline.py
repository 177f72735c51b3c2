"""Time the way from files to names: beside OpenCV and dlib, and in a large gallery."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks import data, peers
from benchmarks.common import heading, ms, row, side_by_side, timed
from facerec import read_photos
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.networks import sface
from facerec.photos.containers.sources import list_path
from facerec.workspace.adding import add_import
from facerec.workspace.enrolling import photos_of_one
from facerec.workspace.store import Workspace
from tests.helpers import sface_for_opencv

_RESTARTED = """
import pathlib, sys
from facerec.workspace.store import Workspace
assert Workspace(pathlib.Path(sys.argv[1])).lab().enrolled().identifier.identify(sys.argv[2])
"""


def ratio_row(work, ours, peer, theirs):
    """Print two results, each of which is its seconds and perhaps its accuracy."""
    cells = [ms(s) + (f", {right:.2%}" if right else "") for s, right in (ours, theirs)]
    row(work, cells[0], peer, cells[1], f"**{theirs[0] / ours[0]:.2f}×**")


def time_row(work, seconds):
    row(work, ms(seconds), "", "", "")


def facerec(command, path):
    """Run a command in a process of its own, and give its accuracy."""
    arguments = [sys.executable, "-m", "facerec", command, path, "--json"]
    result = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    return result["accuracy"] if command == "verify" else result["top"]["1"]


def processor_seconds(run, items):
    run(items[0])
    started = time.process_time()
    for item in items:
        run(item)
    return (time.process_time() - started) / len(items)


def beside_opencv(scratch):
    network = sface_for_opencv(scratch)
    data.write_portraits(scratch / "large", 200, with_points=False)
    for work, command, path in (
        ("`evaluate` on 400 everyday photos", "evaluate", data.path_of("everyday")),
        ("`evaluate` on 200 photos of 12 MP", "evaluate", scratch / "large"),
        ("`verify` on three folds of LFW", "verify", data.path_of("lfw-3-folds.zip")),
    ):
        contenders = {
            "facerec": partial(facerec, command, path),
            "OpenCV": partial(peers.opencv_pipeline, command, path, network),
        }
        ours, theirs = side_by_side(contenders, 3).values()
        ratio_row(work, ours, "OpenCV", theirs)

    cv2.setNumThreads(1)
    faces = data.default_lab("everyday").model_crops(range(100))
    ours = processor_seconds(sface.embeddings, faces[:, None])
    theirs = processor_seconds(cv2.FaceRecognizerSF.create(str(network), "").feature, faces)
    cv2.setNumThreads(-1)
    ratio_row("One embedding, on one core", (ours, None), "OpenCV", (theirs, None))


def beside_dlib():
    folder = data.path_of("everyday")
    contenders = {
        "facerec": partial(facerec, "evaluate", folder),
        "dlib": partial(peers.dlib, "embed", sorted(folder.glob("*/*.jpg"))),
    }
    ours, (theirs, _) = side_by_side(contenders, 3).values()
    ratio_row("`evaluate` on 400 everyday photos", ours, "dlib, quick", (theirs, None))


def large_query(scratch):
    identifier = data.default_lab("everyday").enrolled().identifier
    paths = sorted((scratch / "large").glob("*/*.jpg"))[:7]
    seconds = [timed(partial(identifier.identify, path)) for path in paths]
    time_row("A photo of 12 MP, from its file to every face's verdict", np.median(seconds))


def reading(folder):
    paths = sorted(folder.glob("*/*.jpg"))

    def pillow_loop():
        for path in paths:
            np.asarray(Image.open(path))
            np.array(path.with_suffix(".txt").read_text().split(), float)

    contenders = {"facerec": lambda: read_photos(folder), "Pillow": pillow_loop}
    ours, theirs = ((seconds, None) for seconds, _ in side_by_side(contenders, 3).values())
    ratio_row(f"Reading {len(paths):,} thumbnails with landmark files", ours, "Pillow", theirs)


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
    time_row(f"One more photo among {count:,}, to the next verdict", timed(one_more))
    restarted = [sys.executable, "-c", _RESTARTED, workspace.path, query_path]
    seconds = np.median([timed(lambda: subprocess.run(restarted, check=True)) for _ in range(3)])
    time_row("A new process opens that gallery, to the first verdict", seconds)


def main():
    heading("From files to names", "Work", "facerec", "Peer", "Its time", "Ratio")
    if peers.dlib_python():
        beside_dlib()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        beside_opencv(scratch)
        large_query(scratch)
        folder = data.write_thumbnails(scratch / "thumbnails", 10_000)
        reading(folder)
        for person in range(800, 1000):
            shutil.rmtree(folder / f"p{person}")
        large_gallery(folder, scratch)
