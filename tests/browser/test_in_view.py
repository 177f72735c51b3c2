"""The result of an action is in view, and quick hands change nothing about it."""

import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from facerec.samples.drawn import drawn_photos
from tests.browser.driver import LAPTOP, PHONE
from tests.browser.support import stored, uploads
from tests.browser.test_sorting import photos_of
from tests.helpers import noise, phone_pile, saved, write_files, zipped

SCREENS = {
    "laptop": {"viewport": LAPTOP | {"height": 700}},
    "phone": {"viewport": PHONE, "has_touch": True, "is_mobile": True},
}


def named(people, shots):
    return zipped({f"{p.parent.name}/{p.name}": p.read_bytes() for p in photos_of(people, shots)})


@pytest.mark.parametrize("screen", SCREENS)
def test_identify_keeps_its_answers_in_view(serve, visitor, network, screen):
    app = visitor(serve().url, **SCREENS[screen]).open()
    app.add(uploads({"a.zip": named(slice(3), slice(4))})).open("identify").choose("Upload")
    (stranger,) = photos_of(slice(20, 21), slice(1))
    app.upload([stranger])
    expect(app.text("By SFace network")).to_be_in_viewport()
    expect(app.press("Next match").text("Match 2: ")).to_be_in_viewport()
    expect(app.press("Add to the gallery").page.get_by_role("alert").first).to_be_in_viewport()

    app.page.get_by_label("Add as…").fill("Newcomer")
    app.press("Adjust the points").press("Nose").press("Down")
    expect(app.press("Add to the gallery").text("Added 1 photo of Newcomer")).to_be_in_viewport()

    app.tab("Compare two photos").click(app.page.get_by_role("radio", name="Upload").last)
    app.upload(uploads({"wall.png": saved(np.full((200, 200), 90, np.uint8))}))
    app.sees("No face was found in wall.png").sees(stranger.name)


@pytest.mark.parametrize("screen", SCREENS)
def test_the_editors_warning_is_beside_the_points(server, visitor, screen):
    _, pixels, points_xy = next(drawn_photos(1, 1))
    app = visitor(server.url, **SCREENS[screen]).open()
    app.add(uploads({"ada_1.jpg": saved(pixels, "JPEG")})).open("landmarks")
    app.click_points(points_xy[[0, 1, 3, 2, 4]], 200)
    expect(app.text("Check the points")).to_be_in_viewport()


def test_a_phones_sidebar_closes_after_a_choice(server, visitor):
    app = visitor(server.url, **SCREENS["phone"]).open().press("Load the sample").sees("Mean face")
    sidebar = app.page.get_by_test_id("stSidebar")
    for choose in (lambda: app.select("Workspace", "My photos"), lambda: app.press("Workspaces")):
        app.page.get_by_test_id("stExpandSidebarButton").click()
        expect(sidebar).to_have_attribute("data-collapsed", "false")
        choose()
        expect(sidebar).to_have_attribute("data-collapsed", "true")


def test_another_face_comes_into_the_zoom(serve, visitor, london):
    two = np.hstack([np.asarray(Image.open(london / f"00{n}_03.jpg")) for n in (1, 2)])
    app = visitor(serve().url).open().add(uploads({"ada_1.jpg": saved(two, "JPEG")}))
    app.go("Landmarks").press("Use face 1").press("Zoom to the face")
    expect(app.page.get_by_alt_text("Face 2")).to_have_count(1)
    if not app.text("Use face 2").count():
        app.click(app.text("2 faces in this photo"))
    stage = app.press("Use face 2").sees("Zoom out").canvas_box()
    for marker in app.page.locator(".marker").all():
        assert 0 < marker.bounding_box()["x"] - stage["x"] < stage["width"]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_click_straight_after_typing_a_name_loses_neither(serve, visitor, network, screen):
    server = serve()
    app = visitor(server.url, **SCREENS[screen]).open()
    tap = (lambda target: target.tap()) if screen == "phone" else (lambda target: target.click())
    files, _ = phone_pile(photos_of(slice(3), slice(4)))
    fields = app.upload(uploads(files)).page.get_by_label(re.compile(r"^Group \d+:"))
    fields.first.press_sequentially("Ann")
    tap(app.button("Add 12 photos"))
    app.sees("Saved 12 photos").sees("Sort by person").settle()
    assert [photo.person for photo in stored(server).values()].count("Ann") == 4

    fields.first.press_sequentially("Bo")
    tap(app.page.locator(".card .tile").first)
    app.lacks("another tab", once="Group 3: 1 face")
    assert [photo.person for photo in stored(server).values()].count("Bo") == 3
    assert app.page.locator("datalist option").all_text_contents() == ["Ann", "Bo"]
    fields.first.press("Tab")
    expect(fields.nth(1)).to_be_focused()


def test_cancel_stops_an_import_that_is_being_saved(server, app, tmp_path):
    count, padding = 400, bytes(5_000_000)  # so that saving takes a few seconds
    folder = tmp_path / "in"
    for number in range(count):
        write_files(folder, {f"ada/{number}.png": noise(number) + padding})
    app.choose("A path on this computer").page.get_by_label("A folder or an archive").fill(
        str(folder)
    )
    app.press("Read").sees("Check before adding").button(f"Add {count:,} photos").click()
    app.sees("Saving photos").page.locator("[class*=st-key-stop] button").click()
    app.sees("The import was stopped").settle()
    assert len(stored(server)) < count
    shutil.rmtree(folder)
    shutil.rmtree(server.home / "workspaces")
