"""The default method's verdicts hold for every group of people, and for poor faces."""

import json
import zipfile
from itertools import combinations

import cv2
import numpy as np
import pytest
from PIL import Image

from facerec import FacerecError, Identifier, Lab
from facerec.evaluation.impostors import USUAL, measure_impostors
from facerec.faces.detector import face_size
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.queries import query_at
from facerec.samples.drawn import sample_files
from tests.conftest import folder_of
from tests.helpers import lab_of, some_of, zipped
from tests.test_sorting import embeddings

GROUPS = "european", "east-asian", "black", "south-asian"


def people_of(groups, group):
    return sorted({p.person for p in groups.collection.photos if p.path.startswith(group)})


@pytest.mark.parametrize("group", GROUPS)
def test_compare_holds_for_each_group(groups, everyday, group):
    people, dataset = people_of(groups, group), groups.dataset
    queries = {at: groups.query(at) for at, name in enumerate(dataset.people) if name in people}
    pairs = np.random.default_rng(0).permutation(list(combinations(queries, 2)))[:2500]
    same = dataset.people[pairs[:, 0]] == dataset.people[pairs[:, 1]]
    compare = everyday.identifier.compare_faces
    said = np.array([compare(queries[a], queries[b]).same is True for a, b in pairs])
    assert said[~same].mean() <= 0.007
    assert said[same].mean() >= 0.95


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize(("own", "others"), [(1, 0), (5, 0), (22, 0), (2, 20)])
def test_strangers_of_the_same_group_are_seldom_named(groups, group, own, others):
    people, named = people_of(groups, group), []
    rest = sorted(groups.collection.by_person.keys() - set(people))
    for seed in range(15):
        random = np.random.default_rng(seed)
        known = [*random.permutation(people)[: min(own, len(people) - 2)]]
        known += [*random.permutation(rest)[:others]]
        trains = {photo.id for name in known for photo in groups.collection.by_person[name][:3]}

        def marked(photo, trains=trains, known=known):
            if photo.id in trains:
                return photo._replace(split="train")
            return (
                photo.person in people
                and photo.person not in known
                and photo._replace(split="test")
            )

        named.append(np.mean(np.array(some_of(groups, marked).test_verdicts) == "known"))
    assert np.mean(named) <= 0.05


@pytest.mark.parametrize("people", [2, 3, 5, 40])
def test_a_gallerys_own_pairs_tighten_the_threshold_and_never_loosen_it(people):
    def accept(apart):
        vectors, codes = embeddings([3] * people, 0.8, apart)
        return measure_impostors(12 * vectors, codes).match_threshold(0.05).accept

    alone = measure_impostors(*embeddings([3], 0.8, 0))
    assert alone.to_people == USUAL
    assert accept(0.3) < 0.95 * alone.match_threshold(0.05).accept
    assert accept(0) <= alone.match_threshold(0.05).accept


def test_two_look_alikes_among_many_tighten_their_own_thresholds_alone():
    others, codes = embeddings([3] * 20, 0.8, 0.05)
    pair, pair_codes = embeddings([3, 3], 0.8, 0.45, seed=1)
    impostors = measure_impostors(12 * np.vstack([others, pair]), np.r_[codes, 20 + pair_codes])
    least = impostors.least_cosines(0.05)
    assert least[:20] == pytest.approx(impostors.usual_cosine(0.05))
    assert (least[20:] > 0.49).all()


def test_a_gallery_of_look_alikes_tightens_compare_only_for_faces_like_theirs(london, network):
    drawn = lab_of(sample_files())
    pairs = combinations([drawn.query(at) for at in range(0, 128, 8)], 2)
    assert np.mean([drawn.identifier.compare_faces(*pair).same is True for pair in pairs]) < 0.03
    everyday = sorted(folder_of("everyday").glob("p01/*.jpg"))
    answers = [drawn.identifier.compare(*pair).same for pair in combinations(everyday[:5], 2)]
    assert answers.count(True) >= 7


def test_no_animal_is_named_or_taken_for_another(everyday, london):
    paths = sorted(folder_of("animals").glob("*.jpg"))
    pets = lab_of({f"pet{p.stem}/1.jpg": p.read_bytes() for p in paths[::2]}, method="network")
    for identifier in (everyday.identifier, pets.identifier):
        verdicts = {face.verdict for path in paths[1::2] for face in identifier.identify(path)}
        assert verdicts == {"unclear", "no face"}
    found = [path for path in paths if everyday.identifier.identify(path)[0].points]
    assert {everyday.identifier.compare(*pair).same for pair in combinations(found, 2)} == {None}


