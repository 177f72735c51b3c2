import io
import json
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from facerec import FacerecError, Identifier, Lab, Settings, open_workspace
from facerec.cli import main
from facerec.methods import METHODS
from facerec.samples.drawn import sample_files
from facerec.workspace import edits
from facerec.workspace.adding import add_import
from facerec.workspace.export import save_export
from facerec.workspace.folder import WorkspaceFolder
from tests.helpers import INPUTS, load, noise, saved, write_files, zipped


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    """With landmark files: a new photo of Birch, and a stranger."""
    folder = tmp_path_factory.mktemp("queries")
    write_files(folder / "known", sample_files(2, 9))
    write_files(folder / "unknown", sample_files(1, 1, seed=4))
    return [folder / "known/Birch/9.jpg", folder / "unknown/Alder/1.jpg"]


@pytest.fixture(scope="module")
def identifier(sample_folder):
    return Identifier.train(sample_folder, Settings(method="gabor"))


@pytest.mark.parametrize("align", ["auto", "none"])
@pytest.mark.parametrize("method", ["gabor", "eigenfaces", "fisherfaces", "lbph"])
def test_a_reloaded_model_answers_the_same(sample_folder, queries, tmp_path, cli, method, align):
    photos, file = shutil.copytree(sample_folder, tmp_path / "photos"), tmp_path / "m.facerec"
    options = "--method", method, "--align", align
    trained = Identifier.train(photos, Settings(method, align))
    answers = [trained.identify(query) for query in queries], trained.compare(*queries)
    from_photos = cli("identify", photos, *queries, *options)
    assert cli("train", photos, "--output", file, *options)["train"] == 128
    shutil.rmtree(photos)
    loaded = Identifier.load(file)
    assert ([loaded.identify(query) for query in queries], loaded.compare(*queries)) == answers
    assert cli("identify", file, *queries) == from_photos
    assert (
        from_photos["queries"][0]["matches"][0]["distance"] == answers[0][0][0].matches[0].distance
    )


def test_a_photo_may_be_a_path_bytes_an_image_or_an_array(identifier, queries, detector):
    image = Image.open(queries[0])
    pixels = np.asarray(image)
    exif = Image.Exif()
    exif[274] = 6
    turned = Image.open(io.BytesIO(saved(image.rotate(90, expand=True), exif=exif)))
    forms = [queries[0].read_bytes(), image, turned, pixels, pixels / 255, image.convert("RGBA")]
    (first, *others) = [identifier.identify(form) for form in forms]
    assert all(other == first for other in others)
    assert first[0].person == identifier.identify(str(queries[0]))[0].person == "Birch"
    assert identifier.identify(noise(0))[0].verdict == "no face"
    assert identifier.compare(noise(0), image).same is None
    for wrong, message in (
        (np.zeros((3, 9, 9)), "shape"),
        (7, "got int"),
        ("no.jpg", "not a file"),
    ):
        with pytest.raises(FacerecError, match=message):
            identifier.identify(wrong)


def test_two_photos_are_compared(identifier, sample_folder, queries):
    assert identifier.compare(queries[0], sample_folder / "Birch/1.jpg").same is True
    assert identifier.compare(queries[0], sample_folder / "Alder/1.jpg").same is False


def test_every_photo_is_enrolled_except_a_test_folders():
    identifier = Identifier.train(INPUTS / "train-and-test", Settings(train_per_person=1))
    assert [photo.path[:5] for photo in identifier.gallery] == ["Train"] * 6


def test_damaged_foreign_and_newer_files_are_refused(identifier, tmp_path):
    identifier.save(path := tmp_path / "m.facerec")
    sound = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(parts["facerec-model.json"])
    np.save(pickled := io.BytesIO(), np.array([object()]))
    refusals = {
        sound[:-100]: "damaged",
        sound[:90_000] + b"?!" + sound[90_002:]: "damaged",
        b"words": "not a facerec model",
        zipped({"a.txt": b""}): "not a facerec model",
        zipped(parts | {"facerec-model.json": json.dumps(document | {"format": 99})}): "newer",
        zipped(parts | {"facerec-model.json": json.dumps(document | {"gallery": []})}): "damaged",
        zipped(parts | {"recogniser/mean_.npy": pickled.getvalue()}): "damaged",
    }
    for content, message in refusals.items():
        path.write_bytes(content)
        with pytest.raises(FacerecError, match=message):
            Identifier.load(path)


def test_the_command_line_guards_a_saved_model_and_other_files(
    identifier, queries, tmp_path, capsys
):
    identifier.save(model := tmp_path / "model.bin")
    assert main(["identify", str(model), str(queries[0]), "--method", "lbph"]) == 2
    assert main(["train", str(queries[0].parents[1]), "--output", str(queries[0])]) == 2
    assert [line.split()[-1] for line in capsys.readouterr().err.splitlines()] == [
        "again.",
        "name.",
    ]
    assert main(["identify", str(model), str(queries[0]), "--false-accept-rate", "0.2"]) == 0


def test_an_export_and_a_stored_workspace_reopen_with_their_settings(tmp_path, monkeypatch, cli):
    monkeypatch.setenv("FACEREC_HOME", str(tmp_path))
    workspace = WorkspaceFolder(tmp_path / "workspaces").create("Class")
    add_import(workspace, load(sample_files()))
    edits.mark_split(workspace, test=workspace.collection().photos[:8])  # no longer in use
    workspace.change_settings(method="eigenfaces", split="first", train_per_person=2, components=9)
    save_export(workspace, export := tmp_path / "class.zip")
    right = workspace.lab().evaluation.correct
    result = cli("evaluate", export)
    assert (result["method"], result["test"], result["correct"]) == ("eigenfaces", 96, right)
    assert cli("evaluate", export, "--variance", 0.5)["components"] != 9
    assert Lab.from_path(export).evaluation.correct == right
    assert len(Lab.from_path(export, Settings(method="lbph")).dataset.test) == 96
    assert open_workspace("Class").evaluation.correct == right
    identifier = Identifier.train(export)
    assert (identifier.recogniser.dimensions, len(identifier.gallery)) == (9, 128)
    with pytest.raises(FacerecError, match="There are: Class"):
        open_workspace("Other")


def test_a_new_recogniser_takes_one_file_and_one_registry_line(
    monkeypatch, sample_folder, queries, tmp_path, cli
):
    monkeypatch.setitem(METHODS, "colours", "tests.throwaway_method:MeanColours")
    results = [
        cli("evaluate", sample_folder, "--method", "colours"),
        cli("evaluate", sample_folder, "--cells", 1),
    ]
    assert results[0]["correct"] > results[1]["correct"] > 4
    lab = Lab.from_path(sample_folder, Settings(method="colours"))
    assert lab.model_crops([0]).shape == (1, 32, 32, 3)
    assert [lab.using(cells=cells).features.shape[1] for cells in (4, 2)] == [48, 12]
    trained = lab.using(cells=8).identifier
    trained.save(tmp_path / "m.facerec")
    assert Identifier.load(tmp_path / "m.facerec").identify(queries[0]) == trained.identify(
        queries[0]
    )
