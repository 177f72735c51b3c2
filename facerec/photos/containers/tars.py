"""Unpack a tar from start to end, and notice if any of it is missing."""

import bz2
import gzip
import io
import lzma
import posixpath
import shutil
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, cast

from facerec.limits import MB

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_HEADER_BYTES_EACH, _SPARE_BYTES = 16 * 1024, MB  # for long names, attributes and padding
_MOST_JUNK = tarfile.RECORDSIZE  # old programs fill the last record with whatever was in memory
_RAW = "latin-1"  # it maps bytes to characters one to one, so the names can be decoded later


@dataclass(frozen=True)
class TarMember:
    """This is a file or a link in a tar.

    start: where the file's content lies among the unpacked ones; None if it was passed over.
    target: for a link, the name that it leads to.
    """

    name: bytes
    size: int
    modified: float
    start: int | None = None
    target: bytes | None = None


def is_tar_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block[: tarfile.BLOCKSIZE], _RAW, "strict")
    except tarfile.HeaderError:
        return False
    return True


def unpack_tar(
    file: IO[bytes],
    unpacked: IO[bytes],
    is_wanted: Callable[[str, int], bool],
    tick: Callable[[], None],
) -> list[TarMember]:
    """Append the wanted files to `unpacked`, and give every file and link.

    is_wanted: takes each member's name and size before it is read, and may raise to refuse all.
    tick: is called often, and may raise to stop the work.
    """
    stream, members = _TarStream(_decompressed(file), tick), []
    for archive, member in _headers(stream):
        stream.allow(member.size + _HEADER_BYTES_EACH)
        name, start, target = member.name.encode(_RAW, "replace"), None, None
        if stated := member.pax_headers.get("path"):  # always in UTF-8
            name = stated.encode(errors="surrogateescape")
        if is_wanted(member.name, member.size) and member.isfile():
            start = unpacked.tell()
            shutil.copyfileobj(cast(IO[bytes], archive.extractfile(member)), unpacked)
        elif member.islnk() or member.issym():
            target = _link_target(member, name)
        if not member.isdir():
            members.append(TarMember(name[-4096:], member.size, member.mtime, start, target))
    return members


def _link_target(member: tarfile.TarInfo, name: bytes) -> bytes:
    stated = member.pax_headers.get("linkpath")
    link = stated.encode(errors="surrogateescape") if stated else member.linkname.encode(_RAW)
    folder = posixpath.dirname(name) if member.issym() else b""
    return posixpath.normpath(posixpath.join(folder, link))[-4096:]


def _decompressed(file: IO[bytes]) -> IO[bytes]:
    start = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    if not is_tar_header(start):
        for magic, decompressor in _DECOMPRESSORS.items():
            if start.startswith(magic):
                return cast(IO[bytes], decompressor(file))
    return file


def _headers(stream: "_TarStream") -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    """Go through each tar in the stream, since several may have been joined end to end."""
    while True:
        archive = tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding=_RAW)
        while member := archive.next():
            yield archive, member
            archive.members.clear()  # type: ignore[attr-defined]
        # The library takes a damaged header, or the lack of one, for the archive's end.
        if stream.last_read != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it is damaged or cut short")
        if not stream.find_next_tar():
            return


class _TarStream:
    """This lets `tarfile` read forwards only, and no further than the members seen account for."""

    def __init__(self, file: IO[bytes], tick: Callable[[], None]) -> None:
        self._file, self._tick = file, tick
        self._position, self._allowed = 0, _SPARE_BYTES
        self._put_back = b""
        self.last_read = b""

    def allow(self, count: int) -> None:
        self._allowed += count

    def tell(self) -> int:
        return self._position

    def read(self, count: int) -> bytes:
        if not 0 <= count <= min(self._allowed - self._position, _SPARE_BYTES):
            raise tarfile.ReadError("it has far more headers or padding than files")
        self._tick()
        content, self._put_back = self._put_back[:count], self._put_back[count:]
        self.last_read = content + self._file.read(count - len(content))
        self._position += len(self.last_read)
        return self.last_read

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("it is damaged or cut short")
        while self._position < position and self.read(min(position - self._position, MB)):
            pass

    def find_next_tar(self) -> bool:
        """Pass over the padding. Naming to the very end also verifies a compressed checksum."""
        self.allow(16 * MB)
        while (block := self.read(tarfile.BLOCKSIZE)) and not any(block):
            pass
        if is_tar_header(block):
            self._put_back, self._position = block, self._position - len(block)
            return True
        if len(self.read(_MOST_JUNK)) == _MOST_JUNK:
            raise tarfile.ReadError("it is damaged or cut short")
        return False
