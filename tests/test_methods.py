import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import map_coordinates
from scipy.signal import correlate2d
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from facerec import LBPH, Eigenfaces, FacerecError, Fisherfaces, GaborFaces
from facerec.methods import gabor_features
from facerec.methods.eigenfaces import equalise_histograms
from facerec.methods.pca import fit_pca
from facerec.methods.ranking import nearest
from tests.helpers import clustered_faces

ALL = [Eigenfaces, Fisherfaces, LBPH, GaborFaces]
seeds = st.integers(0, 10_000)


@given(
    seeds, st.integers(3, 40), st.integers(2, 9), st.sampled_from(["uint8", "float32", "float64"])
)
def test_eigenfaces_agree_with_scikit_learn(seed, count, side, dtype):
    faces = np.random.default_rng(seed).uniform(0, 255, (count, side, side + 1)).astype(dtype)
    rows = faces.reshape(count, -1).astype(float)
    k = max(1, min(count - 1, rows.shape[1]) // 2)
    ours, theirs = Eigenfaces(k).fit(faces, np.arange(count)), PCA(k, svd_solver="full").fit(rows)
    tolerance = 1e-8 if dtype == "float64" else 2e-3
    assert ours.eigenvalues_ == pytest.approx(theirs.explained_variance_, rel=tolerance / 100)
    assert ours.eigenfaces_.reshape(k, -1) == pytest.approx(theirs.components_, abs=tolerance)
    assert ours.transform(faces) == pytest.approx(theirs.transform(rows), abs=300 * tolerance)
    rebuilt = ours.inverse_transform(ours.transform(faces)).reshape(count, -1)
    assert rebuilt == pytest.approx(
        theirs.inverse_transform(theirs.transform(rows)), abs=300 * tolerance
    )


@given(seeds, st.floats(0.2, 0.99))
def test_variance_keeps_the_fewest_components_that_reach_it(seed, variance):
    faces, people = clustered_faces(seed, [3] * 6)
    expected = (
        PCA(variance, svd_solver="full").fit(faces.reshape(18, -1).astype(float)).n_components_
    )
    assert Eigenfaces(variance=variance).fit(faces, people).n_components_ == expected


@pytest.mark.parametrize(("count", "width"), [(1100, 1200), (1300, 1100), (2100, 900)])
@pytest.mark.parametrize("decay", [0.0, 0.5, 1.0])
def test_large_galleries_capture_the_exact_variance(count, width, decay):
    random = np.random.default_rng(0)
    rows = (random.normal(size=(count, width)) / np.arange(1, width + 1) ** decay).astype(
        np.float32
    )
    exact = np.linalg.eigvalsh(np.cov(rows.T))[::-1]
    pca = fit_pca(rows, 30)
    assert pca.eigenvalues.sum() / exact[:30].sum() == pytest.approx(
        1, abs=1e-3 if count > 2000 else 1e-5
    )
    assert pca.components @ pca.components.T == pytest.approx(np.eye(30), abs=1e-3)
    assert pca.weights == pytest.approx(pca.project(rows), abs=1e-3)
    assert fit_pca(rows, variance=0.9).explained[-1] >= 0.9 - 1e-6


def test_a_large_gallery_of_low_rank_reports_that_rank():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(2100, 5)) @ random.normal(size=(5, 600))).astype(np.float32)
    assert len(fit_pca(rows, 20)) == 5


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("counts", [[3] * 5, [1, 6, 2, 1], [2, 2]])
def test_every_method_recognises_with_even_and_uneven_counts(method, counts):
    faces, people = clustered_faces(1, [count + 1 for count in counts])
    held = np.r_[True, np.diff(people) > 0]
    names = np.array([f"p{person}" for person in people])
    model = method().fit(faces[~held], names[~held])
    assert model.predict(faces[held]).tolist() == names[held].tolist()
    ranking = model.rank(faces[held])
    assert (np.diff(ranking.distances) >= 0).all()
    assert model.rank(faces[held], top=2).indices.tolist() == ranking.indices[:, :2].tolist()
    assert model.predict(faces[held].astype(float)).tolist() == names[held].tolist()


