"""Who may do what in a class, and what is left when someone goes."""

import dataclasses
import http.server
import io
import shutil
import socket
import threading
import time
import zipfile

import numpy as np
import pytest
from PIL import Image

from facerec import FacerecError
from facerec._support.cache import Cache
from facerec.faces.crops import PORTRAIT, THUMBNAIL, Crop, CropKind
from facerec.faces.patches import PatchKey
from facerec.hosting.classes import Classes, address_for_others, reaches_this_computer_only
from facerec.hosting.config import HostConfig
from facerec.hosting.mailbox import Mailbox
from facerec.hosting.ownership import Connection
from facerec.hosting.relay import Relay
from facerec.lab.comparison import compare_methods
from facerec.limits import MB
from facerec.photos.photo import as_points
from facerec.samples.drawn import drawn_photos
from facerec.workspace import edits
from facerec.workspace.export import export_workspace
from tests.helpers import saved

STUDENTS = "Alder", "Birch", "Cedar"
ROOM = 200 * MB


def classes_in(home, cache=None, most=2):
    config = dataclasses.replace(HostConfig.from_environment(), classes=most)
    return Classes(home / "classes", cache or Cache(), config, Mailbox(home / "messages"))


def give_photos(room, browser, shots):
    for _, pixels, points_xy in shots:
        room.add_photo(browser, saved(pixels, "JPEG"), ROOM)
        newest = max(photo.id for photo in room.photos_for(browser)[1])
        room.set_points(browser, newest, as_points(points_xy), range(5))


@pytest.fixture
def cache():
    return Cache()


@pytest.fixture
def classes(tmp_path, cache, no_detector):
    return classes_in(tmp_path, cache)


@pytest.fixture
def room(classes):
    room, shots = classes.start("lecturer", "Vision", 24), list(drawn_photos(3, 3))
    for at, name in enumerate(STUDENTS):
        room.join(f"s{at}", room.roster.join_key, name, 4)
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
        lambda: room.replace_link("s0", room.roster.join_key),
        lambda: room.export("s0", io.BytesIO()),
        lambda: room.end("s0"),
        lambda: room.admit_lecturer("s0", room.roster.join_key),
        lambda: edits.delete_photos(view, [other]),
        lambda: edits.name_photos(view, [other], "X"),
        lambda: export_workspace(view, io.BytesIO()),
        lambda: room.take_in("outsider"),
        lambda: room.photos_for("outsider"),
        lambda: room.add_photo("outsider", b"", ROOM),
    ):
        with pytest.raises(FacerecError, match=r"cannot do that|not yours|your class's|lecturer"):
            attempt()
    assert (classes.of("outsider"), len(room.photos_for("lecturer")[1])) == ([], 9)
    (picture,) = view.patches([PatchKey(other.digest, THUMBNAIL)])
    assert Image.open(io.BytesIO(picture)).size == (104, 104)


def test_joining_needs_the_current_link_an_open_class_and_room(room):
    old = room.roster.join_key
    room.replace_link("lecturer", old)
    with pytest.raises(FacerecError, match="replaced"):
        room.join("late", old, "Late", 4)
    room.allow_joining("lecturer", False)
    with pytest.raises(FacerecError, match="closed"):
        room.join("late", room.roster.join_key, "Late", 4)
    room.allow_joining("lecturer", True)
    assert room.join("late", room.roster.join_key, "ALDER", 4) == "ALDER (2)"
    with pytest.raises(FacerecError, match="full"):
        room.join("later", room.roster.join_key, "Later", 4)


def test_photos_and_classes_have_limits(room, classes):
    with pytest.raises(FacerecError, match="10 photos each"):
        give_photos(room, "s0", drawn_photos(1, 8, seed=1))
    classes.start("other", "Second", 1)
    with pytest.raises(FacerecError, match="2 classes"):
        classes.start("third", "Third", 1)


