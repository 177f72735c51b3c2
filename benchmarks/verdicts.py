"""Measure Identify's and Compare's verdicts for each group of people, with both networks."""

import tempfile
from functools import cache
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from benchmarks import data
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec import FacerecError, Lab
from facerec.faces.detector import face_size
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import encode
from facerec.recognition.queries import main_query
from facerec.samples.drawn import sample_files
from tests.helpers import write_files

NETWORKS = "network", "dlib"
OTHER_METHODS = "gabor", "eigenfaces", "fisherfaces", "lbph"
MOST_PAIRS = 20_000  # of each kind


def percent(rates):
    return " / ".join(f"{100 * rate:.1f}" for rate in rates) or "–"


def named_in(trial, people=None):
    """Give the shares of strangers named, of known photos named rightly, and of those refused.

    people: if given, only their photos count. A photo that was left out counts as not named.
    """
    verdicts, result = np.array(trial.test_verdicts), trial.evaluation
    enrolled = trial.identifier.people
    asked = np.array([photo.person for photo in trial.collection.photos if photo.split == "test"])
    counted = np.isin(result.people, asked if people is None else people)
    known, named = np.isin(result.people, enrolled), verdicts == "known"
    known_count = np.isin(asked, result.people[counted & known]).sum()
    return (
        named[counted & ~known].mean() if (counted & ~known).any() else np.nan,
        (named & result.right)[counted & known].sum() / known_count,
        (verdicts == "stranger")[counted & known].sum() / known_count,
    )


def enrolling(lab, enrolled, photos_each, seed):
    """Give the mask of training photos for some people, chosen at random."""
    codes = data.codes_of(lab)
    known = np.isin(codes, np.random.default_rng(seed).permutation(codes.max() + 1)[:enrolled])
    return known & data.split_of(codes, photos_each, seed)


def mean_named(trials, people=None):
    """Give nothing where the method cannot tell strangers in these galleries."""
    try:
        rates = [named_in(t, people) for t in trials if t.identifier.threshold.accept is not None]
    except FacerecError:  # Fisherfaces with one photo each
        return ()
    return np.mean(rates, axis=0) if rates else ()


def seeds_for(method):
    return FRESH_SEEDS if method == "network" else FRESH_SEEDS[:10]


def strangers_by_group():
    sizes = 1, 2, 5, 22
    heading(
        "Strangers of the same group named / known photos named, %",
        *("Group", "Network", *(f"{size} enrolled" for size in sizes), "2 among 20 others"),
    )
    for title, people in data.groups().items():
        name, photos_each = ("london", 1) if title.startswith("London") else ("groups", 3)
        for method in NETWORKS:
            whole, cells = data.default_lab(name).using(method=method), []
            lab = data.only(whole, people)
            for size in sizes:
                masks = (enrolling(lab, size, photos_each, s) for s in seeds_for(method))
                trials = (data.marked(lab, ~mask) for mask in masks if size < len(people))
                cells.append(percent(mean_named(trials)[:2]))
            trials = (among_others(whole, people, photos_each, s) for s in seeds_for(method))
            row(title, method, *cells, percent(mean_named(trials, people)[:2]))


def among_others(lab, people, photos_each, seed):
    random, names = np.random.default_rng(seed), np.array([p.person for p in lab.collection.photos])
    others = random.permutation(sorted(set(names) - set(people)))[:20]
    known = np.isin(names, [*random.permutation(people)[:2], *others])
    trains = known & data.split_of(data.codes_of(lab), photos_each, seed)
    return data.marked(lab, ~trains, kept=trains | np.isin(names, people))


def known_and_bursts(scratch):
    heading(
        "30 everyday people enrolled: strangers named / known named / known refused, %",
        *("Method", "Photos each", "As they are", "Each as a burst of five"),
    )
    plain, bursts = data.default_lab("everyday"), data.with_bursts("everyday", scratch / "bursts")
    originals = [photo.path for photo in plain.collection.photos]
    place = {path: at for at, path in enumerate(originals)}
    sources = np.array([place[data.original_of(photo.path)] for photo in bursts.collection.photos])
    is_original = np.isin([photo.path for photo in bursts.collection.photos], originals)
    for method in (*NETWORKS, *OTHER_METHODS):
        for photos_each in (3, 1):
            masks = [enrolling(plain, 30, photos_each, seed) for seed in seeds_for(method)]
            alone = mean_named(data.marked(plain.using(method=method), ~mask) for mask in masks)
            framed = mean_named(
                data.marked(
                    bursts.using(method=method), ~mask[sources], mask[sources] | is_original
                )
                for mask in masks
            )
            row(method, photos_each, percent(alone), percent(framed))


def on_orl():
    heading("30 ORL people enrolled, 5 photos each", "Method", "Strangers / known / refused, %")
    for method in (*NETWORKS, *OTHER_METHODS):
        lab = data.default_lab("orl").using(method=method)
        masks = (enrolling(lab, 30, 5, seed) for seed in FRESH_SEEDS[:20])
        row(method, percent(mean_named(data.marked(lab, ~mask) for mask in masks)))


