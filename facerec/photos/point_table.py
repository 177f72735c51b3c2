"""Read a table of points for many photos: a spreadsheet's CSV, CelebA's list or MTFL's."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from facerec.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.point_file import face_likeness, pair_up, plain_characters

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-"}
_POINT_COLUMNS = [
    re.compile(pattern)
    for pattern in (
        r"l(eft)?e(ye)?(cent(er|re))?|eye(l(eft)?|1)",
        r"r(ight)?e(ye)?(cent(er|re))?|eye(r(ight)?|2)",
        r"n(ose)?(tip)?",
        r"l(eft)?m(outh)?(corner)?|mouth(corner)?(l(eft)?|1)(corner)?",
        r"r(ight)?m(outh)?(corner)?|mouth(corner)?(r(ight)?|2)(corner)?",
    )
]


@dataclass
class Table:
    """Each row as (line number, photo name as written, …): its points, or what is wrong with it."""

    points: list[tuple[int, str, Array]] = field(default_factory=list)
    problems: list[tuple[int, str, str]] = field(default_factory=list)


def parse_table(text: str, names_photo: Callable[[str], bool]) -> Table:
    """`names_photo` says whether a cell names one of the photos at hand."""
    lines = text.splitlines()
    rows = max(
        (_cells(lines, separator) for separator in (";", "\t", ",", "|", None)),
        key=lambda rows: sum(len(row) > 2 and any(map(names_photo, row)) for row in rows),
    )
    hits = [i for row in rows if len(row) > 2 for i, cell in enumerate(row) if names_photo(cell)]
    if not hits:
        raise FacerecError("no photo has this file's name, and none of its lines names a photo")
    name_at = _name_column(rows, hits)
    first = next(
        i for i, row in enumerate(rows) if len(row) > name_at and names_photo(row[name_at])
    )
    header_at, columns = _header(rows[:first], len(rows[first]), name_at)
    body = [
        (number, row)
        for number, row in enumerate(rows, start=1)
        if number > header_at + 1
        and len(row) > name_at
        and row[name_at]
        and (names_photo(row[name_at]) or sum(map(_is_number, row)) >= len(columns or range(10)))
    ]
    table = Table()
    found = list(_coordinates(body, name_at, columns, table))
    if len(columns) == 2:
        found = list(_five_rows_each(found, table))
    if not found:
        return table
    values = np.array([numbers for _, _, numbers in found])
    points = values.reshape(-1, 5, 2) if columns else pair_up(values)
    if not columns and np.median(face_likeness(points)) < 0.7:
        raise FacerecError("its columns do not read as five points; name them x1, y1 … x5, y5")
    table.points = [(line, name, xy) for (line, name, _), xy in zip(found, points, strict=True)]
    return table


def _cells(lines: list[str], separator: str | None) -> list[list[str]]:
    if separator is None:
        return [_spaced_cells(line) for line in lines]
    try:
        rows = [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
    except csv.Error:
        return []
    return [[cell.strip() for cell in row] for row in rows]


def _spaced_cells(line: str) -> list[str]:
    """A leading file name may hold spaces of its own."""
    name = re.match(r'\s*"([^"]+)"|\s*(\D.*?\.[a-zA-Z]{3,4})(?=\s)', line)
    return [name[1] or name[2], *line[name.end() :].split()] if name else line.split()


def _name_column(rows: list[list[str]], hits: list[int]) -> int:
    """Photos called 1.jpg, 2.jpg … match numbers too, so prefer a column that holds text."""

    def is_text(column: int) -> bool:
        cells = [row[column] for row in rows if len(row) > column]
        return sum(map(_is_number, cells)) < len(cells) / 2

    return max(sorted(set(hits)), key=lambda column: (is_text(column), hits.count(column)))


def _header(rows: list[list[str]], width: int, name_at: int) -> tuple[int, list[int]]:
    """The header's row, and its columns in the order x1, y1 … y5 or just x, y; else (-1, [])."""
    for at, row in enumerate(rows):
        labels = [re.sub(r"\(.*\)|[\W_]+", "", cell.lower()) for cell in row]
        start = 0 if {"x0", "0x", "p0x"} & set(labels) else 1
        slots = {_slot(label, start): column for column, label in enumerate(labels)}
        if all(slot in slots for slot in range(10)) and not {"x6", "6x", "p6x"} & set(labels):
            columns = [slots[slot] for slot in range(10)]
            unnamed_file_column = len(row) < width and name_at in columns  # as in CelebA
            return at, [column + unnamed_file_column for column in columns]
        if "x" in labels and "y" in labels:
            return at, [labels.index("x"), labels.index("y")]
    return -1, []


def _slot(label: str, start: int) -> int | None:
    for axis, letter in enumerate("xy"):
        for part in {label.removeprefix(letter), label.removesuffix(letter)} - {label}:
            for point, pattern in enumerate(_POINT_COLUMNS):
                numbered = re.fullmatch(rf"(p|pt|point|lm|landmark)?{point + start}", part)
                if numbered or pattern.fullmatch(part):
                    return 2 * point + axis
    return None


def _coordinates(
    body: list[tuple[int, list[str]]], name_at: int, columns: list[int], table: Table
) -> Iterator[tuple[int, str, list[float]]]:
    for line, row in body:
        numeric = [i for i, cell in enumerate(row) if i != name_at and _is_number(cell)]
        start = next((i for i in numeric if i > name_at), numeric[0] if numeric else len(row))
        cells = [row[i] if i < len(row) else "" for i in columns or range(start, start + 10)]
        wrong = next((cell for cell in cells if not _is_number(cell)), None)
        if wrong is None:
            yield line, row[name_at], [float(plain_characters(c).replace(",", ".")) for c in cells]
        elif not all(cell.lower() in _MISSING for cell in cells):
            cause = f"“{wrong[:30]}” is not a number" if wrong else "a coordinate is missing"
            table.problems.append((line, row[name_at], cause))


def _five_rows_each(
    rows: list[tuple[int, str, list[float]]], table: Table
) -> Iterator[tuple[int, str, list[float]]]:
    by_photo = defaultdict(list)
    for line, name, xy in rows:
        by_photo[name].append((line, xy))
    for name, points in by_photo.items():
        if len(points) == 5:
            yield points[0][0], name, [value for _, xy in points for value in xy]
        else:
            table.problems.append((points[0][0], name, f"it has {len(points)} points, not five"))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell if cell.isascii() else plain_characters(cell)))
