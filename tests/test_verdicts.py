from itertools import combinations, product

import numpy as np
import pytest

from facerec import FacerecError, Lab
from facerec.methods import METHODS, method_options
from facerec.options import Choice, Number, Share, Whole
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.queries import query_at
from facerec.samples.drawn import drawn_photos, sample_files
from tests.helpers import lab_of, noise, saved, some_of


@pytest.fixture(scope="module")
def sample(sample_folder):
    return Lab.from_path(sample_folder).using(method="gabor")


def test_known_people_are_named_and_strangers_are_not(no_detector):
    named, refused = [], []
    for seed in range(3):  # one small gallery alone is too much a matter of luck
        lab = lab_of(sample_files(seed=seed))
        named.append(lab.verdicts.named_rightly / len(lab.dataset.test))
        for _, pixels, points_xy in drawn_photos(40, 1, seed=seed + 10):
            query = query_at(DecodedPhoto(saved(pixels, "JPEG")), as_points(points_xy))
            refused.append(lab.identifier.identify_face(query).verdict == "stranger")
    assert np.mean(named) > 0.9
    assert np.mean(refused) > 0.85


def test_the_score_passes_95_exactly_where_the_verdict_turns(sample):
    threshold = sample.identifier.threshold
    assert (
        threshold.score(threshold.accept - 1e-6) >= 0.95 > threshold.score(threshold.accept + 1e-6)
    )
    assert sample.using(false_accept_rate=0.2).identifier.threshold.accept > threshold.accept
    assert (
        "trials with strangers"
        in sample.using(false_accept_rate=0.001).identifier.threshold.problem
    )


def test_a_small_gallery_says_that_it_cannot_judge_strangers():
    small = lab_of(sample_files(3, 3), method="gabor")
    answer = small.identifier.identify_face(small.query(2))
    assert (answer.verdict, answer.person, answer.matches[0].score) == (
        "uncalibrated",
        "Alder",
        None,
    )
    assert "takes 6 people" in small.identifier.notes[0]


def test_a_method_that_cannot_separate_says_so_and_calls_no_known_person_nobody(sample):
    lab = sample.using(method="eigenfaces")
    assert "cannot tell a stranger from someone known" in lab.identifier.notes[0]
    assert lab.verdicts.refused == 0
    answer = lab.identifier.identify_face(lab.query(lab.dataset.test[0]))
    assert (answer.headline, answer.person) == ("Closest: Alder, but not sure", None)
    assert lab.identifier.identify_face(lab.query(lab.dataset.train[0])).verdict == "known"


def test_renaming_someone_moves_no_threshold(sample):
    renamed = some_of(sample, lambda p: p._replace(person="Zed") if p.person == "Alder" else p)
    assert renamed.identifier.threshold.accept == pytest.approx(
        sample.identifier.threshold.accept, rel=1e-3
    )


@pytest.mark.parametrize(("name", "method"), [("orl", "gabor"), ("everyday", "network")])
@pytest.mark.parametrize("split_person", [0, 7, 21])
def test_one_person_under_two_names_is_found_and_leaves_the_threshold(
    request, name, method, split_person
):
    lab = request.getfixturevalue(name).using(method=method, split="all")
    own = list(lab.collection.by_person.values())[split_person]
    names = {photo: ("Seinfeld", "Seinfield")[at % 2] for at, photo in enumerate(own)}
    split = some_of(lab, lambda p: p._replace(person=names.get(p, p.person)))
    assert split.identifier.duplicates == [("Seinfeld", "Seinfield")]
    assert "merge them" in split.identifier.notes[-1]
    assert split.identifier.threshold.accept > 0.96 * lab.identifier.threshold.accept
    assert lab.identifier.duplicates == []


def test_a_weak_method_suggests_no_merge_of_different_people(orl):
    for split, method in product(("all", "first"), ("lbph", "fisherfaces", "gabor")):
        assert orl.using(method=method, split=split).identifier.duplicates == []


