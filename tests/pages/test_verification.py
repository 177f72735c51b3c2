from facerec.photos.annotations.tag_table import read_tags
from facerec.samples.drawn import sample_files
from facerec.ui.evaluate.report import html_report
from facerec.workspace import edits
from tests.pages.driver import REMOTE, Tab
from tests.test_embeddings import small_network


def test_all_pairs_a_list_and_the_threshold(sample):
    tab = sample.go("Evaluate").tab("evaluate tabs", "Verification")
    tab.sees("all pairs of the photos", "448", "7,680", "half of the people", "farthest apart")
    slider = tab.widget("slider", "Threshold")
    tab.run(slider.set_value(slider.min)).tab("evaluate tabs", "Verification")
    tab.sees("False matches 0.00%", "False non-matches 100.00%")
    tab.app.session_state["evaluate tabs"] = "Verification"
    tab.upload({"pairs.txt": b"Alder 1 2\nNobody 1 2"}).sees("line 2 (Nobody 1 2)")


def test_groups_are_compared_on_the_page_and_in_the_report(sample):
    collection = sample.workspace.collection()
    rows = [f"{name},{'<i>few' if at < 3 else 'many'}" for at, name in enumerate(sample.people)]
    table = "\n".join(["name,age", *rows]).encode()
    edits.tag_photos(sample.workspace, read_tags(table, collection))
    tab = sample.go("Evaluate").tab("evaluate tabs", "Errors by group")
    tab.sees("many, 13 people", "&lt;i&gt;few, 3 people", "too few people to judge")
    report = html_report(tab.workspace.lab(), "Sample", []).decode()
    assert "Errors by age" in report and "Verification of all pairs" in report
    assert "<i>few" not in report


def test_folds(sample):
    sample.workspace.change_settings(folds=4)
    sample.go("Evaluate").tab("evaluate tabs", "Folds").sees(" of 128", "tested once")


def test_only_the_owner_can_give_a_network(tab):
    tab.add(sample_files(3, 3)).go("Train")
    tab.upload({"own.onnx": b"words"}).sees("own.onnx is damaged")
    tab.upload({"own.onnx": small_network()}).sees("Own network: trained on 6 photos")
    tab.press("Go back to SFace").may_warn("cannot run")
    assert tab.workspace.details().settings.model is None
    visitor = Tab(REMOTE).press("Load the sample").go("Train")
    assert not [each for each in visitor.app.file_uploader if "own network" in each.label]
