"""Write files so that a failure leaves nothing half-made."""

import errno
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from facerec.errors import FacerecError

DISK_FULL = "The disk is full, so this was not saved. Free some space and try again."


@contextmanager
def appearing_whole(path: Path) -> Iterator[Path]:
    """Yields another name to write under, which then takes the place of `path`."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        full = error.errno == errno.ENOSPC
        message = DISK_FULL if full else f"Could not save {path.name}: {error.strerror}."
        raise FacerecError(message) from error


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
