"""Write CSV files that a spreadsheet opens correctly and never runs."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_bytes(rows: Iterable[Mapping[str, Any]], columns: Iterable[str] | None = None) -> bytes:
    """Give the rows as CSV. Text that would start a formula gets a leading apostrophe."""
    listed = list(rows)
    names = list(columns or (listed[0] if listed else ()))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names)
    writer.writerows([_inert(row[name]) for name in names] for row in listed)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
