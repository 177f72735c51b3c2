"""Read a table of points for many photos: a spreadsheet's CSV, CelebA's list or MTFL's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.annotations.point_file import face_likeness, pair_up, refuse_percent
from facerec.photos.annotations.point_labels import bare, coordinate_columns, order_by_part
from facerec.photos.annotations.table import Row, Table, as_number, is_number

_MISSING = {"", "na", "n/a", "nan", "null", "none", "-"}
_MOST_NUMBERS_BEFORE = 8  # such as an id, a size and a box
_SAMPLED_ROWS = 200


class RowOfPoints(NamedTuple):
    line: int
    photo: str  # as written
    points_xy: Array


def point_columns(table: Table) -> list[int]:
    """Give the columns of x1, y1 … y5, or of x and y where each photo has five rows; or none."""
    if not table.rows:
        return []
    width = len(table.rows[0][1])
    for header in table.above:
        labels = list(map(bare, header))
        if columns := coordinate_columns(header):
            refuse_percent(" ".join(header))
            unnamed_file_column = len(header) < width and table.name_at in columns  # as in CelebA
            return [column + unnamed_file_column for column in columns]
        if {"x", "y"} <= set(labels) and not {"w", "width"} & set(labels):
            refuse_percent(" ".join(header))
            return [labels.index("x"), labels.index("y")]
    return _likeliest_ten(table)


def points_in(table: Table, columns: list[int]) -> list[RowOfPoints]:
    found = list(_coordinates(table, columns))
    if len(columns) == 2:
        return list(_five_rows_each(found, table, columns))
    values = np.array([numbers for _, numbers in found]).reshape(-1, 10)
    headed = any(map(coordinate_columns, table.above))
    points = values.reshape(-1, 5, 2) if headed or not found else pair_up(values)
    return [
        RowOfPoints(line, row[table.name_at], xy)
        for ((line, row), _), xy in zip(found, points, strict=True)
    ]


def _likeliest_ten(table: Table) -> list[int]:
    """Find, without a header, the ten numbers in a row that are shaped most like a face."""
    rows, likeness = [row for _, row in table.rows[:_SAMPLED_ROWS]], {}
    starts = range(table.name_at + 1, table.name_at + 2 + _MOST_NUMBERS_BEFORE)
    for start in (*starts, *range(min(table.name_at - 9, _MOST_NUMBERS_BEFORE))):
        cells = [row[start : start + 10] for row in rows]
        numbers = [
            list(map(as_number, c)) for c in cells if len(c) == 10 and all(map(is_number, c))
        ]
        if 2 * len(numbers) >= len(rows):
            likeness[start] = float(np.median(face_likeness(pair_up(np.array(numbers)))))
    if not likeness:
        return []
    start = max(likeness, key=likeness.__getitem__)
    if likeness[start] > 0.7:
        return list(range(start, start + 10))
    if any(len(header) >= 10 for header in table.above):  # of something else, such as attributes
        return []
    raise FacerecError("its columns do not read as five points; name them x1, y1 … x5, y5")


def _coordinates(table: Table, columns: list[int]) -> Iterator[tuple[Row, list[float]]]:
    for line, row in table.rows:
        cells = [row[at] if at < len(row) else "" for at in columns]
        wrong = next((cell for cell in cells if not is_number(cell)), None)
        if wrong is None:
            yield (line, row), list(map(as_number, cells))
        elif not all(cell.lower() in _MISSING for cell in cells):
            cause = f"“{wrong[:30]}” is not a number" if wrong else "a coordinate is missing"
            table.report(line, row[table.name_at], cause)


def _five_rows_each(
    found: list[tuple[Row, list[float]]], table: Table, columns: list[int]
) -> Iterator[RowOfPoints]:
    by_photo = defaultdict(list)
    for row, xy in found:
        by_photo[row[1][table.name_at]].append((row, xy))
    for name, own in by_photo.items():
        line, rows = own[0][0][0], [row for (_, row), _ in own]
        if len(own) != 5:
            table.report(line, name, f"it has {len(own)} points, not five")
            continue
        others = (at for at in range(min(map(len, rows))) if at not in (*columns, table.name_at))
        orders = (order_by_part([row[at] for row in rows]) for at in others)
        order = next(filter(None, orders), list(range(5)))
        yield RowOfPoints(line, name, np.array([xy for _, xy in own])[order])
