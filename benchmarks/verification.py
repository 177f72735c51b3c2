"""Score LFW's list with every method, and time all pairs of many faces."""

import tempfile
from pathlib import Path

from benchmarks import data
from benchmarks.common import heading, row
from benchmarks.interfaces import run_python
from facerec.lab.comparison import compared_methods


def main():
    lab = data.default_lab("lfw-3-folds.zip")
    heading("LFW's first three folds", "Method", "Accuracy", "EER", "d′")
    for method in compared_methods(lab.settings):
        result = lab.using(method=method).verify()
        mean, error, _ = result.accuracy
        row(result.title, f"{mean:.1%} ± {error:.1%}", f"{result.eer:.1%}", f"{result.d_prime:.2f}")

    heading("10,000 photos, from the files", "Command", "Time and peak memory")
    with tempfile.TemporaryDirectory() as temporary:
        folder = data.write_lfw_copies(Path(temporary), 10_000)
        for command in ("verify", "sort"):
            row(f"`{command}`", run_python("-m", "facerec", command, folder))
