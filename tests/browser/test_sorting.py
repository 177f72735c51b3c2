"""From a pile of photos, or a webcam, to named people."""

import re
from collections import defaultdict

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from facerec.ui.widgets.pictures import thumbnail_uris
from tests.browser.driver import PHONE, Tab, launch_browser
from tests.browser.support import downloaded, stored, uploads
from tests.conftest import folder_of
from tests.helpers import load, phone_pile, zipped


def photos_of(people, shots=slice(None)):
    folders = sorted(path for path in folder_of("everyday").iterdir() if path.is_dir())[people]
    return [path for folder in folders for path in sorted(folder.iterdir())[shots]]


def faces_by_picture(files):
    """The file behind each main face's tile."""
    loaded = load(files)
    photos = loaded.found.photos
    uris = thumbnail_uris(loaded, photos, close=True)
    return defaultdict(str, zip(uris, (photo.path for photo in photos), strict=True))


def pictures_in(tiles):
    return tiles.locator("img").evaluate_all("all => all.map(image => image.src)")


def test_120_phone_photos_become_12_people_in_at_most_30_actions(serve, visitor, network):
    server = serve()
    files, truth = phone_pile(photos_of(slice(12)))
    app = visitor(server.url).open().upload(uploads(files)).sees("Type a name for each group")
    known = faces_by_picture(files)
    fields, sheets = app.page.get_by_label(re.compile(r"^Group \d+:")), app.page.locator(".row")
    for at in range(fields.count()):  # as a person would, by looking at each face
        tiles = sheets.nth(at).locator(".tile")
        who = [truth.get(known[uri]) for uri in pictures_in(tiles)]
        name = max(who, key=who.count)
        for place in (place for place, one in enumerate(who) if one != name):
            app.click(tiles.nth(place))
        if name:
            fields.nth(at).fill(name)
            app.key("Tab").clicks += 1
    for at in range(fields.count()):
        (uri, *_) = pictures_in(sheets.nth(at).locator(".tile"))
        if truth.get(known[uri]) and not fields.nth(at).input_value():
            fields.nth(at).fill(truth[known[uri]])
            app.key("Enter").clicks += 1
    app.press(re.compile(r"Add \d+ photos")).sees(re.compile(r"Saved \d+ photos"))
    assert {path: photo.person for path, photo in stored(server).items()} == truth
    assert app.clicks <= 30


def test_stored_faces_are_sorted_with_suggestions_that_wait_for_a_yes(serve, visitor, network):
    server = serve()
    app = visitor(server.url).open()
    named = photos_of(slice(8), slice(4))
    app.add(
        uploads({"a.zip": zipped({f"{p.parent.name}/{p.name}": p.read_bytes() for p in named})})
    )
    files, truth = phone_pile(photos_of(slice(3), slice(4, 8)))
    app.click(app.text("Add photos").last).upload(uploads(files)).sees("suggested names")
    app.press("Add 12 photos").sees("Sort by person").open().sees("suggested names")
    assert {stored(server)[path].person for path in files} == {""}
    app.press("suggested names").press(re.compile("Done|Sort the rest"))
    names = {path: stored(server)[path].person for path in files}
    assert sum(name == truth[path] for path, name in names.items()) >= 10
    assert all(name in ("", truth[path]) for path, name in names.items())

    app.go("Identify").tab("Many photos")
    queries, _ = phone_pile(photos_of(slice(7, 9), slice(5, 9)))
    app.upload(uploads(queries | {"bad.jpg": b"x"})).sees("8 photos with 8 faces:").sees("bad.jpg")
    expect(app.page.locator("table img")).to_have_count(8)
    app.select("Verdict", "known")
    expect(app.page.locator("table img")).to_have_count(4)
    assert len(downloaded(app, "Table (CSV)").read_text("utf-8").splitlines()) == 9

    stranger, again = photos_of(slice(21, 22), slice(2))
    app.tab("Who is this?").choose("Upload").upload([stranger]).sees("among 4")
    app.fill("Add as…", "Newcomer").sees("Added 1 photo of Newcomer").sees("This is Newcomer")
    app.upload([again]).sees("Match 1: Newcomer")


def write_video(path, photo):
    """A face that sways, in the one format that Chromium takes as a camera without a codec."""
    with path.open("wb") as video:
        video.write(b"YUV4MPEG2 W480 H480 F10:1 Ip A1:1 C420jpeg\n")
        for turn in 8 * np.sin(np.linspace(0, 2 * np.pi, 30)):
            frame = Image.open(photo).resize((480, 480)).rotate(turn).convert("YCbCr")
            y, *colours = frame.split()
            video.write(b"FRAME\n" + y.tobytes() + b"".join(c.reduce(2).tobytes() for c in colours))


def test_from_an_empty_app_to_being_recognised_by_webcam(
    serve, playwright, london, network, tmp_path
):
    write_video(tmp_path / "me.y4m", london / "001_03.jpg")
    browser = launch_browser(playwright, f"--use-file-for-fake-video-capture={tmp_path}/me.y4m")
    app = Tab(browser.new_context(permissions=["camera"]), serve().url).open()
    app.press("Add a person").fill("Name", "Ada").press("Take 5 photos").press("Add 5 photos")
    app.sees("Added 5 photos of Ada").go("Identify").choose("Webcam").take_photo()
    app.sees("This is Ada")
    assert app.clicks + 1 <= 10  # and the typed name
    browser.close()


def test_a_phone_without_a_stream_enrols_through_its_own_camera(serve, visitor, london):
    server = serve()
    app = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True)
    app.page.add_init_script("delete Navigator.prototype.mediaDevices")  # as on plain HTTP
    app.open().press("Add a person").page.get_by_label("Name", exact=True).fill("Ada")
    for shot in ("001_03.jpg", "001_08.jpg"):
        with app.page.expect_file_chooser() as chooser:
            app.button("Take a photo").click()
        assert chooser.value.element.get_attribute("capture") == "user"
        chooser.value.set_files(london / shot)
    app.press("Add 2 photos").sees("Added 2 photos of Ada")
    assert all(photo.points for photo in stored(server).values())
