"""Measure top-1 accuracy beside OpenCV's recognisers and dlib."""

from contextlib import suppress

import cv2
import numpy as np

from benchmarks import data, peers, simulated
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec import FacerecError
from facerec.alignment.affine import apply_affine, fit_similarity
from facerec.methods import METHODS
from facerec.photos.pictures.region import encode
from tests.helpers import lab_of

OPENCV = ("Eigen", "Fisher", "LBPH")
DLIB = "embed_as_usual", "embed"
SLOW_TRIALS = 10  # only the default and dlib run on every split
TIGHT_XY = np.array([(39, 49), (129, 49), (84, 100), (50, 150), (118, 150)], float)


def score(label, lab, splits, with_dlib=False):
    """Score splits, each given as masks (trains, tests). A photo with no face counts as wrong."""
    scores = {name: [] for name in ("auto", *list(METHODS)[1:], *OPENCV, *DLIB)}
    codes = data.codes_of(lab)
    dlib = {
        work: peers.dlib_vectors(lab, work) for work in DLIB if with_dlib and peers.dlib_python()
    }
    for number, (trains, tests) in enumerate(splits):
        trial = data.marked(lab, tests, kept=trains | tests)
        scores["auto"].append(trial.evaluation.correct / tests.sum())
        for work, vectors in dlib.items():
            predicted = peers.nearest_neighbour(vectors[trains], codes[trains], vectors[tests])
            scores[work].append(np.mean(predicted == codes[tests]))
        if number >= SLOW_TRIALS:
            continue
        for method in list(METHODS)[1:]:
            with suppress(FacerecError):  # Fisherfaces with one photo each
                scores[method].append(trial.using(method=method).evaluation.correct / tests.sum())
        dataset = trial.dataset
        own = np.unique(dataset.people, return_inverse=True)[1]
        train, test = trial.crops.of(dataset.train), trial.crops.of(dataset.test)
        for method in OPENCV:
            if number < 3 and (method != "Fisher" or scores["fisherfaces"]):
                predicted = peers.opencv(method, train, own[dataset.train], test)
                scores[method].append((predicted == own[dataset.test]).sum() / tests.sum())
    means = {name: 100 * np.mean(values) for name, values in scores.items() if values}
    means["opencv"] = max(means.get(name, 0) for name in OPENCV)
    shown = "auto", *list(METHODS)[1:], "opencv", *DLIB
    row(f"{label} ({trial.method})", *(f"{means[n]:.1f}" if n in means else "–" for n in shown))


def random_splits(lab, train_count, seeds=FRESH_SEEDS):
    masks = (data.split_of(data.codes_of(lab), train_count, seed) for seed in seeds)
    return [(trains, ~trains) for trains in masks]


def simulated_lab(photos, with_points, **settings):
    """Give a lab of (pixels, points) in ORL's order. After 400, the people start over."""
    files = {}
    for at, (pixels, points_xy) in enumerate(photos):
        stem = f"s{at % 400 // 10}/{at // 400}_{at % 10}"
        files[f"{stem}.png"] = encode(pixels)
        if with_points:
            files[f"{stem}.txt"] = "\n".join(f"{x:.2f} {y:.2f}" for x, y in points_xy).encode()
    return lab_of(files, **settings)


def tight(pixels, points_xy):
    matrix = fit_similarity(points_xy, TIGHT_XY, np.ones(5))
    crop = cv2.warpAffine(pixels, matrix, (168, 192), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return crop, apply_affine(matrix, points_xy)


def hard_cases():
    random, seeds = np.random.default_rng(FRESH_SEEDS[0]), FRESH_SEEDS[:10]
    points = [np.array(photo.points) for photo in data.detected_lab("orl").collection.photos]
    plain = list(zip(data.orl_faces(), points, strict=True))
    angles = np.concatenate([random.permutation([-42, -22, 0, 22, 42] * 2) for _ in range(40)])
    turned = [simulated.turned(*photo, angle) for photo, angle in zip(plain, angles, strict=True)]
    clicked = [
        (pixels, simulated.misclicked(xy, random) if random.random() < 0.05 else xy)
        for pixels, xy in turned
    ]
    for kind, lab in (
        ("given points, 5% misclicked", simulated_lab(clicked, True)),
        ("detected points", simulated_lab(turned, False, align="detect")),
    ):
        score(f"Simulated turns to ±42°, {kind}, 3", lab, random_splits(lab, 3, seeds))

    lit = [(simulated.side_lit(*photo, random), photo[1]) for photo in plain]
    is_lit, splits = np.arange(800) % 20 >= 10, []
    for seed in seeds:  # train on plain photos, test on the lit copies of the others
        chosen = np.tile(data.orl_split(5, seed).reshape(40, 10), 2).ravel()
        splits.append((chosen & ~is_lit, ~chosen & is_lit))
    score("Simulated side light, given points, 5", simulated_lab(plain + lit, True), splits)
    crops = [tight(*photo) for photo in plain + lit]
    score("The same in tight crops, no points", simulated_lab(crops, False), splits)


def main():
    ours = "Default", "Gabor", "Eigen", "Fisher", "LBPH", "`dlib` method"
    heading(
        "Top-1 accuracy, %",
        "Test, and training photos each",
        *ours,
        "OpenCV's best",
        "dlib",
        "dlib, quick",
    )
    for name, counts in (("everyday", (3, 1)), ("orl", (1, 3, 5))):
        lab = data.default_lab(name)
        for count in counts:
            score(f"{name}, {count}", lab, random_splits(lab, count), with_dlib=True)
    london = data.default_lab("london")
    score("london, neutral to smiling", london, random_splits(london, 1, [None]), with_dlib=True)
    hard_cases()
