"""Read who is in each photo, and anything else said of it, from a table."""

import re
from typing import NamedTuple

from facerec.errors import FacerecError
from facerec.photos.naming import MAX_NAME_LENGTH, clean_name, side_named, words_in
from facerec.photos.photo import Tags
from facerec.photos.point_labels import bare
from facerec.photos.table import Table, headings_of, is_number

_PERSON_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        r"(person|student|subject|full|class|identity)?name",
        r"(person|identity|subject|student|who)(id|number|no)?",
        r"(class|label|target)(id)?",
        r"id",
    )
]
_COORDINATE = re.compile(r"^[xy]_?\d+$|[_ .][xy]$", re.IGNORECASE)
_SIDE_HEADING = re.compile(r"split|set|partition|subset")
_MOST_TAGS = 64


class Label(NamedTuple):
    """photo: as written."""

    line: int
    photo: str
    person: str
    side: str | None
    tags: Tags


def labels_in(table: Table, path: str, point_columns: list[int]) -> list[Label]:
    """Further columns become tags. A list called train.txt or test.txt also gives the side."""
    if not table.rows or len(point_columns) == 2:
        return []
    headings, name_at = headings_of(table), table.name_at
    others = [
        at for at in range(len(table.rows[0][1])) if at != name_at and at not in point_columns
    ]
    about = words_in(path.rpartition("/")[2])
    side_at = next(
        (at for at in others if _SIDE_HEADING.fullmatch(bare(headings.get(at, "")))), None
    )
    person_at = next(
        (at for p in _PERSON_HEADINGS for at in others if p.fullmatch(bare(headings.get(at, "")))),
        None,
    )
    if not headings:
        if point_columns:
            return []
        if sum(is_number(table.rows[0][1][at]) for at in others) > 3:
            raise FacerecError("its columns are neither names nor five points; give them headings")
        if {"partition", "split"} & set(about):
            side_at = others[0]
        else:
            person_at = others[0]
    elif (
        person_at is None
        and len(others) == 1
        and {"labels", "names", "people", "identity"} & set(about)
    ):
        person_at = others[0]
    elif point_columns and bare(headings.get(person_at or -1, "")) == "id":  # only the row's own
        person_at = None
    if not point_columns and sum(bool(_COORDINATE.search(h)) for h in headings.values()) > 5:
        raise FacerecError("it has columns of coordinates, but not x and y of the five points")
    tagged = [at for at in others if at not in (person_at, side_at)][:_MOST_TAGS]
    list_side = next(filter(None, map(side_named, about)), None)

    labels = []
    for line, row in table.rows:
        cells = dict(enumerate(row))
        person, own = cells.get(-1 if person_at is None else person_at, ""), tagged
        if table.separator is None and not headings and not any(map(is_number, row[name_at + 1 :])):
            person, own = " ".join(row[name_at + 1 :]) or person, []  # a name with spaces in it
        try:
            person = person and clean_name(person)
        except FacerecError as problem:
            table.report(line, row[name_at], str(problem))
            continue
        mark = cells.get(-1 if side_at is None else side_at, "")
        side = ("train" if mark == "0" else "test") if mark.isdigit() else side_named(mark)
        tags = [(headings.get(at) or f"column {at + 1}", cells.get(at, "")) for at in own]
        kept = tuple(
            (name[:MAX_NAME_LENGTH], value[:MAX_NAME_LENGTH]) for name, value in tags if value
        )
        labels.append(Label(line, row[name_at], person, side or list_side, kept))
    return labels
