"""Write CSV files that a spreadsheet opens correctly and never runs."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import IO, Any

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_bytes(rows: Iterable[Mapping[str, Any]], columns: Iterable[str] | None = None) -> bytes:
    """Give the rows as CSV. Text that would start a formula gets a leading apostrophe."""
    buffer = io.BytesIO()
    write_csv(rows, buffer, columns)
    return buffer.getvalue()


def write_csv(
    rows: Iterable[Mapping[str, Any]], target: IO[bytes], columns: Iterable[str] | None = None
) -> None:
    """Write the rows one by one, so that there may be more than memory holds."""
    remaining = iter(rows)
    first = list(islice(remaining, 1))
    names = list(columns or (first[0] if first else ()))
    text = codecs.getwriter("utf-8-sig")(target)  # Excel needs the mark to read UTF-8
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names)
    writer.writerows([_inert(row[name]) for name in names] for row in chain(first, remaining))


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
