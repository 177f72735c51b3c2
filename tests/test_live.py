import numpy as np
import pytest
from PIL import Image

from facerec.evaluation.threshold import Threshold
from facerec.faces.detector import same_face
from facerec.faces.heads import head_alone
from facerec.hosting.live_seats import LiveSeats
from facerec.lab.breaking import Damage, Portrait, Stroke, broken
from facerec.lab.finding import FaceSpace, evened, hits_in, normalised
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.tracking import Track
from facerec.recognition.verdicts import IdentifiedFace, Match, verdict_at
from facerec.samples.drawn import sample_files
from tests.browser.camera import swaying
from tests.conftest import folder_of
from tests.helpers import lab_of

THRESHOLD = Threshold(1.0, 1.2, rates=np.array([0.001, 0.05]), distances=np.array([0.9, 1.0]))


def names_after(*frames):
    track, names = Track(1, np.zeros((5, 2))), []
    for person, distance in frames:
        match = Match("", person, distance, None, 0, THRESHOLD)
        track.hear(IdentifiedFace(verdict_at(distance, THRESHOLD), None, [match]), 0.05)
        names.append(track.name)
    return names


def test_a_name_is_hard_to_get_and_easy_to_keep():
    assert set(names_after(*[("Ada", 0.95)] * 600)) == {None}
    assert set(names_after(("Ada", 0.8), *[("Ada", 0.95), ("Bo", 1.1)] * 50)) == {"Ada"}


def test_a_name_does_not_pass_to_whoever_takes_the_place():
    assert names_after(("Ada", 0.8), ("Ada", 1.3)) == ["Ada", None]
    assert names_after(("Ada", 0.8), ("Bo", 0.95), ("Bo", 0.8)) == ["Ada", None, "Bo"]
    assert names_after(("Ada", 0.8), *[("Ada", 1.1)] * 20)[-1] is None


def test_seats_are_limited_and_go_round():
    seats = LiveSeats(1)
    assert all(seats.take("a", now) and not seats.take("b", now) for now in range(0, 120, 5))
    assert seats.take("b", 121) and not seats.take("a", 122)
    assert seats.take("a", 140)  # b has gone


def test_all_viewers_together_get_half_a_core():
    seats = LiveSeats(2)
    assert seats.take("a", 0) and seats.take("b", 0)
    seats.charge("a", started=0, now=0.1)
    assert seats.pause("a", 0.1) == pytest.approx(0.3) and seats.pause("b", 0.1) == 0


def test_each_kind_of_damage():
    pixels = np.full((100, 100), 100, np.uint8)
    pixels[20, 50] = 255

    def after(**damage):
        return broken(Portrait(pixels, None), Damage(**damage)).pixels

    assert (after() == pixels).all()
    assert after(shift=0.1)[20, 60] == 255 and 100 < after(blur=0.01).max() < 150
    assert after(turn=90)[50, 79] == 255
    assert after(light=0.5)[50, [0, 99]].tolist() == [0, 200]
    assert (after(strokes=[Stroke([(0.5, 0.5)], 0.2, "black")])[45:56, 45:56] == 0).all()


def test_correlations_give_each_windows_distance_from_face_space(no_detector):
    lab = lab_of(sample_files(6, 4), method="eigenfaces")
    space = FaceSpace.of(lab, 5)
    grey = lab.store.decoded(lab.dataset.photos[0].digest).overview(70).in_colour(False).pixels
    windows = np.lib.stride_tricks.sliding_window_view(evened(grey), space.shape)
    rows = normalised(windows.reshape(-1, space.pca.mean.size))
    plain = np.linalg.norm(rows - space.pca.rebuild(space.pca.project(rows)), axis=1)
    assert space.distances(grey).ravel() == pytest.approx(plain, abs=2e-3)
    assert hits_in(space, lab.store, lab.dataset.pick(lab.dataset.test)) >= 5
    assert space.face_map(np.full((100, 100), 90, np.uint8)).best_places(3) == []


def test_a_head_is_cut_without_its_neighbours_face(detector):
    folders = sorted(folder_of("everyday").iterdir())[:9]
    photos = [np.asarray(Image.open(max(own.iterdir())).convert("RGB")) for own in folders]
    heads = 0
    for neighbour in photos[:-1]:
        for pixels in swaying([neighbour, photos[-1]], frames=4):
            frame = DecodedPhoto(pixels)
            faces = detector.detect(frame, bystanders=True)
            for points_xy in faces[:2]:
                head = head_alone(frame.first_look, points_xy, faces)
                (found_xy,) = detector.detect(DecodedPhoto(head.pixels), bystanders=True)
                assert same_face(head.to_photo(found_xy), points_xy)
                heads += len(faces) > 1
    assert heads > 40
