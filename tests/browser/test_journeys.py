import re
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from facerec.samples.drawn import drawn_photos, sample_files
from tests.browser.driver import LAPTOP, Tab
from tests.browser.support import assert_stored_points, downloaded, stored, uploads
from tests.helpers import (
    AWKWARD_NAMES,
    ORL_EIGENVALUES,
    ORL_ROW,
    large_scene,
    noise,
    saved,
    write_files,
    zipped,
)


@pytest.fixture(params=["Chromium", "Firefox"])
def app_in_each_browser(request, playwright, server):
    if request.param == "Chromium":
        yield request.getfixturevalue("app")
        return
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("no Firefox")
    firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    yield Tab(firefox.new_context(viewport=LAPTOP), server.url).open()
    firefox.close()


def test_my_own_photos(app_in_each_browser, server):
    app = app_in_each_browser
    drawn = {
        path.replace("/", "_"): (saved(pixels, "JPEG"), xy, 200)
        for path, pixels, xy in drawn_photos(2, 4)
    }
    scene, scene_xy = large_scene()
    drawn["Alder_1.jpg"] = saved(scene, "JPEG"), scene_xy, 4000
    query, query_xy, _ = drawn.pop("Birch_4.jpg")
    app.upload(uploads({name: photo[0] for name, photo in drawn.items()} | {"notes.jpg": b"words"}))
    app.sees("7 photos of 2 people").sees("notes.jpg: it is not a picture")
    app.fill("3 photos, 0 with points", "Bo").press("Add 7 photos").sees("Bo · 3 photos")
    app.click(app.tiles.filter(has_text="Alder_4.jpg")).press("Delete").press("Yes, delete")
    del drawn["Alder_4.jpg"]
    assert set(stored(server)) == set(drawn)

    app.go("Identify").sees("Nearest match")
    app.go("Landmarks").sees("Automatic points are off")
    for name, (_, points_xy, width) in drawn.items():
        app.sees(name).sees("Click point 1 of 5")
        scale = app.click_points(points_xy, width)
        assert_stored_points(server, name, points_xy, within=1 / scale)
        expect(app.page.get_by_alt_text("Aligned face")).to_be_visible()
        app.press("Accept and next")

    app.go("Train").choose("Eigenfaces").sees("trained on 4 photos").sees(
        re.compile(r"converged in \d")
    )
    app.choose("Photo by photo").click(app.tiles.nth(0)).sees("trained on 3 photos")
    app.choose("Random").fill("Seed", 3).sees("trained on 4 photos").choose("First N")
    app.fill("Eigenfaces, k", 9).sees("above the rank").fill("Eigenfaces, k", 3).sees("k = 3")
    app.go("Explore").sees("Mean face").sees("Eigenface 3")
    app.go("Evaluate").sees("2 of 2").tab("People").sees("Bo · 1 of 1 right")

    app.go("Identify").choose("Upload").upload(uploads({"who.jpg": b"words"})).sees("not a picture")
    app.upload(uploads({"who.jpg": query})).click_points(query_xy, 200)
    app.sees("Nearest match: Bo").sees("That takes 6 people").sees("Match 1: Bo")
    app.press("Next match").sees("Match 2:").press("Previous match").sees("Match 1: Bo")


def test_orl(app, orl_zip):
    app.add(orl_zip).go("Train").choose("Eigenfaces").fill("Training photos per person", 7)
    app.sees("k = 145").fill("Eigenfaces, k", 100).go("Evaluate").sees("115 of 120")
    cells = app.page.locator("table td:not(:first-child)")
    expect(cells).to_have_text([str(n) for n in ORL_ROW.values()])
    app.tab("Mistakes")
    expect(app.tiles).to_have_count(5)
    app.go("Explore")
    for eigenvalue in ORL_EIGENVALUES:
        app.sees(eigenvalue)


def test_the_orl_button(serve, visitor, orl_zip):
    visitor(serve().url).open().press("Load ORL").sees("400 photos of 40 people")


def test_ranked_matches_in_two_clicks_without_a_network(app):
    app.press("Load the sample").sees("Mean face").go("Identify").sees("Match 1: Alder").sees(
        "Ranked matches"
    )
    assert app.clicks == 2
    app.press("Workspaces").press("Download ORL").sees("Could not download")


def test_a_sub_page_opened_first_under_a_base_path(serve, visitor):
    app = visitor(serve(base="/lab/faces").url).open("evaluate").sees("There are no photos yet")
    links = app.page.get_by_test_id("stSidebarNav").get_by_role("link")
    titles = ["Photos", "Landmarks", "Train", "Explore", "Evaluate", "Identify", "Class"]
    expect(links).to_have_text([re.compile(f"{title}$") for title in titles])
    app.press("Load the sample").sees("Mean face").go("Landmarks").press("Edit one by one")
    assert app.canvas_box()["width"] > 300


