"""No file may take more time or memory than its size calls for."""

import os
import random
import re
import subprocess
import sys
import time
import tracemalloc
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from PIL import Image

from facerec import FacerecError, read_photos
from facerec.photos.annotations import point_file, table
from facerec.photos.annotations.pairing import pair_landmarks
from facerec.photos.containers.listing import SourceFile
from facerec.photos.names import file_names, spelling, words
from facerec.photos.pictures import decoding
from tests.helpers import POINTS, noise, read, saved, zipped

PIECES = [
    *'1 ,.;:-_#()/\\"xye\t\n',
    "y ",
    "#a ",
    "1,",
    "1-",
    "copy",
    "left",
    ".jpg",
    "\u0316\u0301",
]
ROW = " ".join(str(value) for point in POINTS for value in point)


@contextmanager
def within(seconds):
    """Processor time, with room to spare: quadratic time overruns these caps many times over."""
    started = time.process_time()
    yield
    assert time.process_time() - started < seconds


def pumped_texts(length):
    """Each piece, then random mixes, repeated and given an ending that spoils the match."""
    dice = random.Random(0)
    for unit in [*PIECES, *("".join(dice.choices(PIECES, k=3)) for _ in range(60))]:
        yield dice.choice(["", "a", "a.jpg "]) + unit * (length // len(unit)) + dice.choice("x!")


def text_file(path, text):
    return SourceFile(path, len(text), text.encode)


@pytest.mark.parametrize("module", [words, file_names, point_file, table])
def test_every_pattern_takes_linear_time(module):
    patterns = [value for value in vars(module).values() if isinstance(value, re.Pattern)]
    assert patterns
    for text in pumped_texts(20_000):
        for pattern in patterns:
            with within(0.25):
                pattern.findall(text)


@pytest.mark.parametrize("length", [1900, 19_000, 300_000])
def test_no_text_holds_up_a_parser(length):
    for text in pumped_texts(length):
        with within(1.5):
            found = pair_landmarks([text_file("a.txt", text), text_file("t.csv", text)], ["a.jpg"])
            with suppress(FacerecError):
                spelling.clean_name(text)
        assert found.points or found.skipped


def test_no_file_name_holds_up_an_import():
    names = [text.replace("\n", "") for text in pumped_texts(30_000)]
    with within(3):
        found = read({"a.zip": zipped(dict.fromkeys(names, noise(0, (8, 8))))})
    assert len(found.photos) > 40


def test_a_long_table_is_read_in_passing():
    text = "".join(f"{n:06}.jpg {ROW}\n" for n in range(60_000))
    tracemalloc.start()
    found = pair_landmarks([text_file("list.txt", text)], ["059998.jpg"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.points[0][1].tolist() == POINTS
    assert found.skipped[-1].reason == "59,979 more lines were not used"
    assert peak < 8 * len(text)


def test_too_many_lines_are_refused_at_once():
    with within(2):
        found = pair_landmarks([text_file("list.txt", "a\n" * 1_000_001)], ["a.jpg"])
    assert "1,000,000 lines at most" in found.skipped[0].reason


def test_thousands_of_photos_with_one_name_pair_quickly():
    photos = [f"p{n}/front/1.jpg" for n in range(4000)]
    files = [text_file(f"points/p{n}/front/1.txt", ROW) for n in range(4000)]
    files.append(text_file("t.txt", "".join(f"other{n}/1.jpg {ROW}\n" for n in range(4000))))
    with within(6):
        assert len(pair_landmarks(files, photos).points) == 4000


def test_folders_nested_without_end_are_reported(tmp_path, monkeypatch):
    (tmp_path / "ada_1.png").write_bytes(noise(0))
    monkeypatch.chdir(tmp_path)
    for _ in range(1100):
        os.mkdir("d")
        os.chdir("d")
    try:
        found = read_photos(tmp_path)
    finally:
        for _ in range(1100):  # the usual clean-up recurses too
            os.chdir("..")
            os.rmdir("d")
    assert (len(found.photos), found.skipped[0].reason) == (1, "it lies more than 32 folders deep")


@pytest.mark.parametrize("mode", ["RGBA", "P", "I;16"])
def test_a_picture_converts_the_same_in_strips(monkeypatch, mode):
    values = np.random.default_rng(0).integers(0, 256, (50, 40, 4), np.uint8)
    deep = Image.fromarray(values[..., 0].astype(np.uint16) * 200)
    content = saved(deep if mode == "I;16" else Image.fromarray(values).convert(mode))
    whole = decoding.DecodedPhoto(content).at(1).pixels
    monkeypatch.setattr(decoding, "_STRIP_PIXELS", 300)
    assert (decoding.DecodedPhoto(content).at(1).pixels == whole).all()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux gives it")
def test_very_large_pictures_are_decoded_one_at_a_time(tmp_path):
    content = saved(Image.new("RGBA", (8000, 5000), (9, 9, 9, 99)), compress_level=1)
    for number in range(3):
        (tmp_path / f"a_{number}.png").write_bytes(content)
    code = (
        "import sys, facerec; assert len(facerec.read_photos(sys.argv[1]).photos) == 3;"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code, tmp_path])) < 560_000


def test_importing_leaves_the_callers_pixel_limit_alone():
    code = (
        "from PIL import Image; Image.MAX_IMAGE_PIXELS = 1000;"
        "from facerec import *; print(Image.MAX_IMAGE_PIXELS)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1000"
