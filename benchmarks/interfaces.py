"""Time each step through Python and the command line, on small and large galleries."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks import data
from benchmarks.common import heading, ms, row, timed
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.photos.containers.sources import list_path
from facerec.photos.photo import as_points
from facerec.ui.widgets.downloads import written_by
from facerec.workspace import edits
from facerec.workspace.adding import add_import
from facerec.workspace.export import export_faces
from facerec.workspace.store import Workspace
from tests.helpers import saved


def run_python(*arguments):
    """Give the seconds and peak memory of a fresh process."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, *map(str, arguments)], **quiet)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0, arguments
    return f"{ms(time.perf_counter() - started)}, {peak / 1024**2:,.0f} MB"


def python_steps(folder, scratch):
    """Give each step's seconds, in the order that a user takes them."""
    started = time.perf_counter()
    loaded = load_photos(list_path(folder, OWNER_LIMITS))
    steps = {"Read and embed": time.perf_counter() - started}
    workspace = Workspace.create(scratch / f"{folder.name}.sqlite", "Timed")
    lab = workspace.lab
    steps["Store"] = timed(lambda: add_import(workspace, loaded))
    steps["Train and evaluate"] = timed(lambda: lab().evaluation)
    steps["Eigenfaces, every k"] = timed(lambda: lab().accuracy_by_k)
    steps["Calibrate"] = timed(lambda: lab().identifier.threshold)
    photo, identifier = lab().collection.photos[0], lab().identifier
    query = saved(workspace.decoded(photo.digest).at(1).pixels[:, ::-1], "JPEG")
    steps["One query"] = np.median([timed(lambda: identifier.identify(query)) for _ in range(9)])
    steps["Export aligned faces"] = timed(lambda: written_by(partial(export_faces, lab())))
    edits.set_points(workspace, photo, as_points(np.add(photo.points, 2)))
    steps["Move a point, then evaluate"] = timed(lambda: lab().evaluation)
    return steps


def main():
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        sets = {
            f"{n:,} thumbnails": data.write_thumbnails(scratch / str(n), n) for n in (400, 2000)
        }
        sets["48 of 12 MP"] = scratch / "large"
        data.write_portraits(scratch / "large", 48)

        columns = [python_steps(folder, scratch) for folder in sets.values()]
        heading("Python, with landmark files", "Step", *sets)
        for step in columns[0]:
            row(step, *(ms(column[step]) for column in columns))

        heading("Command line: time and peak memory", "Command", *sets)
        for command in (
            "inspect",
            "evaluate",
            "evaluate --method eigenfaces",
            "evaluate --method eigenfaces --folds 5",
            "verify",
            "identify",
            "sort",
        ):
            name, *options = command.split()
            cells = []
            for folder in sets.values():
                query = [min(folder.glob("*/*.jpg"))] if name == "identify" else []
                cells.append(run_python("-m", "facerec", name, folder, *query, *options))
            row(f"`{command}`", *cells)
        row("`--help`", run_python("-m", "facerec", "--help"), *[""] * 2)
