"""Read the rows of a text table that has a column of photos, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from facerec.errors import FacerecError
from facerec.photos.annotations.point_file import plain_characters
from facerec.photos.annotations.point_labels import bare
from facerec.photos.names.words import picture_stem

MAX_LINES, MAX_LINE_CHARACTERS = 1_000_000, 20_000
MAX_ROWS_USED = 200_000  # twice five rows for each photo of the largest import
_PROBLEMS_LISTED = 20
_SAMPLED_ROWS, _SAMPLED_CHARACTERS = 200, 100_000
SEPARATORS = ";", "\t", ",", "|", None  # None: any spaces
_LONGEST_NUMBER = 50
_NUMBER = re.compile(r"[-+]?(\d++[.,]?+\d*+|[.,]\d++)(e[-+]?\d++)?", re.IGNORECASE)
Row: TypeAlias = tuple[int, list[str]]  # its line's number, and its cells
_NAMES_HEADING = re.compile(r"(file|image|img|photo|picture|path|name|person|student|subject|id)+")


@dataclass
class Table:
    """This holds a table's layout, and its rows about the photos at hand.

    The first rows give the layout. The rest pass by once, and only photos at hand are kept.

    name_at: the column of photos.  above: the rows before the first of those.
    problems: (line number, photo as written, cause).
    """

    separator: str | None
    name_at: int
    above: list[list[str]]
    rows: list[Row] = field(default_factory=list)
    problems: list[tuple[int, str, str]] = field(default_factory=list)
    unlisted_problems: int = 0

    def report(self, line: int, name: str, cause: str) -> None:
        if len(self.problems) < _PROBLEMS_LISTED:
            self.problems.append((line, name[:200], cause))
        else:
            self.unlisted_problems += 1


def read_table(text: str, names_photo: Callable[[str], bool]) -> Table:
    """Read a table. `names_photo` says whether a cell names one of the photos at hand."""
    if has_too_many_lines(text):
        raise FacerecError(f"a table can have {MAX_LINES:,} lines at most")
    table, first_line = _layout(text, names_photo)
    at = table.name_at
    for line, row in rows_of(text, table.separator):
        if len(row) <= max(at, 1) or not row[at]:
            continue
        if line >= first_line and names_photo(row[at]):
            table.rows.append((line, row))
            if len(table.rows) > MAX_ROWS_USED:
                raise FacerecError(f"over {MAX_ROWS_USED:,} of its lines name these photos")
        elif table.unlisted_problems or is_file_name(row[at]) or _has_numbers(row, 10):
            table.report(line, row[at], "its photo is not here")
    if not table.rows and not table.problems:
        raise _no_photos()
    return table


def has_too_many_lines(text: str) -> bool:
    return max(text.count("\n"), text.count("\r")) > MAX_LINES


def rows_of(text: str, separator: str | None) -> Iterator[Row]:
    """Give the rows that are not blank."""
    if separator is None:
        rows: Iterable[Row] = enumerate(map(_spaced_cells, _lines(text)), start=1)
    else:
        reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, list(map(str.strip, row))) for row in reader)
    try:
        yield from (row for row in rows if any(row[1]))
    except csv.Error as error:
        raise FacerecError("a quotation mark in it is never closed") from error


def is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_NUMBER and bool(_NUMBER.fullmatch(plain_characters(cell)))


def as_number(cell: str) -> float:
    return float(plain_characters(cell).replace(",", "."))


def _lines(text: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # any kind of line ending
    for number, line in enumerate(stream, start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise FacerecError(f"line {number} is over {MAX_LINE_CHARACTERS:,} characters long")
        yield line


def _layout(text: str, names_photo: Callable[[str], bool]) -> tuple[Table, int]:
    """Work out a table's layout, and the line where its photos start."""
    samples = {
        s: list(islice(rows_of(text[:_SAMPLED_CHARACTERS], s), _SAMPLED_ROWS)) for s in SEPARATORS
    }

    def is_photo(cell: str) -> bool:
        return is_file_name(cell) or names_photo(cell)

    def fitness(separator: str | None) -> tuple[int, int, int]:
        wide = [row for _, row in samples[separator] if len(row) > 1]
        at_hand = sum(any(names_photo(c) and not is_number(c) for c in row) for row in wide)
        return (
            at_hand,
            sum(_has_numbers(row, 10) for row in wide),
            sum(any(map(is_photo, row)) for row in wide),
        )

    separator = max(SEPARATORS, key=fitness)
    rows = [row for _, row in samples[separator]]
    hits = Counter(
        at for row in rows if len(row) > 1 for at, cell in enumerate(row) if is_photo(cell)
    )
    if not hits:
        raise _no_photos()

    def likeness(column: int) -> tuple[int, bool, int]:
        """Score a column as the photos'.

        Those called 1.jpg or ada.jpg match numbers and names too.
        """
        cells = [row[column] for row in rows if len(row) > column]
        return (
            sum(map(is_file_name, cells)),
            2 * sum(map(is_number, cells)) < len(cells),
            hits[column],
        )

    name_at = max(sorted(hits), key=likeness)
    first = next(
        at for at, row in enumerate(rows) if len(row) > max(name_at, 1) and is_photo(row[name_at])
    )
    return Table(separator, name_at, rows[:first]), samples[separator][first][0]


def _no_photos() -> FacerecError:
    return FacerecError("no photo has this file's name, and none of its lines names a photo")


def is_file_name(cell: str) -> bool:
    return picture_stem(cell) != cell


def _has_numbers(row: list[str], count: int) -> bool:
    return len(list(islice(filter(is_number, row), count))) == count


def _spaced_cells(line: str) -> list[str]:
    """Split a line at its spaces. A leading file name may hold spaces of its own."""
    name = re.match(r'\s*+"([^"]++)"|\s*+(\D.*?\.[a-zA-Z]{3,4})(?=\s)', line)
    return [name[1] or name[2], *line[name.end() :].split()] if name else line.split()


def headings_of(table: Table) -> dict[int, str]:
    """Give each column's heading. A title has too few cells, and CelebA has none for its photos.

    Rows about photos that are not here may lie between the headings and the first that is.
    """
    width = len(table.rows[0][1])
    fitting = [
        dict(enumerate(row, start=int(len(row) < width and table.name_at == 0)))
        for row in reversed(table.above)
        if sum(map(bool, row)) >= max(2, width - 1)
        and abs(len(row) - width) <= 1
        and not all(map(is_number, row))
    ]
    return max(fitting, key=lambda row: heads_names(row.get(table.name_at, "")), default={})


def heads_names(heading: str) -> bool:
    return bool(_NAMES_HEADING.fullmatch(bare(heading)))
