import io
import json
import os
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from facerec import FacerecError, read_photos
from facerec.limits import Limits
from facerec.photos.containers.sources import typed_path
from facerec.photos.names.guessing import namings_of
from facerec.photos.photo import identical_groups
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos
from tests.helpers import INPUTS, large_scene, noise, read, saved, write_files, zipped

EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("gallery", EXPECTED)
def test_example_galleries(cli, gallery):
    found, expected = cli("inspect", INPUTS / gallery), EXPECTED[gallery]
    assert {photo.pop("path"): photo for photo in found["photos"]} == expected["photos"]
    assert [skipped["path"] for skipped in found["skipped"] if skipped["reason"]] == expected[
        "skipped"
    ]


@pytest.mark.parametrize(
    "people",
    [
        {"class/2026/ada/1.jpg": "ada", "class/2026/bo/1.jpg": "bo", "class/2026/cy_1.jpg": "cy"},
        {"ada/1.jpg": "ada", "ada/old/2.jpg": "ada", "bo/photos/1.jpg": "bo"},
        {"groupA/ada/1.jpg": "ada", "groupB/bo/x_1.jpg": "bo"},
        {"TRAINING/ada/1.jpg": "ada", "testing/ada/2.jpg": "ada", "bo/Test/1.jpg": "bo"},
        {"ada_1.jpg": "ada", "Ada_2.jpg": "ada", "ada_3 copy.jpg": "ada", "ada_left.jpg": "ada"},
        {
            "yale/subject01.happy": "subject01",
            "yale/subject01.gif": "subject01",
            "yale/subject02.sad.png": "subject02",
        },
        {
            "john.smith.jpg": "john.smith",
            "s1_10.pgm": "s1",
            "Imogen 2.jpg": "Imogen",
            "01_Winnie.jpg": "Winnie",
        },
        {
            "IMG_0412.jpg": "",
            "DSC01234.JPG": "",
            "20260101_120000.jpg": "",
            "PXL_20260101_1.jpg": "",
            "7.png": "",
        },
        {"DCIM/100APPLE/IMG_0001.HEIC": "", "Photos/IMG_0002.jpg": ""},
        {"Ada/IMG_0001.jpg": "Ada", "Ada/smile.jpg": "Ada"},
        {"Ada/IMG_0001.jpg": "Ada", "Ada/IMG_0002.jpg": "Ada", "Ada/beach.jpg": "Ada"},
    ],
)
def test_who_is_in_the_photo(people):
    assert dict(zip(people, namings_of(list(people))[0].names, strict=True)) == people


def test_a_macs_spelling_is_the_same_person():
    found = read({unicodedata.normalize("NFD", "José_1.png"): noise(1), "José_2.png": noise(2)})
    assert [(photo.path, photo.person) for photo in found.photos] == [
        ("José_1.png", "José"),
        ("José_2.png", "José"),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"), [("José", "utf-8"), ("李雷", "utf-8"), ("José", "cp437")]
)
def test_zip_names_without_the_utf8_flag(name, encoding):
    raw = name.encode(encoding)
    content = zipped({f"{'Q' * len(raw)}/1.png": noise(0)}).replace(
        b"Q" * len(raw) + b"/1", raw + b"/1"
    )
    assert read({"a.zip": content}).photos[0].person == name


def test_every_colour_mode_gives_the_same_grey():
    rgb = Image.fromarray(next(drawn_photos(1, 1))[1])
    grey = np.asarray(rgb.convert("L"))
    deep = grey.astype(np.uint16) * 257
    versions = [
        saved(deep),
        saved(deep, "PPM"),
        saved(deep, "TIFF"),
        saved(grey.astype(np.float32) / 255, "TIFF"),
    ]
    versions += [
        saved(rgb.convert("CMYK"), "JPEG", quality=95),
        saved(rgb.convert("RGBA")),
        saved(rgb.quantize(), "GIF"),
    ]
    for content in versions:
        assert (
            abs(DecodedPhoto(content).at(1).in_colour(False).pixels.astype(int) - grey).mean() < 2
        )


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("file_format", ["JPEG", "TIFF"])
def test_exif_orientation_places_pixels_exactly_at_any_decoded_size(orientation, file_format):
    pixels = np.zeros((1203, 1701), np.uint8)
    pixels[300:400, 500:640] = 255
    exif = Image.Exif()
    exif[274] = orientation
    content = saved(pixels, file_format, exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))))
    picture = DecodedPhoto(content)

    def centre(values):
        return np.array(
            [np.average(axis, weights=values) for axis in np.indices(values.shape)[::-1]]
        )

    assert (picture.height, picture.width) == upright.shape
    assert picture.first_look.to_photo(centre(picture.first_look.pixels)) == pytest.approx(
        centre(upright), abs=0.3
    )


def test_identical_pictures_are_found_whatever_the_file():
    pixels, scene = np.asarray(Image.open(io.BytesIO(noise(0)))), large_scene()[0]
    files = {"a/1.png": noise(0), "b/1.bmp": saved(pixels, "BMP"), "a/2.png": noise(1)}
    files |= {"c/1.jpg": saved(scene, "JPEG"), "c/2.jpg": saved(scene, "JPEG", comment="a caption")}
    files["c/3.jpg"] = saved(large_scene(1)[0], "JPEG")
    groups = [[photo.path for photo in group] for group in identical_groups(read(files).photos)]
    assert groups == [["a/1.png", "b/1.bmp"], ["c/1.jpg", "c/2.jpg"]]


def test_limits_are_checked_before_decoding_or_unpacking():
    header_only = noise(0, (300, 300))[:100]
    assert "over the limit" in read({"a.png": header_only}, Limits(pixels=80_000)).skipped[0].reason
    with pytest.raises(FacerecError, match="over the limit of 2"):
        read({f"{n}.png": b"x" for n in range(3)}, Limits(photos=2))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.png", bytes(5_000_000))
    with pytest.raises(FacerecError, match="more than the limit"):
        read({"a.zip": bomb.getvalue()}, Limits(total_bytes=1_000_000))


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_bad_file_stops_nothing_and_is_reported(tmp_path):
    damaged = bytearray(zipped({"1.png": noise(3)}))
    damaged[200] ^= 1
    files = {
        "ada/1.png": noise(0),
        "bo.zip": zipped({"1.png": noise(1), "in.zip": b""}),
        "cut.zip": b"PK",
    }
    write_files(
        tmp_path, files | {"cy.zip": damaged, "notes.docx": b"words", "notes.txt": b"words"}
    )
    (tmp_path / "ada" / "gone.jpg").symlink_to("nowhere")
    (tmp_path / "ada" / "loop").symlink_to(tmp_path)
    found = read_photos(tmp_path)
    assert [(photo.path, photo.person) for photo in found.photos] == [
        ("ada/1.png", "ada"),
        ("bo/1.png", "bo"),
    ]
    skipped = ["ada/gone.jpg", "bo/in.zip", "cut.zip", "cy/1.png", "notes.docx", "notes.txt"]
    assert [path for path, _ in found.skipped] == skipped


def test_zip_paths_are_only_labels(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.zip").write_bytes(
        zipped({"../ada/1.png": noise(0), "/bo/1.png": noise(1)})
    )
    assert [photo.path for photo in read_photos(tmp_path / "in" / "a.zip").photos] == [
        "ada/1.png",
        "bo/1.png",
    ]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


def test_a_path_is_read_as_people_paste_it():
    assert typed_path(' "~/My photos" ') == Path.home() / "My photos"
    with pytest.raises(FacerecError, match="Pictures does not exist"):
        read_photos(typed_path("~Pictures"))
