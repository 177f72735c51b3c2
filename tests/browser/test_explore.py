import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.support import downloaded


def drag_plotly_slider(app, share):
    grip = app.page.locator(".slider-grip-rect")
    grip.hover()
    app.page.mouse.down()
    rail = app.page.locator(".slider-rail-touch-rect").bounding_box()
    app.page.mouse.move(rail["x"] + share * rail["width"], rail["y"] + 5, steps=4)
    app.page.mouse.up()


def test_every_tab_of_explore(sample_app):
    app, page = sample_app.go("Explore"), sample_app.page
    expect(app.tiles).to_have_count(21)
    assert np.load(downloaded(app, "Mean, eigenfaces and weights"))["mean_face"].shape == (64, 64)
    assert np.asarray(Image.open(downloaded(app, "Download PNG")).convert("L")).std() > 20
    app.click(app.text("Show all 95 eigenfaces")).sees("Eigenface 60")

    picture = app.tab("Rebuild").sees("All test photos").page.locator(".imagelayer image").first
    before = picture.get_attribute("href")
    drag_plotly_slider(app, 1)
    expect(picture).not_to_have_attribute("href", before)
    app.sees("k = 95").choose("Training photo")
    drag_plotly_slider(app, 1)
    expect(page.locator(".textpoint")).to_have_text("0.0")

    face = app.tab("Walk").tiles.locator("img").first
    before = face.get_attribute("src")
    page.get_by_role("slider").first.press("End")
    expect(face).not_to_have_attribute("src", before)
    app.choose("±3σ").sees("+3σ").choose("Morph").sees("Along the way: 50%")
    drag_plotly_slider(app, 0)
    before = (
        app.sees("Along the way: 0%")
        .choose("Random faces")
        .tiles.locator("img")
        .first.get_attribute("src")
    )
    expect(app.press("Draw again").tiles.locator("img").first).not_to_have_attribute("src", before)

    app.tab("Map").sees("Query").page.locator(".scatterlayer .point").first.click(force=True)
    expect(app.tiles).to_have_count(1)
    expect(app.tiles).to_be_in_viewport()
    app.click(page.locator(".modebar-btn[data-title='Box Select']"))
    area = page.locator(".nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 3, area["y"] + 3)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 2, area["y"] + 250, steps=5)
    page.mouse.up()
    expect(app.tiles.nth(1)).to_contain_text(".jpg")
    app.select("Depth", "3").sees("Highlight people to see").select("Highlight people", "Elm")
    expect(app.tiles).to_have_count(6)
    app.key("Escape")

    app.tab("Components").sees("Between people").fill("Component", 2).sees("Eigenface 2").sees(
        "Highest weights"
    )
    app.tab("Why this match").sees("The true person, Alder, is at number 1")
    app.tab("Alignment").sees("Without alignment").sees(re.compile(r"Eigenfaces: \d+ of 32"))
    app.tab("Other methods").sees("Fisherface 15").choose("LBP codes").sees("Its codes")
    app.choose("Gabor responses").sees("Wavelength 4.5 px").click(app.text("How it works"))
    expect(page.locator(".katex").first).to_be_visible()


def test_every_tab_of_evaluate_and_its_report(sample_app, tmp_path):
    app = sample_app.go("Evaluate").sees("Eigenfaces, k = ")
    app.tab("Mistakes").click(app.tiles.first).sees("The true person").key("Escape")
    app.tab("Rank and ROC").sees("EER by nearest photo")
    points = app.tab("Confusion").page.locator(".scatterlayer .point[style*='213, 94, 0']")
    points.first.scroll_into_view_if_needed()
    points.first.click(force=True)
    expect(app.tiles.first).to_contain_text("✗")
    app.tab("All methods").press("Compare all methods").sees("95% interval")
    assert len(downloaded(app, "Comparison (CSV)").read_text("utf-8").splitlines()) == 6
    assert len(downloaded(app, "Predictions (CSV)").read_text("utf-8").splitlines()) == 33
    report = tmp_path / "report.html"
    report.write_bytes(downloaded(app, "Report (HTML)").read_bytes())
    app.go("Train").fill("Training photos per person", 4).go("Evaluate").tab("All methods").sees(
        "The settings have changed since"
    )

    app.page.goto(report.as_uri())
    app.sees("Result: Eigenfaces").sees("Training photos per person").sees(
        "the same 10 random splits"
    )
    expect(app.page.locator(".js-plotly-plot")).to_have_count(11)
    expect(
        app.page.locator(".modebar-btn[data-title*=Share], .modebar-btn[data-title*=Cloud]")
    ).to_have_count(0)


def test_verdicts_and_comparing_two_photos(sample_app):
    app = sample_app.go("Identify").choose("Gabor").sees("would get that name").sees("Same person")
    app.click(app.text("Why this match")).sees("The true person")
    app.fill("Strangers accepted (%)", 0.1).sees("trials with strangers").fill(
        "Strangers accepted (%)", 5
    )
    app.tab("Compare two photos").select("Test photo", "Alder · 8.jpg").sees("The same person")
    app.select("Test photo", "Cedar · 8.jpg")
    expect(app.page.get_by_role("heading", name="Different people")).to_be_visible()
