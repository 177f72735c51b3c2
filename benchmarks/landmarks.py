"""The detector, the review queue, and mixing detected with given points."""

import dataclasses

import numpy as np
from PIL import Image

from benchmarks import data, peers, simulated
from benchmarks.common import FRESH_SEEDS, heading, row
from facerec.alignment.review import review_doubts
from facerec.assets import find_detector
from facerec.photos.collection import Collection
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import as_points
from facerec.photos.region import encode


def detection():
    heading(
        "Detection", "Photos", "Exactly one face", "Median shift of the points, in eye distances"
    )
    for name, title in (("orl", "ORL"), ("london", "London")):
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
        "London at 80 px in a 4000×3000 scene": pasted,
    }
    for title, change in changes.items():
        shifts = []
        for photo in lab.collection.photos:
            image = Image.fromarray(lab.store.decoded(photo.digest).at(1).pixels)
            changed, expected = change(image, np.array(photo.points))
            faces = find_detector().detect(DecodedPhoto(encode(np.asarray(changed), "JPEG")))
            if len(faces) == 1:
                shift = np.linalg.norm(faces[0] - expected, axis=1).mean()
                shifts.append(shift / np.linalg.norm(expected[0] - expected[1]))
        row(title, f"{sum(shift < 0.5 for shift in shifts)}/204", f"{np.median(shifts):.2f}")


def spoil(points_xy, random):
    """One real kind of clicking mistake."""
    points, kind = points_xy.copy(), random.integers(4)
    up = points[:2].mean(axis=0) - points[3:].mean(axis=0)
    if kind == 0:  # a mouth corner above an eye
        side = random.integers(2)
        points[3 + side] = points[side] + random.uniform(0.1, 0.6) * up
    elif kind == 1:  # the nose above the eyes
        points[2] = points[:2].mean(axis=0) + random.uniform(0.05, 0.6) * up
    elif kind == 2:  # two points on one spot
        first, second = random.choice(5, 2, replace=False)
        points[first] = points[second] + random.normal(0, 0.02, 2) * np.linalg.norm(up)
    else:  # two points of different kinds in each other's place
        first, second = [(0, 2), (1, 2), (2, 3), (2, 4), (1, 3), (0, 4), (1, 4), (0, 3)][
            random.integers(8)
        ]
        points[[first, second]] = points[[second, first]]
    return points


def review(given):
    heading(
        "Review queue: mistakes in 5% of the photos, 20 seeds",
        "Photos",
        "Mistakes flagged",
        "Good ones flagged",
    )
    photos = [photo for name in given for photo in data.detected_lab(name).collection.photos]
    points = np.concatenate(list(given.values()))
    unseen = [photo._replace(detected=None, face=None) for photo in photos]
    angles = np.resize([-50, -42, 42, 50], 400)
    turned = [
        simulated.turned(*case)[1]
        for case in zip(data.orl_faces(), given["orl"], angles, strict=True)
    ]
    cases = {
        "ORL and London, with the detector's opinion": (photos, points),
        "The same, geometry alone": (unseen, points),
        "ORL turned 42° to 50° (simulated), geometry alone": (
            [p._replace(width=999) for p in unseen[:400]],
            turned,
        ),
    }
    for title, (members, good) in cases.items():
        flags, spoiled = [], []
        for seed in FRESH_SEEDS:
            random = np.random.default_rng(seed)
            wrong = random.permutation(len(members)) < 0.05 * len(members)
            clicked = [
                spoil(xy, random) if bad else xy for xy, bad in zip(good, wrong, strict=True)
            ]
            doubts = review_doubts(
                [p._replace(given=as_points(xy)) for p, xy in zip(members, clicked, strict=True)]
            )
            flags += [doubt is not None for doubt in doubts]
            spoiled += list(wrong)
        flags, spoiled = np.array(flags), np.array(spoiled)
        row(title, f"{flags[spoiled].mean():.1%}", f"{flags[~spoiled].mean():.1%}")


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
        for method in ("gabor", "eigenfaces", "lbph"):
            scores = {kind: [] for kind in kinds}
            for seed in seeds:
                trains = data.split_of(codes, count, seed)
                for kind in kinds:
                    photos = [
                        photo._replace(
                            split="train" if train else "test",
                            given=as_points(xy) if kind[not train] == "given" else None,
                            given_by="imported",
                        )
                        for photo, xy, train in zip(
                            lab.collection.photos, given[name], trains, strict=True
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
    dlib = peers.Dlib.if_installed()
    if dlib is None:
        print("\nThe review and mixing tables need dlib, whose points stand in for clicked ones.")
        return
    given = {}
    for name in ("orl", "london"):
        lab = data.detected_lab(name)
        pictures = (lab.store.decoded(photo.digest).at(1).pixels for photo in lab.collection.photos)
        given[name] = np.array([dlib.five_points(pixels) for pixels in pictures])
    review(given)
    mixing(given)
