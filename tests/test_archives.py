"""Zips and tars are read whole, or said not to be."""

import bz2
import gzip
import io
import lzma
import os
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

from facerec import FacerecError, read_photos
from facerec.errors import CancelledError
from facerec.limits import MB, OWNER_LIMITS, Limits
from facerec.photos.containers.sources import list_uploads
from tests.helpers import (
    noise,
    peak_memory,
    read,
    write_files,
    zipped,
)


def tarred(files, mode, **options):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode, **options) as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.tar.gz", "w:gz"), ("a.TGZ", "w:gz")]
)
def test_a_tar_reads_like_a_zip_within_the_same_limits(name, mode):
    files = {"./bo/1.png": noise(0), "ada/1.png": noise(1), "ada/._1.png": b"x"}
    assert read({name: tarred(files, mode)}).photos == read({"a.zip": zipped(files)}).photos
    with pytest.raises(FacerecError, match="more than the limit"):
        read(
            {name: tarred({"a": bytes(3_000_000)}, mode)},
            Limits(total_bytes=10**6, file_bytes=10**6),
        )
    with pytest.raises(FacerecError, match="readable zip or tar"):
        read({name: tarred(files, mode)[:9000]})


def legacy_zip(names, encoding):
    raw = [name.encode(encoding) for name in names]
    content = zipped(
        {f"{chr(81 + at) * len(name)}/1.png": noise(at) for at, name in enumerate(raw)}
    )
    for at, name in enumerate(raw):
        content = content.replace(bytes([81 + at]) * len(name) + b"/1", name + b"/1")
    return content


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["李雷", "韩梅梅"], "gbk"),
        (["能登", "表田", "山田"], "cp932"),
        (["Иван", "Ольга"], "cp866"),
        (["Søren", "João"], "cp850"),
    ],
)
def test_names_in_a_local_code_page_are_read_and_said_to_be_a_guess(names, encoding):
    found = read({"a.zip": legacy_zip(names, encoding)})
    assert {photo.person for photo in found.photos} == set(names)
    assert encoding in found.questions["zip_encoding"]


def test_the_user_or_the_unicode_path_field_gives_the_encoding(tmp_path, cli):
    (tmp_path / "a.zip").write_bytes(legacy_zip(["김철수"], "cp949"))
    assert (
        cli("inspect", tmp_path / "a.zip", "--zip-encoding", "cp949")["photos"][0]["person"]
        == "김철수"
    )
    member, stated = zipfile.ZipInfo("__/1.png"), "李雷/1.png".encode()
    member.extra = (
        struct.pack("<HHBI", 0x7075, 5 + len(stated), 1, zlib.crc32(b"__/1.png")) + stated
    )
    assert read({"a.zip": zipped({member: noise(0)})}).photos[0].person == "李雷"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on open files")
def test_hundreds_of_zips_need_few_open_files(tmp_path):
    write_files(tmp_path, {f"p{n}.zip": zipped({"1.png": noise(n, (9, 9))}) for n in range(300)})
    code = (
        "import resource, sys, facerec; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64));"
        "print(len(facerec.read_photos(sys.argv[1]).photos))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code, tmp_path])) == 300


FILES = {f"{name}/{at}.png": noise([at, len(name)]) for name in ("ada", "bo") for at in range(3)}
TAR = tarred(FILES, "w")
HALVES = [tarred(dict(list(FILES.items())[at : at + 3]), "w") for at in (0, 3)]
FOURTH_HEADER = TAR.index(b"bo/0.png")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TAR[:FOURTH_HEADER]) + gzip.compress(TAR[FOURTH_HEADER:]),
        bz2.compress(TAR[:30_000]) + bz2.compress(TAR[30_000:]),
        lzma.compress(TAR[:30_000]) + lzma.compress(TAR[30_000:]),
        b"".join(map(gzip.compress, HALVES)),
        TAR + b"left over in memory",
    ],
    ids=["gzip members", "pbzip2", "xz streams", "two tars", "junk"],
)
def test_a_tar_in_several_pieces_is_read_whole(content):
    found = read({"a.tar.gz": content})
    assert ([photo.path for photo in found.photos], found.skipped) == (list(FILES), [])


