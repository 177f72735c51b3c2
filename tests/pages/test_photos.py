"""An action hits what the user was shown, and loses nothing."""

import time

import numpy as np
import pytest

from facerec.limits import Limits
from facerec.samples.drawn import sample_files
from facerec.ui.state.access import server
from facerec.ui.widgets.downloads import written_by
from facerec.workspace import edits
from facerec.workspace.export import export_workspace
from tests.helpers import noise, rename, zipped
from tests.pages.driver import LOCAL, REMOTE, Tab
from tests.test_archives import legacy_zip
from tests.test_arrays import packed

FILES = sample_files(3, 2)


@pytest.fixture
def small(tab):
    return tab.add(FILES).sees("Saved 6 photos")


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (lambda t: t.press("Yes, delete"), {"Aaa": 2, "Birch": 2}),
        (
            lambda t: t.type("New name", "Cy").press("Rename person"),
            {"Aaa": 2, "Birch": 2, "Cy": 2},
        ),
        (
            lambda t: t.set("selectbox", "Give their", "Birch").press("Merge people"),
            {"Aaa": 2, "Birch": 4},
        ),
    ],
)
def test_editing_a_person_hits_the_chosen_one_after_another_was_renamed(small, act, expected):
    small.press("Edit people").set("selectbox", "Person", "Cedar")
    assert [tile["note"] for tile in small.tiles("edited person")] == ["Cedar", "Cedar"]
    rename(small.workspace, "Alder", "Aaa")
    assert act(small).people == expected


def test_deleting_someone_who_has_changed_is_refused_aloud(small):
    small.press("Edit people").set("selectbox", "Person", "Cedar")
    rename(small.workspace, "Cedar", "Cy")
    rename(small.workspace, "Alder", "Cedar")
    small.press("Yes, delete").sees("Cedar was changed meanwhile")
    assert small.people == {"Birch": 2, "Cedar": 2, "Cy": 2}


def test_selected_photos_are_named_without_enter_and_shown_before_deleting(small):
    small.click_tiles("grid", 0, 2).sees("2 selected").press("Name")
    small.type("Who is in the 2 photos", "cedar").press("Name them").sees("0 selected")
    assert small.people == {"Alder": 1, "Birch": 1, "Cedar": 4}
    small.click_tiles("grid", 1).press("Delete")
    assert [tile["note"] for tile in small.tiles("photos to delete")] == ["Birch"]
    assert small.press("Yes, delete").people == {"Alder": 1, "Cedar": 4}


def test_a_preview_keeps_its_workspace_when_another_is_created(small):
    chosen = small.workspaces.create("Chosen")
    small.upload({"Di_1.png": noise(0)}).set("selectbox", "Add to", chosen.id)
    small.workspaces.create("Another")
    small.run().press("Add 1 photo")
    assert (small.workspace, small.people) == (chosen, {"Di": 1})


def test_a_preview_whose_workspace_has_gone_asks_again(small):
    chosen = small.workspaces.create("Chosen")
    small.upload({"Di_1.png": noise(0)}).set("selectbox", "Add to", chosen.id)
    chosen.delete()
    small.press("Add 1 photo").sees("has been deleted", "Check before adding")
    assert small.widget("button", "Add").disabled
    assert [workspace.usage()[0] for workspace in small.workspaces] == [6]


def test_a_preview_outlives_its_tab_with_the_names_typed(tab, new_tab):
    tab.upload({"IMG_1.png": noise(0)}).sees("not named yet").name_group(0, "Ada").run()
    assert new_tab().press("Add 1 photo").people == {"Ada": 1}


def test_a_name_that_arrives_with_the_click_counts(tab):
    tab.upload({"IMG_1.png": noise(0)}).name_group(0, "Ada")
    assert tab.press("Add 1 photo").people == {"Ada": 1}


def test_the_same_files_added_from_two_tabs_are_stored_once(tab, new_tab):
    other = new_tab()
    tab.upload({"a.zip": zipped(FILES)})
    other.upload({"a.zip": zipped(FILES)})
    tab.press("Add 6 photos")
    other.run().sees("not added again: 6").press("Cancel")
    assert other.workspace.usage()[0] == 6


