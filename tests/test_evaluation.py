import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.special import stdtrit
from sklearn.feature_selection import f_classif
from sklearn.metrics import confusion_matrix, roc_auc_score

from facerec import Eigenfaces
from facerec.evaluation.metrics import confusions, evaluate, roc_curve
from facerec.evaluation.threshold import t_quantile
from facerec.lab import insights
from facerec.methods.pca import fit_pca
from tests.helpers import clustered_faces

seeds = st.integers(0, 10_000)


@given(seeds)
def test_ranks_and_confusions_agree_with_a_full_sort(seed):
    faces, people = clustered_faces(seed, [5] * 6, shape=(2, 3), spread=60)
    trains = (np.arange(30) % 5 < 3) & (people < 5)
    model = Eigenfaces(3).fit(faces[trains], people[trains])
    result = evaluate(model, faces[~trains], people[~trains])
    hits = model.rank(faces[~trains]).people == people[~trains, None]
    assert [result.top(n) for n in (1, 5, 15)] == [
        hits[:, :n].any(axis=1).mean() for n in (1, 5, 15)
    ]
    names, cells = confusions(result)
    counts = coo_array((cells[:, 2], cells[:, :2].T), shape=[len(names)] * 2).toarray()
    assert (
        counts == confusion_matrix(people[~trains], model.predict(faces[~trains]), labels=names)
    ).all()


@given(seeds)
def test_roc_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    genuine, impostor = random.integers(0, 30, 40), random.integers(10, 50, 200)
    roc = roc_curve(genuine, impostor)
    expected = roc_auc_score([1] * 40 + [0] * 200, -np.r_[genuine, impostor])
    assert np.trapezoid(roc.true_accepts, roc.false_accepts) == pytest.approx(expected)


def test_the_equal_error_rate():
    assert roc_curve(np.arange(100), np.arange(100) + 79.5).equal_error_rate == pytest.approx(
        0.1, abs=0.006
    )
    assert roc_curve(np.arange(9), np.arange(9) + 20).equal_error_rate == 0


@given(seeds)
def test_rebuilding_never_gets_worse_and_ends_exact_for_a_training_photo(seed):
    faces, _ = clustered_faces(seed, [3] * 5)
    pca = fit_pca(faces[1:].reshape(14, -1), 99)
    for face, ends_exact in ((faces[1], True), (faces[0], False)):
        errors = pca.errors(face[None])[0]
        rebuilt = insights.rebuilt_faces(pca, face, list(range(14)))
        assert errors == pytest.approx(np.sqrt(((rebuilt - face) ** 2).mean(axis=(1, 2))), abs=1e-3)
        assert (np.diff(errors) <= 0).all()
        assert (errors[-1] < 1e-2) == ends_exact


FACES, PEOPLE = clustered_faces(0, [4, 3, 5, 4])
PCA = fit_pca(FACES.reshape(16, -1), 6)


def test_walks_land_where_they_say():
    sigma = np.sqrt(PCA.eigenvalues)
    pushed = PCA.project(insights.faces_at(PCA, np.array([[0, 3.0]])))[0]
    assert pushed / sigma == pytest.approx([0, 3, 0, 0, 0, 0], abs=1e-3)
    between = PCA.project(insights.morph(PCA, PCA.weights[0], PCA.weights[9], 3))
    assert between[1] == pytest.approx((PCA.weights[0] + PCA.weights[9]) / 2, abs=1e-2)
    assert PCA.project(insights.random_faces(PCA, 4000, 0)).std(axis=0) == pytest.approx(
        sigma, rel=0.05
    )


def test_the_between_person_share_is_that_of_anova():
    ratio = f_classif(PCA.weights, PEOPLE)[0] * 3 / 12
    assert insights.between_person_share(PCA.weights, PEOPLE) == pytest.approx(
        ratio / (1 + ratio), abs=1e-6
    )


def test_distance_shares_split_the_squared_distance():
    model = Eigenfaces(5, drop_first=1).fit(FACES, PEOPLE)
    squares = np.subtract(*model.transform(FACES[[0, 9]])) ** 2
    expected = np.r_[0, squares[1:] / squares[1:].sum()]
    assert insights.distance_shares(model, FACES[0], FACES[9]) == pytest.approx(expected, abs=1e-5)


def test_the_npz_rebuilds_the_training_faces():
    saved = np.load(
        io.BytesIO(
            insights.eigenfaces_npz(
                Eigenfaces(15).fit(FACES, PEOPLE.astype(str)), fit_pca(FACES.reshape(16, -1), 15)
            )
        )
    )
    assert saved["mean_face"] + np.tensordot(
        saved["weights"], saved["eigenfaces"], 1
    ) == pytest.approx(FACES, abs=0.01)
    assert saved["people"][-1] == "3"


@pytest.mark.parametrize("freedom", [1, 2, 5, 39, 1000, 20_000])
def test_students_quantiles_are_scipys(freedom):
    shares = np.array([1e-5, 1e-3, 0.05, 0.5, 0.975, 0.99])
    assert t_quantile(freedom, shares) == pytest.approx(stdtrit(freedom, shares), 1e-4, 1e-6)