@pytest.mark.parametrize("people", [1, 2, 5, 30])
def test_the_network_turns_strangers_away_from_galleries_of_any_size(everyday, people):
    accepted, named = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        known = random.permutation(list(everyday.collection.by_person))[:people]
        trains = {
            everyday.collection.by_person[name][at].id
            for name in known
            for at in random.permutation(10)[:3]
        }
        lab = some_of(
            everyday, lambda p, t=trains: p._replace(split="train" if p.id in t else "test")
        )
        close = lab.evaluation.distance < lab.identifier.threshold.accept
        enrolled = np.isin(lab.evaluation.people, known)
        accepted.append(close[~enrolled].mean())
        named.append((close & lab.evaluation.right)[enrolled].mean())
    assert np.mean(accepted) < 0.07
    assert np.mean(named) > 0.9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["sample", "orl", "everyday"])
def test_compare_does_not_take_other_kinds_of_photo_for_one_person(
    request, name, method, london, network
):
    if method == "dlib":
        request.getfixturevalue("dlib_network")
    identifier = request.getfixturevalue(name).using(method=method).identifier
    images = [DecodedPhoto(path.read_bytes()) for path in sorted(london.glob("*_03.jpg"))[:10]]
    queries = [identifier.find_faces(image)[0] for image in images]
    answers = [identifier.compare_faces(*pair) for pair in combinations(queries, 2)]
    assert np.mean([answer.same is True for answer in answers]) < 0.07
    assert all(answer.reason for answer in answers if answer.same is None)
    assert identifier.compare_faces(queries[0], queries[0]).same
    assert np.mean([identifier.identify_face(query).verdict == "known" for query in queries]) <= 0.1


@pytest.mark.parametrize("with_detector", [False, True])
def test_a_picture_that_is_no_face_is_called_so(orl, request, with_detector):
    request.getfixturevalue("detector" if with_detector else "no_detector")
    identifier, pictures = orl.using().identifier, (noise(0, (112, 92)), np.full((300, 400), 90))
    assert [identifier.identify(picture)[0].verdict for picture in pictures] == ["no face"] * 2
    assert identifier.compare(*pictures).same is None


@pytest.mark.parametrize("method", ["auto", "gabor"])
def test_a_face_in_a_scene_is_cropped_like_the_gallery(orl, detector, method):
    scene = np.full((500, 700), 40, np.uint8)
    scene[100:324, 300:484] = orl.crops.of([38])[0].repeat(2, axis=0).repeat(2, axis=1)
    assert orl.using(method=method).identifier.identify(scene)[0].person == "s4"


def limits_of(option, lab):
    """The least and the greatest values that the option and these photos allow."""
    allowed, people = option.allowed, len(lab.collection.by_person)
    rank = len(lab.dataset.train) - 1
    on_these_photos = {"components": rank, "directions": people - 1, "drop_first": 5}
    on_these_photos |= {"radius": 29, "grid": 60}
    if isinstance(allowed, Whole | Number):
        return allowed.least, on_these_photos.get(option.name, allowed.most)
    if isinstance(allowed, Share):
        return 1e-6, 1
    return allowed.values if isinstance(allowed, Choice) else (False, True)


@pytest.mark.parametrize("name", sorted(method_options().keys() - {"model"}))
def test_every_option_gives_verdicts_at_its_limits(name, request):
    method, option = method_options()[name]
    if method == "dlib":
        request.getfixturevalue("dlib_network")
    lab = lab_of(sample_files(8, 6), method=method or "eigenfaces")
    for value in limits_of(option, lab):
        changed = lab.using(**{name: value})
        assert sum(changed.verdicts) == len(lab.dataset.test), value


def test_a_grid_finer_than_the_face_is_refused():
    with pytest.raises(FacerecError, match="needs faces of at least"):
        lab_of(sample_files(2, 2), method="lbph", grid=2**32 - 1).model  # noqa: B018


def test_as_many_fisherfaces_as_orl_allows_give_verdicts(orl):
    assert sum(orl.using(method="fisherfaces", directions=39).verdicts) == 120
