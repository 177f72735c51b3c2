"""Grouping faces, wrong names, copies of a picture, and identifying in bulk."""

import csv
import errno
import io
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facerec import FacerecError
from facerec._support.arrays import unit_rows
from facerec.cli import main
from facerec.errors import OutOfDateError
from facerec.evaluation.grouping import group_faces, suspects_among
from facerec.faces.points import detect_faces
from facerec.limits import OWNER_LIMITS
from facerec.photos.containers.sources import list_uploads
from facerec.photos.group_photos import face_key
from facerec.recognition import sorting
from facerec.recognition.batch import Batch
from facerec.recognition.sorting import likely_mistakes, sort_faces, unnamed_faces
from facerec.samples.drawn import sample_files
from facerec.workspace import edits
from facerec.workspace.preparing import lacking_points
from tests.conftest import folder_of
from tests.helpers import (
    b_cubed,
    lab_of,
    phone_pile,
    saved,
    some_of,
    workspace_of,
    write_files,
    zipped,
)


def embeddings(counts, own, apart, seed=0):
    """Give unit vectors with these usual cosines within and between people."""
    random, people = np.random.default_rng(seed), np.repeat(np.arange(len(counts)), counts)
    centres = random.normal(0, np.sqrt(apart), 512) + random.normal(
        0, np.sqrt(own - apart), (len(counts), 512)
    )
    noise = random.normal(0, np.sqrt(1 - own), (len(people), 512))
    return unit_rows(centres[people] + noise), people


@given(
    st.lists(st.integers(3, 9), min_size=1, max_size=8),
    st.sampled_from([(0.9, 0.3), (0.55, 0.1)]),
)
def test_one_setting_groups_one_sitting_and_many_years(counts, cosines):
    vectors, people = embeddings(counts, *cosines)
    assert b_cubed(group_faces(vectors), people) > 0.9


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6), st.integers(0, 9))
def test_more_frames_of_a_photo_never_split_a_person(counts, seed):
    vectors, _ = embeddings(counts, 0.55, 0.1, seed)
    repeated = np.repeat(np.arange(len(vectors)), 3)
    alone, framed = group_faces(vectors), group_faces(vectors[repeated])
    assert b_cubed(framed, alone[repeated]) == 1


@pytest.mark.parametrize("count", [0, 1, 2, 20])
def test_different_people_stay_apart(count):
    assert len(set(group_faces(embeddings([1] * 20, 0.6, 0.2)[0][:count]))) == count


@pytest.mark.parametrize(("cosine", "groups"), [(0.53, 2), (0.8, 1)])
def test_two_faces_of_one_photo_are_joined_only_by_a_close_match(cosine, groups):
    vectors = np.array([[1, 0], [cosine, np.sqrt(1 - cosine**2)]])
    assert len(set(group_faces(vectors, photos=["a", "b"]))) == 1
    assert len(set(group_faces(vectors, photos=["a", "a"]))) == groups


def test_a_misfiled_photo_and_an_outsider_are_suspected():
    vectors, people = embeddings([5, 5, 5, 1], 0.6, 0.1)
    people[[0, 15]] = 1, 2
    assert suspects_among(vectors, people) == [(0, 0), (15, None)]


@pytest.mark.parametrize(("name", "least"), [("everyday", 0.96), ("groups", 0.98), ("orl", 0.98)])
def test_real_photos_are_sorted(request, network, name, least):
    lab = request.getfixturevalue(name)
    pile = some_of(lab, lambda photo: photo._replace(person=""))
    groups = sort_faces(pile, unnamed_faces(pile.collection)).groups
    number = {face_key(face): at for at, group in enumerate(groups) for face in group.faces}
    found = [number.get(face_key(photo), -1 - photo.id) for photo in lab.collection.photos]
    assert b_cubed(found, np.array([photo.person for photo in lab.collection.photos])) >= least
    assert sum(group < 0 for group in found) <= 0.01 * len(found)


def test_animals_are_unclear_and_in_no_group(cli, network, tmp_path):
    result = cli("sort", folder_of("animals"), "--output", tmp_path / "out")
    assert (result["groups"], len(result["unclear"]) + len(result["skipped"])) == ([], 28)
    assert len(list((tmp_path / "out/Unclear").iterdir())) == len(result["unclear"]) > 0


def crowd(london, large, small, side):
    """Give a scene of one large portrait, and of small ones that are `side` pixels high."""
    scene, paths = Image.new("RGB", (1600, 900), "grey"), sorted(london.glob("*_03.jpg"))
    scene.paste(Image.open(paths[0]).resize((large, large)))
    for at, path in enumerate(paths[1 : small + 1]):
        corner = 900 + at % 5 * (side + 4), at // 5 * (side + 4)
        scene.paste(Image.open(path).resize((side, side)), corner)
    return saved(scene, "JPEG", quality=92)


