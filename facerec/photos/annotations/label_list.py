"""Read who is in each photo, and anything else said of it, from a table."""

import re
from typing import NamedTuple

from facerec.errors import FacerecError
from facerec.photos.annotations.point_labels import bare
from facerec.photos.annotations.table import Table, headings_of, is_number
from facerec.photos.names.spelling import MAX_NAME_LENGTH, clean_name
from facerec.photos.names.words import side_named, words_in
from facerec.photos.photo import Tags

_PERSON_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        r"(person|student|subject|full|class|identity)?name",
        r"(person|identity|subject|student|who)(id|number|no)?",
        r"(first|given|fore)name",
        r"(class|label|target)(id)?",
        r"id",
    )
]
_FULL_NAME = re.compile(r"fullname")
_NAME_PARTS = [
    re.compile(r"(first|given|fore)?name|first"),
    re.compile(r"middle(name)?"),
    re.compile(r"(sur|last|family)name|last"),
]
_COORDINATE = re.compile(r"^[xy]_?\d+$|[_ .][xy]$", re.IGNORECASE)
_SIDE_HEADING = re.compile(r"split|set|partition|subset")
_MOST_TAGS = 64


class Label(NamedTuple):
    """This is what one row says of a photo, which it names as the list writes it."""

    line: int
    photo: str
    person: str
    side: str | None
    tags: Tags


class _Columns(NamedTuple):
    """This tells which columns hold the parts of the person's name, the side and the tags."""

    person: list[int]
    side: int | None
    tags: list[int]


def labels_in(table: Table, path: str, point_columns: list[int]) -> list[Label]:
    """Give what each row says. A list called train.txt or test.txt also gives the side."""
    headings = headings_of(table) if table.rows else {}
    if not table.rows or len(point_columns) == 2 or (point_columns and not headings):
        return []
    if not point_columns and sum(bool(_COORDINATE.search(h)) for h in headings.values()) > 5:
        raise FacerecError("it has columns of coordinates, but not x and y of the five points")
    about, name_at = words_in(path.rpartition("/")[2]), table.name_at
    columns = _columns(table, headings, point_columns, set(about))
    list_side = next(filter(None, map(side_named, about)), None)

    labels = []
    for line, row in table.rows:
        cells, tagged = dict(enumerate(row)), columns.tags
        person = " ".join(filter(None, (cells.get(at) for at in columns.person)))
        if table.separator is None and not headings and not any(map(is_number, row[name_at + 1 :])):
            person, tagged = " ".join(row[name_at + 1 :]) or person, []  # a name with spaces in it
        try:
            person = person and clean_name(person)
        except FacerecError as problem:
            table.report(line, row[name_at], str(problem))
            continue
        mark = "" if columns.side is None else cells.get(columns.side, "")
        side = ("train" if mark == "0" else "test") if mark.isdigit() else side_named(mark)
        tags = [(headings.get(at) or f"column {at + 1}", cells.get(at, "")) for at in tagged]
        kept = tuple(
            (name[:MAX_NAME_LENGTH], value[:MAX_NAME_LENGTH]) for name, value in tags if value
        )
        labels.append(Label(line, row[name_at], person, side or list_side, kept))
    return labels


def _columns(
    table: Table, headings: dict[int, str], point_columns: list[int], about: set[str]
) -> _Columns:
    """Work out the columns from their headings, or else from the words in the list's name."""
    first_row = table.rows[0][1]
    others = [at for at in range(len(first_row)) if at not in (table.name_at, *point_columns)]
    free = {at: bare(headings.get(at, "")) for at in others}
    side, person = _find(_SIDE_HEADING, free), _person_columns(free)
    if not headings:
        if sum(is_number(first_row[at]) for at in others) > 3:
            raise FacerecError("its columns are neither names nor five points; give them headings")
        if {"partition", "split"} & about:
            side = others[0]
        else:
            person = others[:1]
    elif not person and len(others) == 1 and {"labels", "names", "people", "identity"} & about:
        person = others
    elif person and free[person[0]] == "id" and (point_columns or _numbers_rows(table, person[0])):
        person = []
    return _Columns(person, side, [at for at in others if at not in (*person, side)][:_MOST_TAGS])


def _person_columns(headings: dict[int, str]) -> list[int]:
    """Give the column that names the person, or those of the first name and the surname."""
    parts = [_find(pattern, headings) for pattern in _NAME_PARTS]
    if parts[-1] is not None and _find(_FULL_NAME, headings) is None:
        return [at for at in parts if at is not None]
    found = (_find(pattern, headings) for pattern in _PERSON_HEADINGS)
    return [at for at in found if at is not None][:1]


def _find(pattern: re.Pattern[str], headings: dict[int, str]) -> int | None:
    return next((at for at, heading in headings.items() if pattern.fullmatch(heading)), None)


def _numbers_rows(table: Table, column: int) -> bool:
    """Tell whether a column before the photos' has another value in every row."""
    values = {row[column] for _, row in table.rows if column < len(row)}
    return column < table.name_at and len(values) == len(table.rows)
