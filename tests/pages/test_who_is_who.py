"""The preview's questions, and taking back names that were accepted by mistake."""

import io

import numpy as np

from tests.conftest import folder_of
from tests.helpers import noise


def photos_of(person):
    folder = sorted(path for path in folder_of("everyday").iterdir() if path.is_dir())[person]
    return [path.read_bytes() for path in sorted(folder.iterdir())[:4]]


def two_spellings():
    folders = {"Seinfeld": photos_of(0)[:2], "Seinfield": photos_of(0)[2:], "Bo": photos_of(1)}
    return {f"{name}/{at}.jpg": c for name, own in folders.items() for at, c in enumerate(own)}


def test_sorting_by_face_is_offered_in_those_words(tab, with_models, network):
    tab.upload(two_spellings())
    assert "Nobody yet: **sort by face**" in tab.widget("radio", "Who is in each photo?").options
    assert len(tab.set("radio", "Who is in each photo?", "none").groups()) == 2


def test_a_suggested_merge_is_one_click(tab, with_models, network):
    tab.upload(two_spellings()).sees("Seinfeld and Seinfield look like one person")
    tab.press("Merge as Seinfeld").lacks("look like one person").press("Add 8")
    assert tab.workspace.people() == ["Bo", "Seinfeld"]


def test_names_are_removed_in_bulk(tab):
    tab.add({f"{name}/1.png": noise(len(name)) for name in ("Al", "Ann", "Anna")})
    tab.type("Search", "Ann").run().press("Select all").press("Remove names")
    tab.press("Remove the names")
    assert tab.workspace.people() == ["Al"]
    assert len(tab.workspace.collection().by_person[""]) == 2


def test_the_array_that_names_the_faces_is_asked_for(tab):
    faces = np.random.default_rng(0).integers(0, 256, (4, 30, 20), np.uint8)
    np.savez(buffer := io.BytesIO(), faces=faces, a=[1, 2, 1, 2], b=[7, 7, 8, 8])
    tab.upload({"f.npz": buffer.getvalue()}).sees("Which array says who is in faces")
    tab.set("multiselect", "Arrays that say", ["b"]).sees("named by the array b").press("Add 4")
    assert tab.workspace.people() == ["7", "8"]
