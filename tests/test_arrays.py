"""Faces in .mat, .npy and .npz files."""

import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from scipy.io import savemat

from facerec import FacerecError, Hints
from facerec.limits import OWNER_LIMITS, Limits
from facerec.photos.containers.sources import list_uploads
from facerec.photos.importer import read_listing
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos
from tests.helpers import (
    peak_memory,
    read,
    write_files,
)


def packed(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


FACES = np.array([cv2.resize(pixels[..., 0], (46, 56)) for _, pixels, _ in drawn_photos(3, 4)])
WHO, COLUMNS = np.repeat([1, 2, 3], 4), FACES.mT.reshape(12, -1).astype(float)


@pytest.mark.parametrize(
    "files",
    [
        {"ORL.mat": packed(savemat, {"fea": COLUMNS, "gnd": WHO[:, None] * 1.0})},
        {"face.mat": packed(savemat, {"X": COLUMNS.T, "l": WHO[None]}, do_compression=True)},
        {
            "cube.mat": packed(
                savemat,
                {"faces": np.moveaxis(FACES, 0, -1), "names": WHO.astype(str).astype(object)},
            )
        },
        {"faces.npy": packed(np.save, FACES / 255), "faces_target.npy": packed(np.save, WHO)},
        {
            "f.npz": packed(
                np.savez,
                trainX=FACES[:8].reshape(8, -1),
                trainY=WHO[:8],
                testX=FACES[8:].reshape(4, -1),
                testY=WHO[8:],
            )
        },
    ],
)
def test_stacks_of_faces_come_upright_with_their_labels(files):
    found = read(files)
    photos = sorted(found.photos, key=lambda photo: photo.split == "test")
    assert (found.skipped, [photo.person for photo in photos]) == ([], WHO.astype(str).tolist())
    assert (
        np.array([DecodedPhoto(found.original(p.digest)).at(1).pixels for p in photos]) == FACES
    ).all()


def test_an_unclear_shape_is_asked_for_and_nothing_is_unpickled():
    rows = {"x.npy": packed(np.save, np.random.default_rng(0).integers(0, 256, (4, 600), np.uint8))}
    assert ("shape" in (found := read(rows)).questions, found.photos) == (True, [])
    found = read_listing(list_uploads(rows.items(), OWNER_LIMITS, Hints(shape=(30, 20))))
    assert [(photo.shape, photo.person) for photo in found.photos] == [((30, 20), "")] * 4
    refused = {
        "o.npy": packed(np.save, np.array([{}])),
        "d.mat": b"MATLAB 5.0" + bytes(200),
        "big.npz": packed(np.savez_compressed, bytes(2_000_000)),
    }
    reasons = [reason for _, reason in read(refused, Limits(file_bytes=10**6)).skipped]
    assert [
        word in reason for word, reason in zip(("limit", "MATLAB", "pickled"), reasons, strict=True)
    ] == [True] * 3


def people_in(found):
    """Each face's person, in the order of FACES."""
    pixels = [DecodedPhoto(found.original(photo.digest)).at(1).pixels for photo in found.photos]
    places = [int(abs(FACES - own.astype(int)).sum(axis=(1, 2)).argmin()) for own in pixels]
    return [photo.person for _, photo in sorted(zip(places, found.photos, strict=True))]


def read_with(files, **hints):
    return read_listing(list_uploads(files.items(), OWNER_LIMITS, Hints(**hints)))


NAMED, POSES = WHO.astype(str).tolist(), np.tile([1, 2, 3, 4], 3)
FIRST, SECOND = (FACES[:6], WHO[:6]), (FACES[6:], WHO[6:])


@pytest.mark.parametrize(
    "content",
    [
        packed(np.savez, *FIRST, *SECOND),
        packed(np.savez, FIRST[0], SECOND[0], FIRST[1], SECOND[1]),
        packed(np.savez, Xtr=FIRST[0], yte=SECOND[1], Xte=SECOND[0], ytr=FIRST[1]),
        packed(np.savez, X1=FIRST[0], y2=SECOND[1], X2=SECOND[0], y1=FIRST[1]),
        packed(np.savez, images=FACES, pose=POSES, subjects=WHO),
        packed(np.savez, images=FACES, mean=FACES.mean(axis=0), y=np.eye(4)[WHO]),
    ],
    ids=["in pairs", "faces first", "by side", "by number", "pose", "one-hot"],
)
def test_each_stack_gets_its_own_labels_and_says_which(content):
    found = read({"f.npz": content})
    assert people_in(found) == NAMED
    assert "are named by the array" in found.notes[0]


def test_two_arrays_that_could_name_the_faces_are_asked_about(tmp_path, cli):
    files = {"f.npz": packed(np.savez, FACES, POSES, WHO)}
    found = read(files)
    assert (set(people_in(found)), found.choices) == ({""}, {"label_arrays": ["arr_1", "arr_2"]})
    assert "arr_1, arr_2" in found.questions["label_arrays"]
    assert people_in(read_with(files, label_arrays=["arr_2"])) == NAMED
    photos = cli("inspect", write_files(tmp_path, files), "--label-arrays", "arr_2")["photos"]
    assert [photo["person"] for photo in photos] == NAMED
    with pytest.raises(FacerecError, match="arr_0, arr_1, arr_2"):
        read_with(files, label_arrays=["who"])


@pytest.mark.parametrize("name", ["latest.npz", "pretrained_faces.npz", "test.npz"])
def test_an_arrays_own_side_comes_before_its_files_name(name):
    content = packed(
        np.savez, x_train=FIRST[0], y_train=FIRST[1], x_test=SECOND[0], y_test=SECOND[1]
    )
    assert {(p.person, p.split) for p in read({name: content}).photos} == {
        ("1", "train"),
        ("2", "train"),
        ("2", "test"),
        ("3", "test"),
    }
    sides = {p.split for p in read({name: packed(np.savez, x=FACES, y=WHO)}).photos}
    assert sides == {"test" if name == "test.npz" else None}


@pytest.mark.parametrize("labels", [{"Y": WHO}, {}])
def test_noisy_versions_are_not_merged(labels):
    files = {"f.npz": packed(np.savez, Xn05=FACES // 2, X=FACES, Xn10=FACES // 3, **labels)}
    found = read(files)
    assert (len(found.photos), "Only X was read" in found.questions["face_arrays"]) == (12, True)
    assert "Xn05, Xn10" in found.notes[-1]
    assert len(read_with(files, face_arrays=["Xn05", "Xn10"]).photos) == 24


def cells(*values):
    held = np.empty(len(values), object)
    for at, value in enumerate(values):
        held[at] = value
    return held


@pytest.mark.parametrize(
    "variables",
    [
        {
            "fea": COLUMNS,
            "gnd": WHO,
            "note": "from 1994",
            "log": cells(cells(1, "a"), np.eye(2), []),
        },
        {"data": {"fea": COLUMNS, "gnd": WHO, "about": {"year": 1994}}},
        {"faces": cells(*FACES), "names": cells(*NAMED)},
        {
            "db": np.array(
                list(zip(FACES, NAMED, strict=True)), [("face", object), ("name", object)]
            )
        },
    ],
    ids=["other variables", "struct", "cells", "struct array"],
)
def test_matlab_structs_and_cells_are_read(variables):
    found = read({"f.mat": packed(savemat, variables)})
    assert (people_in(found), found.skipped) == (NAMED, [])


def test_a_file_without_faces_lists_its_arrays():
    (skipped,) = read({"f.mat": packed(savemat, {"model": {"k": 3, "name": "pca"}})}).skipped
    assert "model.k, model.name" in skipped.reason


@pytest.mark.parametrize(
    "arrays",
    [
        lambda: {"x": np.zeros((20, 1000, 1000), np.int8)},
        lambda: {"x": np.zeros((2, 10_000_000), np.int8)},
        lambda: {"x": np.zeros((10_000, 2000), np.int8), "y": np.zeros(10_000, "S1")},
        lambda: {"x": np.zeros((20_000_000, 1), np.int8)},
    ],
)
def test_memory_follows_the_size_of_the_arrays(arrays):
    content = packed(np.savez_compressed, **arrays())
    with peak_memory() as peak:
        listing = list_uploads([("f.npz", content)], OWNER_LIMITS)
    assert listing.files or listing.skipped
    assert peak() < 45 * 2**20


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_nested_cells_cannot_fill_the_memory():
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def cell(count, content, name=b""):
        flags, shape = (
            element(6, struct.pack("<II", 1, 0)),
            element(5, struct.pack("<ii", count, 1)),
        )
        return element(14, flags + shape + element(1, name) + content)

    inner = cell(3_000_000, element(14, b"") * 3_000_000)
    variable = zlib.compress(cell(1, inner, b"c"))
    content = packed(savemat, {})[:128] + struct.pack("<II", 15, len(variable)) + variable
    (skipped,) = read({"f.mat": content}, Limits(file_bytes=10**6)).skipped
    assert "over the limit" in skipped.reason