@pytest.mark.parametrize("name", ["PKumar", "BZhang"])
def test_a_first_name_is_not_taken_for_another_format(name):
    assert read({"a.tar": tarred({f"{name}/1.png": noise(0)}, "w")}).photos[0].person == name


def with_zeros(start, count):
    return TAR[:start] + bytes(count) + TAR[start + count :]


@pytest.mark.parametrize(
    "content",
    [
        TAR[:FOURTH_HEADER],
        TAR[: FOURTH_HEADER + 100],
        TAR[: FOURTH_HEADER + 2000],
        TAR.replace(b"bo/0.png", b"bo/9.png"),
        with_zeros(FOURTH_HEADER, 1024),
        gzip.compress(TAR)[:-6],
        gzip.compress(TAR, 0).replace(b"IDAT", b"IDAX", 1),
    ],
    ids=["between", "in a header", "in a file", "header", "zeroed", "gzip's end", "checksum"],
)
def test_a_damaged_tar_gives_none_of_its_photos_and_says_so(content):
    with pytest.raises(FacerecError, match="damaged or cut short"):
        read({"a.tar": content})
    found = read({"a.tar": content, "cy/1.png": noise(9)})
    assert ([p.person for p in found.photos], [s.path for s in found.skipped]) == (
        ["cy"],
        ["a.tar"],
    )


def test_links_are_followed_or_listed():
    with tarfile.open(fileobj=(buffer := io.BytesIO(TAR)), mode="a") as archive:
        for name, kind, target in [
            ("cy/1.png", tarfile.LNKTYPE, "ada/0.png"),
            ("cy/2.png", tarfile.SYMTYPE, "../bo/0.png"),
            ("cy/3.png", tarfile.SYMTYPE, "/elsewhere/1.png"),
            ("cy/4.png", tarfile.SYMTYPE, "4.png"),
        ]:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, target
            archive.addfile(link)
    found = read({"a.tar": buffer.getvalue()})
    linked = [found.original(photo.digest) for photo in found.photos if photo.person == "cy"]
    assert linked == [FILES["ada/0.png"], FILES["bo/0.png"]]
    assert [skipped.path for skipped in found.skipped] == ["cy/3.png", "cy/4.png"]


@pytest.mark.parametrize(
    ("kind", "encoding"),
    [(tarfile.GNU_FORMAT, "latin-1"), (tarfile.GNU_FORMAT, "utf-8"), (tarfile.PAX_FORMAT, "utf-8")],
)
def test_accented_names_in_a_tar_stay_apart(kind, encoding):
    files = {"Zoë/1.png": noise(0), "Zoé/1.png": noise(1)}
    found = read({"a.tar": tarred(files, "w", format=kind, encoding=encoding)})
    assert {photo.person for photo in found.photos} == {"Zoë", "Zoé"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_latin_1_folders_on_disk_stay_apart(tmp_path):
    write_files(tmp_path, {os.fsdecode(b"Zo%c/1.png" % byte): noise(byte) for byte in (0xEB, 0xE9)})
    assert {photo.person for photo in read_photos(tmp_path).photos} == {"Zoë", "Zoé"}


def test_headers_and_padding_cannot_take_memory():
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 50 * MB
    for content in (header.tobuf() + b"a" * 50 * MB, bytes(50 * MB)):
        packed = gzip.compress(content, 1)
        with peak_memory() as peak, pytest.raises(FacerecError, match="readable zip or tar"):
            read({"a.tgz": packed})
        assert peak() < 5 * MB


def test_unpacking_can_be_stopped_within_a_large_file():
    packed, reports = tarred({"a.png": bytes(50 * MB)}, "w:gz"), []

    def cancel_soon(*report):
        reports.append(report)
        if len(reports) == 10:
            raise CancelledError("stopped")

    with pytest.raises(CancelledError):
        list_uploads([("a.tgz", packed), ("b.png", noise(0))], OWNER_LIMITS, None, cancel_soon)
    assert len(reports) == 10
