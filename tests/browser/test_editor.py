import numpy as np
import pytest
from playwright.sync_api import expect

from facerec.photos.point_file import parse_points
from facerec.samples.drawn import sample_files
from tests.browser.driver import PHONE
from tests.browser.support import assert_stored_points, stored, uploads
from tests.helpers import zipped

FILES = sample_files(2, 2)
FIRST, SECOND = "Alder/1.jpg", "Alder/2.jpg"
POINTS_XY = parse_points(FILES["Alder/1.txt"].decode())
WITHOUT_POINTS = {path: content for path, content in FILES.items() if path.endswith("jpg")}


def add(app, files):
    return app.add(uploads({"photos.zip": zipped(files)}))


@pytest.fixture
def blank(app):
    return add(app, WITHOUT_POINTS).go("Landmarks").sees("Click point 1 of 5")


def test_drag_pick_nudge_zoom_type_and_undo(app, server):
    add(app, FILES).go("Landmarks").click(app.tiles.nth(0))
    expected, preview = POINTS_XY.copy(), app.page.get_by_alt_text("Aligned face")
    before = preview.get_attribute("src")
    (start, end), scale = app.on_screen([expected[2], expected[2] + (12, 5)], 200)
    app.page.mouse.move(*start)
    app.page.mouse.down()
    app.page.mouse.move(*end, steps=6)
    app.page.mouse.up()
    expected[2] += 12, 5
    assert_stored_points(server, FIRST, expected, 1 / scale)
    expect(preview).not_to_have_attribute("src", before)

    app.click_points([expected[0]], 200)
    app.sees("Click point 1 of 5").click_points([expected[0] - (20, 0)], 200)
    expected[0] -= 20, 0
    assert_stored_points(server, FIRST, expected, 1 / scale)

    exact = np.array(stored(server)[FIRST].given)
    app.settle().key("5").key("ArrowRight").key("ArrowRight").key("ArrowUp").key("u")
    exact[4] += 2, 0
    assert_stored_points(server, FIRST, exact, 0.011)

    app.click(app.text("Type the coordinates"))
    app.page.locator("textarea").fill("60;100\n140;100\n100;140\n70;180\n130;180")
    app.press("Use these")
    typed = np.array([[60, 100], [140, 100], [100, 140], [70, 180], [130, 180]])
    assert_stored_points(server, FIRST, typed, 0)
    app.press("Start again").sees("The earlier points stay").press("Undo").key("a").sees("2 of 4")
    assert stored(server)[FIRST].reviewed


def test_a_zoomed_view_maps_clicks_to_the_photo(app, server):
    square = b"80 100\n120 100\n100 120\n80 140\n120 140"
    add(app, FILES | {"Alder/1.txt": square}).go("Landmarks").press("Edit one by one").click(
        app.text("Zoom to the face")
    )
    app.key("3")
    box = app.canvas_box()  # now 161 photo pixels each way about the face's centre, from (20, 40)
    app.page.mouse.click(box["x"] + box["width"] * 0.6, box["y"] + box["height"] * 0.5)
    assert_stored_points(
        server, FIRST, [[80, 100], [120, 100], [116.1, 120], [80, 140], [120, 140]], 0.5
    )


@pytest.mark.parametrize("pause_ms", [100, 260])
def test_rapid_clicks_and_a_sixth(blank, server, pause_ms):
    scale = blank.click_points([*POINTS_XY, (15, 15)], 200, pause_ms)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)
    blank.click_points([(30, 30)], 200)
    blank.sees("All five points are placed")
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)


def test_a_quick_change_of_photo_moves_no_points(blank, server):
    positions, scale = blank.on_screen(POINTS_XY, 200)
    for position in positions:
        blank.page.mouse.click(*position)
    blank.key("n").sees("2 of 4").sees("Click point 1 of 5")
    photos = stored(server)
    assert photos[SECOND].given is None
    assert photos[FIRST].given is None or abs(photos[FIRST].given - POINTS_XY).max() <= 1 / scale


def test_undo_while_placing_and_points_on_one_line(blank, server):
    blank.click_points([*POINTS_XY[:2], (10, 10)], 200)
    blank.sees("Click point 4 of 5").press("Undo").sees("Click point 3 of 5")
    scale = blank.click_points(POINTS_XY[2:], 200)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)
    blank.press("Next").click_points([(x, 100) for x in range(20, 170, 30)], 200)
    blank.sees("lie on one line")
    assert stored(server)[SECOND].given is None


def test_touch_on_a_phone(server, visitor):
    app = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True).open()
    add(app, WITHOUT_POINTS).open("landmarks")
    box = app.canvas_box()
    assert 280 < box["width"] <= PHONE["width"] - box["x"]
    positions, scale = app.on_screen(POINTS_XY, 200)
    for position in positions:
        app.page.touchscreen.tap(*position)
        app.page.wait_for_timeout(100)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)


def test_the_queue_puts_doubtful_faces_first(app, server):
    add(app, FILES | {"Birch/2.txt": b"80 110\n120 110\n100 80\n85 160\n115 160"}).go("Landmarks")
    expect(app.sees("1 doubtful").tiles.first).to_contain_text("The nose is above the eyes")
    app.click(app.tiles.first).sees("4 of 4").key("3").click_points([(100, 135)], 200)
    app.press("Review all").sees("0 doubtful").press("Accept all").sees("4 accepted")
    assert all(photo.reviewed for photo in stored(server).values())
