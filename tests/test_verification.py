import csv
import io
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_curve

from facerec import Eigenfaces, FacerecError, Lab
from facerec.cli import main
from facerec.evaluation.group_errors import errors_within
from facerec.evaluation.pairs import all_pairs, distances_within
from facerec.evaluation.verification import Scores, fold_accuracy
from facerec.lab.protocol import PairList
from facerec.photos.annotations.pair_list import read_pairs
from facerec.samples.drawn import sample_files
from tests.conftest import folder_of
from tests.helpers import lab_of, noise, write_files

PATHS = [f"lfw/{name}/{name}_000{n}.jpg" for name in ("Ada_Lee", "Bo") for n in (1, 2)]
A1, A2, B1, B2 = (path.rpartition("/")[2] for path in PATHS)


def random_scores(seed, decimals=6):
    random = np.random.default_rng(seed)
    same = np.arange(4000) % 8 == 0
    return random.normal(np.where(same, 3, 5), 1).round(decimals), same


@given(st.integers(0, 1000), st.sampled_from([1, 6]))
def test_the_measures_agree_with_scikit_learn(seed, decimals):
    distances, same = random_scores(seed, decimals)
    scores = Scores.of(distances, same)
    false, true, _ = roc_curve(same, -distances, drop_intermediate=False)
    crossing = np.interp(0, false - (1 - true), false)
    assert scores.equal_error_rate == pytest.approx(crossing, abs=1e-9)
    for rate in (0.01, 0.001):
        assert scores.true_accept_rate(rate) == pytest.approx(true[false <= rate].max())
    assert scores.true_accept_rate(0.0001) is None
    assert scores.d_prime == pytest.approx(2, abs=0.25)


def test_each_fold_is_judged_at_the_threshold_of_the_others():
    distances = np.array([1.0, 2, 3, 4, 11, 12, 13, 14])
    same, folds = np.array([True, True, False, False] * 2), np.repeat([1, 2], 4)
    assert fold_accuracy(distances, same, folds) == (0.5, 0, 2)
    assert fold_accuracy(distances % 10, same, folds) == (1, 0, 2)


def test_all_pairs_are_every_two_pictures_at_their_plain_distance():
    vectors = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    pictures = np.r_[0, np.arange(599)]
    pairs = all_pairs(np.arange(600) // 3, pictures)
    expected = np.array(list(combinations(range(600), 2))[1:])
    assert (np.column_stack([pairs.first, pairs.second]) == expected).all()
    assert pairs.same.sum() == 3 * 200 - 1
    plain = np.linalg.norm(vectors[expected[:, 0]] - vectors[expected[:, 1]], axis=1)
    assert distances_within(pairs, vectors, False) == pytest.approx(plain, abs=1e-3)


def test_intervals_resample_people_and_not_pairs():
    people = np.arange(200) // 10
    pairs = all_pairs(people, np.arange(200))
    two_look_alikes = pairs.same | ((people[pairs.first] == 0) & (people[pairs.second] == 1))
    errors = errors_within(np.ones(200, bool), people, pairs, two_look_alikes)
    assert errors.false_matches[:2] == (100, 19_000) and not errors.is_too_small
    # Taken as independent pairs, 100 errors would give 0.43% to 0.64%.
    assert errors.false_matches.low == 0 and errors.false_matches.high > 0.015
    assert errors.false_non_matches.value == 0 < errors.false_non_matches.high
    assert errors_within(people < 3, people, pairs, two_look_alikes).is_too_small
    assert errors_within(people < 0, people, pairs, two_look_alikes) == (0, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "1\t1\nAda_Lee\t1\t2\nAda_Lee\t1\tBo\t2\n",
        "1\r\n\r\nada_lee 1 2\r\nAda_Lee 1 Bo 2",
        "name,imagenum1,imagenum2,\nAda_Lee,1,2,\nAda_Lee,1,Bo,2\n",
        f"{A1},{A2},same\n{A1},{B2},different\n",
        f"My pairs\n\nfile_x;file_y;Decision\n{A1};{A2};Yes\n;;\n{A1};{B2};NO\n",
        f",a,b,label\n0,{PATHS[0]},{PATHS[1]},1\n1,{PATHS[0]},{PATHS[3]},0\n",
        f"1 {A1} {A2}\n0 {A1} {B2}\n",
        f"a,b,is_different\n{A1},{A2},0\n{A1},{B2},1\n",
        "Ada_Lee_0001,Ada_Lee_0002,TRUE\nAda_Lee_0001,Bo_0002,FALSE",
    ],
)
def test_a_list_of_pairs_as_people_save_it(text):
    assert [pair[:3] for pair in read_pairs(text.encode(), PATHS, "list")] == [
        (0, 1, True),
        (0, 3, False),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2\t1\nAda_Lee\t1\t2\nAda_Lee\t1\tBo\t2\n", "promises 4 pairs, but it has 2"),
        ("Ada_Lee\t1\t2\nCy\t1\t2\n", "line 2 .*not here"),
        (f"{A1},{A2},same\n{A1},{B2},maybe\n", "line 2 .*neither"),
        (f"{A1},{A2},same\n{A1},{B2}\n", "line 2 .*too few"),
        (f"{A1},{A2}\n", "exactly one column"),
        (f"0,{A1},{A2},1\n1,{A1},{B1},0\n", "exactly one column"),
        ("", "two files"),
    ],
)
def test_a_list_is_never_read_in_part(text, cause):
    with pytest.raises(FacerecError, match=cause):
        read_pairs(text.encode(), PATHS, "list")


