"""Keep photos, settings and patches as rows. Columns are named here, not after a class."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from facerec.errors import DamagedError
from facerec.faces.patches import PatchKey, current_key_starts, points_key
from facerec.methods import method_classes
from facerec.photos.photo import Photo, Points
from facerec.runs import Run, run_as_json, run_from_json
from facerec.settings import Settings

_FACTS = ("path", "person", "width", "height", "digest", "pixel_digest", "size_bytes")
_STATE = ("given", "given_by", "detected", "face", "split", "reviewed", "tags", "searched")
_AS_JSON = ("given", "detected")
_COLUMNS = ("id", *_FACTS, *_STATE)


def select_photos(db: sqlite3.Connection, where: str, *values: Any) -> Iterator[dict[str, Any]]:
    """Give rows by column name, so that it serves a file in an older format too."""
    found = db.execute(f"SELECT * FROM photos WHERE {where}", values)
    names = [column[0] for column in found.description]
    return (dict(zip(names, row, strict=True)) for row in found)


def read_photos(db: sqlite3.Connection, where: str = "TRUE", *values: Any) -> list[Photo]:
    return list(map(photo_from, select_photos(db, f"{where} ORDER BY id", *values)))


def photo_from(row: dict[str, Any], with_points: bool = True) -> Photo:
    fields: dict[str, Any] = {name: row.get(name) for name in _COLUMNS}
    try:
        if not all(isinstance(fields[name], str | int) for name in _FACTS):
            raise ValueError
        if not with_points:
            return Photo(**{name: fields[name] for name in ("id", *_FACTS)})
        given, detected = (fields[name] and json.loads(fields[name]) for name in _AS_JSON)
        if fields["face"] not in (None, *range(len(detected or ()))):
            raise ValueError
        tags = json.loads(fields["tags"] or "{}")
        fields["tags"] = tuple((str(name), str(value)) for name, value in dict(tags).items())
        fields["given"] = given and _points(given)
        fields["detected"] = None if detected is None else tuple(map(_points, detected))
    except (ValueError, TypeError) as error:
        raise DamagedError(f"its entry for {fields['path']} cannot be read") from error
    fields |= {name: bool(fields[name]) for name in ("reviewed", "searched")}
    return Photo(**fields)


def insert_photos(db: sqlite3.Connection, photos: Iterable[Photo], with_ids: bool = False) -> None:
    columns = _COLUMNS if with_ids else _COLUMNS[1:]
    db.executemany(
        f"INSERT INTO photos ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        [[_cell(name, getattr(photo, name)) for name in columns] for photo in photos],
    )


def update_photos(db: sqlite3.Connection, photos: Iterable[Photo], **values: Any) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    cells = [_cell(name, value) for name, value in values.items()]
    db.executemany(
        f"UPDATE photos SET {assignments} WHERE id = ?", [(*cells, photo.id) for photo in photos]
    )


def delete_photos(db: sqlite3.Connection, photos: Sequence[Photo]) -> None:
    db.executemany("DELETE FROM photos WHERE id = ?", [[photo.id] for photo in photos])
    db.execute("DELETE FROM files WHERE digest NOT IN (SELECT digest FROM photos)")
    for digest in {photo.digest for photo in photos}:
        if others := read_photos(db, "digest = ?", digest):
            _forget_faces(db, [photo for photo in photos if photo.digest == digest], others)


def _forget_faces(db: sqlite3.Connection, deleted: list[Photo], others: list[Photo]) -> None:
    """Leave nothing of the deleted faces with the others that share their file, but the file."""
    kept = {photo.points for photo in others} | {photo.detected_face for photo in others}
    gone = {photo.detected_face for photo in deleted} - kept
    for other in others:
        if gone & set(other.detected or ()):
            faces = tuple(points for points in other.detected or () if points not in gone)
            face = faces.index(other.detected_points) if other.detected_points in faces else None
            # Marked as searched, the photo is not looked at again, which would bring them back.
            update_photos(db, [other], detected=faces, face=face, searched=True)
    for points in (gone | {photo.points for photo in deleted}) - kept - {None}:
        _delete_patches(db, others[0].digest, points)


def _delete_patches(db: sqlite3.Connection, digest: str, points: Points | None) -> None:
    """Delete all that was cut from a file, or computed from it, by these points."""
    cut_by = digest, f"%:{points_key(points)}"
    db.execute("DELETE FROM patches WHERE digest = ? AND key LIKE ?", cut_by)


def write_points(
    db: sqlite3.Connection, photo: Photo, points: Points | None, given_by: str | None
) -> None:
    if photo.given:
        _delete_patches(db, photo.digest, photo.given)
    update_photos(db, [photo], given=points, given_by=given_by, reviewed=False)


def insert_patches(db: sqlite3.Connection, made: dict[PatchKey, bytes]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO patches (digest, key, content) "
        "SELECT digest, ?, ? FROM files WHERE digest = ?",
        [(patch.text, content, patch.digest) for patch, content in made.items()],
    )


def drop_outdated_patches(db: sqlite3.Connection) -> None:
    """Delete the patches whose recipes have changed, unless that has been done for today's."""
    starts = sorted(current_key_starts((m.crop, m.stored_features) for _, m in method_classes()))
    noted = db.execute("SELECT value FROM meta WHERE key = 'recipes'").fetchone()
    if noted != (json.dumps(starts),):
        is_current = " OR ".join(["instr(key, ?) = 1"] * len(starts))
        db.execute(f"DELETE FROM patches WHERE NOT ({is_current})", starts)
        write_meta(db, recipes=json.dumps(starts))