def main_faces(identifier, contents):
    """Give each photo's main face, as Compare takes it, or None."""
    queries = []
    for content in contents:
        found = identifier.find_faces(image := DecodedPhoto(content))
        main = main_query(found, image) if found else None
        queries.append(None if main is None else found[main])
    return queries


@cache
def main_faces_of(name):
    lab = data.default_lab(name)
    contents = (lab.store.original(photo.digest) for photo in lab.collection.photos)
    return main_faces(data.default_lab("everyday").identifier, contents)


def compared(identifier, name, people=None, most=MOST_PAIRS):
    """Give the shares of different people taken for one, and of true pairs accepted and refused."""
    names = [photo.person for photo in data.default_lab(name).collection.photos]
    queries = main_faces_of(name)
    chosen = [at for at, person in enumerate(names) if people is None or person in people]
    pairs = np.random.default_rng(FRESH_SEEDS[0]).permutation(list(combinations(chosen, 2)))
    same = np.array([names[a] == names[b] for a, b in pairs])

    def answer(first, second):
        return identifier.compare_faces(first, second).same if first and second else None

    false, true = (
        [answer(queries[a], queries[b]) for a, b in some[:most]]
        for some in (pairs[~same], pairs[same])
    )
    return false.count(True) / len(false), *(true.count(w) / len(true) for w in (True, False))


def comparing_by_group():
    heading(
        "Compare, with the everyday gallery: two taken for one / one accepted / one refused, %",
        *("Photos", *NETWORKS),
    )
    identifiers = [data.default_lab("everyday").using(method=m).identifier for m in NETWORKS]
    sets = {"Everyday": None} | data.groups()
    for title, people in sets.items():
        name = {"Everyday": "everyday", "London": "london"}.get(title.split(",")[0], "groups")
        ours = compared(identifiers[0], name, people)
        row(title, percent(ours), percent(compared(identifiers[1], name, people, 2000)))


def comparing_elsewhere(scratch):
    heading(
        "Compare on photos unlike the gallery's: two taken for one / one accepted / refused, %",
        *("Gallery", "Method", "London", "Everyday"),
    )
    sample = Lab.from_path(write_files(scratch / "sample", sample_files()))
    for name, gallery in {"sample": sample, "london": data.default_lab("london")}.items():
        for method in ("network", "gabor", "eigenfaces", "lbph"):
            identifier = gallery.using(method=method).identifier
            cells = (compared(identifier, asked, most=1000) for asked in ("london", "everyday"))
            row(name, method, *map(percent, cells))


def poor_faces():
    heading(
        "Poor faces, with 40 everyday people enrolled",
        *("Photos", "Faces found", "Named rightly", "Named wrongly", "Unclear"),
        "Pairs of two taken for one",
    )
    lab = data.default_lab("everyday").using(
        split="random", train_per_person=3, seed=FRESH_SEEDS[0]
    )
    tests = lab.dataset.pick(lab.dataset.test)

    def changed(change):
        for photo in tests:
            pixels = lab.store.decoded(photo.digest).at(1).pixels
            yield photo.person, encode(change(pixels, face_size(np.array(photo.points))), "JPEG")

    def blurred(share):
        return changed(lambda pixels, width: cv2.GaussianBlur(pixels, (0, 0), share * width))

    def shrunk(to):
        def resized(pixels, width):
            return cv2.resize(pixels, None, None, to / width, to / width, cv2.INTER_AREA)

        return changed(resized)

    animals = sorted(data.path_of("animals").glob("*.jpg"))
    sets = {
        "Everyday, as they are": changed(lambda pixels, _: pixels),
        "Blurred by 5% of the face": blurred(0.05),
        "Blurred by 8%": blurred(0.08),
        "Faces of 24 px": shrunk(24),
        "Faces of 12 px": shrunk(12),
        "Animals": ((path.name, path.read_bytes()) for path in animals),
    }
    for title, photos in sets.items():
        people, contents = zip(*photos, strict=True)
        queries = zip(people, main_faces(lab.identifier, contents), strict=True)
        found = [(person, query) for person, query in queries if query]
        answers = [(person, lab.identifier.identify_face(query)) for person, query in found]
        named = [answer.person == person for person, answer in answers if answer.person]
        unclear = sum(answer.verdict == "unclear" for _, answer in answers)
        pairs = [(a, b) for (p, a), (q, b) in combinations(found[:150], 2) if p != q]
        false = np.mean([lab.identifier.compare_faces(*pair).same is True for pair in pairs])
        counts = named.count(True), named.count(False), unclear
        row(title, f"{len(found)} of {len(people)}", *counts, f"{false:.2%}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        strangers_by_group()
        known_and_bursts(Path(scratch))
        on_orl()
        comparing_by_group()
        comparing_elsewhere(Path(scratch))
        poor_faces()
