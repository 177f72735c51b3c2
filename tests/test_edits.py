import numpy as np
import pytest

from facerec import FacerecError
from facerec.errors import OutOfDateError
from facerec.photos.photo import as_points
from facerec.samples.drawn import sample_files
from facerec.workspace import edits
from tests.helpers import POINTS, noise, rename, workspace_of

FACES = tuple(as_points(np.add(POINTS, (200 * at, 0))) for at in range(3))


@pytest.fixture
def workspace(tmp_path):
    return workspace_of(tmp_path / "w.sqlite", sample_files(3, 3))


def counts(workspace):
    return {name: len(person.photos) for name, person in edits.people_in(workspace).items()}


def test_people_can_be_added_merged_and_deleted(workspace):
    people = edits.people_in(workspace)
    edits.add_person(workspace, "New")
    edits.merge_people(workspace, people["Alder"], people["Birch"])
    edits.name_photos(workspace, people["Birch"].photos[:1], "Moved")
    edits.name_photos(workspace, people["Birch"].photos[1:2], " moved")
    edits.delete_person(workspace, people["Cedar"])
    assert counts(workspace) == {"Birch": 4, "Moved": 2, "New": 0}
    with pytest.raises(FacerecError, match="use Merge"):
        rename(workspace, "New", "BIRCH")
    rename(workspace, "New", "NEW")


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda w, people: rename(w, "Birch", "Bo"),
        lambda w, people: edits.delete_photos(w, people["Birch"].photos[:1]),
        lambda w, people: edits.name_photos(w, people["Birch"].photos[:1], "Cedar"),
    ],
)
@pytest.mark.parametrize(
    "edit",
    [
        lambda w, people: edits.delete_person(w, people["Birch"]),
        lambda w, people: edits.rename_person(w, people["Birch"], "B"),
        lambda w, people: edits.merge_people(w, people["Birch"], people["Alder"]),
        lambda w, people: edits.merge_people(w, people["Alder"], people["Birch"]),
        lambda w, people: edits.delete_photos(w, people["Birch"].photos),
        lambda w, people: edits.name_photos(w, people["Birch"].photos, "B"),
    ],
)
def test_an_edit_is_refused_whole_if_what_was_shown_has_changed(workspace, meanwhile, edit):
    shown = edits.people_in(workspace)
    meanwhile(workspace, shown)
    before = edits.people_in(workspace)
    with pytest.raises(OutOfDateError):
        edit(workspace, shown)
    assert edits.people_in(workspace) == before


def test_a_person_who_gained_a_photo_is_not_deleted(workspace):
    shown = edits.people_in(workspace)
    edits.name_photos(workspace, shown["Alder"].photos[:1], "Birch")
    with pytest.raises(OutOfDateError):
        edits.delete_person(workspace, shown["Birch"])


def test_moves_of_different_points_from_two_tabs_all_stay(workspace):
    photo = workspace.collection().photos[0]
    step = np.zeros((5, 2))
    for point, times in ((0, 1), (2, 1), (0, 2)):  # each tab knows only of its own moves
        own = np.array(photo.points)
        own[point] += times
        step[point] = times
        edits.set_points(workspace, photo, as_points(own), [point])
    assert workspace.collection().photos[0].points == as_points(photo.points + step)
    with pytest.raises(OutOfDateError):
        edits.accept(workspace, [photo])


@pytest.fixture
def group(tmp_path, no_detector):
    """Ada's photo of three faces, none of them chosen yet."""
    workspace = workspace_of(tmp_path / "g.sqlite", {"Ada_1.png": noise(0, (150, 600))})
    edits.save_detections(workspace, [workspace.collection().photos[0]._replace(detected=FACES)])
    return workspace


def name_faces(workspace, opened, names):
    photos = workspace.collection().photos
    photo = next(photo for photo in photos if photo.person == opened)
    edits.name_faces(workspace, photo, edits.photos_of_faces(photo, photos), names)
    return {photo.person: photo.face for photo in workspace.collection().photos}


def test_naming_one_face_of_a_group_leaves_the_others(group):
    assert name_faces(group, "Ada", {0: "ada", 2: "Cy"}) == {"Ada": 0, "Cy": 2}
    assert name_faces(group, "Cy", {1: "Bo"}) == {"Ada": 0, "Bo": 1, "Cy": 2}
    assert name_faces(group, "Bo", {0: "Ada", 1: "", 2: "Di"}) == {"": 1, "Ada": 0, "Di": 2}


def test_naming_only_a_bystander_keeps_the_main_persons_photo(group):
    assert name_faces(group, "Ada", {0: "", 1: "Bo"}) == {"Ada": None, "Bo": 1}
    with pytest.raises(FacerecError, match="already"):
        edits.use_face(group, group.collection().photos[0], 1)


def test_clicked_points_stay_when_their_face_is_named(group):
    clicked = as_points(np.add(FACES[2], 3))
    edits.set_points(group, group.collection().photos[0], clicked)
    assert list(name_faces(group, "Ada", {0: "Bo", 2: "Al"})) == ["Al", "Bo"]
    assert group.collection().photos[0].points == clicked


def test_faces_named_in_another_tab_are_not_named_over(group):
    photo = group.collection().photos[0]
    name_faces(group, "Ada", {1: "Bo"})
    with pytest.raises(OutOfDateError):
        edits.name_faces(group, photo, {}, {1: "", 2: "Cy"})


def test_points_on_one_ready_made_crop_leave_out_no_other_and_can_be_removed(tmp_path):
    files = {f"p{at // 3}/{at}.png": noise(at) for at in range(9)}
    workspace = workspace_of(tmp_path / "w.sqlite", files)
    edits.set_points(workspace, workspace.collection().photos[0], as_points(POINTS))
    assert len(workspace.lab().dataset.photos) == 9
    edits.remove_points(workspace, workspace.collection().photos[0])
    assert workspace.collection().photos[0].points is None
