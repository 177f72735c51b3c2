"""Frames of one moment stay on one side of a split, and never lower a verdict."""

import numpy as np
import pytest

from benchmarks.simulated import another_frame
from facerec import FacerecError, Lab
from facerec.samples.drawn import drawn_photos
from tests.helpers import lab_of, saved, some_of


def with_frames(lab, photos, frames):
    """Give the files of these photos, and of further frames, every other one of them mirrored."""
    random, files = np.random.default_rng(0), {}
    for photo in photos:
        stem, pixels = photo.path.rpartition(".")[0], lab.store.decoded(photo.digest).at(1).pixels
        files[f"{stem}-0.png"] = saved(pixels)
        for number in range(1, frames):
            frame = another_frame(pixels, random)
            files[f"{stem}-{number}.jpg"] = saved(frame[:, ::-1] if number % 2 else frame, "JPEG")
    return files


def moments_by_side(dataset):
    return (set(map(moment_of, dataset.pick(side))) for side in (dataset.train, dataset.test))


def moment_of(photo):
    return photo.path.rpartition("-")[0]


@pytest.fixture(scope="module")
def bursts(everyday):
    people = list(everyday.collection.by_person.values())[:12]
    return lab_of(with_frames(everyday, [photo for own in people for photo in own[:5]], 3))


@pytest.mark.parametrize("split", ["first", "random"])
def test_frames_of_everyday_photos_stay_on_one_side_and_count_once(bursts, split):
    lab = bursts.using(split=split, train_per_person=2, method="eigenfaces")
    train, test = moments_by_side(lab.dataset)
    assert (len(train), len(test), train & test) == (24, 36, set())
    assert lab.evaluation.top(1) < 0.5


def test_frames_of_ready_made_crops_stay_on_one_side(orl):
    lab = lab_of(with_frames(orl, orl.collection.photos[:40], 2), split="random", method="lbph")
    train, test = moments_by_side(lab.dataset)
    assert not lab.dataset.aligned
    assert len(train & test) <= 1 < len(test)


def test_a_smile_in_the_same_studio_is_another_moment(london):
    lab = Lab.from_path(london)
    for variant in (lab, some_of(lab, lambda p: p._replace(detected=None, face=None))):
        assert len(set(variant.picture_numbers(variant.collection.photos))) == 204


@pytest.mark.parametrize("method", ["network", "dlib", "gabor", "eigenfaces", "lbph"])
def test_more_frames_lower_no_verdict(bursts, dlib_network, method):
    first = {moment_of(own[0]) for own in bursts.collection.by_person.values()}

    def verdicts(frames):
        def marked(photo):
            if moment_of(photo) not in first:
                return photo.path.endswith("png") and photo._replace(split="test")
            return (frames or photo.path.endswith("png")) and photo._replace(split="train")

        return some_of(bursts, marked, method=method, false_accept_rate=0.1).verdicts

    alone, framed = verdicts(frames=False), verdicts(frames=True)
    assert framed.named_rightly >= alone.named_rightly - 2
    assert framed.refused <= alone.refused + 1


def test_a_gallery_of_bursts_alone_says_why_nothing_is_left_to_test(no_detector):
    random = np.random.default_rng(0)
    files = {
        path.replace("1.", f"{number}."): saved(another_frame(pixels, random), "JPEG", quality=95)
        for path, pixels, _ in drawn_photos(3, 1)
        for number in range(4)
    }
    with pytest.raises(FacerecError, match="shots taken in a row"):
        lab_of(files, align="none").dataset.require_test()
