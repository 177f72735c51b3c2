"""List the files in folders, zips and uploads. Nothing is unpacked to disk or read early."""

import io
import os
import re
import threading
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from facerec.errors import FacerecError
from facerec.limits import Limits, byte_size
from facerec.photos.photo import Skipped, natural_key
from facerec.photos.text import decode_text

_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.[^/]|(thumbs\.db|desktop\.ini|icon\r|(readme|licen[cs]e)(\.(txt|md|rst))?)$)",
    re.IGNORECASE,
)
_UTF8_NAME_FLAG = 0x800
MAX_PATH_CHARACTERS, MAX_FOLDER_DEPTH = 1024, 32
_TOO_DEEP = f"it lies more than {MAX_FOLDER_DEPTH} folders deep"


@dataclass(frozen=True)
class SourceFile:
    path: str  # only ever a label
    size: int
    _read: Callable[[], bytes]

    def read(self) -> bytes:
        try:
            return self._read()
        except Exception as error:  # the file system and each of zip's codecs have their own
            if "encrypted" in str(error):
                raise FacerecError("it is protected by a password; unzip it first") from error
            cause = getattr(error, "strerror", None) or error
            raise FacerecError(f"it cannot be read ({cause})") from error


@dataclass
class Listing:
    limits: Limits
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    _total_bytes: int = 0

    def add(self, path: str, size: int, read: Callable[[], bytes]) -> None:
        path = clean_path(path)
        if _CLUTTER.search(path):
            return
        if path.count("/") > MAX_FOLDER_DEPTH:
            self.skip(path, _TOO_DEEP)
            return
        if size > self.limits.file_bytes:
            self.skip(path, f"it is over the limit of {byte_size(self.limits.file_bytes)} a file")
            return
        self.files.append(SourceFile(path, size, read))
        self._total_bytes += size
        if len(self.files) > self.limits.files:
            raise FacerecError(f"Too many files: the limit is {self.limits.photos:,} photos.")
        if self._total_bytes > self.limits.total_bytes:
            limit = byte_size(self.limits.total_bytes)
            raise FacerecError(f"These files come to more than the limit of {limit}.")

    def skip(self, path: str, reason: str) -> None:
        if not _CLUTTER.search(clean_path(path)):
            self.skipped.append(Skipped(clean_path(path), reason))

    def add_zip(self, path: str, source: Path | io.BytesIO, alone: bool) -> None:
        """Among other files, a zip counts as a folder of its name."""
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            if alone:
                raise FacerecError(f"{path} is not a folder or a readable zip.") from None
            self.skip(path, "the zip is damaged or cut short")
            return
        lock = threading.Lock()  # opening members is not thread-safe; reading them is
        prefix = "" if alone else f"{path[:-4]}/"
        for member in archive.infolist():
            name = _member_name(member)
            if _is_zip(name):
                self.skip(prefix + name, "it is a zip inside a zip; unpack it first")
            elif not name.endswith(("/", "\\")):
                self.add(prefix + name, member.file_size, partial(_unzip, archive, member, lock))

    def finished(self) -> "Listing":
        self.files.sort(key=lambda file: (natural_key(file.path), file.path))
        return self


def typed_path(text: str) -> Path:
    """File managers copy paths in quotes. `Path.expanduser` would raise for `~Pictures`."""
    return Path(os.path.expanduser(text.strip().strip("\"'")))


def list_path(location: Path, limits: Limits) -> Listing:
    """A folder or a zip on disk."""
    listing = Listing(limits)
    if not os.path.exists(location):
        raise FacerecError(f"{location} does not exist.")
    if not location.is_dir():
        listing.add_zip(str(location), location, alone=True)
        return listing.finished()
    for file in _walk(location, listing):
        path = file.relative_to(location).as_posix()
        if not os.path.isfile(file):
            listing.skip(path, "it is a broken link or not an ordinary file")
        elif _is_zip(path):
            listing.add_zip(path, file, alone=False)
        else:
            listing.add(path, file.stat().st_size, file.read_bytes)
    return listing.finished()


def list_uploads(uploads: Iterable[tuple[str, bytes]], limits: Limits) -> Listing:
    """Named contents: photos, landmark files and zips."""
    listing, named = Listing(limits), list(uploads)
    for path, content in named:
        if _is_zip(path):
            listing.add_zip(path, io.BytesIO(content), alone=len(named) == 1)
        else:
            listing.add(path, len(content), partial(bytes, content))
    return listing.finished()


def clean_path(path: str) -> str:
    """Relative, with forward slashes, in Unicode's composed form. If overlong, its end."""
    ending = path[-MAX_PATH_CHARACTERS:]
    text = unicodedata.normalize("NFC", ending.encode(errors="replace").decode())
    return "/".join(
        part for part in text.replace("\\", "/").split("/") if part not in ("", ".", "..")
    )


def _walk(root: Path, listing: Listing) -> Iterator[Path]:
    def report(error: OSError) -> None:
        listing.skip(os.path.relpath(error.filename, root), f"it cannot be read ({error.strerror})")

    seen = set()
    for folder, subfolders, names in os.walk(root, onerror=report, followlinks=True):
        real, inside = os.path.realpath(folder), Path(folder).relative_to(root)
        if too_deep := len(inside.parts) > MAX_FOLDER_DEPTH:
            listing.skip(inside.as_posix(), _TOO_DEEP)
        wanted = real not in seen and not too_deep  # links can form a loop
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if wanted and name[0] != ".")
        yield from (Path(folder, name) for name in names if wanted)


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _member_name(member: zipfile.ZipInfo) -> str:
    # Macs write UTF-8 names without saying so, and zipfile then takes them for code page 437.
    if member.flag_bits & _UTF8_NAME_FLAG or member.filename.isascii():
        return member.filename
    return decode_text(member.orig_filename.encode("cp437"), "cp437")


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, lock: threading.Lock) -> bytes:
    with lock:
        stream = archive.open(member)
    try:
        return stream.read(member.file_size + 1)  # a false size cannot make it inflate further
    finally:
        with lock:
            stream.close()
