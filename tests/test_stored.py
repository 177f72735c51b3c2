"""What users have stored still opens. Never regenerate the files in stored/."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from facerec import Identifier, Settings
from facerec._support.cache import Cache
from facerec.hosting.classroom import Classroom
from facerec.hosting.mailbox import Mailbox
from facerec.photos.photo import as_points
from facerec.photos.single import open_photo
from facerec.recognition.queries import query_at
from facerec.samples.drawn import drawn_photos
from facerec.workspace.store import Workspace
from tests.helpers import workspace_of

STORED = Path(__file__).parent / "stored"
PRIVATE_KEY = "02b6b4c2b87d870593168834c31c7349"  # in José's link to class-2


def opened(name, folder):
    if name.endswith("zip"):
        return workspace_of(folder / "w.sqlite", {name: (STORED / name).read_bytes()})
    return Workspace(Path(shutil.copy(STORED / name, folder)))


@pytest.mark.parametrize("name", ["format-1.sqlite", "format-1.zip"])
def test_format_1_opens_whole(tmp_path, name):
    workspace = opened(name, tmp_path)
    assert workspace.people() == ["=1+1", "José", "No photos"]
    assert workspace.details().settings == Settings(
        method="eigenfaces", split="marked", components=1
    )
    assert [
        (p.path, p.person, p.points_source, p.split, p.reviewed)
        for p in workspace.collection().photos
    ] == [
        ("Birch/1.jpg", "=1+1", "detected", "train", True),
        ("Birch/2.jpg", "=1+1", "imported", "test", False),
        ("Alder/1.jpg", "José", "clicked", None, False),
        ("Alder/2.jpg", "José", "imported", None, False),
    ]
    assert workspace.collection().photos[2].points == (
        (80, 110),
        (120, 110.5),
        (100, 135),
        (85, 160),
        (115, 160),
    )
    assert all(workspace.decoded(p.digest).width == 200 for p in workspace.collection().photos)
    assert workspace.lab().evaluation.people.tolist() == ["=1+1"]


@pytest.mark.parametrize("name", ["format-2.sqlite", "format-2.zip", "format-3.sqlite"])
def test_formats_2_and_3_open_whole(tmp_path, name):
    workspace = opened(name, tmp_path)
    photos = workspace.collection().photos
    assert workspace.people() == ["=1+1", "José", "No photos"]
    assert workspace.details().settings == Settings(method="lbph", split="marked", radius=3)
    assert [(p.path, p.person, p.points_source, p.split, p.reviewed, p.tags) for p in photos] == [
        ("Birch/1.jpg", "=1+1", "imported", "train", True, (("glasses", "no"),)),
        ("Birch/2.jpg", "=1+1", "imported", "test", False, (("glasses", "no"),)),
        ("Alder/1.jpg", "José", "clicked", None, False, (("glasses", "yes"),)),
        ("Alder/2.jpg", "José", "imported", None, False, (("glasses", "no"),)),
    ]
    (run,) = workspace.runs().values()
    assert (run.name, run.settings.method, run.scores[0].tests) == ("First try", "eigenfaces", 1)
    assert run.photos == workspace.collection().content_key
    assert photos[2].points[1] == (120, 110.5)
    assert [photo.searched for photo in photos] == [name == "format-3.sqlite", False, False, False]
    assert all(workspace.decoded(p.digest).width == 200 for p in photos)
    assert workspace.lab().evaluation.people.tolist() == ["=1+1"]


@pytest.mark.parametrize("method", ["eigenfaces", "fisherfaces", "gabor", "lbph", "dlib"])
def test_a_model_of_format_1_still_names_its_people(method, request):
    if method == "dlib":
        request.getfixturevalue("dlib_network")
    file = STORED / f"model-1-{'network' if method == 'dlib' else method}.facerec"
    require_its_people_named(Identifier.load(file), method)


def test_a_model_of_format_2_still_names_its_people(network):
    require_its_people_named(Identifier.load(STORED / "model-2-network.facerec"), "network")


@pytest.mark.parametrize("name", ["format-2-dlib-runs.sqlite", "format-2-dlib-runs.zip"])
def test_runs_of_the_former_network_open_as_dlibs_and_the_workspace_moves_on(tmp_path, name):
    workspace = opened(name, tmp_path)
    kept, comparison = workspace.runs().values()
    assert kept.settings == Settings("dlib", "both", "first", 1, texture=0.2)
    assert (kept.scores[0].method, kept.scores[0].accuracies) == ("dlib network", [1.0])
    assert [score.method for score in comparison.scores[:2]] == ["dlib network", "Gabor faces"]
    assert workspace.details().settings.method == "network"


def require_its_people_named(identifier, method):
    assert (identifier.method, len(identifier.people), len(identifier.gallery)) == (method, 6, 18)
    assert identifier.threshold.accept or identifier.threshold.problem
    right = []
    for path, pixels, points_xy in drawn_photos(6, 3):
        face = identifier.identify_face(query_at(open_photo(pixels), as_points(points_xy)))
        right.append(face.matches[0].person == path.split("/")[0])
    assert np.mean(right) > 0.9


def stored_class(name, folder):
    return Classroom(Path(shutil.copytree(STORED / name, folder / name)), Cache(), Mailbox(folder))


def test_a_class_of_format_2_opens_whole(tmp_path, no_detector):
    room = stored_class("class-2", tmp_path)
    assert (room.roster.members, room.roster.relay_port) == ({"s0": "José", "s1": "=1+1"}, 8502)
    assert (room.name_of("safari"), room.roster.lapses) == ("José", None)
    assert room.member_with(PRIVATE_KEY) == "s0"
    view = room.view("safari")
    assert (view.lab().method, view.lab().evaluation.people.tolist()) == ("lbph", ["=1+1", "José"])


def test_a_class_of_format_1_opens_whole(tmp_path, no_detector):
    room = stored_class("class-1", tmp_path)
    assert (room.roster.name, room.roster.joining) == ("Vision", False)
    assert (room.roster.lecturers, room.roster.members) == (
        ["lecturer"],
        {"s0": "José", "s1": "=1+1"},
    )
    assert [photo.person for photo in room.photos_for("s0")[1]] == ["José", "José"]
    view = room.view("s0")
    assert (view.lab().method, view.lab().evaluation.people.tolist()) == ("lbph", ["=1+1", "José"])
