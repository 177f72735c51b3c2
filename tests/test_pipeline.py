import dataclasses
import json

import numpy as np
import pytest

from facerec import Eigenfaces, FacerecError, GaborFaces, Hints, Lab, Settings, fit_template
from facerec.lab.comparison import compare_methods, interval
from facerec.loading.expected_method import recipes_for_the_app
from facerec.methods import METHODS
from facerec.photos.collection import Collection
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos, sample_files
from facerec.workspace import edits
from facerec.workspace.adding import add_import
from tests.helpers import (
    lab_of,
    large_scene,
    load,
    noise,
    rename,
    saved,
    workspace_of,
    write_files,
)


@pytest.fixture(scope="module")
def sample(sample_folder):
    return Lab.from_path(sample_folder)


def paths_tested(lab):
    return [photo.path for photo in lab.dataset.pick(lab.dataset.test)]


def test_the_sample_is_seeded_and_neither_chance_nor_perfect(sample):
    assert sample_files(2, 2) == sample_files(2, 2) != sample_files(2, 2, seed=1)
    assert 0.5 < sample.using(method="eigenfaces").evaluation.top(1) < 0.97
    assert sample.evaluation.top(1) > sample.using(method="eigenfaces").evaluation.top(1)


def test_first_means_natural_order_and_few_photos_only_train():
    files = {
        path: noise(at) for at, path in enumerate(["a/10.png", "a/2.png", "a/1.png", "b/1.png"])
    }
    assert paths_tested(lab_of(files, train_per_person=2)) == ["a/10.png"]


def test_random_splits_follow_their_seed(sample):
    tests = [paths_tested(sample.using(split="random", seed=seed)) for seed in (1, 2, 1)]
    assert tests[0] == tests[2] != tests[1]


def test_a_persons_random_split_depends_on_their_own_photos_alone(sample):
    def tested(photos):
        lab = Lab(Collection(photos), sample.store).using(split="random", train_per_person=4)
        return {path for path in paths_tested(lab) if not path.startswith("Birch")}

    photos = sample.collection.photos
    renamed = [p._replace(person="Zed") if p.person == "Alder" else p for p in photos]
    assert tested(photos) == tested(renamed) == tested(photos[:8] + photos[13:])


def test_methods_can_be_compared_whatever_an_unused_count_says(sample):
    lab = sample.using(split="marked", train_per_person=50)
    assert compare_methods(lab, 2).scores[0].train_per_person == 6


def test_copies_never_straddle_the_split():
    files = {
        "Train/a1.png": noise(0),
        "Train/b1.png": noise(1),
        "Test/b2.png": noise(0),
        "Test/a2.png": noise(2),
    }
    lab = lab_of(files)
    assert paths_tested(lab) == ["Test/a2.png"]
    assert any("two names" in note for note in lab.dataset.notes)


def test_nothing_is_fitted_on_test_photos(sample):
    tests = {photo.id for photo in sample.dataset.pick(sample.dataset.test)}
    photos = [
        p._replace(given=as_points(np.add(p.given, [[0, 0], [0, 0], [9, 9], [0, 5], [0, 0]])))
        if p.id in tests
        else p
        for p in sample.collection.photos
    ]
    changed = Lab(Collection(photos), sample.store)
    expected = fit_template([photo.given for photo in photos if photo.id not in tests])
    assert (changed.crops.template.points_xy == expected.points_xy).all()
    assert (changed.eigenspace.spectrum.eigenvalues == sample.eigenspace.spectrum.eigenvalues).all()
    assert changed.identifier.threshold.accept == sample.identifier.threshold.accept


def test_photos_without_points_are_left_out_not_mixed_in(no_detector):
    files = sample_files(3, 2)
    files["Alder/1.txt"] = b"30 30\n60 60\n90 90\n120 120\n150 150"
    del files["Birch/2.txt"]
    left_out = {photo.path: why for photo, why in lab_of(files).dataset.left_out}
    assert left_out == {
        "Alder/1.jpg": "the points lie on one line",
        "Birch/2.jpg": "it has no points yet",
    }


def test_unaligned_photos_keep_their_size_only_if_all_share_it():
    files = {"a/1.png": noise(0), "b/1.png": noise(1)}
    assert lab_of(files).model_crops([0, 1]).shape == (2, 150, 120)
    assert lab_of(files | {"b/2.png": noise(2, (600, 300))}, align="none").model_crops(
        [0, 2]
    ).shape == (
        2,
        64,
        64,
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"distance": "cosine", "drop_first": 2}, {"distance": "whitened", "equalise": True}],
)
def test_the_curve_equals_a_separate_model_for_each_k(sample, options):
    lab = sample.using(**options)
    dataset, faces = lab.dataset, lab.crops.of(range(128))
    assert max(lab.accuracy_by_k) == 95
    for k in (3, 4, 9, 30, 95):
        model = Eigenfaces(k, **options).fit(faces[dataset.train], dataset.people[dataset.train])
        assert lab.accuracy_by_k[k] == model.score(
            faces[dataset.test], dataset.people[dataset.test]
        )


