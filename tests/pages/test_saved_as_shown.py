"""What is saved is what the page showed."""

import base64

import numpy as np
import pytest
from PIL import Image

from facerec.recognition.sorting import unnamed_faces
from facerec.samples.drawn import sample_files
from facerec.ui.state.access import server
from facerec.workspace import edits
from tests.conftest import folder_of
from tests.helpers import phone_pile, rename, saved, zipped
from tests.pages.driver import REMOTE, Tab


def photos_of(*people, count=4):
    folders = (folder_of("everyday") / person for person in people)
    return [path for folder in folders for path in sorted(folder.iterdir())[:count]]


@pytest.fixture
def pile(with_models, network):
    return phone_pile(photos_of("p01", "p02"))[0]


@pytest.fixture
def party(with_models, network, london):
    faces = [np.asarray(Image.open(london / f"00{n}_03.jpg")) for n in (1, 2, 3, 4)]
    return saved(np.hstack(faces), "JPEG")


def take_out(tab, place):
    return tab.in_group(place, kind="move", face=tab.groups()[place]["faces"][0]["id"], out=True)


def test_a_face_taken_out_and_named_keeps_that_name_after_a_reload(tab, new_tab, pile):
    tab.upload(pile).name_group(0, "Ann").run()
    take_out(tab, 0).run().name_group(-1, "Dee").run()
    reloaded = new_tab()
    assert [group["name"] for group in reloaded.groups()] == ["Ann", "", "Dee"]
    assert reloaded.press("Add 8 photos").people == {"": 4, "Ann": 3, "Dee": 1}


def test_names_changed_in_another_tab_stop_the_add(tab, new_tab, pile):
    tab.upload(pile)
    new_tab().name_group(0, "Ann").run()
    assert tab.press("Add 8 photos").sees("changed in another tab").people == {}
    assert tab.press("Add 8 photos").people == {"": 4, "Ann": 4}


def test_a_group_is_split_and_the_part_that_leaves_has_no_name(tab, pile):
    tab.upload(pile).press("Add 8 photos").name_group(0, "Ann").run()
    tab.in_group(0, kind="split").run()
    first, second, _ = tab.groups()
    assert (first["name"], second["name"], tab.people["Ann"]) == ("Ann", "", len(first["faces"]))
    assert len(first["faces"]) + len(second["faces"]) == 4


def test_suggestions_follow_the_workspace_that_the_photos_go_to(tab, pile):
    tab.add({f"Ann/{path.name}": path.read_bytes() for path in photos_of("p01", count=9)[4:]})
    tab.upload(pile)
    assert {group["suggestion"] for group in tab.groups()} == {"Ann", None}
    tab.set("selectbox", "Add to", "")
    assert {group["suggestion"] for group in tab.groups()} == {None}


def test_landmark_files_meet_the_photos_of_the_workspace_that_they_go_to(tab):
    tab.may_warn("There is no photo")
    files = sample_files(2, 2)
    pictures = {path: content for path, content in files.items() if path.endswith("jpg")}
    first = tab.add(pictures).workspace
    tab.press("Workspaces").type("Name of a new", "Other").press("Create")
    other = tab.add({f"X{path}".replace(".", "9."): c for path, c in pictures.items()}).workspace
    tab.choose_workspace(first.name())
    tab.upload({"points.zip": zipped({p: c for p, c in files.items() if p not in pictures})})
    tab.sees("get these points: 4").set("selectbox", "Add to", other.id).lacks("get these points")
    assert tab.widget("button", "Update").disabled
    tab.set("selectbox", "Add to", first.id).press("Update the stored photos")
    assert [sum(bool(p.given) for p in w.collection().photos) for w in (first, other)] == [4, 0]


def test_the_same_files_loose_and_then_in_folders_are_stored_once(tab):
    files = {p: c for p, c in sample_files(2, 2).items() if p.endswith("jpg")}
    cameras = {f"{p.split('/')[0]}/IMG_{n}.jpg": c for n, (p, c) in enumerate(files.items())}
    tab.upload({path.split("/")[1]: c for path, c in cameras.items()}).press("Add 4 photos")
    tab.upload({"people.zip": zipped(cameras)}).press("Update the stored photos")
    assert tab.people == {"Alder": 2, "Birch": 2}


def add_as(tab, content, name):
    tab.go("Identify").choose("Photo", "Upload").upload({"new.jpg": content})
    return tab.type("Add as", name).press("Add to the gallery")


