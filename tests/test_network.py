import bz2
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from facerec import DlibNetwork, FacerecError, Identifier, Network
from facerec.faces.detector import face_size
from facerec.faces.review import review_doubts
from facerec.networks import dlib_resnet, running, sface
from facerec.networks.assets import RESNET
from facerec.networks.yunet import faces_in
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos, sample_files
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace
from tests.conftest import folder_of
from tests.helpers import POINTS, lab_of, load, saved, sface_for_opencv, some_of, workspace_of


@pytest.mark.parametrize(("brightness", "median", "least"), [(1, 0.993, 0.98), (0.2, 0.985, 0.965)])
def test_the_embeddings_are_opencvs(everyday, groups, tmp_path, brightness, median, least):
    """Two photos of one person have a cosine of about 0.6."""
    theirs = cv2.FaceRecognizerSF.create(str(sface_for_opencv(tmp_path)), "")
    dark_skinned = [at for at, p in enumerate(groups.dataset.photos) if p.path.startswith("black")]
    faces = np.concatenate(
        [everyday.model_crops(range(0, 400, 20)), groups.model_crops(dark_skinned[::15])]
    )
    faces = (faces * brightness).astype(np.uint8)
    expected = np.vstack([theirs.feature(face[..., ::-1].copy()).copy() for face in faces])
    ours = sface.embeddings(faces)
    lengths = [np.linalg.norm(each, axis=1) for each in (ours, expected)]
    cosines = (ours * expected).sum(axis=1) / lengths[0] / lengths[1]
    assert np.median(cosines) > median
    assert cosines.min() > least
    assert lengths[0] == pytest.approx(lengths[1], rel=0.08)


def test_the_scales_are_those_that_the_script_measures(groups):
    from benchmarks.sface_scales import measured_scales

    if not (folder_of("groups").parent / "lfw-3-folds.zip").exists():
        pytest.skip("lfw-3-folds.zip is not beside groups/")
    ratios = measured_scales().astype(float) / np.load(sface.SCALES_FILE)
    assert np.median(abs(ratios - 1)) < 0.02  # other versions of OpenCV resample a little apart