@pytest.mark.parametrize("method", [Eigenfaces, LBPH, GaborFaces])
def test_one_photo_each_is_enough(method):
    faces, people = clustered_faces(2, [2] * 6)
    assert method().fit(faces[::2], people[::2]).score(faces[1::2], people[1::2]) == 1


@pytest.mark.parametrize("method", ALL)
def test_scikit_learn_can_clone_and_cross_validate(method):
    faces, people = clustered_faces(3, [6] * 4)
    assert clone(method()).get_params() == method().get_params()
    assert cross_val_score(method(), faces, people, cv=3).tolist() == [1, 1, 1]


FACES, PEOPLE = clustered_faces(4, [2] * 3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Eigenfaces(6).fit(FACES, PEOPLE), "from 1 to 5"),
        (lambda: Eigenfaces(0).fit(FACES, PEOPLE), "from 1"),
        (lambda: Eigenfaces(variance=95).fit(FACES, PEOPLE), "at most 1"),
        (lambda: Eigenfaces(2, drop_first=2).fit(FACES, PEOPLE), "leaves none"),
        (lambda: Eigenfaces().fit(FACES[[0] * 6], PEOPLE), "identical"),
        (lambda: GaborFaces().fit(FACES[[0] * 6], PEOPLE), "identical"),
        (lambda: Eigenfaces().fit(FACES[[0] * 6] / 255, PEOPLE), "identical"),
        (lambda: Eigenfaces().predict(FACES), "not trained"),
        (lambda: LBPH().fit(FACES, PEOPLE).predict(FACES[:, 1:]), "trained on"),
        (lambda: LBPH().fit(FACES, PEOPLE[1:]), "6 faces"),
        (lambda: LBPH().fit(FACES, PEOPLE[:, None]), "shape"),
        (lambda: LBPH().fit(FACES, PEOPLE).score(FACES, PEOPLE[:, None]), "shape"),
        (lambda: LBPH(radius=0).fit(FACES, PEOPLE), "from 1"),
        (lambda: LBPH().fit(FACES[0], PEOPLE), "height, width"),
        (lambda: GaborFaces().fit(FACES * np.nan, PEOPLE), "NaN"),
        (lambda: Fisherfaces().fit(FACES[::2], PEOPLE[::2]), "two training photos"),
        (lambda: Fisherfaces().fit(FACES, [0] * 6), "two people"),
    ],
)
def test_misuse_is_explained(attempt, message):
    with pytest.raises(FacerecError, match=message):
        attempt()


@pytest.mark.parametrize("distance", ["euclidean", "whitened", "cosine"])
def test_eigenface_distances_follow_their_definitions(distance):
    faces, people = clustered_faces(5, [4] * 4)
    model = Eigenfaces(8, drop_first=2, distance=distance).fit(faces[1:], people[1:])
    weights = model.transform(faces)[:, 2:].astype(float)
    if distance == "whitened":
        weights /= np.sqrt(model.eigenvalues_[2:])
    lengths = np.linalg.norm(weights, axis=1)
    expected = np.linalg.norm(weights[1:] - weights[0], axis=1)
    if distance == "cosine":
        expected = 1 - weights[1:] @ weights[0] / lengths[1:] / lengths[0]
    assert model.rank(faces[:1]).distances[0] == pytest.approx(np.sort(expected), rel=1e-3)


def test_equalisation_matches_opencv():
    expected = np.array([cv2.equalizeHist(face) for face in FACES]).astype(int)
    assert abs(equalise_histograms(FACES) - expected).max() <= 1
    assert (equalise_histograms(FACES / 255) == equalise_histograms(FACES)).all()


