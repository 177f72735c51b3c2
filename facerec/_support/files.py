"""Write files so that a failure leaves nothing half-made."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from facerec.errors import FacerecError

_STAGING = ".facerec-partial"
DISK_FULL = "The disk is full, so this was not saved. Free some space and try again."


@contextmanager
def appearing_whole(path: Path) -> Iterator[Path]:
    """Yield another name to write under, which then takes the place of `path`."""
    partial = path.with_name(f"{path.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise _not_saved(path, error) from error


def is_free_folder(folder: Path) -> bool:
    """Tell whether nothing is there, or only what a stopped `filled_whole` left."""
    try:
        return set(os.listdir(folder)) <= {_STAGING}
    except OSError:
        return not os.path.lexists(folder)


@contextmanager
def filled_whole(folder: Path) -> Iterator[Path]:
    """Yield a place to write files in, all of which then move to the empty `folder`."""
    staging = folder / _STAGING
    try:
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        yield staging
        for entry in list(staging.iterdir()):
            entry.rename(folder / entry.name)
    except OSError as error:
        raise _not_saved(folder, error) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _not_saved(path: Path, error: OSError) -> FacerecError:
    if error.errno == errno.ENOSPC:
        return FacerecError(DISK_FULL)
    return FacerecError(f"Could not save {path.name}: {error.strerror}.")


def erase_folder(folder: Path) -> bool:
    """Delete a folder with all that it holds, and tell whether it is gone.

    Windows cannot delete a file that is open, so this gives any reader a moment to finish.
    """
    for pause in (0, 0.05, 0.2, 0.5):
        time.sleep(pause)
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return True
    return False