@pytest.mark.parametrize("into_empty", [False, True])
def test_an_export_becomes_its_own_workspace(small, into_empty):
    small.workspace.change_settings(method="lbph", seed=9)
    export = written_by(lambda file: export_workspace(small.workspace, file))
    if into_empty:
        small.press("Workspaces").type("Name of a new", "Mine").press("Create")
    small.upload({"export.zip": export}).press("Add 6 photos")
    assert (small.workspace.name(), small.workspace.details().settings.seed) == ("My photos (2)", 9)
    assert ("Mine" in small.workspaces.names().values()) == into_empty


@pytest.mark.parametrize("dialog", ["Edit people", "Workspaces", "Export"])
def test_a_dialog_closes_with_a_word_when_its_workspace_has_gone(small, dialog):
    small.press(dialog).workspace.delete()
    small.run().sees("has been deleted", "Try the sample")
    assert small.session.private.dialog is None


def test_a_workspace_that_gained_photos_is_not_deleted(small, new_tab):
    small.press("Workspaces").press("Delete this workspace").sees("its 6 photos")
    new_tab().add({"Di_1.png": noise(0)})
    assert small.press("Yes, delete").sees("was not deleted").workspace.usage()[0] == 7


def test_a_damaged_workspace_is_named_and_can_be_left_exported_and_deleted(small, new_tab):
    hurt = small.workspace
    small.press("Workspaces").press("Load the sample")
    with hurt.writing() as db:
        db.execute("UPDATE meta SET value = CAST(x'7bff' AS TEXT) WHERE key = 'settings'")
    tab = new_tab().sees("128 photos").set("selectbox", "Workspace", hurt.id)
    tab.sees("“My photos” is damaged: its settings").press("Export what").press(r"Workspace \(")
    assert b"Alder/1.jpg" in b"".join(part.proto.bytes for part in tab.app.get("bidi_component"))
    tab.press("Delete this workspace").press("Yes, delete").sees("128 photos")
    assert not hurt.exists


def test_a_visitor_is_not_told_saved_and_hears_of_expiry(new_tab):
    visitor = Tab(REMOTE).add(FILES).sees("Added 6 photos", "temporary").lacks("aved")
    visitor.press("Edit people")
    server().visitors.sweep(time.time() + 61 * 60)
    visitor.may_warn("nothing was done").press("Yes, delete").sees(
        "expired after 60 minutes", "Try the sample"
    )


def test_a_refused_add_keeps_its_preview_and_cancel(new_tab, monkeypatch):
    visitor = Tab(REMOTE).add(FILES).upload({"Di_1.png": noise(0), "Di_2.png": noise(1)})
    monkeypatch.setattr(type(visitor.workspaces), "room", lambda *_: Limits(photos=1))
    visitor.press("Add 2 photos").sees("room for 1 more").press("Cancel").lacks("Check before")


def test_a_second_local_browser_is_offered_the_stored_workspaces_first(new_tab):
    second = Tab(LOCAL).sees("Open my workspaces").lacks("Try the sample")
    second.press("Go on as a guest").add(FILES).sees("nothing here is saved", "Added 6 photos")


def test_a_changed_sample_says_so(sample):
    sample.go("Photos").sees("synthetic")
    edits.add_person(sample.workspace, "Me")
    sample.run().lacks("synthetic")
    assert sample.workspace.name() == "Sample (changed)"


def test_the_preview_marks_the_part_that_names_and_takes_another_in_one_click(tab):
    paths = [
        f"{side}/{pose}/{name}.png"
        for side, pose in (("Train", "in"), ("Test", "out"))
        for name in ("ada", "bo", "cy")
    ]
    tab.upload({"a.zip": zipped({path: noise(at) for at, path in enumerate(paths)})})
    tab.sees(
        "6 photos of 3 people", "doubtful guess", "3 are marked for training and 3 for testing"
    )
    assert any("[**ada**]" in option for option in tab.app.radio[0].options)
    assert tab.set("radio", "Who is in", "folder").press("Add 6").people == {"in": 3, "out": 3}


def test_the_preview_asks_for_a_shape_and_an_encoding(tab):
    tab.may_warn("There is no photo", "doubtful guess")
    rows = np.random.default_rng(0).integers(0, 256, (4, 600), np.uint8)
    tab.upload({"x.npy": packed(np.save, rows)}).sees("size of the faces")
    tab.widget("number_input", "Width").set_value(20)
    tab.widget("number_input", "Height").set_value(30)
    tab.press("Use this size").sees("4 photos").press("Cancel")
    tab.upload({"a.zip": legacy_zip(["김철수"], "cp949")}).set(
        "selectbox", "An archive does not", "cp949"
    )
    assert tab.press("Add 1").people == {"김철수": 1}