def test_a_change_in_another_tab_is_never_missed(sample_app, server):
    sample_app.go("Evaluate").sees("27 of 32").tab("People")
    other = Tab(sample_app.page.context, server.url).open("train")
    other.fill("Training photos per person", 5)
    sample_app.click(sample_app.page.get_by_role("button", name="Page 2")).lacks(
        "27 of 32", once="of 48"
    )


def test_a_folder_survives_a_reload_and_a_kill(app, server, tmp_path):
    app.choose("A folder").add(write_files(tmp_path / "class", sample_files(4, 8))).sees(
        "Saved 32 photos"
    )
    app.go("Train").choose("LBPH").choose("Random").fill("Seed", 41)
    before = stored(server)
    assert sum(bool(photo.points) for photo in before.values()) == 32
    app.open().sees("Birch · 8 photos")
    server.stop(kill=True)
    server.start()
    app.open("train").sees("LBPH: trained on 24 photos of 4 people")
    expect(app.page.get_by_label("Seed", exact=True)).to_have_value("41")
    app.press("Workspaces").press("Load the sample").sees("128 photos")
    app.select("Workspace", "My photos").sees("32 photos of 4 people")
    assert stored(server) == before


def test_people_can_be_edited_and_a_workspace_exported(app, server, tmp_path):
    folder = write_files(tmp_path / "class", sample_files(4, 2))
    app.choose("A path on this computer").fill(
        "A folder or an archive. Best for large collections: nothing is uploaded.", folder
    )
    app.press("Add 8 photos").press("Edit people").fill("New name", "Al").sees("Al · 2 photos")
    app.press("Edit people").tab("Merge").select("Give their 2 photos to", "Birch").press(
        "Merge people"
    )
    app.click(app.tiles.nth(0)).click(app.tiles.nth(1)).press("Name")
    app.page.get_by_label("Who is in").press_sequentially("Elm")
    app.press("Name them")
    app.sees("Elm · 4 photos").fill("Search", "cedar").lacks("Elm · 4 photos", once="Cedar ·")
    export = downloaded(app.press("Export"), "Workspace (.zip)").read_bytes()
    app.open().press("Workspaces").press("Delete this workspace").press("Yes, delete")
    app.sees("Try the sample").add(uploads({"export.zip": export})).sees("Elm · 4 photos").sees(
        "Birch · 2 photos"
    )
    assert len(stored(server)) == 8


def test_names_stay_text(app, server):
    app.upload(uploads({"class.zip": zipped(sample_files(10, 3))}))
    fields = app.page.get_by_placeholder("Who is this?")
    expect(fields).to_have_count(len(AWKWARD_NAMES))
    for field, name in zip(fields.all(), AWKWARD_NAMES, strict=True):
        field.fill(name)
        field.press("Tab")
    app.press("Add 30 photos").sees("Saved 30")
    assert {photo.person for photo in stored(server).values()} == set(AWKWARD_NAMES)
    for name in AWKWARD_NAMES:
        app.sees(f"{name} · 3 photos")
    app.go("Evaluate").tab("Confusion")
    expect(app.page.locator(".ytick")).to_have_count(10)
    assert set(app.page.locator(".ytick").all_text_contents()) == set(AWKWARD_NAMES)
    assert '"\'=1+1"' in downloaded(app, "Per person (CSV)").read_text("utf-8")
    report = downloaded(app, "Report (HTML)").read_text("utf-8").partition("</script>")[2]
    assert ("&lt;b&gt;x&lt;/b&gt;" in report, "<b>x</b>" in report) == (True, False)
    app.go("Explore").tab("Why this match")
    for name in ("**x**", ":red[x]", "<b>x</b>"):
        app.select("Test photo", f"{name} · 3.jpg").sees(f"The true person, {name}, is")
    app.go("Identify").sees("Match 1: <b>x</b>")


def test_a_name_that_holds_an_address_is_no_link(app):
    name = "https://a.org www.b.org c@d.org"
    app.upload(uploads({"class.zip": zipped(sample_files(2, 3))}))
    field = app.page.get_by_placeholder("Who is this?").first
    field.fill(name)
    app.press("Add 6 photos").sees("Saved 6").go("Explore").tab("Why this match")
    app.select("Test photo", f"{name} · 3.jpg").sees(f"The true person, {name}, is")
    expect(app.page.locator("a[href*='.org']")).to_have_count(0)