def folded_list(lab):
    people = list(lab.collection.by_person.values())
    lines = ["a,b,same,fold"]
    for at, own in enumerate(people):
        lines.append(f"{own[0].path},{own[1].path},1,{at // 2}")
        lines.append(f"{own[2].path},{people[at ^ 1][0].path},0,{at // 2}")
    return PairList("pairs.csv", "\n".join(lines).encode())


@pytest.mark.parametrize("listed", [False, True])
def test_no_pair_is_scored_by_a_model_that_has_seen_its_photos(no_detector, monkeypatch, listed):
    lab, trainings = lab_of(sample_files(8, 3), method="eigenfaces"), []
    fitted_on = Lab.fitted_on

    def noted(self, train, people):
        model, features = fitted_on(self, train, people)
        trainings.append((set(train.tolist()), model.transform(features)))
        return model, features

    monkeypatch.setattr(Lab, "fitted_on", noted)
    result = lab.verify(folded_list(lab) if listed else None)
    assert len(result.pairs) == (16 if listed else 276)
    assert (result.accuracy is not None) == listed
    for a, b, distance in zip(
        result.pairs.first, result.pairs.second, result.distances, strict=True
    ):
        unseen = [w for train, w in trainings if not train & {a, b}]
        assert distance in [pytest.approx(np.linalg.norm(w[a] - w[b]), rel=1e-3) for w in unseen]


def test_a_pair_without_a_face_counts_as_not_accepted(no_detector):
    files = sample_files(6, 3)
    lab = lab_of(files | {"Alder/blank.png": noise(0, (300, 300))}, method="lbph")
    lines = folded_list(lab).content + b"\nAlder/1.jpg,Alder/blank.png,1,0"
    result = lab.verify(PairList("pairs.csv", lines))
    assert np.isinf(result.distances).tolist() == [False] * 12 + [True]
    assert "No usable face is in 1 photo" in result.notes[0]
    assert "Left out: 1 photo, such as Alder/blank.png" in lab.verify().notes[0]
    assert result.scores.errors_at(1e9).false_non_match_rate == pytest.approx(1 / 7)


def test_the_command_writes_every_score_and_spares_other_files(no_detector, cli, tmp_path, capsys):
    data = write_files(tmp_path / "data", sample_files(4, 3))
    scores = tmp_path / "scores.csv"
    for _ in range(2):
        result = cli("verify", data, "--method", "eigenfaces", "--scores", scores)
    rows = list(csv.DictReader(io.StringIO(scores.read_text("utf-8-sig"))))
    same, distances = (
        np.array([float(row[name]) for row in rows]) for name in ("same", "distance")
    )
    assert (result["genuine"], result["impostor"]) == (12, 54) == (same.sum(), (1 - same).sum())
    assert Scores.of(distances, same == 1).equal_error_rate == pytest.approx(result["eer"])
    assert result["false_match_rate"] is result["accuracy"] is result["tar_at_far"]["0.01"] is None
    assert main(["verify", str(data), "--scores", str(data / "Alder/1.txt")]) == 2
    assert main(["verify", str(data), "--by", "height"]) == 2
    assert "No photo has the tag" in capsys.readouterr().err


def test_a_list_among_the_photos_is_used_and_names_nobody(no_detector, cli, tmp_path):
    lines = b"Alder 1 2\nBirch 1 2\nAlder 1 Birch 3\nCedar 1 Elm 1\nElm 2 3"
    data = write_files(tmp_path, sample_files(4, 3) | {"pairs.txt": lines})
    assert {photo["person"] for photo in cli("inspect", data)["photos"]} == {
        "Alder",
        "Birch",
        "Cedar",
        "Elm",
    }
    result = cli("verify", data, "--method", "lbph")
    assert (result["genuine"], result["impostor"]) == (3, 2)


def test_lfw(network, cli):
    if not (lfw := folder_of("london").with_name("lfw-3-folds.zip")).exists():
        pytest.skip("lfw-3-folds.zip is not beside london/")
    result = cli("verify", lfw)
    assert (result["genuine"], result["impostor"]) == (900, 900)
    assert result["accuracy"] >= 0.992 and result["tar_at_far"]["0.001"] is None


def test_pairs_show_the_gap_between_groups_that_accuracy_hides(groups, dlib_network):
    def gap(method):
        lab = groups.using(method=method)
        rates = lab.groups(lab.verify(), "folder")
        return rates["east-asian"].false_matches, rates["european"].false_matches

    asian, european = gap("dlib")
    assert asian.low > 5 * european.high
    assert gap("network")[0].value < 0.005


def test_eigenfaces_alone_have_no_threshold_of_their_own(orl):
    result = orl.using(method="eigenfaces").verify()
    assert result.title == Eigenfaces.title and result.threshold is None
    assert (len(result.scores.genuine), len(result.scores.impostor)) == (1800, 78_000)
    assert result.eer > 2 * orl.using(method="eigenfaces").evaluation.roc.equal_error_rate
