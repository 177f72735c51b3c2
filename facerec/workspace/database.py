"""A workspace's SQLite file: its schema, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from facerec.errors import FacerecError

FORMAT = 1
_SCHEMA = f"""
PRAGMA page_size = 8192;
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA user_version = {FORMAT};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE people (name TEXT PRIMARY KEY);
CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    person TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    digest TEXT NOT NULL REFERENCES files,
    pixel_digest TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    given TEXT,
    given_by TEXT,
    detected TEXT,
    face INTEGER,
    split TEXT,
    reviewed INTEGER NOT NULL
);
CREATE INDEX photos_by_digest ON photos (digest);
CREATE TABLE cutouts (
    digest TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    key TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (digest, key)
);
COMMIT;
"""


def create(path: Path) -> None:
    with storage_errors(), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(_SCHEMA)


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. The default rollback journal is used: a WAL would keep deleted pictures."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    with (
        storage_errors(),
        closing(sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)) as connection,
    ):
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise FacerecError(
                f"This workspace was saved by a newer facerec (format {version}; this one reads up "
                f"to {FORMAT}). It has been left untouched. Upgrade facerec to open it."
            )
        if write:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield connection
        connection.commit()


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if "full" in cause or "space" in cause:
            message = "The disk is full, so this was not saved. Free some space and try again."
        else:
            message = f"The workspace could not be read or written ({cause})."
        raise FacerecError(f"{message} Whatever was saved before is unchanged.") from error


@contextmanager
def appearing_whole(path: Path) -> Iterator[Path]:
    """Write under another name and then rename, so that a failure leaves no half-made file."""
    partial = path.with_name(f"{path.name}.partial")
    with storage_errors():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