def test_unshrunk_fisherfaces_are_the_textbooks(orl):
    lab = orl.using(method="fisherfaces", shrinkage=0, train_per_person=5)
    X, people = lab.features.reshape(400, -1).astype(float), lab.dataset.people
    train, test = lab.dataset.train, lab.dataset.test
    X -= X[train].mean(axis=0)
    Y = X @ np.linalg.svd(X[train], full_matrices=False)[2][: 200 - 40].T
    means = np.array([Y[train][people[train] == name].mean(axis=0) for name in people[train]])
    within, between = (Y[train] - means).T @ (Y[train] - means), means.T @ means
    values, vectors = np.linalg.eig(np.linalg.solve(within, between))  # of unit length
    Z = Y @ vectors[:, np.argsort(-values.real)[:39]].real
    nearest = np.linalg.norm(Z[test, None] - Z[train], axis=2).argmin(axis=1)
    assert lab.evaluation.predicted.tolist() == people[train][nearest].tolist()
    assert lab.evaluation.correct == 163


def test_unshrunk_fisherfaces_are_lda():
    faces, people = clustered_faces(6, [30] * 4, shape=(3, 3), spread=25)
    ours = Fisherfaces(shrinkage=0).fit(faces.astype(float), people).fisherfaces_.reshape(3, -1)
    theirs = (
        LinearDiscriminantAnalysis(solver="eigen")
        .fit(faces.reshape(120, -1), people)
        .scalings_.T[:3]
    )
    cosines = (
        (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    )
    assert abs(cosines) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("radius", [1, 2, 3])
def test_lbp_codes_read_a_circle_clockwise_and_ignore_brightness(radius):
    face = np.random.default_rng(0).uniform(0, 255, (12, 14))
    y, x = np.mgrid[radius : 12 - radius, radius : 14 - radius]
    expected = 0
    for angle in np.radians(np.arange(-135, 225, 45)):
        at = y + radius * np.sin(angle), x + radius * np.cos(angle)
        expected = 2 * expected + (map_coordinates(face, at, order=1, mode="nearest") >= face[y, x])
    codes = LBPH(radius, grid=1).codes
    assert (codes(face[None])[0] == expected).all()
    assert (codes(FACES) == codes(FACES / 255 + 0.5)).mean() > 0.999
    assert (codes(np.full((1, 9, 9), 77)) == 255).all()


@given(seeds, st.integers(1, 12))
def test_ties_go_to_the_earlier_photo(seed, top):
    distances = np.random.default_rng(seed).integers(0, 3, (5, 40)).astype(float)
    assert (nearest(distances, top) == np.argsort(distances, kind="stable")[:, :top]).all()


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize(
    "rescale", [lambda f: f / 255, lambda f: f.astype(np.uint16) * 257, lambda f: f - 128.0]
)
def test_faces_on_another_scale_are_refused_or_got_right(method, rescale):
    faces, people = clustered_faces(7, [3] * 6)
    for known, asked in ((faces, rescale(faces)), (faces / 255, faces)):
        try:
            assert method().fit(known, people).score(asked, people) == 1
        except FacerecError as problem:
            assert "on one scale" in str(problem)


def test_gabor_matrices_equal_plain_filtering():
    grey = np.random.default_rng(0).uniform(0.9, 1.1, (1, 64, 64)).astype(np.float32)
    local = cv2.GaussianBlur(grey[0], (0, 0), 2)
    contrast = (grey[0] - local) / (local + 0.05)
    y, x = np.mgrid[-13.5:14, -13.5:14]
    envelope = np.exp(-(x**2 + y**2) / (2 * (0.7 * 4.5) ** 2))
    for orientation, angle in enumerate(np.radians(range(0, 180, 30))):
        kernel = (
            envelope
            / envelope.sum()
            * np.exp(2j * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / 4.5)
        )
        expected = abs(correlate2d(contrast, kernel, "valid"))[8:29:4, 8:29:4]
        assert gabor_features.gabor_magnitudes(grey)[
            0, 1, orientation, 5:11, 5:11
        ] == pytest.approx(expected, abs=1e-4)


def test_gabor_features_ignore_mirroring_and_gain():
    features = GaborFaces(close_up=0.5).features
    assert features(FACES[:, :, ::-1]) == pytest.approx(features(FACES), abs=2e-3)
    assert features(FACES / 255) == pytest.approx(features(FACES), abs=2e-3)


def test_importing_the_maths_loads_no_heavy_library():
    code = (
        "import sys, facerec; from facerec import *;"
        "print({'streamlit', 'cv2', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
