"""What the pages say about a result is what was computed."""

import io
import json
import shlex
import subprocess
import zipfile

import pytest

from facerec.home import app_script
from facerec.lab.comparison import evaluation_run
from facerec.lab.script import python_script
from facerec.samples.drawn import sample_files
from facerec.ui.evaluate.report import html_report
from facerec.ui.widgets import figures
from facerec.workspace.export import save_export
from tests.helpers import noise, zipped


def test_the_sample_leads_with_its_nearest_match_and_never_with_nobody(sample):
    sample.go("Identify").sees("Nearest match: Alder, which is right", "cannot tell a stranger")
    sample.lacks("Nobody I know").lacks("not sure").go("Evaluate").sees("27 of 32").lacks(
        "would name"
    )


def test_one_click_brings_the_network(sample, with_models, network):
    sample.go("Identify").press("Use the network").sees("By SFace", "would get that name")
    sample.lacks("cannot tell a stranger")


def test_guesses_are_explained_and_not_filed_under_a_name(tab):
    files = sample_files(3, 3)
    tab.add(files).workspace.change_settings(method="eigenfaces")
    tab.go("Identify").tab("identify tabs", "Many photos").upload({"q.zip": zipped(files)})
    tab.sees("9 photos with 9 faces", "“Uncalibrated” means", "cannot tell a stranger")
    tab.session.private.batch.batch.write_by_person(buffer := io.BytesIO())
    assert {name.split("/")[0] for name in zipfile.ZipFile(buffer).namelist()} == {"(uncalibrated)"}


def test_runs_that_differ_in_k_are_marked_and_outlive_the_score(sample):
    workspace = sample.workspace
    for k in (5, 40):
        workspace.keep_run(evaluation_run(workspace.lab().using(components=k), f"Run {k}"))
    drawn = figures.overlaid_runs(list(workspace.runs().values()))["data"]
    assert [trace["text"] for trace in drawn if "text" in trace] == [["k = 5"], ["k = 40"]]
    workspace.change_settings(split="all")
    sample.go("Evaluate").sees("no test photos", "Run 40", "Report (HTML)", "Eigenfaces, k: 40")
    sample.lacks("train_per_person").lacks("align both")
    report = html_report(workspace.lab(), "Sample", workspace.runs().values()).decode()
    assert all(
        words in report for words in ("Run 40", "Mean face and eigenfaces", "no test photos")
    )


def test_the_report_gives_the_eigenfaces_options_beside_another_method(sample):
    lab = sample.workspace.lab().using(method="lbph", drop_first=3, radius=3)
    report = html_report(lab, "Sample", []).decode().partition("<h2>Settings")[2]
    assert all(label in report[:3000] for label in ("Drop the first", "Radius", "Eigenfaces, k"))


def test_a_box_in_percent_is_refused_in_percent(sample):
    sample.go("Train").set("number_input", "Variance kept", 0).sees("above 0% and at most 100%")


def test_nothing_is_drawn_blank(tab):
    tab.add({"ada_1.png": noise(0), "bo_1.png": noise(1)}).go("Explore")
    (chart,) = tab.app.get("plotly_chart")
    assert "markers" in json.loads(chart.proto.spec)["data"][0]["mode"]
    tab.tab("explore tabs", "Why this match").sees("this very photo")
    tab.tab("explore tabs", "The maths").sees("no alignment to work through")


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project's folder. Python need not have facerec installed."""
    (folder := tmp_path / "checkout").mkdir()
    (folder / "facerec").symlink_to(app_script().parent / "facerec")
    return folder


def run_shown_command(tab, folder):
    command = shlex.split(tab.app.code[-1].value)
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_shown_commands_run_the_downloads(sample, checkout):
    lab, name = sample.workspace.lab(), sample.workspace.name()
    save_export(sample.workspace, checkout / f"{name}.zip")
    (checkout / "evaluate.py").write_text(python_script(lab, f"{name}.zip"))
    sample.go("Evaluate").press("Show as Python").sees(str(app_script().parent))
    assert run_shown_command(sample, checkout).startswith("27 of 32")

    sample.session.private.dialog = None
    lab.enrolled().identifier.save(checkout / f"{name}.facerec")
    (checkout / "photo.jpg").write_bytes(sample_files()["Cedar/1.jpg"])
    assert "This is Cedar" in run_shown_command(sample.go("Train"), checkout)
