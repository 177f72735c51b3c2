"""Grouping unnamed faces, and finding swapped names."""

import resource

import numpy as np

from benchmarks import data, peers
from benchmarks.common import FRESH_SEEDS, heading, row, timed
from facerec.evaluation.grouping import group_faces, suspects_among
from facerec.photos.group_photos import face_key
from facerec.pipeline.sorting import sort_faces, unnamed_faces
from tests.helpers import b_cubed, some_of


def sorted_score(lab):
    """Bystanders are sorted too, but have no true name to be scored by."""
    pile = some_of(lab, lambda photo: photo._replace(person=""))
    groups = sort_faces(pile, unnamed_faces(pile.collection)).groups
    number = {face_key(face): at for at, group in enumerate(groups) for face in group.faces}
    found = [number.get(face_key(photo), -1 - photo.id) for photo in lab.collection.photos]
    return b_cubed(found, data.codes_of(lab))


def whispers_score(lab):
    (groups,) = peers.dlib("whispers", [peers.dlib_vectors(lab).tolist()], 1)
    return b_cubed(groups, data.codes_of(lab))


def main():
    heading("Sorting, B-cubed F", "Photos", "facerec", "dlib's Chinese whispers")
    for name in ("everyday", "orl", "london"):
        lab = data.default_lab(name)
        peer = f"{whispers_score(lab):.3f}" if peers.dlib_python() else "not installed"
        row(name, f"{sorted_score(lab):.3f}", peer)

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

    random = np.random.default_rng(0)
    many = random.normal(0, 0.045, (1000, 128)).repeat(10, 0) + random.normal(
        0, 0.03, (10_000, 128)
    )
    seconds = timed(lambda: group_faces(many))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    heading("10,000 simulated embeddings", "Time", "Peak of the whole process")
    row(f"{seconds:.1f} s", f"{peak:,.0f} MB")
