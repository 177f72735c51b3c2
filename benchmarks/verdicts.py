"""Strangers, and comparing two photos, beside dlib at its usual threshold."""

import tempfile
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist, pdist

from benchmarks import data, peers
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec import FacerecError, Lab
from facerec.methods import METHODS
from facerec.samples.drawn import sample_files
from tests.helpers import write_files

DLIB_THRESHOLD = 0.6
PAIRS = 1000  # of different people; all true pairs up to as many


@cache
def dlib_vectors(name):
    return peers.dlib_vectors(data.default_lab(name)) if peers.dlib_python() else None


def strangers(name, method, enrolled, photos_each, seeds):
    lab, ours, theirs = data.default_lab(name).using(method=method), [], []
    codes, vectors = data.codes_of(lab), dlib_vectors(name)
    for seed in seeds:
        known = np.isin(codes, np.random.default_rng(seed).permutation(codes.max() + 1)[:enrolled])
        trains = known & data.split_of(codes, photos_each, seed)
        trial, stranger = data.marked(lab, ~trains), ~known[~trains]
        assert len(trial.dataset.photos) == len(codes), "a photo was left out"
        result, threshold = trial.evaluation, trial.identifier.threshold
        accepted, refused = result.distance < threshold.accept, result.distance >= threshold.refuse
        rates = (
            accepted[stranger],
            (accepted & result.right)[~stranger],
            refused[stranger],
            refused[~stranger],
        )
        ours.append([part.mean() for part in rates])
        if vectors is not None and method == "auto":
            distances = cdist(vectors[~trains], vectors[trains])
            accepted = distances.min(axis=1) < DLIB_THRESHOLD
            right = codes[trains][distances.argmin(axis=1)] == codes[~trains]
            theirs.append([accepted[stranger].mean(), (accepted & right)[~stranger].mean()])
    dlib = "{:.1%}, {:.1%}".format(*np.mean(theirs, axis=0)) if theirs else "–"
    label = f"{name}, {enrolled} with {photos_each}, {trial.model.title}"
    row(label, *(f"{rate:.1%}" for rate in np.mean(ours, axis=0)), dlib)


def sampled_pairs(codes):
    """Of the same person, and of different people."""
    pairs = np.array(list(combinations(range(len(codes)), 2)))
    pairs = pairs[np.random.default_rng(FRESH_SEEDS[0]).permutation(len(pairs))]
    same = codes[pairs[:, 0]] == codes[pairs[:, 1]]
    return pairs[same][:PAIRS], pairs[~same][:PAIRS]


def outsiders(identifier, asked):
    """Different people taken for one, true pairs accepted, and photos that are named."""
    queries = [
        identifier.find_faces(asked.store.decoded(p.digest))[0] for p in asked.collection.photos
    ]
    remember_features(identifier.recogniser)
    true, false = (
        np.mean([identifier.compare_faces(queries[a], queries[b]).same is True for a, b in pairs])
        for pairs in sampled_pairs(data.codes_of(asked))
    )
    return (
        false,
        true,
        np.mean([identifier.identify_face(q, 1).verdict == "known" for q in queries]),
    )


def remember_features(recogniser):
    """Each face is in many pairs."""
    known, describe = {}, type(recogniser).features

    def features(faces):
        for face in faces:
            if face.tobytes() not in known:
                known[face.tobytes()] = describe(recogniser, face[None])[0]
        return np.array([known[face.tobytes()] for face in faces])

    recogniser.features = features


def comparing(sample):
    heading(
        "Compare and Identify on other photos: two taken for one / one taken for one / named",
        *("Gallery", "Method", "London", "Everyday"),
    )
    galleries = {"sample": sample} | {n: data.default_lab(n) for n in ("orl", "london", "everyday")}
    for name, gallery in galleries.items():
        for method in METHODS:
            try:
                identifier = gallery.using(method=method).identifier
            except FacerecError:  # Fisherfaces with one photo each
                continue
            cells = []
            for asked in ("london", "everyday"):
                false, true, named = outsiders(identifier, data.default_lab(asked))
                cells.append(
                    f"{false:.1%} / {true:.1%} / " + ("–" if asked == name else f"{named:.1%}")
                )
            row(name, identifier.recogniser.title, *cells)
    if peers.dlib_python():
        cells = []
        for asked in ("london", "everyday"):
            close, codes = (
                pdist(dlib_vectors(asked)) < DLIB_THRESHOLD,
                data.codes_of(data.default_lab(asked)),
            )
            same = pdist(codes[:, None]) == 0
            cells.append(f"{close[~same].mean():.1%} / {close[same].mean():.1%} / –")
        row("–", "dlib", *cells)


def main():
    heading(
        "Strangers, at the default rate of 5%",
        *("People enrolled, and photos each", "Strangers accepted", "Known named rightly"),
        *("Strangers refused", "Known refused", "dlib: accepted, named"),
    )
    for enrolled in (30, 10, 5, 2, 1):
        strangers("everyday", "auto", enrolled, 3, FRESH_SEEDS)
    for method in ("auto", *list(METHODS)[1:]):
        strangers("orl", method, 30, 5, FRESH_SEEDS[:20])
    with tempfile.TemporaryDirectory() as folder:
        comparing(Lab.from_path(write_files(Path(folder), sample_files())))