def read_people(db: sqlite3.Connection) -> list[str]:
    return [str(name) for (name,) in db.execute("SELECT name FROM people")]


def insert_people(db: sqlite3.Connection, names: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO people (name) VALUES (?)", zip(names))


def delete_unused_people(db: sqlite3.Connection, names: Iterable[str]) -> None:
    """Delete those of these people who have no photo left."""
    unused = "name = ? AND name NOT IN (SELECT person FROM photos)"
    db.executemany(f"DELETE FROM people WHERE {unused}", zip(names))


def read_runs(db: sqlite3.Connection) -> dict[int, Run]:
    """Give the runs by id, oldest first. A salvaged file of format 1 has none."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'runs'").fetchone():
        return {}
    found = db.execute("SELECT id, kind, name, created, photos, settings, results FROM runs")
    try:
        return {
            at: run_from_json(
                dict(
                    zip(
                        Run._fields, (*about, json.loads(settings), json.loads(scores)), strict=True
                    )
                )
            )
            for at, *about, settings, scores in found
        }
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedError("a kept run cannot be read") from error


def insert_runs(db: sqlite3.Connection, runs: Iterable[Run]) -> None:
    db.executemany(
        "INSERT INTO runs (kind, name, created, photos, settings, results) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        [
            (*about, json.dumps(settings), json.dumps(scores))
            for *about, settings, scores in (run_as_json(run).values() for run in runs)
        ],
    )


def replace_run(db: sqlite3.Connection, run_id: int, run: Run) -> None:
    results = json.dumps(run_as_json(run)["scores"])
    db.execute("UPDATE runs SET name = ?, results = ? WHERE id = ?", (run.name, results, run_id))


def read_meta(db: sqlite3.Connection, key: str) -> str:
    row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    if row is None or not isinstance(row[0], str):
        raise DamagedError(f"its {key} cannot be read")
    return row[0]


def write_meta(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)", values.items())


def read_settings(db: sqlite3.Connection) -> Settings:
    written = read_meta(db, "settings")
    try:
        return Settings(**json.loads(written))
    except (ValueError, TypeError) as error:
        raise DamagedError("its settings cannot be read") from error


def write_settings(db: sqlite3.Connection, settings: Settings) -> None:
    write_meta(db, settings=json.dumps(settings.as_dict()))


def note_revision(db: sqlite3.Connection) -> None:
    db.execute("INSERT OR IGNORE INTO people (name) SELECT person FROM photos WHERE person != ''")
    write_meta(db, revision=secrets.token_hex(16))


def _cell(column: str, value: Any) -> Any:
    if column == "tags":
        return json.dumps(dict(value))
    return json.dumps(value) if column in _AS_JSON and value is not None else value


def _points(points: list[list[float]]) -> Points:
    if len(points) != 5:
        raise ValueError
    return tuple((float(x), float(y)) for x, y in points)
