import pytest
from PIL import Image

from facerec.cli import main
from facerec.samples.drawn import sample_files
from tests.helpers import INPUTS, ORL_EIGENVALUES, ORL_ROW, noise, write_files


def test_orl_gives_the_textbook_figures(cli, orl_zip):
    result = cli(
        "evaluate", orl_zip, "--method", "eigenfaces", "--components", 100, "--train-per-person", 7
    )
    assert [result[key] for key in ("people", "train", "test", "components", "correct")] == [
        40,
        280,
        120,
        100,
        115,
    ]
    assert {k: round(120 * result["accuracy_by_k"][str(k)]) for k in ORL_ROW} == ORL_ROW
    assert len(result["accuracy_by_k"]) == 279
    assert [f"{value:.1f}" for value in result["eigenvalues"][:5]] == ORL_EIGENVALUES
    assert cli("evaluate", orl_zip, "--method", "eigenfaces")["components"] == 145


def test_the_default_method_on_london(cli, london, network):
    result = cli("evaluate", london, "--train-per-person", 1)
    assert (result["method"], result["test"], result["left_out"]) == ("network", 102, [])
    assert result["correct"] >= 101


def test_train_and_test_folders_give_the_split(cli):
    result = cli("evaluate", INPUTS / "train-and-test")
    assert [entry["path"] for entry in result["predictions"]] == [
        f"Test/{n}.jpg" for n in ("ada4", "ada5", "bo4", "bo5")
    ]
    assert cli("evaluate", INPUTS / "train-and-test", "--train-per-person", 1)["test"] == 8


def test_identify_takes_points_from_beside_the_query(cli, sample_folder, tmp_path, no_detector):
    write_files(tmp_path / "known", sample_files(2, 9))
    write_files(tmp_path / "unknown", sample_files(1, 1, seed=4))
    queries = [str(tmp_path / "known/Birch/9.jpg"), str(tmp_path / "unknown/Alder/1.jpg")]
    answers = cli("identify", sample_folder, *queries, "--top", 3)["queries"]
    assert [(a["path"], a["person"], len(a["matches"])) for a in answers] == [
        (queries[0], "Birch", 3),
        (queries[1], None, 3),
    ]
    assert answers[0]["matches"][0]["path"].startswith("Birch/")


def test_identify_names_each_face_largest_first(cli, sample_folder, tmp_path, detector):
    group = Image.new("RGB", (900, 500), "white")
    group.paste(Image.open(sample_folder / "Elm/1.jpg"), (20, 100))
    group.paste(Image.open(sample_folder / "Ivy/2.jpg").resize((360, 450)), (450, 20))
    group.save(tmp_path / "group.jpg")
    (tmp_path / "noise.png").write_bytes(noise(0))
    answers = cli(
        "identify",
        sample_folder,
        tmp_path / "group.jpg",
        tmp_path / "noise.png",
        "--align",
        "detect",
    )["queries"]
    assert [(a["person"], a["verdict"]) for a in answers] == [
        ("Ivy", "known"),
        ("Elm", "known"),
        (None, "no face"),
    ]


TWO_EACH = {f"{person}/{n}.png": noise([ord(person), n]) for person in "ab" for n in (1, 2)}


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, [], "no photos"),
        ({"a/1.jpg": b"words"}, [], "not a picture"),
        ({"a/1.png": noise(0), "a/2.png": noise(1)}, [], "at least two people"),
        ({"IMG_1.png": noise(0), "IMG_2.png": noise(1)}, [], "no person's name"),
        ({"a/1.png": noise(0), "b/1.png": noise(1)}, [], "just one photo"),
        (dict.fromkeys(TWO_EACH, noise(0)), [], "identical"),
        (TWO_EACH, ["--components", "5"], "above the rank"),
        (TWO_EACH, ["--variance", "95"], "at most 1"),
        (TWO_EACH, ["--train-per-person", "0"], "from 1"),
        (TWO_EACH, ["--seed", "-1"], "from 0"),
        (TWO_EACH, ["--method", "magic"], "invalid choice"),
        (TWO_EACH, ["--method", "fisherfaces"], "two training photos"),
        (TWO_EACH, ["--align", "given"], "no given points"),
        (TWO_EACH, ["--align", "detect"], "need the face detector"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(
    tmp_path, capsys, no_detector, files, arguments, message
):
    assert main(["evaluate", str(write_files(tmp_path, files)), *arguments, "--json"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


@pytest.mark.parametrize("query", ["missing.jpg", "words.jpg"])
def test_a_bad_query_is_named(sample_folder, tmp_path, capsys, query):
    (tmp_path / "words.jpg").write_text("words")
    assert main(["identify", str(sample_folder), str(tmp_path / query)]) == 2
    assert query in capsys.readouterr().err
