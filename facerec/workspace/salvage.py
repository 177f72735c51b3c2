"""Read all that is intact in a workspace, passing over what is damaged."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from facerec.errors import DamagedError
from facerec.photos.collection import Collection
from facerec.photos.names.spelling import MAX_NAME_LENGTH
from facerec.photos.photo import Photo, natural_key
from facerec.runs import Run
from facerec.settings import Settings
from facerec.workspace import database, rows
from facerec.workspace.store import Workspace

Value = TypeVar("Value")
_LONGEST_DAMAGED_RUN = 2000  # of photos' ids


@dataclass
class Contents:
    """This is what can be read of a workspace. `lost` says in words what could not."""

    name: str = "Recovered"
    settings: Settings = field(default_factory=Settings)
    people: list[str] = field(default_factory=list)
    photos: tuple[Photo, ...] = ()
    runs: list[Run] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


def intact_contents(workspace: Workspace) -> Contents:
    """Read what is intact without migrating the file, which the damage may prevent."""
    contents = Contents()

    def attempt(what: str, read: Callable[[], Value], otherwise: Value) -> Value:
        try:
            with database.storage_errors():
                return read()
        except DamagedError:
            contents.lost.append(what)
            return otherwise

    def photo_in(row: dict[str, Any]) -> Photo | None:
        return attempt(
            f"the points of {row.get('path')}", lambda: rows.photo_from(row), None
        ) or attempt(
            f"the entry of {row.get('path')}", lambda: rows.photo_from(row, with_points=False), None
        )

    with database.connected(workspace.file) as db:
        name = attempt("its name", lambda: rows.read_meta(db, "name"), "")
        contents.name = name.strip()[:MAX_NAME_LENGTH] or contents.name
        contents.settings = attempt("its settings", lambda: rows.read_settings(db), Settings())
        people: list[str] = attempt("its list of people", lambda: rows.read_people(db), [])
        contents.people = sorted(people, key=natural_key)
        contents.runs = attempt("its kept runs", lambda: list(rows.read_runs(db).values()), [])
        contents.photos = Collection(filter(None, map(photo_in, _rows(db, contents.lost)))).photos
    return contents


def _rows(db: sqlite3.Connection, lost: list[str]) -> Iterator[dict[str, Any]]:
    """Read rows one at a time, as a damaged page ends any query that comes to it."""
    after, failures = 0, 0
    while failures < _LONGEST_DAMAGED_RUN:
        try:
            with database.storage_errors():
                row = next(rows.select_photos(db, "id > ? ORDER BY id LIMIT 1", after), None)
        except DamagedError:
            if not failures:
                lost.append("part of its list of photos")
            after, failures = after + 1, failures + 1
            continue
        if row is None:
            return
        yield row
        after, failures = max(row["id"], after + 1), 0
