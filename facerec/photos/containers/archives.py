"""Add what zips and tars hold to a listing."""

import lzma
import posixpath
import re
import tarfile
import tempfile
import threading
import time
import weakref
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import IO, TypeAlias

from facerec.errors import FacerecError
from facerec.photos.containers.archive_names import decode_names, zip_names
from facerec.photos.containers.listing import Listing
from facerec.photos.containers.tars import TarMember, is_tar_header, unpack_tar
from facerec.photos.unreadable import known_cause

Opener: TypeAlias = Callable[[], IO[bytes]]
_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)
_OPEN_AT_ONCE = 8  # a Mac allows a program 256 open files
_MOST_LINKS = 8
_NESTED = "it is an archive inside another; unpack it first"
_DEFLATE64, _ENCRYPTED = 9, 0x1
_UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    RecursionError,  # from a chain of long-name headers
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
)


def archive_stem(path: str) -> str | None:
    """Give the path without its ending, if that is an archive's."""
    return path[: match.start()] if (match := _ENDING.search(path)) else None


class Archives:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._lock = threading.Lock()
        # One that drops out of this is closed with its last reader.
        self._zip = lru_cache(_OPEN_AT_ONCE)(_Zip)
        self._unpacked: IO[bytes] | None = None

    def add(self, path: str, opener: Opener, alone: bool = False) -> None:
        """Add an archive's files. Among other files, it counts as a folder of its name."""
        listing, stem = self._listing, archive_stem(path) or path
        prefix, start = "" if alone else f"{stem}/", b""
        if alone:
            listing.name, listing.is_archive = stem.rpartition("/")[2], True
        try:
            with opener() as file:
                start = file.read(tarfile.BLOCKSIZE)
            if start.startswith(b"PK") and not is_tar_header(start):
                self._add_zip(prefix, opener)
            else:
                self._add_tar(prefix, opener)
        except FacerecError:
            raise
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or known_cause(path, start)
            if alone:
                damage = "it is damaged or cut short" if archive_stem(path) else None
                because = f": {cause or damage}" if cause or damage else ""
                raise FacerecError(
                    f"{path} is not a folder, or a readable zip or tar{because}."
                ) from None
            listing.skip(path, cause or "the archive is damaged or cut short")

    def _add_zip(self, prefix: str, opener: Opener) -> None:
        members = self._zip(opener).archive.infolist()
        for member, name in zip(members, self._decoded(zip_names(members)), strict=True):
            if archive_stem(name):
                self._listing.skip(prefix + name, _NESTED)
            elif not name.endswith(("/", "\\")):
                read = partial(self._unzip, opener, member)
                modified = time.mktime((*member.date_time, 0, 0, -1))  # a zip keeps local time
                self._listing.add(prefix + name, member.file_size, read, modified)

    def _decoded(self, names: Sequence[str | bytes]) -> list[str]:
        texts, guessed = decode_names(names, self._listing.hints.zip_encoding)
        if guessed:
            self._listing.questions["zip_encoding"] = (
                f"An archive does not say how its names are encoded. They were read as {guessed}."
            )
        return texts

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
        """Add a tar's files. It can only be read in order, so they wait in a temporary file."""
        listing, count, total_bytes = self._listing, 0, 0

        def is_wanted(name: str, size: int) -> bool:
            nonlocal count, total_bytes
            count, total_bytes = count + 1, total_bytes + size  # passing over it takes time too
            listing.require_room(count // 2, total_bytes)  # a Mac adds a hidden file to each
            return size <= listing.limits.file_bytes and not archive_stem(name)

        unpacked = self._unpacked = self._unpacked or tempfile.TemporaryFile()  # noqa: SIM115
        with opener() as file:
            members = unpack_tar(file, unpacked, is_wanted, listing.tick)
        by_name = {posixpath.normpath(member.name): member for member in members}
        for member, name in zip(members, self._decoded([m.name for m in members]), strict=True):
            found = _followed(member, by_name)
            if archive_stem(name):
                listing.skip(prefix + name, _NESTED)
            elif found.start is None and found.size <= listing.limits.file_bytes:
                listing.skip(prefix + name, "it is a link to no file in the archive, or no file")
            else:
                read = partial(self._untar, unpacked, found.start or 0, found.size)
                listing.add(prefix + name, found.size, read, found.modified)
            if found.start is None:
                listing.count(member.size)

    def _untar(self, unpacked: IO[bytes], start: int, size: int) -> bytes:
        with self._lock:
            unpacked.seek(start)
            return unpacked.read(size)


def _followed(member: TarMember, by_name: dict[bytes, TarMember]) -> TarMember:
    for _ in range(_MOST_LINKS):
        member = by_name.get(member.target or b"", member)
    return member


class _Zip:
    def __init__(self, opener: Opener) -> None:
        file = opener()
        weakref.finalize(self, file.close)
        self.archive = zipfile.ZipFile(file)
