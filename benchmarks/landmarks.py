"""Measure the detector, the review queue, and mixing detected with given points."""

import dataclasses
from functools import partial

import numpy as np
from PIL import Image

from benchmarks import data, peers, simulated
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec.faces.detector import find_detector
from facerec.faces.review import review_doubts
from facerec.photos.collection import Collection
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import encode


def detection():
    heading(
        "Detection", "Photos", "Exactly one face", "Median shift of the points, in eye distances"
    )
    for name, title in (("orl", "ORL"), ("london", "London"), ("everyday", "Everyday")):
        photos = data.detected_lab(name).collection.photos
        row(title, f"{sum(len(photo.detected) == 1 for photo in photos)}/{len(photos)}", "–")
    lab, random = data.detected_lab("london"), np.random.default_rng(FRESH_SEEDS[0])
    backdrop = Image.fromarray(random.integers(40, 220, (30, 40, 3), np.uint8)).resize((4000, 3000))

    def rotated(image, points_xy, degrees):
        turned = (points_xy - 224.5) @ [1, 1j] * np.exp(-1j * np.radians(degrees))
        return image.rotate(degrees, Image.Resampling.BICUBIC), np.c_[
            turned.real, turned.imag
        ] + 224.5

    def pasted(image, points_xy):
        scene, corner = backdrop.copy(), random.integers(0, 2900, 2)
        scene.paste(image.resize((80, 80)), tuple(corner))
        return scene, (points_xy + 0.5) * 80 / 450 - 0.5 + corner

    changes = {
        "London rotated +30°": lambda *photo: rotated(*photo, 30),
        "London rotated −30°": lambda *photo: rotated(*photo, -30),
        "London on its side": lambda *photo: rotated(*photo, random.choice([90, 270])),
        "London upside down": lambda *photo: rotated(*photo, 180),
        "London at 80 px in a 4000×3000 scene": pasted,
    }
    for title, change in changes.items():
        shifts = []
        for photo in lab.collection.photos[::4]:
            image = Image.fromarray(lab.store.decoded(photo.digest).at(1).pixels)
            changed, expected = change(image, np.array(photo.points))
            faces = find_detector().detect(DecodedPhoto(encode(np.asarray(changed), "JPEG")))
            if len(faces) == 1:
                shift = np.linalg.norm(faces[0] - expected, axis=1).mean()
                shifts.append(shift / np.linalg.norm(expected[0] - expected[1]))
        row(title, f"{sum(shift < 0.5 for shift in shifts)}/51", f"{np.median(shifts):.2f}")


def review(given):
    heading("Review queue: share flagged", "Points", "With the detector", "By geometry alone")
    photos = [
        photo._replace(given=as_points(given[name][photo.digest]))
        for name in given
        for photo in data.detected_lab(name).collection.photos
        if given[name][photo.digest]
    ]
    random = np.random.default_rng(FRESH_SEEDS[0])

    def slipped(points_xy, size):
        """Move one point, in any direction, by `size` eye distances."""
        step = (
            size
            * np.linalg.norm(points_xy[0] - points_xy[1])
            * np.exp(2j * np.pi * random.random())
        )
        return points_xy + np.outer(np.arange(5) == random.integers(5), [step.real, step.imag])

    cases = {"Right": lambda xy: xy}
    cases |= {
        f"One slips by {s} eye distances": partial(slipped, size=s) for s in (0.1, 0.2, 0.3, 0.5, 1)
    }
    cases["Wrong order, or two on one spot"] = lambda xy: simulated.misclicked(xy, random)
    for title, change in cases.items():
        changed = [p._replace(given=as_points(change(np.array(p.given)))) for p in photos]
        unseen = [photo._replace(detected=None, face=None) for photo in changed]
        flagged = (
            np.mean([bool(doubt) for doubt in review_doubts(some)]) for some in (changed, unseen)
        )
        row(title, *(f"{share:.1%}" for share in flagged))


def mixing(given):
    kinds = [(train, test) for train in ("given", "detected") for test in ("given", "detected")]
    heading(
        "Top-1 % with one kind of points in the gallery and one in the query",
        "Test",
        *map(" → ".join, kinds),
    )
    for name, count, seeds in (("orl", 3, FRESH_SEEDS[:10]), ("london", 1, [None])):
        lab = data.detected_lab(name).using(align="both", split="marked")
        codes = np.unique(lab.dataset.people, return_inverse=True)[1]
        for method in ("network", "gabor", "eigenfaces"):
            scores = {kind: [] for kind in kinds}
            for seed in seeds:
                trains = data.split_of(codes, count, seed)
                for kind in kinds:
                    photos = [
                        photo._replace(
                            split="train" if train else "test",
                            given=as_points(xy) if xy and kind[not train] == "given" else None,
                            given_by="imported",
                        )
                        for photo, xy, train in zip(
                            lab.collection.photos, given[name].values(), trains, strict=True
                        )
                    ]
                    trial = dataclasses.replace(
                        lab.using(method=method), collection=Collection(photos)
                    )
                    scores[kind].append(trial.evaluation.top(1))
            title = f"{'ORL, 3' if name == 'orl' else 'London, 1'} training, {trial.model.title}"
            row(title, *(f"{100 * np.mean(values):.1f}" for values in scores.values()))


def main():
    detection()
    if not peers.dlib_python():
        print("\nThe review and mixing tables need dlib, whose points stand in for clicked ones.")
        return
    given = {
        n: peers.dlib_on("points", data.detected_lab(n)) for n in ("orl", "london", "everyday")
    }
    review(given)
    mixing(given)