def test_add_as_corrects_a_typo_and_names_a_stored_photo_in_place(tab, pile):
    tab.add({f"Ann/{path.name}": path.read_bytes() for path in photos_of("p03")})
    tab.upload(pile).press("Add 8 photos")
    stranger = photos_of("p04")[0].read_bytes()
    add_as(tab, stranger, "Bbo")
    add_as(tab, stranger, "Bob").sees("in the gallery as Bbo. It is now Bob")
    add_as(tab, next(iter(pile.values())), "Cy").sees("without a name. It is now Cy")
    assert tab.people == {"": 7, "Ann": 4, "Bob": 1, "Cy": 1}
    assert tab.workspace.people() == ["Ann", "Bob", "Cy"]
    assert (tab.widget("text_input", "Add as").value, "Add as Cy" in tab.text) == ("Cy", True)
    tab.upload({"other.jpg": photos_of("p05")[0].read_bytes()})
    assert (tab.widget("text_input", "Add as").value, "Add as Ann" in tab.text) == ("", False)


def test_each_face_of_a_stored_photo_keeps_its_own_name_when_it_comes_again(tab, party):
    tab.upload({"IMG_1.jpg": party}).press("Add 1 photo").upload({"IMG_1.jpg": party})
    for place, name in enumerate(("Ann", "Bo", "Cy")):
        tab.name_group(place, name).run()
    assert tab.press("Update the stored").people == {"": 1, "Ann": 1, "Bo": 1, "Cy": 1}


def test_a_deleted_face_stays_deleted_and_leaves_nothing_computed(tab, party, new_tab):
    tab.upload({"IMG_1.jpg": party}).name_group(0, "Ann").run().name_group(1, "Bo").press("Add 4")
    workspace = tab.workspace
    (ann,) = workspace.collection().by_person["Ann"]
    embedding = workspace.lab().features[0].tobytes()
    assert embedding in workspace.path.read_bytes()
    edits.delete_person(workspace, edits.people_in(workspace)["Ann"])
    edits.delete_photos(workspace, workspace.collection().by_person[""][:1])
    assert len(new_tab().groups()) == len(unnamed_faces(workspace.collection())) == 1
    assert embedding not in workspace.path.read_bytes()
    assert all(ann.points not in photo.detected for photo in workspace.collection().photos)


def test_naming_some_faces_leaves_no_person_named_after_the_file(tab, party):
    tab.may_warn("doubtful guess")
    tab.upload({"Oxford/1.jpg": party}).set("radio", "Who is in each photo?", "folder").press(
        "Add 1"
    )
    tab.go("Landmarks").type("Face 1", "Ann").type("Face 2", "Bo")
    tab.press("Name these faces").go("Photos").lacks("under two names")
    assert (tab.workspace.people(), len(tab.groups())) == (["Ann", "Bo"], 2)


def test_a_name_picked_before_a_rename_is_not_brought_back(tab):
    tab.add(sample_files(2, 2)).click_tiles("grid", 0).press("Name")
    tab.set("selectbox", "Someone who is here", "Birch")
    rename(tab.workspace, "Birch", "Bea")
    tab.press("Name them").sees("Birch was renamed or deleted")
    assert tab.workspace.people() == ["Alder", "Bea"]


def test_add_a_person_starts_without_the_last_persons_photos(tab):
    shot = {"jpeg": base64.b64encode(sample_files(1, 1)["Alder/1.jpg"]).decode()}
    tab.press("Add a person").command("camera", shot).sees("Add 1 photo").press("Cancel")
    tab.press("Add a person").sees("Add 0 photos")


@pytest.mark.parametrize("is_owner", [True, False])
def test_a_restart_says_that_it_has_dropped_a_preview(new_tab, is_owner):
    open_tab = new_tab if is_owner else lambda: Tab(REMOTE)
    open_tab().upload({"a.zip": zipped(sample_files(2, 2))}).sees("Check before adding")
    starters = server().starters
    server.clear()
    server().starters = starters
    open_tab().sees("Nothing was added" if is_owner else "deleted when the server stopped")


def test_a_lecturer_is_told_that_deleting_their_data_leaves_the_class(new_tab):
    lecturer = Tab(REMOTE).go("Class").press("Start a class").press("Delete my data")
    lecturer.sees("photos stay in Our class").press("Yes, delete").sees("photos stay in Our class")
