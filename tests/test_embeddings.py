import json
import zipfile

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import facerec
from facerec import LBPH, Eigenfaces, FacerecError, Fisherfaces, GaborFaces, Identifier, Settings
from facerec.faces.cropper import Cropper
from facerec.networks.arcface import read_network
from facerec.photos.single import open_photo
from facerec.samples.drawn import sample_files
from tests.helpers import clustered_faces, lab_of, noise, write_files, zipped


def small_network(side=112, channels_last=False, scales_itself=False):
    """It gives the mean colour of each cell of a grid."""
    nodes, x = [], "face"
    if channels_last:
        nodes.append(helper.make_node("Transpose", [x], [x := "first"], perm=[0, 3, 1, 2]))
    if scales_itself:
        nodes.append(helper.make_node("Div", [x, "half"], ["doubled"]))
        nodes.append(helper.make_node("Sub", ["doubled", "one"], [x := "scaled"]))
    nodes.append(
        helper.make_node("AveragePool", [x], ["cells"], kernel_shape=[8, 8], strides=[8, 8])
    )
    nodes.append(helper.make_node("Flatten", ["cells"], ["embedding"]))
    shape = [1, side, side, 3] if channels_last else ["n", 3, side, side]
    numbers = {"half": 127.5, "one": 1} if scales_itself else {}
    graph = helper.make_graph(
        nodes,
        "small",
        [helper.make_tensor_value_info("face", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.float32(value), name) for name, value in numbers.items()],
    )
    opset = [helper.make_opsetid("", 13)]
    return helper.make_model(graph, opset_imports=opset, ir_version=8).SerializeToString()


def test_embed_and_compare_need_no_gallery(network, london):
    first, second, other = sorted(london.glob("*.jpg"))[:3]
    (face,) = facerec.embed(first)
    assert face.points.shape == (5, 2) and np.linalg.norm(face.embedding) == pytest.approx(1)
    answer = facerec.compare(first, second)
    apart = np.linalg.norm(face.embedding - facerec.embed(second)[0].embedding)
    assert answer.same is True and answer.distance == pytest.approx(apart, abs=1e-4)
    assert facerec.compare(first, other).same is False
    assert facerec.embed(noise(0)) == [] and facerec.compare(first, noise(0)).same is None


@pytest.mark.parametrize("kind", [Eigenfaces, Fisherfaces, GaborFaces, LBPH])
def test_a_recogniser_is_a_step_of_a_pipeline(kind):
    faces, people = clustered_faces(0, [6] * 4, shape=(32, 32))
    pipeline = make_pipeline(kind(), KNeighborsClassifier(1)).fit(faces[::2], people[::2])
    assert pipeline.score(faces[1::2], people[1::2]) == 1
    last = make_pipeline(FunctionTransformer(np.flip, kw_args={"axis": 2}), kind())
    assert last.fit(faces[::2], people[::2]).score(faces[1::2], people[1::2]) == 1


def test_eigenfaces_fit_rows_without_labels_as_pca_does():
    rows = clustered_faces(0, [6] * 4)[0].reshape(24, -1).astype(float)
    ours, theirs = (
        make_pipeline(StandardScaler(), step) for step in (Eigenfaces(5), PCA(5, svd_solver="full"))
    )
    assert abs(ours.fit_transform(rows)) == pytest.approx(abs(theirs.fit_transform(rows)))
    assert ours[1].explained_variance_ratio_ == pytest.approx(theirs[1].explained_variance_ratio_)


def test_a_gallery_gives_its_weights_and_short_reprs(no_detector):
    files = {f"<b>{path}": content for path, content in sample_files(3, 3).items()}
    lab = lab_of(files, method="eigenfaces", components=4)
    paths, people, sides, weights = lab.embeddings
    assert (paths[2], people[2], sides[2]) == ("<b>Alder/3.jpg", "<b>Alder", "test")
    assert weights == pytest.approx(lab.model.transform(lab.crops.of(range(9))), abs=0.01)
    face = lab.identifier.identify_face(lab.query(0))
    for shown in (lab, lab.evaluation, face, lab.embeddings):
        assert len(repr(shown)) < 80
    assert "<img" in lab._repr_html_() and "top-5" in lab.evaluation._repr_html_()
    assert "&lt;b&gt;Alder" in face._repr_html_()


def test_networks_get_their_pixels_on_the_scale_and_in_the_order_they_expect():
    faces = np.random.default_rng(0).integers(0, 256, (3, 112, 112, 3), np.uint8)
    cells = (faces / 127.5 - 1).reshape(3, 14, 8, 14, 8, 3).mean(axis=(2, 4)).transpose(0, 3, 1, 2)
    for options in ({}, {"channels_last": True}, {"channels_last": True, "scales_itself": True}):
        found = read_network(small_network(**options), "own.onnx").embeddings(faces)
        assert found == pytest.approx(cells.reshape(3, -1), abs=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (noise(0), "damaged"),
        (small_network()[:-40], "damaged"),
        (small_network(side=224), "112×112, but takes any×3×224×224"),
    ],
    ids=["empty", "picture", "cut short", "other size"],
)
def test_a_wrong_network_is_refused(content, cause):
    with pytest.raises(FacerecError, match=cause):
        read_network(content, "own.onnx")


def test_the_users_network_is_calibrated_on_the_gallery_and_saved_by_its_digest(
    no_detector, cli, tmp_path
):
    data = write_files(tmp_path / "data", sample_files(8, 4))
    (own := tmp_path / "own.onnx").write_bytes(small_network())
    result = cli("evaluate", data, "--model", own)
    assert result["method"] == "network" and result["correct"] >= 5
    identifier = Identifier.train(data, Settings(model=own))
    assert identifier.threshold.trials.people == 8
    identifier.save(saved := tmp_path / "models" / "class.facerec")
    expected = identifier.identify(data / "Elm/1.jpg")
    assert Identifier.load(saved).identify(data / "Elm/1.jpg") == expected

    moved = own.rename(tmp_path / "moved.onnx")
    own.write_bytes(small_network(scales_itself=True))
    with pytest.raises(FacerecError, match=r"trained with the network own\.onnx"):
        Identifier.load(saved)
    answer = cli("identify", saved, data / "Elm/1.jpg", "--model", moved)
    assert answer["queries"][0]["matches"][0]["distance"] == expected[0].matches[0].distance


def test_an_export_cannot_choose_a_file_to_run(no_detector, tmp_path):
    (own := tmp_path / "own.onnx").write_bytes(small_network())
    with zipfile.ZipFile("tests/stored/format-2.zip") as stored:
        files = {name: stored.read(name) for name in stored.namelist()}
    (name,) = (name for name in files if name.endswith(".json"))
    manifest = json.loads(files[name])
    manifest["settings"]["model"] = str(own)
    (tmp_path / "export.zip").write_bytes(zipped(files | {name: json.dumps(manifest)}))
    assert facerec.Lab.from_path(tmp_path / "export.zip").settings.model is None


def test_sface_as_the_users_own_file_agrees_with_ours(network, london):
    photo = sorted(london.glob("*.jpg"))[0]
    crop = Cropper(facerec.Network.crop)
    (face,) = facerec.embed(photo)
    pixels = crop.face(open_photo(photo), tuple(map(tuple, face.points)))
    (theirs,) = read_network(network.read_bytes(), "sface.onnx").embeddings(pixels[None])
    assert theirs @ face.embedding / np.linalg.norm(theirs) > 0.98