def test_few_everyday_faces_are_unclear_and_no_blurred_one_is_named_wrongly(everyday):
    lab = everyday.using(train_per_person=1)
    assert np.mean(np.array(lab.test_verdicts) == "unclear") <= 0.01
    answers = []
    for photo in lab.dataset.pick(lab.dataset.test[::4]):
        pixels = lab.store.decoded(photo.digest).at(1).pixels
        blurred = cv2.GaussianBlur(pixels, (0, 0), 0.06 * face_size(np.array(photo.points)))
        answers.append((photo.person, lab.identifier.identify(blurred)[0]))
    assert [face.person for person, face in answers if face.person not in (None, person)] == []
    assert np.mean([face.verdict == "unclear" for _, face in answers]) > 0.5


def test_the_score_follows_a_poor_faces_own_threshold(everyday):
    photo = everyday.dataset.photos[everyday.dataset.test[0]]
    pixels = everyday.store.decoded(photo.digest).at(1).pixels
    blurred = cv2.GaussianBlur(pixels, (0, 0), 0.07 * face_size(np.array(photo.points)))
    image = DecodedPhoto(blurred)
    answer = everyday.identifier.identify_face(query_at(image, as_points(photo.points)))
    assert (answer.verdict, answer.headline) == ("unclear", "Too unclear to judge")
    assert answer.matches[0].threshold.accept < everyday.identifier.threshold.accept
    assert answer.matches[0].score < 0.95


def side_by_side(*paths):
    return np.hstack(
        [np.asarray(Image.open(path).convert("RGB").resize((450, 450))) for path in paths]
    )


def test_one_person_is_named_twice_in_a_photo_only_if_it_is_a_collage(everyday, london):
    identifier = Lab.from_path(london).identifier
    collage = side_by_side(london / "001_08.jpg", london / "001_03.jpg")
    assert [face.person for face in identifier.identify(collage)] == ["001", "001"]

    lab = everyday.using(split="all")
    own = np.flatnonzero(lab.dataset.people == "p01")
    distances = lab.model.distances_between(lab.features[own])
    unlike = [lab.query(own[at]) for at in np.unravel_index(distances.argmax(), distances.shape)]
    assert [lab.identifier.identify_face(query).person for query in unlike] == ["p01", "p01"]
    together = lab.identifier.identify_faces(unlike)
    assert sorted(face.verdict for face in together) == ["known", "unsure"]


def test_compare_takes_the_main_face_and_not_a_larger_bystander(everyday, london):
    scene = Image.new("RGB", (1400, 600), "grey")
    scene.paste(Image.open(london / "002_03.jpg").resize((560, 560)), (-100, 20))
    scene.paste(Image.open(london / "001_03.jpg"), (475, 75))
    compare = everyday.identifier.compare
    assert [compare(scene, london / name).same for name in ("001_08.jpg", "002_08.jpg")] == [
        True,
        False,
    ]
    answer = compare(
        london / "001_08.jpg", side_by_side(london / "001_03.jpg", london / "002_03.jpg")
    )
    assert (answer.same, "second photo shows 2 faces" in answer.reason) == (None, True)


def test_dlibs_network_cannot_tell_where_the_gallery_cannot_calibrate_it(london, dlib_network):
    files = {path.name: path.read_bytes() for path in sorted(london.glob("*.jpg"))[:10]}
    identifier = lab_of(files, method="dlib").identifier
    assert identifier.identify(london / "009_03.jpg")[0].verdict == "uncalibrated"
    answer = identifier.compare(london / "009_03.jpg", london / "009_08.jpg")
    assert (answer.same, "cannot tell" in answer.reason) == (None, True)


def test_a_model_of_another_network_or_recipe_is_refused(network, tmp_path):
    lab_of(sample_files(2, 2)).identifier.save(path := tmp_path / "m.facerec")
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(parts["facerec-model.json"])
    assert document["features"]["network"] == network.name
    for change in ({"sha256": "0" * 64}, {"recipe": "sface 0, arcface 1"}):
        changed = document | {"features": document["features"] | change}
        path.write_bytes(zipped(parts | {"facerec-model.json": json.dumps(changed)}))
        with pytest.raises(FacerecError, match="train it again"):
            Identifier.load(path)
