"""Results mean what they say."""

import json

import numpy as np
import pytest
from PIL import Image

from facerec.methods import METHODS
from facerec.networks import assets
from facerec.samples.drawn import drawn_photos, sample_files
from tests.helpers import noise, saved

EXPLORE = [
    "Eigenfaces",
    "Rebuild",
    "Walk",
    "Map",
    "Components",
    "Why this match",
    "Alignment",
    "Other methods",
]
EVALUATE = ["Accuracy against k", "People", "Mistakes", "Rank and ROC", "Confusion", "All methods"]


def sides(train, test):
    named = [f"Train/{name}.png" for name in train.split()] + [
        f"Test/{name}.png" for name in test.split()
    ]
    return {path: noise(at) for at, path in enumerate(named)}


def test_small_galleries_get_messages_on_every_page(tab):
    tab.may_warn("under two names")

    def visit_all(message):
        for title in ("Train", "Explore", "Evaluate", "Identify"):
            tab.go(title).sees(message)

    tab.add({"ada_1.png": noise(0)})
    visit_all("at least two people")
    tab.go("Photos").add({"bo_1.bmp": noise(0)})
    visit_all("all identical")
    tab.go("Photos").add({"cy_1.png": noise(1)}).go("Evaluate").sees("just one photo").go("Explore")
    for name in EXPLORE:
        tab.tab("explore tabs", name)
    tab.go("Identify").choose("Method", "fisherfaces").sees("needs two training photos")


def test_the_marks_stay_in_view_while_they_allow_no_model(tab):
    tab.add(sides("a1 b1", "a2 b2")).go("Train").click_tiles("sides", 1).sees("at least two people")
    assert [tile["on"] for tile in tab.tiles("sides")] == [True, True, True, False]
    assert tab.widget("segmented_control", "Training and").value == "marked"


def test_evaluate_explains_its_score_and_shows_no_nan(tab):
    tab.add(sides("a1 b1", "c1 c2") | {"Test/a2.png": noise(0)}).go("Evaluate")
    tab.sees("No training photos for c", "1 photo moved to training")
    for name in EVALUATE:
        tab.tab("evaluate tabs", name).lacks("nan")
    tab.tab("evaluate tabs", "Rank and ROC").sees("no ROC curve").press("Report")


def test_the_confusion_chart_holds_every_mistake(tab):
    files = {f"p{at // 2}/{at}.png": noise(at, (16, 16)) for at in range(300)}
    tab.add(files).go("Evaluate").tab("evaluate tabs", "Confusion")
    (trace,) = json.loads(tab.app.get("plotly_chart")[0].proto.spec)["data"]
    assert sum(count for _, _, count in trace["customdata"]) == 150


@pytest.mark.parametrize("impossible", [{"components": 500}, {"drop_first": 500}])
def test_impossible_eigenface_options_break_no_page_under_another_method(sample, impossible):
    sample.workspace.change_settings(method="lbph", **impossible)
    assert not sample.go("Train").sees("LBPH: trained").app.warning
    for page, names in (("Explore", EXPLORE), ("Evaluate", EVALUATE)):
        sample.go(page)
        for name in names:
            assert not sample.tab(f"{page.lower()} tabs", name).app.warning
    assert not sample.press("Report").app.warning


def test_rebuilding_reaches_the_chosen_k(sample):
    sample.workspace.change_settings(components=47)
    sample.go("Explore").tab("explore tabs", "Rebuild").sees('"label":"47"')


def test_the_webcam_does_not_show_the_earlier_uploads_verdict(sample):
    _, pixels, points_xy = next(drawn_photos(1, 1))
    placed = {"kind": "points", "subject": 0, "points": points_xy.tolist(), "changed": [0]}
    sample.go("Identify").choose("Photo", "Upload").upload({"who.png": saved(pixels)})
    sample.command("query", placed).sees("This is Alder").choose("Photo", "Webcam").lacks("This is")
    sample.choose("Photo", "Upload").sees("This is Alder")


def test_compares_editor_stays_after_the_fifth_click(sample):
    sample.may_warn("No face was found")
    _, pixels, points_xy = next(drawn_photos(1, 1))
    placed = {"kind": "points", "subject": 0, "points": points_xy.tolist(), "changed": [0]}
    sample.workspace.change_settings(method="gabor")
    sample.go("Identify").tab("identify tabs", "Compare two photos").choose("The other", "Upload")
    sample.upload({"who.png": saved(pixels)}).command("query", placed).sees("The same person")
    assert sample.component("query")[1]["points"] == points_xy.tolist()


def test_adjusting_one_face_of_a_group_keeps_the_others(tab, with_models):
    group = Image.new("RGB", (1000, 400), "white")
    for at, (_, pixels, _) in enumerate(drawn_photos(3, 1)):
        group.paste(Image.fromarray(pixels).resize((300 - 40 * at, 375 - 50 * at)), (330 * at, 0))
    tab.add(sample_files(3, 3)).go("Identify").choose("Photo", "Upload")
    tab.upload({"group.png": saved(group)}).click_tiles("faces", 2).press("Adjust the points")
    before, shown = tab.tiles("faces"), tab.component("query")[1]
    assert shown["points"][0][0] > 660
    moved = np.add(shown["points"], 4).tolist()
    tab.command("query", {"kind": "points", "subject": 2, "points": moved, "changed": [0]})
    assert [a == b for a, b in zip(before, tab.tiles("faces"), strict=True)] == [True, True, False]


def test_every_methods_options_are_offered_from_its_declaration(sample, monkeypatch):
    monkeypatch.setitem(METHODS, "colours", "tests.throwaway_method:MeanColours")
    for method, label, value in (
        ("lbph", "Radius", 3),
        ("fisherfaces", "Shrinkage", 1.5),
        ("colours", "Cells", 8),
    ):
        sample.go("Train").choose("Method", method).set("number_input", label, value)
        assert getattr(sample.workspace.lab().model, label.lower()) == value
    sample.sees("Mean colours: trained", "biometric").press("Download the model")
    sample.go("Identify").sees("Ranked matches")
    sample.go("Evaluate").tab("evaluate tabs", "All methods").set("number_input", "Random", 2)
    sample.press("Compare all").sees("Mean colours</td>")


def test_offline_the_pages_say_what_is_lost_and_take_the_file(tab, network):
    tab.add(sample_files(2, 3)).go("Evaluate").sees(
        "photos from different days", "Gabor faces 2 of 2"
    )
    tab.upload({network.name: network.read_bytes()}).sees(
        "SFace network is used", "would name 2 of these photos"
    )
    tab.go("Train").sees("pretrained", "confuses children").go("Identify").sees(
        "Alder, which is right"
    )


def test_a_workspace_from_before_downloads_the_network_and_the_sample_does_not(
    sample, network, tmp_path, monkeypatch
):
    own = sample.add(sample_files(2, 3)).workspace
    downloads = []
    monkeypatch.setattr(assets, "_failures", {})
    monkeypatch.setattr(
        assets.Asset, "_download", lambda asset, _: downloads.append(asset) or network.read_bytes()
    )
    sample.choose_workspace("Sample (synthetic)").go("Train").choose("Method", "auto")
    assert downloads == []
    sample.choose_workspace(own.name()).sees("SFace network is used")
    assert downloads == [assets.SFACE]
