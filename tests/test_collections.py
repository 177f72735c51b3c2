"""Public collections and course folders, as they come."""

import os
import struct
import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facerec import Lab, read_photos
from facerec.photos.annotations.text import decode_text
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos
from facerec.workspace.adding import add_import
from facerec.workspace.export import save_export
from tests.helpers import (
    POINTS,
    load,
    noise,
    read,
    saved,
    some_of,
    workspace_of,
    write_files,
    zipped,
)


@pytest.mark.parametrize(
    ("lists", "people", "tags"),
    [
        (
            {
                "identity_CelebA.txt": "1.png 2880\n2.png 17\n9.png 3",
                "list_eval_partition.txt": "1.png 0\n2.png 2",
            },
            ["2880", "17"],
            (),
        ),
        ({"l.txt": "1.png Ada Lee\n2.png Bo"}, ["Ada Lee", "Bo"], ()),
        (
            {"l.csv": 'Class\n\nGlasses;Name;File\n"yes,\nround";Ada;1.png\nno;ADA;2.png'},
            ["Ada", "Ada"],
            (("Glasses", "yes,\nround"),),
        ),
        (
            {"attr.txt": "2\nMale Young\n1.png -1 1\n2.png 1 1"},
            ["", ""],
            (("Male", "-1"), ("Young", "1")),
        ),
    ],
)
def test_label_lists_name_and_tag_the_photos(tmp_path, lists, people, tags):
    files = {"1.png": noise(0), "2.png": noise(1)} | {
        name: text.encode() for name, text in lists.items()
    }
    save_export(workspace_of(tmp_path / "w.sqlite", files), tmp_path / "export.zip")
    photos = sorted(read_photos(tmp_path / "export.zip").photos, key=lambda photo: photo.path)
    assert ([photo.person for photo in photos], photos[0].tags) == (people, tags)


def test_train_and_then_test_keep_their_sides_and_importing_again_repairs_them(tmp_path):
    sides = {
        side: {f"{name}_1.png": noise([at, len(name)]) for name in ("ada", "bo")}
        for at, side in enumerate(("Train", "Test"))
    }
    workspace = workspace_of(tmp_path / "w.sqlite", sides["Train"])
    for side, files in sides.items():
        add_import(workspace, load({f"{side}.zip": zipped(files)}))
    assert (
        sorted(photo.split for photo in workspace.collection().photos)
        == ["test"] * 2 + ["train"] * 2
    )
    assert {p.split for p in read_photos(write_files(tmp_path / "Test", sides["Test"])).photos} == {
        "test"
    }


def test_known_causes_are_named_with_their_remedy():
    deflate64 = bytearray(zipped({"1.png": noise(0)}))
    deflate64[deflate64.rindex(b"PK\1\2") + 10] = 9
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    files = {"a.zip": bytes(deflate64), "b.jpg": pointer, "c.zip": pointer, "d.xml": b"<dataset/>"}
    for (_, reason), words in zip(
        read(files).skipped, ("Deflate64", "git lfs pull", "git lfs pull", "as a CSV"), strict=True
    ):
        assert words in reason


def test_a_mistyped_exif_tag_does_not_hide_the_orientation():
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    image = DecodedPhoto(saved(Image.new("RGB", (40, 30)), "JPEG", exif=exif))
    assert (image.width, image.height) == (30, 40)


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("channels", [0, slice(None)])
def test_fewer_bits_in_a_16_bit_file_are_not_black(bits, channels):
    pixels = next(drawn_photos(1, 1))[1][..., channels]
    deep = np.rint(pixels * ((2**bits - 1) / 255)).astype(np.uint16)
    content = cv2.imencode(".png", deep[..., ::-1] if deep.ndim == 3 else deep)[1].tobytes()
    assert abs(DecodedPhoto(content).at(1).pixels.astype(int) - pixels).max() <= 1


FLAT = ",".join(str(value) for point in POINTS for value in point)


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        (
            "a.txt",
            "right_eye 79 57\nmouth_right 75 103\nnose 61 82\nleft_eye 41 58\nmouth_left 46 104",
            None,
        ),
        ("t.csv", f"a.png,7,{FLAT}", None),
        ("t.csv", f"a.png,20,30,80,100,{FLAT}", None),
        ("t.csv", f'file,note,x1,y1,x2,y2,x3,y3,x4,y4,x5,y5\na.png,"two\nlines",{FLAT}', None),
        ("a.txt", "34% 39%\n66% 38%\n51% 55%\n38% 69%\n62% 69%", "percent"),
        ("a.txt", "34 39\n66 38\n51 55\n38 69\n62 69", "percent"),
        ("a.txt", "188 58\n170 59\n132 58\n150 59\n160 88", "dlib's five"),
    ],
)
def test_points_are_read_by_their_labels_or_refused(name, text, problem):
    found = read({"a.png": noise(0, (300, 240)), name: text.encode()})
    if problem:
        assert (found.photos[0].given, problem in found.skipped[0].reason) == (None, True)
    else:
        assert (np.array(found.photos[0].given).tolist(), found.skipped) == (POINTS, [])


@given(st.text("אבגדהוזחטיכלמנסעפצקרשת é李,;\n019", max_size=60))
def test_valid_utf_8_is_read_as_that(text):
    assert decode_text(text.encode()) == text


def test_points_that_no_face_could_have_give_way_to_the_detectors(london, tmp_path):
    paths = sorted(london.glob("*.jpg"))[:8]
    files = {path.name: path.read_bytes() for path in paths}
    # As when 68 points in another order are reduced to five: the "nose" is an eye.
    wrong = "210 240\n240 240\n180 205\n190 310\n260 310"
    lab = Lab.from_path(write_files(tmp_path, files | {"001_03.txt": wrong.encode()}))
    photo = lab.collection.photos[0]
    assert lab.dataset.points[0] == photo.detected_points != photo.given
    assert "No face could have the points given for 1 photo" in lab.dataset.warnings[0]
    assert lab.using(align="given").dataset.points == (photo.given,)
    accepted = some_of(lab, lambda p: p._replace(reviewed=True))
    assert (accepted.dataset.points[0], accepted.dataset.warnings) == (photo.given, ())


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\x81\x8d\x00"])
def test_an_empty_or_binary_text_file_logs_nothing(content, caplog):
    assert len(read({"a.png": noise(0), "a.dat": content}).skipped) == 1
    assert caplog.records == []


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_full_standard_output_is_one_line(sample_folder):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "facerec", "inspect", sample_folder]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert done.stderr.endswith("could not be written: No space left on device.\n")
