"""Kept runs, tags, the worked maths, and the script that repeats a result."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from facerec import FacerecError
from facerec.alignment.template import fit_template
from facerec.lab import attributes, insights
from facerec.lab.comparison import compare_methods, evaluation_run, learning_curves
from facerec.lab.script import python_script
from facerec.photos.annotations.tag_table import read_tags
from facerec.runs import run_as_json, run_from_json
from facerec.samples.drawn import sample_files
from facerec.ui.evaluate import results
from facerec.ui.evaluate.report import html_report
from facerec.workspace import edits
from facerec.workspace.export import export_workspace, save_export
from tests.helpers import clustered_faces, lab_of, saved, workspace_of


@pytest.fixture
def workspace(tmp_path, no_detector):
    return workspace_of(tmp_path / "w.sqlite", sample_files(6, 5))


def test_runs_travel_with_an_export_and_know_when_the_photos_change(workspace, tmp_path):
    workspace.keep_run(evaluation_run(workspace.lab().using(method="eigenfaces"), "<b>first"))
    for splits in (2, 3):
        workspace.keep_run(compare_methods(workspace.lab(), splits))
    first, comparison = workspace.runs().values()
    assert len(comparison.scores[-1].accuracies) == 3
    export_workspace(workspace, export := io.BytesIO())
    copy = workspace_of(tmp_path / "copy.sqlite", {"export.zip": export.getvalue()})
    assert list(copy.runs().values()) == [first, comparison]
    assert results.is_current(first, copy.lab())
    edits.delete_photos(copy, copy.collection().photos[:1])
    report = html_report(copy.lab(), "Copy", copy.runs().values()).decode().partition("<h1>")[2]
    for text in ("&lt;b&gt;first", "changed since", "Eigenface 1", "Eigenvalues", "All methods"):
        assert text in report
    assert ">k<" in report
    assert "seed" not in report


def test_learning_curves_cover_every_method_and_count(workspace):
    scores = {(s.method, s.train_per_person): s for s in learning_curves(workspace.lab()).scores}
    assert {count for _, count in scores} == {1, 2, 3, 4}
    lab = workspace.lab().using(method="lbph", split="random", train_per_person=2, seed=1)
    assert scores["LBPH", 2].accuracies[1] == lab.evaluation.top(1)
    assert scores["Fisherfaces", 1].problem


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "eigenfaces", "split": "random", "seed": 4, "train_per_person": 1},
        {"method": "lbph", "radius": 1, "align": "none", "train_per_person": 1},
    ],
)
def test_the_script_repeats_the_result(workspace, tmp_path, settings, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    save_export(workspace, tmp_path / "it's.zip")
    lab = workspace.lab().using(**settings)
    command = [sys.executable, "-c", python_script(lab, "it's.zip")]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.startswith(f"{lab.evaluation.correct} of 24 right")
    assert lab.evaluation.correct < 24


@pytest.mark.parametrize(
    "table",
    [
        "name,glasses\nAlder,yes\nBirch/2.jpg,no\n",
        "name,glasses\nAbsent,maybe\nAlder,yes\nBirch/2.jpg,no\n",
        "Our class\n\nGlasses;Person\r\nyes;ALDER\r\n;\r\nno;birch\\2.JPG\r\n;Cedar\r\n",
    ],
)
def test_a_table_tags_people_and_photos(workspace, table):
    edits.tag_photos(workspace, read_tags(table.encode(), workspace.collection()))
    values = attributes.tag_values(workspace.collection().photos, "glasses")
    assert values.tolist() == ["yes"] * 5 + ["", "no"] + [""] * 23


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Alder,yes\nBirch,no", "a heading for each tag"),
        ("Absent,yes\nBirch,no", "a heading for each tag"),
        ("file,glasses\n1.jpg,yes", "several photos have that name"),
        ("name,glasses\nNobody,yes", "column of names"),
    ],
)
def test_an_unclear_tag_table_is_refused_with_its_cause(workspace, table, cause):
    with pytest.raises(FacerecError, match=cause):
        read_tags(table.encode(), workspace.collection())


def test_a_tag_is_predicted_only_if_it_shows_in_other_peoples_faces(no_detector):
    faces, people = clustered_faces(0, [4] * 40)
    faces[people % 2 == 1, 5:12] //= 4
    lab = lab_of({f"p{p}/{at}.png": saved(faces[at]) for at, p in enumerate(people)})
    numbers = np.array([int(name[1:]) for name in lab.dataset.people])
    visible = attributes.predict_tag(lab, (numbers % 2).astype(str))
    arbitrary = attributes.predict_tag(lab, (numbers < 20).astype(str))
    assert (visible.accuracy, visible.people) == (1, 40)
    assert (visible.baseline, arbitrary.accuracy) == (0.5, pytest.approx(0.5, abs=0.2))
    rare = attributes.predict_tag(lab, (numbers < 6).astype(str))
    assert (rare.baseline, rare.accuracy) == (0.5, pytest.approx(0.5, abs=0.25))


def test_a_coin_toss_for_each_person_is_not_said_to_be_followed(orl):
    lab, gaps = orl.using(method="eigenfaces"), []
    people = np.unique(lab.dataset.people, return_inverse=True)[1]
    for seed in range(10):
        tosses = np.random.default_rng(seed).integers(0, 2, 40)[people].astype(str)
        gaps += [
            p.others_alike - p.by_chance
            for p in attributes.break_down(lab.dataset, lab.evaluation, tosses)
        ]
    assert np.mean(gaps) == pytest.approx(0, abs=0.06)


def test_a_k_above_the_rank_is_lowered_and_recorded(workspace):
    run = learning_curves(workspace.lab().using(components=15))
    eigenfaces = [score for score in run.scores if score.method == "Eigenfaces"]
    assert [(score.problem, set(score.ks)) for score in eigenfaces] == [
        ("", {min(15, 6 * score.train_per_person - 1)}) for score in eigenfaces
    ]
    assert run_from_json(run_as_json(run)).scores == run.scores


def test_methods_are_compared_at_the_size_of_a_marked_split():
    files = {
        f"{'Train' if path[-5] in '12' else 'Test'}/{path}": content
        for path, content in sample_files(4, 6).items()
    }
    run = compare_methods(lab_of(files), splits=2)
    assert {(score.train_per_person, score.tests) for score in run.scores} == {(2, 16)}


def test_eigenfaces_follow_the_heads_turn(orl):
    lab = orl.using(method="eigenfaces", align="detect", train_per_person=3)
    turns = attributes.head_turns(lab.dataset.photos)
    parts = attributes.break_down(lab.dataset, lab.evaluation, turns)
    assert sum(part.right for part in parts) == lab.evaluation.correct
    for part in parts:
        assert part.others_alike > part.by_chance


def test_the_worked_system_is_what_least_squares_solves(workspace):
    lab = workspace.lab()
    worked = insights.worked_alignment(lab.dataset.points[0], lab.crops.template.points_xy)
    solution, squares, *_ = np.linalg.lstsq(worked.system, worked.targets)
    assert np.allclose(solution, worked.matrix.ravel())
    assert worked.residual == pytest.approx(np.sqrt(squares[0]))
    space = lab.eigenspace
    products = insights.photo_by_photo(space.spectrum, space.features[lab.dataset.train])
    largest = np.linalg.eigvalsh(products)[-1] / (len(products) - 1)
    assert largest == pytest.approx(space.spectrum.eigenvalues[0], rel=1e-4)
    assert fit_template(lab.dataset.points, 1e-4).iterations > lab.crops.template.iterations