def test_no_location_is_stored(room):
    exif = Image.Exif()
    exif[0x8825], exif[0x010F] = {1: "N", 2: (52.0, 12.0, 0.0)}, "SecretMaker"
    room.add_photo("s0", saved(np.zeros((3000, 4000), np.uint8), "JPEG", exif=exif), ROOM)
    room.export("lecturer", buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        image = Image.open(io.BytesIO(archive.read("Alder/10.jpg")))
    assert (image.size, dict(image.getexif())) == ((1280, 960), {})


def test_a_latecomer_waits_to_be_included_and_settings_and_splits_are_ones_own(room):
    first, second = room.take_in("s0"), room.take_in("s1")
    first.change_settings(method="lbph")
    edits.mark_split(first, test=first.collection().photos[:1])
    room.join("late", room.roster.join_key, "Late", 4)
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
    assert classes_in(tmp_path, most=0).of("s0") == []
    again = classes_in(tmp_path)
    (view,) = again.views_of("s0").values()
    assert (view.details().settings.seed, view.people()) == (7, ["Al", "Birch", "Cedar"])
    again.sweep(time.time() + 23 * 3600)
    assert again.with_join_key(room.roster.join_key)
    again.sweep(time.time() + 24 * 3600)
    assert (again.of("s0"), list((tmp_path / "classes").iterdir())) == ([], [])


def test_the_link_is_the_address_that_others_can_reach():
    proxied = Connection("127.0.0.1", 8501, None, {}, "https://uni.example/faces/class")
    assert address_for_others(proxied, "faces") == "https://uni.example/faces"
    assert not reaches_this_computer_only(proxied)
    assert reaches_this_computer_only(Connection("127.0.0.1", 1, None, {}, "http://localhost:1/"))
    assert not reaches_this_computer_only(Connection("0.0.0.0", 1, None, {}, "http://localhost:1/"))


def test_classmates_get_face_crops_and_nothing_else(room):
    view, other = room.take_in("s0"), room.photos_for("s1")[1][0]
    view.change_settings(align="none")
    assert view.lab().dataset.aligned
    wide = as_points(3 * np.array(other.points) - 200)
    for attempt in (
        lambda: view.decoded(other.digest),
        lambda: view.patches([PatchKey(other.digest, Crop(CropKind.PLAIN))]),
        lambda: view.patches([PatchKey(other.digest, PORTRAIT, wide)]),
        lambda: view.lab().using(align="none").model_crops([4]),
        lambda: view.lab().without_and_with_alignment()[0].accuracy_by_k,
    ):
        with pytest.raises(FacerecError, match="faces only"):
            attempt()


def test_a_withdrawn_name_leaves_kept_runs(room):
    view = room.take_in("s0")
    run = compare_methods(view.lab(), 2)
    scores = [run.scores[0]._replace(problem="Only Birch has photos."), *run.scores[1:]]
    view.keep_run(run._replace(name="Without birch", scores=scores))
    room.remove_member("s1", "s1")
    (kept,) = view.runs().values()
    assert (kept.name, kept.scores[0].problem) == ("Without someone", "Only someone has photos.")
    assert b"irch" not in view.path.read_bytes()


def test_those_who_were_away_are_told_of_a_removal_and_of_the_end(room, tmp_path):
    room.remove_member("lecturer", "s0")
    room.remove_member("s1", "s1")
    room.end("lecturer")
    mailbox = Mailbox(tmp_path / "messages")
    (removed,), withdrew, (ended,) = (mailbox.take(browser) for browser in ("s0", "s1", "s2"))
    assert ("no longer in “Vision”" in removed, withdrew, "has ended" in ended) == (True, [], True)
    assert mailbox.take("s2") == mailbox.take("lecturer") == []


def test_a_class_that_cannot_be_deleted_yet_stays_ended_and_goes_later(room, tmp_path, monkeypatch):
    with monkeypatch.context() as locked:  # as on Windows, while a file is open
        locked.setattr(shutil, "rmtree", lambda *_, **__: None)
        locked.setattr(time, "sleep", lambda _: None)
        room.end("lecturer")
        restarted = classes_in(tmp_path)
        assert (room.folder.exists(), restarted.of("s0")) == (True, [])
    restarted.sweep(time.time())
    assert list((tmp_path / "classes").iterdir()) == []


def test_a_class_is_bounded_in_bytes_and_lapses_if_nobody_joins(room, classes):
    with pytest.raises(FacerecError, match="class is full"):
        room.add_photo("s0", saved(next(drawn_photos(1, 1, seed=5))[1], "JPEG"), 100_000)
    empty, owners = classes.start("x", "Empty", 168), classes.start("me", "Mine", 168, True)
    classes.sweep(time.time() + 4 * 3600)
    assert (empty.ended, owners.ended, room.ended) == (True, False, False)


def test_a_lecturers_classes_never_share_a_name(classes):
    names = [classes.start("lecturer", "Our class", 2).roster.name for _ in range(2)]
    assert names == ["Our class", "Our class (2)"]


def test_a_private_link_makes_another_browser_the_same_student(room, classes):
    room.take_in("s0").change_settings(seed=7)
    key = room.roster.member_key("s0")
    assert (classes.with_member_key(key), classes.with_member_key(room.roster.join_key)) == (
        room,
        None,
    )
    with pytest.raises(FacerecError, match="as Birch"):
        room.admit_member("s1", key)
    room.admit_member("safari", key)
    assert (room.name_of("safari"), room.view("safari").details().settings.seed) == ("Alder", 7)
    assert room.join("safari", room.roster.join_key, "Alder", 9) == "Alder"
    room.remove_member("safari", "s0")
    assert (room.has("safari"), room.has("s0"), classes.with_member_key(key)) == (
        False,
        False,
        None,
    )


def test_among_several_faces_a_student_picks_their_own(tmp_path, london):
    room = classes_in(tmp_path).start("lecturer", "Vision", 2)
    room.join("s0", room.roster.join_key, "Ada", 4)
    three = np.hstack([np.asarray(Image.open(london / f"00{n}_03.jpg")) for n in (1, 2, 3)])
    photo = room.add_photo("s0", saved(three, "JPEG"), ROOM)
    assert (len(photo.detected), photo.points, room.view("s0").exists) == (3, None, False)
    room.use_face("s0", photo.id, 0)
    view = room.take_in("lecturer")
    room.use_face("s0", photo.id, 1)
    assert (view.collection().photos, [p.face for p in view.waiting()]) == ((), [1])


def test_the_relay_marks_every_request_that_it_lets_through():
    seen = []

    class App(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            seen.append((self.path, self.headers["X-Forwarded-For"]))
            self.send_response(204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), App) as app:
        threading.Thread(target=app.serve_forever, kwargs={"poll_interval": 0.01}).start()
        relay = Relay("127.0.0.1", app.server_port, app.server_port)
        with socket.create_connection(("127.0.0.1", relay.port)) as phone:
            request = b"GET /%d HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive\r\n\r\n"
            phone.sendall(request % 1 + request % 2)
            assert phone.makefile("rb").read().count(b"HTTP/1.1 204") == 1
        relay.close()
        app.shutdown()
    assert seen == [("/1", "127.0.0.1")]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", relay.port))
