import numpy as np
import pytest
from playwright.sync_api import expect

from facerec.photos.annotations.point_file import parse_points
from facerec.samples.drawn import sample_files
from tests.browser.driver import PHONE, Tab, wait_until
from tests.browser.support import assert_stored_points, stored, uploads
from tests.helpers import large_scene, saved, zipped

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
    box = app.canvas_box()  # now 120 photo pixels each way, about the face's centre
    app.page.mouse.click(box["x"] + box["width"] * 0.6, box["y"] + box["height"] * 0.5)
    assert_stored_points(
        server, FIRST, [[80, 100], [120, 100], [112, 120], [80, 140], [120, 140]], 0.5
    )


@pytest.mark.parametrize("pause_ms", [100, 260])
def test_rapid_clicks_and_a_sixth(blank, server, pause_ms):
    scale = blank.click_points([*POINTS_XY, (15, 15)], 200, pause_ms)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)
    blank.click_points([(30, 30)], 200)
    blank.sees("All five points are placed")
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)


def test_a_quick_change_of_photo_loses_no_click(blank, server):
    positions, scale = blank.on_screen(POINTS_XY, 200)
    for position in positions:
        blank.page.mouse.click(*position)
    blank.key("n").sees("2 of 4").sees("Click point 1 of 5")
    assert stored(server)[SECOND].given is None
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)


def test_undo_while_placing_and_points_on_one_line(blank, server):
    blank.click_points([*POINTS_XY[:2], (10, 10)], 200)
    blank.sees("Click point 4 of 5").press("Undo").sees("Click point 3 of 5")
    scale = blank.click_points(POINTS_XY[2:], 200)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)
    blank.press("Next").click_points([(x, 100) for x in range(20, 170, 30)], 200)
    blank.sees("lie on one line")
    assert stored(server)[SECOND].given is None


def test_accepting_straight_after_a_drag_accepts_the_moved_point(app, server):
    add(app, FILES).go("Landmarks").press("Edit one by one")
    moved = POINTS_XY + np.outer([0, 0, 1, 0, 0], [12, 5])
    (start, end), scale = app.on_screen([POINTS_XY[2], moved[2]], 200)
    app.page.mouse.move(*start)
    app.page.mouse.down()
    app.page.mouse.move(*end, steps=3)
    app.page.mouse.up()
    app.key("a").sees("2 of 4")
    assert_stored_points(server, FIRST, moved, 1 / scale)
    app.button("Accept and next").dblclick(delay=150)
    app.settle().sees("3 of 4")
    assert [photo.reviewed for photo in stored(server).values()] == [True, True, False, False]


@pytest.mark.parametrize("pause_ms", [0, 200])
def test_every_arrow_press_counts_in_each_of_two_tabs(app, server, pause_ms):
    add(app, FILES).go("Landmarks").press("Edit one by one").canvas_box()
    other = Tab(app.page.context, server.url).open("landmarks").press("Edit one by one")
    other.canvas_box()
    for tab, point in ((app, "1"), (other, "3"), (app, "1")):
        for key in [point] + ["ArrowRight"] * 10:
            tab.page.keyboard.press(key)
            tab.page.wait_for_timeout(pause_ms)
        tab.settle()
    assert_stored_points(server, FIRST, POINTS_XY + np.outer([20, 0, 10, 0, 0], [1, 0]), 0.011)


def test_a_double_click_places_one_point_and_half_a_set_survives_another_page(blank):
    (position,), _ = blank.on_screen(POINTS_XY[:1], 200)
    blank.page.mouse.dblclick(*position)
    blank.sees("Click point 2 of 5").go("Photos").go("Landmarks").sees("Click point 2 of 5")


def test_zooming_before_any_point_asks_where_the_face_is(app, server):
    scene, points_xy = large_scene(zoom=2)
    add(app, {"a_1.jpg": saved(scene, "JPEG")}).go("Landmarks").press("Zoom to the face")
    app.sees("Click the face to zoom").click_points([points_xy[2]], 4000)
    side = 4000 / 3
    corner = np.clip(points_xy[2] + 0.5 - side / 2, 0, None)
    app.sees("Click point 1 of 5").click_points(points_xy - corner, side)
    assert_stored_points(server, "a_1.jpg", points_xy, 12)


def swipe(app, start, end):
    touch = app.page.context.new_cdp_session(app.page)
    for at, (x, y) in enumerate(np.linspace(start, end, 8)):
        event = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        touch.send("Input.dispatchTouchEvent", event)
        app.page.wait_for_timeout(20)
    app.page.wait_for_timeout(200)  # or the page would glide on
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    app.settle()


def test_on_a_phone_taps_place_points_and_swipes_scroll(server, visitor):
    app = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True).open()
    add(app, WITHOUT_POINTS).open("landmarks")
    box, canvas = app.canvas_box(), app.page.locator(".stage canvas")
    assert 280 < box["width"] <= PHONE["width"] - box["x"]
    (nose,), _ = app.on_screen(POINTS_XY[2:3], 200)
    swipe(app, nose, np.add(nose, (0, -90)))
    assert canvas.bounding_box()["y"] < box["y"] - 40
    positions, scale = app.sees("Click point 1 of 5").on_screen(POINTS_XY, 200)
    for position in positions:
        app.page.touchscreen.tap(*position)
    assert_stored_points(server, FIRST, POINTS_XY, 1 / scale)

    swipe(app, positions[4], np.add(positions[4], (0, -60)))  # it starts on a marker
    (nose,), _ = app.on_screen(POINTS_XY[2:3], 200)
    app.page.touchscreen.tap(*nose)
    swipe(app.sees("Click point 3 of 5"), nose, np.add(nose, (0, 20 * scale)))
    assert_stored_points(server, FIRST, POINTS_XY + np.outer([0, 0, 1, 0, 0], [0, 20]), 1 / scale)


def test_the_points_are_those_that_the_drawable_canvas_reports(blank, server):
    """If the canvas alone is shifted, the stored points shift, though the marks were not."""
    positions, scale = blank.on_screen(POINTS_XY, 200)
    blank.page.locator(".dc-container").evaluate("(canvas) => (canvas.style.translate = '6px 0')")
    for position in positions:
        blank.page.mouse.click(*position)
    blank.sees("The aligned face").settle()
    shift = POINTS_XY - np.array(wait_until(lambda: stored(server)[FIRST].given))
    assert shift.mean(axis=0) == pytest.approx([6 / 1000 * 200, 0], abs=0.7 / scale)


def test_no_click_is_lost_over_many_photos_and_another_width(app, server):
    files = {path: content for path, content in sample_files(3, 3).items() if path.endswith("jpg")}
    add(app, files).go("Landmarks")
    for number, path in enumerate(files, 1):
        app.page.set_viewport_size({"width": (1366, 900, 600)[number % 3], "height": 900})
        positions, scale = app.sees(f"{number} of 9").on_screen(POINTS_XY, 200)
        for position in positions:
            app.page.mouse.click(*position)
        app.key("n")
        assert_stored_points(server, path, POINTS_XY, 1 / scale)
