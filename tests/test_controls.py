import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from facerec import Eigenfaces, FacerecError, Fisherfaces, Settings
from facerec.methods.ranking import with_vote
from facerec.samples.drawn import sample_files
from tests.helpers import clustered_faces, lab_of, saved, write_files

FILES = sample_files(6, 6)


@pytest.mark.parametrize(
    ("options", "peer"),
    [({"neighbours": 5}, KNeighborsClassifier(5)), ({"match": "means"}, NearestCentroid())],
)
def test_votes_and_class_means_agree_with_scikit_learn(options, peer):
    faces, people = clustered_faces(1, [60, 60], shape=(3, 3), spread=150)
    model = Eigenfaces(4, **options).fit(faces[::2], people[::2])
    expected = peer.fit(model.transform(faces[::2]), people[::2]).predict(
        model.transform(faces[1::2])
    )
    assert (model.predict(faces[1::2]) == expected).all()
    assert (Eigenfaces(4).fit(faces[::2], people[::2]).predict(faces[1::2]) != expected).any()


def test_a_tied_vote_goes_to_the_nearest():
    order = with_vote(np.array([[5.0, 1, 2, 3, 4]]), np.array([2, 0, 1, 2, 1]), 5)
    assert order.argmin() == 2


@pytest.mark.parametrize("options", [{"neighbours": 3}, {"match": "means"}, {"face_size": 24}])
def test_the_score_the_curve_and_the_ranking_follow_one_rule(no_detector, options):
    lab = lab_of(FILES, method="eigenfaces", components=3, **options)
    predicted = lab.model.predict(lab.crops.of(lab.dataset.test))
    assert (lab.evaluation.predicted == predicted).all()
    right = np.mean(predicted == lab.evaluation.people)
    assert lab.evaluation.top(1) == right == pytest.approx(lab.accuracy_by_k[3])


@pytest.mark.parametrize("side", [32, 100])
def test_a_face_of_another_size_shows_the_same_face(no_detector, cli, tmp_path, side):
    import cv2

    lab = lab_of(FILES, method="eigenfaces")
    sized = lab.using(face_size=side)
    assert sized.model.mean_face_.shape == (side, side)
    small, other = (
        cv2.resize(own.crops.of([0])[0], (16, 16), interpolation=cv2.INTER_AREA).astype(int)
        for own in (lab, sized)
    )
    assert abs(small - other).mean() < 1.5
    data, model = write_files(tmp_path / "data", FILES), tmp_path / "m.facerec"
    cli("train", data, "--method", "eigenfaces", "--face-size", side, "--output", model)
    (match, *_) = cli("identify", model, data / "Elm/2.jpg")["queries"][0]["matches"]
    assert match["path"] == "Elm/2.jpg" and match["distance"] < 10


def test_leave_one_out_agrees_with_scikit_learn(no_detector):
    faces, people = clustered_faces(2, [5] * 6, spread=400)
    files = {f"p{person}/{at}.png": saved(faces[at]) for at, person in enumerate(people)}
    lab = lab_of(files, method="eigenfaces", components=4, leave_one_out=True)
    expected = cross_val_score(Eigenfaces(4), faces, people, cv=LeaveOneOut())
    assert 0 < sum(lab.cross_validation.right) == expected.sum() < 30
    assert lab.using(leave_one_out=False).cross_validation is None


def test_folds_test_each_photo_once_and_keep_copies_together(no_detector):
    copies = {"Alder/copy.jpg": FILES["Alder/1.jpg"], "Alder/copy.txt": FILES["Alder/1.txt"]}
    alone = {f"Zed/1.{end}": sample_files(1, 1, seed=5)[f"Alder/1.{end}"] for end in ("jpg", "txt")}
    result = lab_of(FILES | copies | alone, method="lbph", folds=3).cross_validation
    assert sorted(result.tested) == [12, 12, 13] and result.untested == 1


def test_the_pca_size_limits_fisherfaces():
    faces, people = clustered_faces(0, [5] * 6)
    assert Fisherfaces(pca_size=3).fit(faces, people).dimensions == 3
    with pytest.raises(FacerecError, match="whole number from 1 to 2000"):
        Settings(pca_size=0)


def test_the_command_line_has_every_control(no_detector, cli, tmp_path):
    tags = b"name,hat\nAlder,yes\nBirch,yes\nCedar,no\n"
    data = write_files(tmp_path, FILES | {"people.csv": tags})
    options = [
        "--components",
        "5",
        "--neighbours",
        "3",
        "--folds",
        "4",
        "--by",
        "Hat",
        "--face-size",
        "32",
    ]
    result = cli("evaluate", data, *options)
    assert sum(result["cross_validation"]["tested"]) == 36
    assert {value: own["test"] for value, own in result["groups"].items()} == {"yes": 4, "no": 2}

    lab = lab_of(FILES, method="eigenfaces", components=5, face_size=32)
    for side, positions in (("train", lab.dataset.train), ("test", lab.dataset.test)):
        faces = lab.crops.of(positions)
        errors = faces - lab.model.inverse_transform(lab.model.transform(faces))
        plain = np.sqrt((errors**2).mean(axis=(1, 2))).mean()
        assert result["error_by_k"][side][5] == pytest.approx(plain, rel=1e-4)
