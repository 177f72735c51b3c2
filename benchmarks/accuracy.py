"""Top-1 accuracy beside OpenCV's recognisers and dlib, and the handling of strangers."""

import dataclasses

import numpy as np

from benchmarks import data, peers, simulated
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec import FacerecError, Lab, Settings
from facerec.assets import ORL, find_detector
from facerec.limits import OWNER_LIMITS
from facerec.photos.collection import Collection
from facerec.photos.importer import read_listing
from facerec.photos.region import encode
from facerec.photos.sources import list_uploads
from facerec.pipeline.verdicts import threshold_for
from facerec.settings import METHODS

OPENCV = ("Eigen", "Fisher", "LBPH")


def marked(lab, is_test, kept=None):
    """The lab with a split given photo by photo, and perhaps fewer photos."""
    photos = [
        photo._replace(split="test" if is_test[at] else "train")
        for at, photo in enumerate(lab.collection.photos)
        if kept is None or kept[at]
    ]
    return dataclasses.replace(lab.using(split="marked"), collection=Collection(photos))


def random_splits(lab, train_count, seeds=FRESH_SEEDS):
    return [lab.using(split="random", train_per_person=train_count, seed=seed) for seed in seeds]


def score(label, trials, dlib=None, expected_tests=None):
    """A test photo that had to be left out, say with no face found, counts as wrong."""
    scores = {name: [] for name in (*METHODS, *OPENCV, "dlib")}
    for lab in trials:
        train, test = lab.dataset.train, lab.dataset.test
        tests = expected_tests or len(test)
        codes = np.unique(lab.dataset.people, return_inverse=True)[1]
        faces = lab.faces(range(len(codes)))
        for method in METHODS:
            try:
                scores[method].append(lab.using(method=method).evaluation.correct / tests)
            except FacerecError:  # Fisherfaces with one photo each
                continue
        for method in OPENCV:
            if method != "Fisher" or scores["fisherfaces"]:
                predicted = peers.opencv(method, faces[train], codes[train], faces[test])
                scores[method].append((predicted == codes[test]).sum() / tests)
        if dlib:
            vectors = np.array([dlib(lab.store, photo.digest) for photo in lab.dataset.photos])
            predicted = peers.nearest_neighbour(vectors[train], codes[train], vectors[test])
            scores["dlib"].append((predicted == codes[test]).sum() / tests)
    row(label, *(f"{100 * np.mean(values):.1f}" if values else "–" for values in scores.values()))


def simulated_lab(photos, align):
    """From (pixels, points) in ORL's order; more than 400 start over with the first person."""
    files = {}
    for at, (pixels, points_xy) in enumerate(photos):
        stem = f"s{at % 400 // 10}/{at // 400}_{at % 10}"
        files[f"{stem}.png"] = encode(pixels)
        files[f"{stem}.txt"] = "\n".join(f"{x:.2f} {y:.2f}" for x, y in points_xy).encode()
    found = read_listing(list_uploads(files.items(), OWNER_LIMITS), align, find_detector())
    return Lab(Collection(found.photos), found, Settings(align=align))


def hard_cases():
    random = np.random.default_rng(FRESH_SEEDS[0])
    points = [np.array(photo.points) for photo in data.detected_lab("orl").collection.photos]
    plain = list(zip(data.orl_faces(), points, strict=True))
    angles = np.concatenate([random.permutation([-42, -22, 0, 22, 42] * 2) for _ in range(40)])
    turned = [simulated.turned(*photo, angle) for photo, angle in zip(plain, angles, strict=True)]
    lit = [(simulated.side_lit(*photo, random), photo[1]) for photo in plain]
    for align, kind in (("given", "given points"), ("detect", "detected points")):
        trials = random_splits(simulated_lab(turned, align), 3, FRESH_SEEDS[:5])
        score(f"Simulated turns to ±42°, {kind}, 3 photos", trials, expected_tests=280)
    for align, kind in (("given", "given points"), ("none", "as is")):
        lab = simulated_lab(plain + lit, align)
        is_lit = np.arange(800) % 20 >= 10
        trials = []
        for seed in FRESH_SEEDS[:5]:  # train on plain photos, test on the lit copies of the others
            trains = np.tile(data.orl_split(5, seed).reshape(40, 10), 2).ravel()
            trials.append(marked(lab, is_lit, kept=trains != is_lit))
        score(f"Simulated side light, {kind}, 5 photos", trials)


def strangers(orl):
    heading(
        "Strangers: 30 ORL people enrolled with 5 photos, 10 unknown, 20 splits, 5% asked for",
        *("Method", "Strangers accepted", "Known photos named rightly"),
        *("Pairs of strangers: different accepted", "Same accepted"),
    )
    for method in METHODS:
        rates = []
        for seed in FRESH_SEEDS:
            unknown = np.isin(data.ORL_PEOPLE, np.random.default_rng(seed).permutation(40)[:10])
            lab = marked(orl.using(method=method), unknown | ~data.orl_split(5, seed))
            result, stranger = lab.evaluation, unknown[lab.dataset.test]
            accepted = result.distance < threshold_for(lab).threshold
            pairs = np.triu_indices(unknown.sum(), 1)
            close = (
                lab.model.distances_between(lab.features[unknown])[pairs]
                < threshold_for(lab, pairs=True).threshold
            )
            same = np.equal(*(data.ORL_PEOPLE[unknown][side] for side in pairs))
            named = (accepted & result.right)[~stranger]
            rates.append(
                [part.mean() for part in (accepted[stranger], named, close[~same], close[same])]
            )
        row(lab.model.title, *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def main():
    network, vectors = peers.Dlib.if_installed(), {}

    def embed(pixels, digest):
        if digest not in vectors:
            vectors[digest] = network.embed(pixels.decoded(digest).at(1).pixels)
        return vectors[digest]

    dlib = embed if network else None
    orl = Lab.from_path(ORL.fetch())
    ours = "Gabor", "Eigen", "Fisher", "LBPH"
    heading("Top-1 accuracy, %", "Test", *ours, *(f"OpenCV {name}" for name in OPENCV), "dlib")
    for count in (1, 3, 5):
        score(f"ORL as is, {count} training", random_splits(orl, count), dlib)
    score("ORL, detected points, 3 training", random_splits(data.detected_lab("orl"), 3), dlib)
    score("London, neutral to smiling, detected", [data.detected_lab("london")], dlib)
    hard_cases()
    strangers(orl)
