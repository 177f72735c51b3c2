"""Read a table of points for many photos: a spreadsheet's CSV, CelebA's list or MTFL's."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.point_file import face_likeness, pair_up, plain_characters

MAX_LINES, MAX_LINE_CHARACTERS = 1_000_000, 20_000
MAX_ROWS_USED = 200_000  # twice five rows for each photo of the largest import
PROBLEMS_LISTED = 20
_SAMPLED_LINES, _SAMPLED_CHARACTERS = 200, 100_000
_SEPARATORS = ";", "\t", ",", "|", None  # None: any spaces
_LONGEST_NUMBER = 50
_NUMBER = re.compile(r"[-+]?(\d++[.,]?+\d*+|[.,]\d++)(e[-+]?\d++)?", re.IGNORECASE)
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
    unlisted_problems: int = 0

    def report(self, line: int, name: str, cause: str) -> None:
        if len(self.problems) < PROBLEMS_LISTED:
            self.problems.append((line, name[:200], cause))
        else:
            self.unlisted_problems += 1


@dataclass(frozen=True)
class _Layout:
    """columns: of x1, y1 … y5, or of just x and y; none if there is no header."""

    separator: str | None
    name_at: int
    header_line: int
    columns: list[int]


def parse_table(text: str, names_photo: Callable[[str], bool]) -> Table:
    """`names_photo` says whether a cell names one of the photos at hand.

    The first lines give the layout. The rest pass by once, and only those photos' rows are kept.
    """
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise FacerecError(f"a table can have {MAX_LINES:,} lines at most")
    layout, table = _layout(text, names_photo), Table()
    columns = layout.columns
    rows = _rows_of_photos(text, layout, names_photo, table)
    found = list(_coordinates(rows, layout.name_at, columns, table))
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


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # any kind of line ending
    for number, line in enumerate(stream, start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise FacerecError(f"line {number} is over {MAX_LINE_CHARACTERS:,} characters long")
        if not line.isspace():
            yield number, line.rstrip("\n")


def _layout(text: str, names_photo: Callable[[str], bool]) -> _Layout:
    sample = list(islice(_lines(text[:_SAMPLED_CHARACTERS]), _SAMPLED_LINES))

    def split_by(separator: str | None) -> list[list[str]]:
        return [_cells(line, separator) for _, line in sample]

    def fitness(separator: str | None) -> tuple[int, int]:
        wide = [row for row in split_by(separator) if _has_numbers(row, 2) and len(row) > 2]
        return sum(any(map(names_photo, row)) for row in wide), len(wide)

    separator = max(_SEPARATORS, key=fitness)
    rows = split_by(separator)
    wide = [row for row in rows if len(row) > 2]
    hits = [at for row in wide for at, cell in enumerate(row) if names_photo(cell)]
    if len(sample) == _SAMPLED_LINES:  # a long list may come to these photos only later
        hits += [at for at, cell in enumerate(rows[-1]) if cell and not _is_number(cell)][:1]
    if not hits:
        raise FacerecError("no photo has this file's name, and none of its lines names a photo")
    name_at = _name_column(rows, hits)
    named = (at for at, row in enumerate(rows) if len(row) > name_at and names_photo(row[name_at]))
    first = next(named, len(rows) - 1)
    header_at, columns = _header(rows[:first], len(rows[first]), name_at)
    return _Layout(separator, name_at, sample[header_at][0] if columns else 0, columns)


def _rows_of_photos(
    text: str, layout: _Layout, names_photo: Callable[[str], bool], table: Table
) -> Iterator[tuple[int, list[str]]]:
    used = 0
    for number, line in _lines(text):
        row = _cells(line, layout.separator)
        if number <= layout.header_line or len(row) <= layout.name_at or not row[layout.name_at]:
            continue
        if names_photo(row[layout.name_at]):
            if (used := used + 1) > MAX_ROWS_USED:
                raise FacerecError(f"over {MAX_ROWS_USED:,} of its lines name these photos")
            yield number, row
        elif table.unlisted_problems or _has_numbers(row, len(layout.columns) or 10):
            table.report(number, row[layout.name_at], "its photo is not here")


def _has_numbers(row: list[str], count: int) -> bool:
    return len(list(islice(filter(_is_number, row), count))) == count


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return _spaced_cells(line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, cells))


def _spaced_cells(line: str) -> list[str]:
    """A leading file name may hold spaces of its own."""
    name = re.match(r'\s*+"([^"]++)"|\s*+(\D.*?\.[a-zA-Z]{3,4})(?=\s)', line)
    return [name[1] or name[2], *line[name.end() :].split()] if name else line.split()


def _name_column(rows: list[list[str]], hits: list[int]) -> int:
    """Photos called 1.jpg, 2.jpg … match numbers too, so prefer a column that holds text."""

    def is_text(column: int) -> bool:
        cells = [row[column] for row in rows if len(row) > column]
        return sum(map(_is_number, cells)) < len(cells) / 2

    counts = Counter(hits)
    return max(sorted(counts), key=lambda column: (is_text(column), counts[column]))


def _header(rows: list[list[str]], width: int, name_at: int) -> tuple[int, list[int]]:
    """The header's row, and its columns in the order x1, y1 … y5 or just x, y; else (-1, [])."""
    for at, row in enumerate(rows):
        labels = [re.sub(r"\([^()]*+\)|[\W_]", "", cell.lower()) for cell in row]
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
    body: Iterator[tuple[int, list[str]]], name_at: int, columns: list[int], table: Table
) -> Iterator[tuple[int, str, list[float]]]:
    for line, row in body:
        name_last = chain(range(name_at + 1, len(row)), range(name_at))
        start = next((at for at in name_last if _is_number(row[at])), len(row))
        cells = [row[i] if i < len(row) else "" for i in columns or range(start, start + 10)]
        wrong = next((cell for cell in cells if not _is_number(cell)), None)
        if wrong is None:
            yield line, row[name_at], [float(plain_characters(c).replace(",", ".")) for c in cells]
        elif not all(cell.lower() in _MISSING for cell in cells):
            cause = f"“{wrong[:30]}” is not a number" if wrong else "a coordinate is missing"
            table.report(line, row[name_at], cause)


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
            table.report(points[0][0], name, f"it has {len(points)} points, not five")


def _is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_NUMBER and bool(_NUMBER.fullmatch(plain_characters(cell)))
