"""Measure how well unnamed faces are grouped, and swapped names found."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks import data, peers
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec.evaluation.grouping import suspects_among
from facerec.photos.group_photos import face_key
from facerec.recognition.sorting import sort_faces, unnamed_faces
from tests.helpers import b_cubed, some_of


def sorted_cells(lab):
    """Give the score, the groups and the unclear faces. Bystanders are sorted, but not scored."""
    pile = some_of(lab, lambda photo: photo._replace(person=""))
    sorting = sort_faces(pile, unnamed_faces(pile.collection))
    number = {face_key(face): at for at, group in enumerate(sorting.groups) for face in group.faces}
    found = [number.get(face_key(photo), -1 - photo.id) for photo in lab.collection.photos]
    groups, unclear = {n for n in found if n >= 0}, sum(n < 0 for n in found)
    return f"{b_cubed(found, data.codes_of(lab)):.3f}", len(groups), unclear


def whispers_score(lab):
    (groups,) = peers.dlib("whispers", [peers.dlib_vectors(lab).tolist()], 1)
    return f"{b_cubed(groups, data.codes_of(lab)):.3f}"


def piles():
    yield from ((name, data.default_lab(name)) for name in ("everyday", "orl", "london"))
    for title, people in data.groups().items():
        if title.startswith("LFW"):
            yield title, data.only(data.default_lab("groups"), people)
    yield "LFW, all four groups", data.default_lab("groups")
    with tempfile.TemporaryDirectory() as folder:
        yield "everyday, three frames of each", data.with_bursts("everyday", Path(folder), 3)


def main():
    columns = "Photos", "People", "B-cubed F", "Groups", "Unclear", "dlib's Chinese whispers"
    heading("Sorting", *columns)
    for title, lab in piles():
        peer = whispers_score(lab) if peers.dlib_python() else "not installed"
        row(title, len(lab.collection.by_person), *sorted_cells(lab), peer)

    lab = data.default_lab("everyday")
    vectors = lab.untrained().pair_vectors(lab.features)
    codes, rates = np.unique(lab.dataset.people, return_inverse=True)[1], []
    for seed in FRESH_SEEDS:
        random, named = np.random.default_rng(seed), codes.copy()
        swapped = random.choice(len(codes), round(0.03 * len(codes)), replace=False)
        named[swapped] += random.integers(1, codes.max() + 1, len(swapped))
        suspects = [at for at, _ in suspects_among(vectors, named % (codes.max() + 1))]
        flagged = np.isin(np.arange(len(codes)), suspects)
        rates.append((flagged[swapped].mean(), np.delete(flagged, swapped).mean()))
    heading("3% of the everyday names swapped", "Of those, pointed out", "Of the rest")
    row(*(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))