def test_sorting_finds_every_face_that_identify_finds(cli, london, everyday, tmp_path):
    scene = crowd(london, 900, 10, 80)
    assert len(everyday.identifier.identify(scene)) == 11
    assert len(cli("sort", write_files(tmp_path / "in", {"ada/1.jpg": scene}))["groups"]) == 11
    stored = workspace_of(tmp_path / "w.sqlite", {"IMG_1.jpg": scene}).collection()
    assert len(unnamed_faces(stored)) == 11


def test_a_photo_that_loses_its_name_is_searched_and_keeps_its_face(london, detector, tmp_path):
    workspace = workspace_of(tmp_path / "w.sqlite", {"ada/1.jpg": crowd(london, 900, 10, 80)})
    (named,) = workspace.collection().photos
    assert named.person == "ada"
    edits.name_sorted(workspace, {face_key(named): "ada"}, "")
    waiting = lacking_points(workspace)
    for batch in detect_faces(workspace, waiting, detector, []):
        edits.save_detections(workspace, batch)
    (photo,) = workspace.collection().photos
    assert (len(named.detected) < 11, len(photo.detected), photo.points) == (True, 11, named.points)
    assert lacking_points(workspace) == []


def test_a_crowds_tiny_faces_are_unclear(cli, london, network, tmp_path):
    result = cli("sort", write_files(tmp_path, {"crowd.jpg": crowd(london, 900, 40, 40)}))
    assert [len(group) for group in result["groups"]] == [1]
    assert len(result["unclear"]) > 20


def test_enrolled_people_are_suggested_and_strangers_are_not(everyday):
    people = everyday.collection.by_person
    named = {p.id for name in list(people)[:30] for p in people[name][:3]}
    lab = some_of(everyday, lambda p: p if p.id in named else p._replace(person=""))
    groups = [g for g in sort_faces(lab, unnamed_faces(lab.collection)).groups if len(g.faces) > 3]
    truth = [everyday.collection.by_id[group.faces[0].id].person for group in groups]
    expected = [name if name in list(people)[:30] else None for name in truth]
    assert np.mean([g.suggestion == name for g, name in zip(groups, expected, strict=True)]) > 0.9


def test_swapped_names_and_a_person_under_two_names_are_pointed_out(everyday):
    first, second, third = list(everyday.collection.by_person.values())[:3]
    names = {first[0].id: second[0].person} | {photo.id: "Twin" for photo in third[:5]}
    misfiled, duplicates = likely_mistakes(
        some_of(everyday, lambda p: p._replace(person=names.get(p.id, p.person)))
    )
    assert (first[0].id, first[0].person) in [(m.photo.id, m.looks_like) for m in misfiled]
    assert len(misfiled) < 8
    assert {third[0].person, "Twin"} in map(set, duplicates)


def test_sort_copies_photos_by_person_and_leaves_the_originals(cli, network, tmp_path):
    people = sorted(path for path in folder_of("everyday").iterdir() if path.is_dir())[:3]
    files, truth = phone_pile([path for person in people for path in sorted(person.iterdir())])
    pile = write_files(tmp_path / "pile", files | {"broken.jpg": b"x"})
    result = cli("sort", pile, "--output", tmp_path / "out")
    assert [skipped["path"] for skipped in result["skipped"]] == ["broken.jpg"]
    for number, group in enumerate(result["groups"][:3], 1):
        assert len({truth[face["path"]] for face in group}) == 1
        copies = {p.name: p.read_bytes() for p in (tmp_path / f"out/Person {number}").iterdir()}
        assert copies == {face["path"]: files[face["path"]] for face in group}
    assert len(list(pile.iterdir())) == 31
    assert main(["sort", str(pile), "--output", str(tmp_path / "out")]) != 0


def test_sorted_copies_keep_their_dates_and_a_failure_leaves_nothing(
    cli, london, network, tmp_path, monkeypatch, capsys
):
    names = ["a.jpg", "b.jpg", f"{'😀' * 62}.jpg"]
    paths = sorted(london.glob("*.jpg"))[:3]
    pile = write_files(
        tmp_path / "pile", {n: p.read_bytes() for n, p in zip(names, paths, strict=True)}
    )
    for name in names:
        os.utime(pile / name, (1e9, 1e9))
    write = Path.write_bytes

    def fill_the_disk(path, content):
        if path.name == "b.jpg":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_the_disk)
        assert main(["sort", str(pile), "--output", str(tmp_path / "out")]) == 2
    assert "disk is full" in capsys.readouterr().err
    cli("sort", pile, "--output", tmp_path / "out")
    assert [path.stat().st_mtime for path in (tmp_path / "out").glob("*/*")] == [1e9] * 3