def test_london_from_zip_to_accuracy_in_ten_clicks(serve, visitor, london):
    app = visitor(serve().url).open()
    app.add(
        uploads(
            {"london.zip": zipped({path.name: path.read_bytes() for path in london.glob("*.jpg")})}
        )
    )
    app.go("Landmarks").sees("204 look fine").press("Accept all").sees("204 accepted")
    app.go("Evaluate").sees(re.compile("10[12] of 102"))
    assert app.clicks <= 10


def test_group_photos_and_the_webcam(serve, visitor, london):
    server = serve()
    app = visitor(server.url, permissions=["camera"]).open()
    people = sorted(london.glob("*_03.jpg"))[:24]

    pair = [np.asarray(Image.open(london / name)) for name in ("001_08.jpg", "002_08.jpg")]
    group = saved(np.hstack(pair), "JPEG")
    app.add(uploads({path.name: path.read_bytes() for path in people} | {"Ola_1.jpg": group}))
    app.go("Identify").choose("Upload").upload(uploads({"group.jpg": group})).sees("2 faces")
    app.sees(re.compile(r"\d\. 001$")).sees(re.compile(r"\d\. 002$"))
    app.choose("Webcam").take_photo().sees("No face found")

    app.go("Landmarks").sees("1 doubtful").click(app.tiles.filter(has_text="pick one")).press(
        "Use face 2"
    )
    assert stored(server)["Ola_1.jpg"].face == 1
    app.click(app.text("pick one, or name each"))
    expect(app.page.get_by_label("Face 2")).to_have_value("Ola")
    app.page.get_by_label("Face 1").fill("001")
    app.page.get_by_label("Face 2").fill("002")
    app.press("Name these faces").sees("26 photos of 24 people")


def test_quick_clicks_on_the_split_all_count_and_keep_the_focus(sample_app, server):
    app = sample_app.go("Train").choose("Photo by photo")
    before = [photo.split for photo in stored(server).values()][:40]
    for turn in range(3):
        for tile in app.tiles.all():
            tile.click(delay=20 * turn)
    app.settle().key("Space")
    flipped = [{"train": "test", "test": "train"}[side] for side in before[:39]] + before[39:]
    assert [photo.split for photo in stored(server).values()][:40] == flipped


def test_an_import_runs_on_through_clicks_and_a_reload_and_adds_once(app, server, tmp_path):
    photo = saved(large_scene()[0], "JPEG")
    folder = write_files(
        tmp_path / "in", {f"p{n % 9}/{n}.jpg": photo + bytes(n) for n in range(300)}
    )
    app.choose("A path on this computer").page.get_by_label("A folder or an archive").fill(
        str(folder)
    )
    app.button("Read").dblclick()
    app.sees("Reading photos:").page.get_by_role("link", name="Evaluate").click()
    app.sees("How well it recognises").sees("Reading photos:").page.reload()
    app.click(app.text("Check them and add them")).select("Add to", "＋ A new workspace")
    app.button("Add 300 photos").dblclick()
    app.sees("Saved 300 photos").open().lacks("Check before adding", once="300 photos of 9 people")
    assert len(list(server.home.glob("workspaces/*.sqlite"))) == 1

    app.click(app.text("Add photos").last).choose("A path on this computer")
    app.page.get_by_label("A folder or an archive").fill(str(folder))
    app.button("Read").click()
    app.sees("Reading photos:").press("Cancel").lacks("Reading photos:", once="300 photos of 9")
    app.button("Read").click()
    app.sees("Reading photos:")
    server.stop(kill=True)
    server.start()
    app.open().sees("The app stopped while importing").sees("Nothing was added")


def test_deleting_a_person_hits_them_whatever_another_tab_renames(sample_app, server):
    sample_app.press("Edit people").select("Person", "Elm").tab("Delete")
    other = Tab(sample_app.page.context, server.url).open().press("Edit people")
    other.fill("New name", "Aaa").sees("Aaa · 8 photos")
    sample_app.button("Yes, delete").dblclick()
    sample_app.sees("120 photos").settle()
    people = {photo.person for photo in stored(server).values()}
    assert (len(people), "Aaa" in people, "Elm" in people) == (15, True, False)


def test_a_download_has_no_address_and_comes_whole(app):
    files = {f"p{n}/1.png": noise(n, (2500, 2500)) for n in range(3)}  # in several parts
    app.add(uploads({"a.zip": zipped(files)})).press("Export")
    requested = []
    app.page.on("request", lambda request: requested.append(request.url))
    with zipfile.ZipFile(downloaded(app, "Workspace (.zip)")) as export:
        assert {path: export.read(path) for path in files} == files
    assert [url for url in requested if "/media/" in url and "/static/" not in url] == []
