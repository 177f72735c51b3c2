"""A student's way through: the first screen, the maths, experiments, and handing in."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import label

from tests.browser.driver import LAPTOP, PHONE, wait_until
from tests.browser.support import downloaded, uploads

_CONTRAST = """element => {
  const rgb = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const back = rgb(getComputedStyle(document.querySelector(".stApp")).backgroundColor);
  const front = rgb(getComputedStyle(element).color);
  let share = front[3] ?? 1;
  for (let at = element; at; at = at.parentElement) share *= getComputedStyle(at).opacity;
  const linear = (value) => ((value / 255 + .055) / 1.055) ** 2.4;
  const light = (c) => .05 + .2126 * linear(c[0]) + .7152 * linear(c[1]) + .0722 * linear(c[2]);
  const ratio = light(back.map((b, i) => b + share * (front[i] - b))) / light(back);
  return Math.max(ratio, 1 / ratio);
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_screen_leads_to_eigenfaces_and_on(server, visitor, scheme):
    app = visitor(server.url, color_scheme=scheme).open()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("facerec")
    expect(app.page.locator("figure img")).to_have_count(5)
    assert app.text("A face-recognition lab").evaluate(_CONTRAST) >= 4.5
    app.press("Load the sample").sees("Eigenface 1").press("Help").sees("face space").key("Escape")
    app.click(app.text("Next: see the accuracy")).sees("Eigenfaces, k = ").sees("27 of 32")
    app.choose("Gabor").sees("27 of 32").sees("32 of 32")
    expect(app.page.locator(".legendtext")).to_have_text(["Eigenfaces", "Gabor faces"])


def test_on_a_phone_the_verdict_and_matches_are_on_the_first_screen(server, visitor):
    app = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True).open()
    app.press("Load the sample").sees("Mean face").open("identify").press("Pick")
    app.click(app.page.get_by_role("dialog").locator(".tile", has_text="Cedar").first)
    app.sees("Nearest match: Cedar, which is right")
    expect(app.tiles.filter(has_text="Match 1").first.locator("img")).to_be_in_viewport(ratio=0.9)


def test_the_maths_has_this_photos_numbers(sample_app):
    app = sample_app.go("Explore").tab("The maths").sees("The residual").sees("After A p + b")
    expect(app.page.locator(".katex-error")).to_have_count(0)
    app.choose("The template").sees("of 20 at most")
    before = app.text("That takes").inner_text()
    app.page.get_by_role("slider").press("End")
    expect(app.text("That takes")).not_to_have_text(before)
    app.choose("The gallery").sees("96 × 4,096").sees("96 × 96")


def test_experiments_are_kept_through_a_reload(sample_app):
    app = sample_app.go("Evaluate").tab("Runs")
    app.button("Keep this run").dblclick()
    app.settle().choose("LBPH").fill("Name", "Textures").sees("Runs (CSV)")
    app.tab("All methods").fill("Random splits", 2).press("Compare all methods")
    app.sees("95% interval").tab("Training photos").press("Vary the training").sees("same 3 random")
    app.open().click(app.tiles.first).press("Delete").press("Yes, delete").open("evaluate")
    app.tab("All methods").sees("95% interval").sees("The photos have changed since").tab("Runs")
    expect(app.page.locator("tr", has_text="changed since")).to_have_count(2)
    expect(app.page.locator(".legendtext").last).to_have_text("Textures")


def test_tags_are_typed_or_imported_and_then_predicted(sample_app):
    app = sample_app.press("Select all").press("Tag")
    app.page.get_by_label("Tag", exact=True).last.fill("beard")
    app.fill("Value", "no").sees("Tagged 128 photos").sees("beard: no").press("Tag")
    app.upload(uploads({"tags.csv": b"name;Beard\nAlder;yes\nElm;yes\nCedar;yes"}))
    app.sees("Tagged 24 photos").go("Evaluate").tab("Tags").sees("Guessing")
    app.sees("50.0%").select("Break down by", "Head turn").sees("straight")


def test_charts_and_sheets_save_whole(sample_app):
    app = sample_app.go("Evaluate")
    with app.page.expect_download() as download:
        app.page.locator(".modebar-btn[data-title*=PNG i]").click()
    assert Image.open(download.value.path()).format == "PNG"
    assert "Eigenfaces,1," in downloaded(app, "Data (CSV)").read_text("utf-8").replace('"', "")
    app.press("Show as Python").sees("Lab.from_path").key("Escape")

    app.go("Train").fill("Training photos per person", 1).go("Evaluate").tab("Mistakes")
    wrong = 112 - int(app.page.get_by_test_id("stMetricValue").inner_text().split()[0])
    assert app.tiles.count() < wrong
    pixels = np.asarray(Image.open(downloaded(app, "Download PNG")).convert("RGB"))
    _, marks = label((pixels == (213, 94, 0)).all(axis=2))
    assert marks == wrong  # a tile's two outlines touch


def test_the_first_screen_leads_to_a_right_match(app):
    app.press("Load the sample").sees("Mean face").go("Identify")
    expect(app.text("Nearest match: Alder, which is right")).to_be_in_viewport()
    expect(app.button("Use the network")).to_be_in_viewport()
    expect(app.page.get_by_role("radio", name="SFace")).to_be_in_viewport()


def test_the_lesson_leads_to_its_report(sample_app):
    app = sample_app.go("Landmarks")
    app.click(app.tiles.first).sees("The aligned face")
    app.go("Explore").tab("The maths").sees("The residual").choose("The gallery").sees("96 × 96")
    app.tab("Alignment").sees("Without alignment").tab("Rebuild").sees("All test photos")
    app.go("Evaluate").sees("27 of 32").tab("Mistakes")
    app.click(app.tiles.first).sees("The true person").key("Escape")
    app.tab("Runs").press("Keep this run").sees("the same")
    app.go("Train").fill("Eigenfaces, k", 5).sees("k = 5")
    app.go("Evaluate").tab("Runs").press("Keep this run").sees("2. Eigenfaces, k = 5")
    expect(app.page.locator(".textpoint")).to_have_count(2)
    app.tab("Training photos").press("Vary the training photos").sees("k is lowered")
    report = downloaded(app, "Report (HTML)").read_text("utf-8")
    assert all(part in report for part in ("Kept runs", "Training photos per person", "k = 5"))


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_a_click_on_a_face_of_the_map_opens_that_face(server, visitor, screen):
    app = visitor(server.url, viewport=screen).open().press("Load the sample").sees("Mean face")
    faces = app.tab("Map").sees("Query").page.locator(".imagelayer image")
    drawn = app.page.locator(".js-plotly-plot").evaluate("(plot) => plot.data.at(-1).customdata")

    def has_come_to_rest():
        before = faces.first.bounding_box()
        app.page.wait_for_timeout(500)
        return before == faces.first.bounding_box()

    for at in range(0, faces.count(), 3):
        wait_until(has_come_to_rest)  # the page scrolls to the photo that was opened last
        faces.nth(at).evaluate("(face) => face.scrollIntoView({block: 'center'})")
        box = app.settle().page.locator(".imagelayer image").nth(at).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        app.page.mouse.move(*middle)
        app.settle().page.mouse.click(*middle)
        expect(app.settle().tiles.first).to_contain_text(drawn[9 * at][1])


def test_a_sheet_of_many_small_groups_is_no_thin_strip(sample_app):
    app = sample_app.go("Evaluate").tab("People")
    width, height = Image.open(downloaded(app, "Download PNG")).size
    assert height < 2 * width
