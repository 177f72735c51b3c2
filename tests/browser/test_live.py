import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.camera import (
    CAMERA_IS_ON,
    browser_filming,
    next_answers,
    open_live,
    swaying,
    watched,
)
from tests.browser.driver import LAPTOP, Tab
from tests.browser.support import stored, uploads
from tests.conftest import folder_of
from tests.helpers import zipped


@pytest.fixture
def people(network):
    return [sorted(own.iterdir()) for own in sorted(folder_of("everyday").iterdir())[:9]]


@pytest.fixture
def filmed(playwright, tmp_path, people):
    """Opens tabs whose camera shows the second of these people, beside the last."""
    pictures = [np.asarray(Image.open(people[at][-1]).convert("RGB")) for at in (1, -1)]
    browser = browser_filming(playwright, tmp_path / "camera.y4m", swaying(pictures))
    yield lambda url: watched(Tab(browser.new_context(viewport=LAPTOP), url))
    browser.close()


def gallery_of(people):
    return zipped({f"{p.parent.name}/{p.name}": p.read_bytes() for own in people for p in own[:3]})


def labels_in(answers):
    return {tuple(sorted(answer["labels"])) for answer in answers}


def test_names_hold_a_stranger_is_added_and_the_camera_stops(serve, filmed, people):
    server = serve()
    app = filmed(server.url).open().add(uploads({"a.zip": gallery_of(people[:8])})).go("Identify")
    next_answers(open_live(app), 10)
    assert labels_in(next_answers(app, 30)) == {("Unknown", "p02")}
    app.sees("Aligned, 64×64").sees("2 faces in view")
    assert len(stored(server)) == 24

    app.page.get_by_label("Eigenfaces, k").fill("0")
    rebuilt = app.page.locator(".panel .tile img").nth(1)
    next_answers(app, 3)
    mean_face = rebuilt.get_attribute("src")
    next_answers(app, 3)
    assert rebuilt.get_attribute("src") == mean_face

    app.page.locator(".mark", has_text="Unknown").dispatch_event("click")
    app.page.keyboard.type("Cara <b>\n")
    app.sees("Added 1 photo of Cara <b>")
    next_answers(app, 5)
    assert labels_in(next_answers(app, 20)) == {("Cara <b>", "p02")}
    (added,) = (photo for photo in stored(server).values() if photo.person == "Cara <b>")
    assert len(added.detected) == 1

    hide = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    app.page.evaluate(hide, True)
    app.page.wait_for_function(f"!{CAMERA_IS_ON}")
    app.page.evaluate(hide, False)
    next_answers(app, 2)
    app.tab("Many photos").page.wait_for_function(f"!{CAMERA_IS_ON}")
    next_answers(open_live(app), 2)
    app.go("Photos").page.wait_for_function(f"!{CAMERA_IS_ON}")


def test_without_a_camera_it_says_why_and_takes_a_still(serve, visitor, people):
    app = visitor(serve().url)
    app.page.add_init_script("Object.defineProperty(navigator, 'mediaDevices', {value: undefined})")
    app.open().add(uploads({"a.zip": gallery_of(people[:3])})).go("Identify").tab("Live")
    app.sees("only to pages on HTTPS").sees("Use a still photo")
    app.page.locator("input[type=file]").set_input_files(people[1][-1])
    expect(app.page.locator(".mark")).to_have_text("p02")


def test_a_hosted_server_limits_its_viewers(serve, filmed, people, tmp_path):
    (gallery := tmp_path / "gallery.zip").write_bytes(gallery_of(people[:3]))
    server = serve(FACEREC_HOSTED="1", FACEREC_LIVE_VIEWERS="1", FACEREC_GALLERY=str(gallery))
    first, second = (filmed(server.url).open("identify") for _ in range(2))
    next_answers(open_live(first), 3)
    open_live(second).sees("The live view is full")
    first.button("Stop the camera").click()
    second.sees("2 faces in view")


def picture_in(tile):
    content = base64.b64decode(tile.locator("img").get_attribute("src").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(content)).convert("L")).astype(int)


def test_paint_and_sliders_break_a_face(sample_app):
    app = sample_app.go("Explore").tab("Break a face").sees("Rebuilt with k")
    row = app.page.get_by_role("row", name="Eigenfaces").get_by_role("cell")
    assert row.nth(1).inner_text() == row.nth(2).inner_text()
    canvas = app.page.locator(".upper-canvas")
    canvas.scroll_into_view_if_needed()
    box = app.settle().page.locator(".upper-canvas").bounding_box()
    app.page.mouse.move(box["x"] + 90, box["y"] + 133)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 230, box["y"] + 133, steps=8)
    app.page.mouse.up()
    expect(row.nth(2)).not_to_have_text(row.nth(1).inner_text())
    aligned = picture_in(app.settle().tiles.nth(1))
    assert aligned[15:24, 8:56].max() < 30 < aligned[35:, :].mean()

    painted = row.nth(2).inner_text()
    app.page.get_by_role("slider", name="Turn").press("PageUp")
    expect(row.nth(2)).not_to_have_text(painted)


def test_eigenfaces_search_a_photo(serve, visitor, detector):
    app = visitor(serve().url).open().press("Load the sample").sees("Mean face").tab("Find faces")
    app.sees("The detector finds 1 face").sees("and find 1 of 1")
    app.sees("often fails").sees("Tried on 16 test photos here")