def test_without_the_network_sorting_still_helps_and_says_so(no_detector):
    whole = lab_of(sample_files(6, 6))
    lab = some_of(whole, lambda photo: photo._replace(person=""))
    found = sort_faces(lab, unnamed_faces(lab.collection))
    pairs = [(at, f.id // 6) for at, group in enumerate(found.groups) for f in group.faces]
    assert b_cubed(*zip(*pairs, strict=True)) > 0.7
    assert (found.method, "is missing" in found.note) == ("gabor", True)


def test_too_many_faces_are_refused(no_detector, monkeypatch):
    monkeypatch.setattr(sorting, "MOST_FACES", 3)
    lab = lab_of(sample_files(2, 2))
    with pytest.raises(FacerecError, match="4 faces are over the limit of 3"):
        sort_faces(lab, list(lab.collection.photos))


def test_naming_one_face_of_a_group_photo_keeps_the_others_to_be_sorted(london, tmp_path):
    pair = [np.asarray(Image.open(london / name)) for name in ("001_08.jpg", "002_08.jpg")]
    workspace = workspace_of(tmp_path / "w.sqlite", {"IMG_1.jpg": saved(np.hstack(pair), "JPEG")})
    first, second = map(face_key, unnamed_faces(workspace.collection()))
    edits.name_sorted(workspace, {second: ""}, "Bo")
    assert list(map(face_key, unnamed_faces(workspace.collection()))) == [first]
    with pytest.raises(OutOfDateError):
        edits.name_sorted(workspace, {first: "", second: ""}, "Al")
    edits.name_sorted(workspace, {second: "Bo"}, "Bob")
    assert (workspace.people(), len(workspace.collection().photos)) == (["Bob"], 2)


@pytest.mark.parametrize(("scale", "quality"), [(1, 40), (0.5, 70), (3, 85)])
def test_a_rescaled_or_resaved_copy_stays_on_its_original_side(no_detector, scale, quality):
    files = {path: file for path, file in sample_files(4, 3).items() if path.endswith("jpg")}
    for path in [path for path in files if path.endswith("1.jpg")]:
        image = Image.open(io.BytesIO(files[path])).resize((int(200 * scale), int(250 * scale)))
        files[path.replace("1.jpg", "9.jpg")] = saved(image, "JPEG", quality=quality)
    dataset = lab_of(files, train_per_person=1, align="none").dataset
    assert {photo.file_name for photo in dataset.pick(dataset.test)} == {"2.jpg", "3.jpg"}


def test_shots_from_one_sitting_are_not_copies(orl):
    assert len(set(orl.picture_numbers(orl.dataset.photos))) == 400


def test_identify_takes_folders_and_zips_and_passes_over_bad_files(
    cli, sample_folder, tmp_path, capsys, no_detector
):
    files = {path: file for path, file in sample_files(2, 9).items() if "/9." in path}
    folder = write_files(tmp_path / "new", files | {"bad.jpg": b"x"})
    write_files(tmp_path, {"new.zip": zipped(files), "=bad.png": b"x"})
    queries = [tmp_path / "=bad.png", folder, tmp_path / "gone.jpg", tmp_path / "new.zip"]
    result = cli("identify", sample_folder, *queries)
    assert [query["person"] for query in result["queries"]] == ["Alder", "Birch"] * 2
    assert [s["path"].rpartition("/")[2] for s in result["skipped"]] == [
        "=bad.png",
        "bad.jpg",
        "gone.jpg",
    ]
    assert main(["identify", str(sample_folder), str(folder), "--csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["path"], row["person"]) for row in rows] == [
        (str(folder / name / "9.jpg"), name) for name in ("Alder", "Birch")
    ]


def test_a_batch_is_zipped_by_person(no_detector):
    batch = Batch(lab_of(sample_files(8, 4)).enrolled().identifier)
    files = {p.replace("/", " "): file for p, file in sample_files(2, 1).items()}
    batch.read(list_uploads(files.items(), OWNER_LIMITS))
    batch.write_by_person(buffer := io.BytesIO())
    assert zipfile.ZipFile(buffer).namelist() == ["Alder/Alder 1.jpg", "Birch/Birch 1.jpg"]


def test_too_many_photos_to_sort_are_refused_before_any_is_read(tmp_path, capsys):
    (tmp_path / "many.zip").write_bytes(zipped({f"{n}.jpg": b"" for n in range(12_001)}))
    assert main(["sort", str(tmp_path / "many.zip")]) == 2
    assert "12,001 photos are over the limit of 12,000" in capsys.readouterr().err
