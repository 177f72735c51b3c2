"""Who may do what in a class, and what is left when someone goes."""

import io
import time
import zipfile

import numpy as np
import pytest
from PIL import Image

from facerec import FacerecError
from facerec._support.cache import Cache
from facerec.alignment.crops import THUMBNAIL, Patch
from facerec.hosting.classes import Classes, address_for_others, reaches_this_computer_only
from facerec.hosting.ownership import Connection
from facerec.photos.photo import as_points
from facerec.samples.drawn import drawn_photos
from facerec.workspace import edits
from facerec.workspace.export import export_workspace
from tests.helpers import saved

STUDENTS = "Alder", "Birch", "Cedar"


def give_photos(room, browser, shots):
    for _, pixels, points_xy in shots:
        room.add_photo(browser, saved(pixels, "JPEG"))
        newest = max(photo.id for photo in room.photos_for(browser)[1])
        room.set_points(browser, newest, as_points(points_xy), range(5))


@pytest.fixture
def cache():
    return Cache()


@pytest.fixture
def classes(tmp_path, cache, no_detector):
    return Classes(tmp_path / "classes", cache, 2)


@pytest.fixture
def room(classes):
    room, shots = classes.start("lecturer", "Vision", 24), list(drawn_photos(3, 3))
    for at, name in enumerate(STUDENTS):
        room.join(f"s{at}", room.roll.join_key, name, 4)
        give_photos(room, f"s{at}", shots[3 * at : 3 * at + 3])
    return room


def test_a_student_has_none_of_the_lecturers_rights_and_only_their_own_photos(room, classes):
    other = room.photos_for("s1")[1][0]
    view = room.take_in("s0")
    for attempt in (
        lambda: room.remove_photo("s0", other.id),
        lambda: room.set_points("s0", other.id, other.points, range(5)),
        lambda: room.remove_member("s0", "s1"),
        lambda: room.rename_member("s0", "s1", "X"),
        lambda: room.allow_joining("s0", False),
        lambda: room.replace_link("s0", room.roll.join_key),
        lambda: room.export("s0", io.BytesIO()),
        lambda: room.end("s0"),
        lambda: room.admit_lecturer("s0", room.roll.join_key),
        lambda: edits.delete_photos(view, [other]),
        lambda: edits.name_photos(view, [other], "X"),
        lambda: export_workspace(view, io.BytesIO()),
        lambda: room.take_in("outsider"),
        lambda: room.photos_for("outsider"),
        lambda: room.add_photo("outsider", b""),
    ):
        with pytest.raises(FacerecError, match=r"cannot do that|not yours|your class's|lecturer"):
            attempt()
    assert (classes.of("outsider"), len(room.photos_for("lecturer")[1])) == ([], 9)
    (picture,) = view.patches([Patch(other.digest, THUMBNAIL)])
    assert Image.open(io.BytesIO(picture)).size == (104, 104)


def test_joining_needs_the_current_link_an_open_class_and_room(room):
    old = room.roll.join_key
    room.replace_link("lecturer", old)
    with pytest.raises(FacerecError, match="replaced"):
        room.join("late", old, "Late", 4)
    room.allow_joining("lecturer", False)
    with pytest.raises(FacerecError, match="closed"):
        room.join("late", room.roll.join_key, "Late", 4)
    room.allow_joining("lecturer", True)
    assert room.join("late", room.roll.join_key, "ALDER", 4) == "ALDER (2)"
    with pytest.raises(FacerecError, match="full"):
        room.join("later", room.roll.join_key, "Later", 4)


def test_photos_and_classes_have_limits(room, classes):
    with pytest.raises(FacerecError, match="10 photos each"):
        give_photos(room, "s0", drawn_photos(1, 8, seed=1))
    classes.start("other", "Second", 1)
    with pytest.raises(FacerecError, match="2 classes"):
        classes.start("third", "Third", 1)


def test_no_location_is_stored(room):
    exif = Image.Exif()
    exif[0x8825], exif[0x010F] = {1: "N", 2: (52.0, 12.0, 0.0)}, "SecretMaker"
    room.add_photo("s0", saved(np.zeros((3000, 4000), np.uint8), "JPEG", exif=exif))
    room.export("lecturer", buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        image = Image.open(io.BytesIO(archive.read("Alder/10.jpg")))
    assert (image.size, dict(image.getexif())) == ((1280, 960), {})


def test_a_latecomer_waits_to_be_included_and_settings_and_splits_are_ones_own(room):
    first, second = room.take_in("s0"), room.take_in("s1")
    first.change_settings(method="lbph")
    edits.mark_split(first, test=first.collection().photos[:1])
    room.join("late", room.roll.join_key, "Late", 4)
    give_photos(room, "late", drawn_photos(1, 2, seed=2))
    assert (len(first.collection().photos), len(first.waiting())) == (9, 2)
    assert len(room.take_in("s0").lab().dataset.test) == 1
    assert (second.lab().method, len(second.lab().dataset.test)) == ("gabor", 3)


def test_a_withdrawal_leaves_no_trace_in_any_view_file_or_cache(room, cache):
    views = [room.take_in(browser) for browser in ("s0", "s1", "lecturer")]
    assert all(view.lab().evaluation.correct for view in views)
    gallery, (photo, *_) = room.photos_for("s1")
    traces = b"Birch", photo.digest.encode(), gallery.original(photo.digest)[700:760]
    room.remove_member("s1", "s1")
    assert cache.size < 20_000
    stored = b"".join(path.read_bytes() for path in room.folder.rglob("*") if path.is_file())
    assert not [trace for trace in traces if trace in stored]
    assert (views[0].lab().identifier.people, views[1].exists) == (["Alder", "Cedar"], False)
    assert [room.take_removal_news("s0") for _ in range(2)] == [True, False]


def test_a_class_survives_a_restart_until_its_end(room, tmp_path):
    room.take_in("s0").change_settings(seed=7)
    room.rename_member("lecturer", "s0", "Al")
    assert Classes(tmp_path / "classes", Cache(), 0).of("s0") == []
    again = Classes(tmp_path / "classes", Cache(), 2)
    (view,) = again.views_of("s0").values()
    assert (view.details().settings.seed, view.people()) == (7, ["Al", "Birch", "Cedar"])
    again.sweep(time.time() + 23 * 3600)
    assert again.with_join_key(room.roll.join_key)
    again.sweep(time.time() + 24 * 3600)
    assert (again.of("s0"), list((tmp_path / "classes").iterdir())) == ([], [])


def test_the_link_is_the_address_that_others_can_reach():
    proxied = Connection("127.0.0.1", 8501, None, {}, "https://uni.example/faces/class")
    assert address_for_others(proxied, "faces") == "https://uni.example/faces"
    assert not reaches_this_computer_only(proxied)
    assert reaches_this_computer_only(Connection("127.0.0.1", 1, None, {}, "http://localhost:1/"))
    assert not reaches_this_computer_only(Connection("0.0.0.0", 1, None, {}, "http://localhost:1/"))
