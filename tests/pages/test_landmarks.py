import numpy as np
import pytest

from facerec.photos.photo import as_points
from facerec.samples.drawn import sample_files
from facerec.workspace import edits
from tests.helpers import POINTS, large_scene, noise, saved

FILES = sample_files(2, 2)
NOSE_UP = b"80 110\n120 110\n100 80\n85 160\n115 160"


def editor(tab):
    return tab.component("editor")[1]


def accept(tab):
    shown = editor(tab)
    return tab.command(
        "editor", {"kind": "accept", "subject": shown["subject"], "points": shown["points"]}
    )


def test_accept_all_leaves_the_doubtful_in_doubt(tab):
    tab.add(FILES | {"Birch/2.txt": NOSE_UP}).go("Landmarks")
    assert tab.tiles("queue")[0]["note"] == "The nose is above the eyes."
    tab.press("Accept the 3 not in doubt").sees("1 doubtful", "3 accepted")


def test_a_faceless_photo_does_not_keep_coming_back_and_can_be_skipped(tab):
    tab.add(FILES | {"Alder/0.png": noise(0)}).go("Landmarks").press("Edit one by one")
    tab.sees("1 of 5").command("editor", {"kind": "go", "step": 1, "subject": 0})
    for place in (3, 4, 5, 1):
        accept(tab).sees(f"{place} of 5")
    accept(tab).sees("Every photo has been checked", "0 doubtful", "no points, skipped")


def test_a_second_accept_does_not_reach_the_next_photo(tab):
    shown = editor(tab.add(FILES).go("Landmarks").press("Edit one by one"))
    command = {"kind": "accept", "subject": shown["subject"], "points": shown["points"]}
    tab.command("editor", command, command).sees("2 of 4")
    assert [p.reviewed for p in tab.workspace.collection().photos] == [True, False, False, False]


def test_points_that_were_moved_elsewhere_are_not_accepted_unseen(tab):
    tab.add(FILES).go("Landmarks").press("Edit one by one")
    edits.set_points(tab.workspace, tab.workspace.collection().photos[0], as_points(POINTS))
    accept(tab).sees("were not accepted", "1 of 4")


@pytest.mark.parametrize(("first_line", "problem"), [("-500 -500", "outside"), ("", "4 points")])
def test_bad_typed_points_are_refused_beside_the_field(tab, first_line, problem):
    tab.add({"a_1.jpg": saved(large_scene()[0], "JPEG")}).go("Landmarks")
    tab.app.text_area[0].set_value(f"{first_line}\n79 57\n61 82\n46 104\n75 103")
    tab.may_warn(problem).press("Use these")
    assert problem in tab.app.form[-1].error[0].value
    assert tab.workspace.collection().photos[0].points is None


def test_given_points_can_be_removed(tab):
    tab.add(FILES).go("Landmarks").press("Edit one by one").press("Remove the points")
    assert editor(tab)["points"] is None


def test_a_failed_download_still_offers_to_choose_the_file(tab):
    tab.add({"a_1.png": noise(0, (300, 300))}).go("Landmarks").press("Download it now")
    tab.sees("Could not download").upload({"x.onnx": b"other"}).sees("checksum differs")


def test_the_form_for_a_group_shows_who_is_named(tab):
    workspace = tab.add({"Ada_1.png": noise(0, (150, 1400))}).workspace
    faces = tuple(as_points(np.add(POINTS, (200 * at, 0))) for at in range(3))
    edits.save_detections(workspace, [workspace.collection().photos[0]._replace(detected=faces)])
    tab.go("Landmarks").type("Face 1", "Ada").type("Face 3", "Cy").press("Name these faces")
    assert [field.value for field in tab.app.text_input] == ["Ada", "", "Cy"]
    assert tab.type("Face 2", "Bo").press("Name these").people == {"Ada": 1, "Bo": 1, "Cy": 1}
