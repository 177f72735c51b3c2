"""Keep a folder for temporary data that does not outlive this server."""

import secrets
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from facerec.workspace.database import storage_errors

_LOCK = "in-use"
_DETACHED = getattr(subprocess, "DETACHED_PROCESS", 0)  # Windows' counterpart of a new session


class ScratchFolder:
    """This is a server's temporary folder.

    A janitor deletes it when the server ends. After a power cut, the next server does.
    """

    def __init__(self, parent: Path) -> None:
        self.path = parent / secrets.token_hex(8)
        with storage_errors():
            for earlier in parent.glob("*"):
                if not _in_use(earlier):
                    shutil.rmtree(earlier, ignore_errors=True)
            parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.mkdir(mode=0o700, parents=True)
            self._lock = _locked(self.path)
            self._janitor = subprocess.Popen(
                [sys.executable, "-I", "-S", Path(__file__).with_name("janitor.py"), self.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=_DETACHED,
            )

    def close(self) -> None:
        self._lock.close()
        self._janitor.communicate()


def _locked(folder: Path) -> sqlite3.Connection:
    """Lock a file through SQLite, whose lock works on every system and ends with its process."""
    lock = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None, check_same_thread=False)
    lock.execute("BEGIN EXCLUSIVE")
    return lock


def _in_use(folder: Path) -> bool:
    try:
        with closing(_locked(folder)):
            return False
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