def test_every_change_is_reflected_and_costs_only_its_own_photos(
    tmp_path, monkeypatch, no_detector
):
    workspace = workspace_of(tmp_path / "w.sqlite", sample_files(4, 4))
    decoded, filtered = [], []
    start, describe = DecodedPhoto.__init__, GaborFaces._describe
    monkeypatch.setattr(DecodedPhoto, "__init__", lambda *a: decoded.append(1) or start(*a))
    monkeypatch.setattr(
        GaborFaces, "_describe", lambda self, f: filtered.append(len(f)) or describe(self, f)
    )

    def cost_of(change):
        decoded.clear()
        filtered.clear()
        change()
        lab = workspace.lab()
        distances, cost = lab.evaluation.distance, (len(decoded), sum(filtered))
        uncached = Lab(lab.collection, workspace, lab.settings)
        assert distances == pytest.approx(uncached.evaluation.distance, abs=1e-4)
        return cost

    photo = workspace.collection().photos[0]
    newcomer = {path: content for path, content in sample_files(5, 4).items() if "Fern" in path}
    assert cost_of(lambda: None) == (0, 16)
    moved = as_points(np.add(photo.given, 4))
    assert cost_of(lambda: edits.set_points(workspace, photo, moved)) == (2, 1)  # for two crops
    assert cost_of(lambda: add_import(workspace, load(newcomer))) == (4, 4)
    assert cost_of(lambda: workspace.change_settings(train_per_person=2)) == (0, 0)
    assert cost_of(lambda: rename(workspace, "Alder", "Zed")) == (0, 0)
    assert cost_of(lambda: workspace.change_settings(method="eigenfaces")) == (0, 0)


@pytest.mark.parametrize("k", [1, 2])
def test_the_score_and_the_curve_agree_with_cosine_distance(sample, k):
    lab = sample.using(method="eigenfaces", distance="cosine", components=k)
    assert lab.evaluation.top(1) == lab.accuracy_by_k[k]


@pytest.mark.parametrize("method", ["auto", *list(METHODS)[1:]])
def test_the_model_gets_the_evaluations_result_from_the_labs_faces(sample, method, request):
    if method == "dlib":
        request.getfixturevalue("dlib_network")
    lab = sample.using(method=method)
    assert (lab.model.predict(lab.model_crops(lab.dataset.test)) == lab.evaluation.predicted).all()


def test_each_original_is_decoded_once(network, monkeypatch, tmp_path):
    large = {
        path: saved(pixels.repeat(2, 0).repeat(2, 1)) for path, pixels, _ in drawn_photos(4, 4)
    }
    small = {
        path: saved(pixels[: 250 - at]) for at, (path, pixels, _) in enumerate(drawn_photos(4, 4))
    }
    decoded, decode = [], DecodedPhoto._decode
    monkeypatch.setattr(DecodedPhoto, "_decode", lambda *a: decoded.append(1) or decode(*a))
    usual = [method for method in METHODS if method != "dlib"]
    for files in (large, sample_files(4, 4), small):
        decoded.clear()
        loaded = load(files, more_recipes=recipes_for_the_app())
        lab = Lab(Collection(loaded.found.photos), loaded)
        assert all(lab.using(method=method).evaluation.correct for method in usual)
        assert len(decoded) == 16
    folder = write_files(tmp_path, large)
    for settings in (*(Settings(method=method) for method in usual), Settings(align="none")):
        decoded.clear()
        assert Lab.from_path(folder, settings, hints=Hints(people="folder")).evaluation.correct
        assert len(decoded) == 16


def test_methods_are_compared_on_the_same_splits(sample):
    results = {
        result.method: result
        for result in compare_methods(sample.using(train_per_person=1), 3).scores
    }
    assert "two training photos" in results["Fisherfaces"].problem
    third = sample.using(method="lbph", split="random", train_per_person=1, seed=2)
    assert results["LBPH"].accuracies[2] == third.evaluation.top(1)
    low, high = interval(results["LBPH"])
    assert low < np.mean(results["LBPH"].accuracies) < high


def test_several_faces_wait_for_a_choice(detector):
    scene = large_scene(zoom=4)[0]
    scene.paste(large_scene(1, zoom=4)[0].crop((1300, 200, 2100, 1200)), (2600, 900))
    (photo,) = load({"ada_1.jpg": saved(scene, "JPEG")}).found.photos
    assert (len(photo.detected), photo.points) == (2, None)


def test_settings_are_checked_and_take_numpy_numbers():
    for wrong in ({"method": "pca"}, {"seed": 1.5}, {"radius": 0}, {"variance": "all"}, {"k": 3}):
        with pytest.raises(FacerecError, match=f"(?i){next(iter(wrong))}"):
            Settings(**wrong)
    settings = Settings("lbph", seed=np.int64(3), components=np.uint8(9), variance=np.float32(0.5))
    assert Settings(**json.loads(json.dumps(settings.as_dict()))) == settings
    changed = dataclasses.replace(settings, radius=3)
    assert (changed.method, changed.components, changed.radius, changed.grid) == ("lbph", 9, 3, 6)