def test_the_embeddings_are_dlibs(dlib_network):
    """The file holds what dlib 19.24.2's `compute_face_descriptor` gives for these patterns."""
    y, x, c = np.indices((150, 150, 3))
    patterns = (
        (x * (3 + c) + y * y // 9 + x * y // 31) % 256,
        128 + 100 * np.sin(x / 17 + c) * np.cos(y / 11),
    )
    expected = json.loads(Path(__file__).with_name("dlib_embeddings.json").read_text())
    ours = dlib_resnet.embeddings(np.array(patterns).astype(np.uint8))
    assert ours == pytest.approx(np.array(expected), abs=1e-3)


def test_the_detectors_network_is_opencvs(detector):
    pixels = np.asarray(Image.fromarray(next(drawn_photos(1, 1))[1]).resize((192, 256)))
    theirs = cv2.FaceDetectorYN.create(str(detector.model), "", (192, 256), 0.5)
    (expected,) = theirs.detect(np.ascontiguousarray(pixels[..., ::-1]))[1]
    # At this score only the likeliest cell has a vote.
    (face,) = faces_in(pixels, detector.model, expected[14] - 1e-5)
    assert [*face.points_xy.ravel(), face.score] == pytest.approx(expected[4:], abs=1e-3)


def test_the_unpacked_file_serves_and_is_converted_once(
    dlib_network, tmp_path, monkeypatch, no_detector
):
    monkeypatch.setenv("FACEREC_HOME", str(tmp_path))
    face, built, build = np.zeros((1, 150, 150, 3), np.uint8), [], dlib_resnet.onnx_model
    monkeypatch.setattr(running, "_sessions", {})
    monkeypatch.setattr(dlib_resnet, "onnx_model", lambda file: built.append(1) or build(file))
    with pytest.raises(FacerecError, match="needs dlib's"):
        dlib_resnet.embeddings(face)
    content = dlib_network.read_bytes()
    RESNET.install(bz2.decompress(content) if dlib_network.suffix == ".bz2" else content)
    (tmp_path / "assets" / "dlib-resnet-0.graph").write_bytes(b"of an earlier release")
    for damaged in (False, False, True):
        if damaged:
            (kept,) = tmp_path.glob("assets/*.graph")
            kept.write_bytes(b"cut short")
        running._sessions.clear()  # as after a restart
        assert dlib_resnet.embeddings(face).shape == (1, 128)
        assert len(built) == 1 + damaged


def test_the_runtime_is_told_not_to_report_before_it_loads(network, tmp_path):
    code = (
        "import os, sys, numpy\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')))\n"
        "from facerec import Network; Network().features(numpy.zeros((1, 112, 112, 3)))"
    )
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [b"1"]


def test_values_from_0_to_1_are_got_right_and_other_shapes_refused(network):
    faces = np.random.default_rng(0).integers(0, 256, (2, 112, 112, 3), np.uint8)
    assert Network().features(faces / 255) == pytest.approx(Network().features(faces), abs=1e-3)
    for wrong in (faces[..., 0], faces[:, :64, :64], faces * 257.0):
        with pytest.raises(FacerecError):
            Network().features(wrong)


@pytest.mark.parametrize("method", [Network, DlibNetwork])
def test_a_faces_features_do_not_depend_on_its_company(network, dlib_network, method):
    faces = np.random.default_rng(0).integers(0, 256, (11, *method.crop.array_shape), np.uint8)
    alone = np.vstack([method().features(face[None]) for face in faces])
    assert method().features(faces) == pytest.approx(alone, abs=1e-6)


def test_embeddings_are_stored_with_the_photos(network, tmp_path, monkeypatch):
    files, embedded, embed = sample_files(3, 3), [], sface.embeddings
    monkeypatch.setattr(sface, "embeddings", lambda f: embedded.append(len(f)) or embed(f))
    path = workspace_of(
        tmp_path / "w.sqlite", {p: c for p, c in files.items() if "3." not in p}
    ).path
    assert (Workspace(path).lab().evaluation.correct, sum(embedded)) == (3, 6)
    add_import(Workspace(path), load({p: c for p, c in files.items() if "Alder/3." in p}))
    assert (Workspace(path).lab().method, Workspace(path).lab().features.shape[0]) == ("network", 7)
    assert sum(embedded) == 7


def test_auto_says_which_method_runs_and_what_is_lost(network, monkeypatch):
    lab = lab_of(sample_files(3, 3))
    reason = "SFace network is used, as it is the most accurate that there is."
    assert lab.choice == ("network", reason)
    assert "needs alignment" in lab.using(align="none").choice.reason
    monkeypatch.setenv("FACEREC_ASSETS", "")
    assert lab.using().choice.name == "gabor"
    assert "missing: photos from different days" in lab.using().choice.reason
    with pytest.raises(FacerecError, match=r"SFace network cannot run.*FACEREC_ASSETS"):
        lab.using(method="network").model  # noqa: B018


@pytest.mark.parametrize(("photos_each", "least"), [(1, 0.955), (3, 0.985)])
def test_everyday_photos_are_recognised(everyday, photos_each, least):
    splits = (
        everyday.using(split="random", train_per_person=photos_each, seed=s) for s in range(15)
    )
    assert np.mean([lab.evaluation.top(1) for lab in splits]) > least


def test_texture_counts_only_where_the_gallery_bears_it_out(everyday, orl, dlib_network):
    everyday, orl = everyday.using(method="dlib"), orl.using(method="dlib")
    assert [float(lab.model.texture_[0]) for lab in (everyday, orl)] == pytest.approx([0, 0.4])
    assert orl.using(train_per_person=1).evaluation.top(1) > 0.99


def test_auto_never_chooses_dlibs_network(dlib_network, tmp_path, monkeypatch):
    shutil.copy(dlib_network, tmp_path)
    monkeypatch.setenv("FACEREC_ASSETS", str(tmp_path))
    lab = lab_of(sample_files(3, 3))
    assert (lab.method, lab.using(method="dlib").evaluation.correct) == ("gabor", 3)


@pytest.mark.parametrize("crop", [Network.crop, DlibNetwork.crop])
@pytest.mark.parametrize("point", range(5))
def test_one_misplaced_point_hardly_moves_the_networks_crop(point, crop):
    points_xy = np.array(POINTS, float)
    slipped = points_xy + np.outer(
        np.arange(5) == point, [[-30, 25], [25, 60], [-5, -45], [-20, -50], [5, -70]][point]
    )
    corners = np.array([[41, 58, 1], [75, 103, 1]]).T
    right, wrong = (crop.matrix(xy) @ corners for xy in (points_xy, slipped))
    assert abs(right - wrong).max() < 6


def london_files(london, people, side=450):
    paths = sorted(london.glob("*.jpg"))[: 2 * people]
    return {path.name: saved(Image.open(path).resize((side, side)), "JPEG") for path in paths}


def test_small_scenes_of_one_size_are_aligned(london):
    assert lab_of(london_files(london, 6, side=250)).dataset.aligned


def test_a_few_other_sizes_leave_ready_made_crops_as_they_are(orl, detector):
    photos = orl.collection.photos[:60]
    files = {photo.path: orl.store.original(photo.digest) for photo in photos}
    scene = np.full((500, 700), 40, np.uint8)
    scene[100:324, 300:484] = orl.crops.of([59])[0].repeat(2, axis=0).repeat(2, axis=1)
    files |= {
        photos[-1].path: saved(scene),
        "s1/ambient.png": saved(np.zeros((480, 640), np.uint8)),
    }
    lab = lab_of(files, method="eigenfaces")
    assert (lab.dataset.aligned, lab.dataset.left_out) == (False, ())
    framed = lab.crops.of([len(lab.dataset.photos) - 1])[0]
    (points_xy,) = detector.detect(DecodedPhoto(framed))
    assert points_xy == pytest.approx(np.array(lab.crops.typical.points), abs=4)
    assert "2 of other sizes" in lab.dataset.alignment_note


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize("side", [120, 250, 800])
def test_a_face_a_third_as_wide_is_found_too_whichever_way_up(
    london, detector, side, quarter_turns
):
    scene = Image.new("RGB", (2 * side, side), "grey")
    scene.paste(Image.open(london / "001_03.jpg").resize((side, side)))
    scene.paste(Image.open(london / "002_03.jpg").resize((side // 3, side // 3)), (side, 0))
    turned = scene.rotate(90 * quarter_turns, expand=True)
    large, small = map(face_size, detector.detect(DecodedPhoto(turned)))
    assert large / small == pytest.approx(3, abs=0.7)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40_000), (40_000, 3), (7, 300)])
def test_a_sliver_holds_no_face(detector, shape):
    assert detector.detect(DecodedPhoto(np.zeros(shape, np.uint8)), bystanders=True) == []


def test_a_face_is_found_in_a_panorama(london, detector):
    scene = Image.new("RGB", (34_000, 400), "grey")
    scene.paste(Image.open(london / "001_03.jpg").resize((380, 380)), (33_000, 0))
    (points_xy,) = detector.detect(DecodedPhoto(scene))
    assert points_xy[2] == pytest.approx((33_190, 200), abs=25)


def test_a_labelled_photo_with_bystanders_gives_its_own_persons_face(london, network):
    def side_by_side(*names):
        return saved(np.hstack([np.asarray(Image.open(london / name)) for name in names]), "JPEG")

    files = london_files(london, 2) | {
        "001_5.jpg": side_by_side("004_08.jpg", "005_08.jpg", "001_08.jpg"),  # by its likeness
        "006_1.jpg": side_by_side("004_03.jpg", "006_03.jpg", "005_03.jpg"),  # by its place
        "002_5.jpg": side_by_side("004_08.jpg", "009_08.jpg", "008_08.jpg"),  # none is like them
        "007_1.jpg": side_by_side("004_03.jpg", "007_03.jpg"),
    }
    photos = [photo for photo in load(files).found.photos if len(photo.detected) > 1]
    assert [photo.points and int(photo.points[2][0] // 450) for photo in photos] == [
        2,
        None,
        1,
        None,
    ]
    assert all("faces" in doubt for doubt in review_doubts(photos))


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_photo_on_its_side_or_head_is_found_and_not_doubted(london, network, quarter_turns):
    lab = lab_of(london_files(london, 4))
    turned = np.rot90(np.asarray(Image.open(london / "002_08.jpg")), quarter_turns)
    (face,) = lab.identifier.identify(turned)
    assert face.person == "002"
    photo = lab.collection.photos[0]._replace(given=face.points)
    seen = photo._replace(detected=(face.points,))
    assert review_doubts([seen, photo._replace(detected=None)]) == [None, None]


def test_slipped_points_are_doubted_on_the_command_line_too(london, cli, tmp_path, detector):
    for name, content in london_files(london, 3).items():
        (tmp_path / name).write_bytes(content)
        (points_xy,) = detector.detect(DecodedPhoto(content))
        points_xy[0, 1] += (
            0.3 * np.linalg.norm(points_xy[0] - points_xy[1]) * (name == "002_03.jpg")
        )
        np.savetxt(tmp_path / name.replace("jpg", "txt"), as_points(points_xy))
    for command in ("inspect", "evaluate"):
        assert [doubt["path"] for doubt in cli(command, tmp_path)["doubts"]] == ["002_03.jpg"]


@pytest.mark.parametrize("name", ["everyday", "orl"])
def test_a_reloaded_network_answers_the_same(request, name, london, network, tmp_path, cli):
    lab = request.getfixturevalue(name)
    trained, own = some_of(lab, lambda p: p.id < 80 and p).identifier, tmp_path / "own"
    own.write_bytes(lab.store.original(lab.collection.photos[9].digest))
    trained.save(file := tmp_path / "m.facerec")
    queries = own, london / "001_03.jpg"
    answers = [trained.identify(query)[0] for query in queries]
    assert [Identifier.load(file).identify(query)[0] for query in queries] == answers
    assert [answer.person for answer in answers] == [lab.collection.photos[9].person, None]
    printed = cli("identify", file, *queries)
    assert printed["method"] == "network"
    assert [q["matches"][0]["distance"] for q in printed["queries"]] == [
        a.matches[0].distance for a in answers
    ]
