"""Name the array type, and give small helpers for rows of vectors."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
_ROWS_AT_ONCE = 512


def flatten(items: Array) -> Array:
    """Give each item as one row."""
    return items.reshape(len(items), -1)


def row_blocks(rows: Array) -> Iterator[Array]:
    """Give the rows a few hundred at a time, so that all their distances fit in memory."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield rows[start : start + _ROWS_AT_ONCE]


def unit_rows(rows: Array) -> Array:
    return rows / np.maximum(np.sqrt(squared_lengths(rows)), 1e-20)[:, None]


def squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)
