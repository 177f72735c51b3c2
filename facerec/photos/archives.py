"""Add what zips and tars hold to a listing."""

import re
import shutil
import tarfile
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import IO, TypeAlias

from facerec.errors import FacerecError
from facerec.photos.listing import Listing
from facerec.photos.unreadable import known_cause
from facerec.photos.zip_names import member_names

Opener: TypeAlias = Callable[[], IO[bytes]]
_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)
_OPEN_AT_ONCE = 8  # a Mac allows a program 256 open files
_DEFLATE64, _ENCRYPTED = 9, 0x1
_UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
)


def archive_stem(path: str) -> str | None:
    """The path without its ending, if that is an archive's."""
    return path[: match.start()] if (match := _ENDING.search(path)) else None


class Archives:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._lock = threading.Lock()
        # One that drops out of this is closed with its last reader.
        self._zip = lru_cache(_OPEN_AT_ONCE)(_Zip)
        self._unpacked: IO[bytes] | None = None

    def add(self, path: str, opener: Opener, alone: bool = False) -> None:
        """Among other files, an archive counts as a folder of its name."""
        listing, stem = self._listing, archive_stem(path) or path
        prefix, start = "" if alone else f"{stem}/", b""
        if alone:
            listing.name, listing.is_archive = stem.rpartition("/")[2], True
        try:
            with opener() as file:
                start = file.read(200)
            (self._add_zip if start[:2] == b"PK" else self._add_tar)(prefix, opener)
        except FacerecError:
            raise
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or known_cause(path, start)
            if alone:
                because = f": {cause}" if cause else ""
                raise FacerecError(
                    f"{path} is not a folder, or a readable zip or tar{because}."
                ) from None
            listing.skip(path, cause or "the archive is damaged or cut short")

    def _add_zip(self, prefix: str, opener: Opener) -> None:
        listing, members = self._listing, self._zip(opener).archive.infolist()
        names, guessed = member_names(members, listing.hints.zip_encoding)
        if guessed:
            listing.questions["zip_encoding"] = (
                f"A zip does not say how its names are encoded. They were read as {guessed}."
            )
        for member, name in zip(members, names, strict=True):
            if archive_stem(name):
                listing.skip(prefix + name, "it is an archive inside another; unpack it first")
            elif not name.endswith(("/", "\\")):
                listing.add(prefix + name, member.file_size, partial(self._unzip, opener, member))

    def _unzip(self, opener: Opener, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED:
            raise FacerecError("it is protected by a password; unzip it first")
        if member.compress_type == _DEFLATE64:
            raise FacerecError(
                "it is packed with Deflate64, as Windows packs large folders; unzip it first"
            )
        with self._lock:  # opening members is not thread-safe; reading them is
            opened = self._zip(opener)
            stream = opened.archive.open(member)
        try:
            return stream.read(member.file_size + 1)  # a false size cannot make it inflate further
        finally:
            with self._lock:
                stream.close()

    def _add_tar(self, prefix: str, opener: Opener) -> None:
        """A tar can only be read in order, so its files wait in a nameless temporary file."""
        listing = self._listing
        with opener() as file, tarfile.open(fileobj=file, mode="r|*") as archive:
            unpacked = self._unpacked = self._unpacked or tempfile.TemporaryFile()  # noqa: SIM115
            for number, member in enumerate(archive):
                name, before = prefix + member.name, len(listing.files)
                if number > 2 * listing.limits.files:
                    raise FacerecError(
                        f"Too many files: the limit is {listing.limits.photos:,} photos."
                    )
                if archive_stem(name):
                    listing.skip(name, "it is an archive inside another; unpack it first")
                elif member.isfile():
                    listing.add(
                        name,
                        member.size,
                        partial(self._untar, unpacked, unpacked.tell(), member.size),
                    )
                if len(listing.files) == before:
                    listing.count(member.size)  # passing over it takes time all the same
                elif content := archive.extractfile(member):
                    shutil.copyfileobj(content, unpacked)

    def _untar(self, unpacked: IO[bytes], start: int, size: int) -> bytes:
        with self._lock:
            unpacked.seek(start)
            return unpacked.read(size)


class _Zip:
    def __init__(self, opener: Opener) -> None:
        file = opener()
        weakref.finalize(self, file.close)
        self.archive = zipfile.ZipFile(file)
