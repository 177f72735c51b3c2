"""List what folders, archives and uploads hold."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from facerec._support.threads import Progress, no_progress
from facerec.errors import FacerecError
from facerec.limits import Limits
from facerec.photos.containers.archives import Archives, archive_stem
from facerec.photos.containers.array_files import is_array_file
from facerec.photos.containers.listing import MAX_FOLDER_DEPTH, TOO_DEEP, Hints, Listing
from facerec.photos.containers.stacks import unstack


def typed_path(text: str) -> Path:
    """Read a path as people paste it, perhaps in quotes. `~Pictures` is no error."""
    return Path(os.path.expanduser(text.strip().strip("\"'")))


def list_path(
    location: Path, limits: Limits, hints: Hints | None = None, progress: Progress = no_progress
) -> Listing:
    """List a folder, an archive or a file of arrays on disk."""
    listing = Listing(limits, hints or Hints(), progress)
    archives = Archives(listing)
    if not os.path.exists(location):
        raise FacerecError(f"{location} does not exist.")
    if location.is_dir():
        listing.name = Path(os.path.abspath(location)).name
        for path, file in _walk(location, listing):
            if (status := _status_of(file)) is None:
                listing.skip(path, "it is a broken link or not an ordinary file")
            elif archive_stem(path):
                archives.add(path, partial(_opened, file))
            else:
                listing.add(path, status.st_size, file.read_bytes, status.st_mtime)
    elif is_array_file(location.name):
        listing.add(location.name, location.stat().st_size, location.read_bytes)
    else:
        archives.add(location.name, partial(_opened, location), alone=True)
    return unstack(listing).finished()


def list_uploads(
    uploads: Iterable[tuple[str, bytes]],
    limits: Limits,
    hints: Hints | None = None,
    progress: Progress = no_progress,
) -> Listing:
    """List uploads, given by name: photos, text files, archives and files of arrays."""
    listing, named = Listing(limits, hints or Hints(), progress), list(uploads)
    archives = Archives(listing)
    for path, content in named:
        if archive_stem(path):
            archives.add(path, partial(io.BytesIO, content), alone=len(named) == 1)
        else:
            listing.add(path, len(content), partial(bytes, content))
    return unstack(listing).finished()


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _status_of(path: Path) -> os.stat_result | None:
    """Give a file's status, or None unless it is an ordinary file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _walk(root: Path, listing: Listing) -> Iterator[tuple[str, Path]]:
    """Give each file's path within the root, and on disk."""

    def report(error: OSError) -> None:
        listing.skip(os.path.relpath(error.filename, root), f"it cannot be read ({error.strerror})")

    seen = set()
    for folder, subfolders, names in os.walk(root, onerror=report, followlinks=True):
        listing.tick()
        real, inside = os.path.realpath(folder), Path(folder).relative_to(root)
        if too_deep := len(inside.parts) > MAX_FOLDER_DEPTH:
            listing.skip(inside.as_posix(), TOO_DEEP)
        wanted = real not in seen and not too_deep  # links can form a loop
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if wanted and name[0] != ".")
        if wanted:
            yield from (((inside / name).as_posix(), Path(folder, name)) for name in names)
