"""Open a workspace's SQLite file, bring it up to date, and run transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from facerec._support.files import DISK_FULL
from facerec.errors import DamagedError, FacerecError
from facerec.workspace.migrations import FORMAT, STEPS

_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR


def create(path: Path) -> None:
    with storage_errors(), closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL")
        _migrate(db)


def address(path: PurePath) -> str:
    """Give the file's URI. SQLite refuses a host, so a Windows share's server goes in the path."""
    return f"file:///{quote(path.as_posix().removeprefix('/'), errors='surrogateescape')}?mode=rw"


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Connect to the file as it is, in this format or an older one."""
    uri = address(path.absolute())
    with (
        storage_errors(),
        closing(sqlite3.connect(uri, uri=True, timeout=60, isolation_level=None)) as db,
    ):
        db.text_factory = lambda text: text.decode(errors="replace")
        if _format(db) > FORMAT:
            raise FacerecError(
                f"This workspace was saved by a newer facerec (format {_format(db)}; this one "
                f"reads up to {FORMAT}). It has been left untouched. Upgrade facerec to open it."
            )
        yield db


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Run a transaction. It uses the rollback journal, as a WAL would keep deleted pictures."""
    with connected(path) as db:
        if _format(db) < FORMAT:
            _migrate(db)
        _begin_writing(db) if write else db.execute("BEGIN")
        yield db
        db.commit()


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE or isinstance(error, UnicodeDecodeError):  # of SQLite's own message
            raise DamagedError(f"its file cannot be read ({cause})") from error
        message = f"The workspace could not be read or written ({cause})."
        if "full" in cause or "space" in cause:
            message = DISK_FULL
        raise FacerecError(f"{message} Whatever was saved before is unchanged.") from error


def _format(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _begin_writing(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("BEGIN IMMEDIATE")


def _migrate(db: sqlite3.Connection) -> None:
    """Migrate the file in one transaction, so that a kill half-way leaves the old one."""
    _begin_writing(db)
    for step in STEPS[_format(db) :]:  # read again: another tab may have come first
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.commit()
