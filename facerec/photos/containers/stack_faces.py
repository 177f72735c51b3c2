"""Turn an array of numbers into upright 8-bit pictures of faces."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.containers.array_files import NamedArray
from facerec.photos.containers.array_roles import LEAST_SIDE

MOST_VALUES_OF_A_FACE = 4_000_000
_VALUES_AT_ONCE = 1_000_000


class ShapeNeededError(FacerecError):
    """This says that the faces are rows of numbers, and their width and height are not clear."""


def faces_of(stack: NamedArray, count: int | None, shape: tuple[int, int] | None) -> Array:
    """Give a view (n, height, width) or (n, height, width, 3). count: of its labels, if any."""
    values = stack.values
    if _counts_along_last_axis(stack, count):
        values = np.moveaxis(values, -1, 0)
    values = values.reshape(len(values), *(side for side in values.shape[1:] if side > 1))
    if values[0].size > MOST_VALUES_OF_A_FACE:
        raise FacerecError(f"its faces are over the limit of {MOST_VALUES_OF_A_FACE:,} values")
    if values.ndim == 2:
        values = _from_rows(values, shape, stack.from_matlab)
    elif values.ndim == 4 and values.shape[1] == 3:
        values = np.moveaxis(values, 1, -1)
    if values.ndim < 3 or values.shape[3:] not in ((), (3,)):
        raise FacerecError(f"an array of shape {stack.values.shape} is no stack of faces")
    return values


def to_eight_bits(faces: Array) -> Callable[[Array], Array]:
    """Give the conversion for one face at a time, with one scale for the whole stack."""
    if faces.dtype == np.uint8:
        return np.ascontiguousarray
    extremes = np.array([(face.min(), face.max()) for face in map(_finite, faces)], float)
    low, high = min(extremes.min(), 0), extremes.max()
    if low == 0 and 16 < high <= 255:
        high = 255
    elif low == 0 and 0.5 < high <= 1:
        high = 1
    scale = 255 / max(high - low, 1e-30)
    return lambda face: np.rint((_finite(face) - low) * scale).astype(np.uint8, order="C")


def _finite(values: Array) -> Array:
    return np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)


def _counts_along_last_axis(stack: NamedArray, count: int | None) -> bool:
    shape = stack.values.shape
    if count and (shape[0] == count) != (shape[-1] == count):
        return shape[-1] == count
    return stack.from_matlab and (len(shape) > 2 or shape[0] > shape[1])


def _from_rows(rows: Array, shape: tuple[int, int] | None, by_column: bool) -> Array:
    """Fold the rows. MATLAB goes column by column and NumPy row by row, but files get converted."""
    count = rows.shape[1]
    if shape and math.prod(shape) != count:
        raise ShapeNeededError(
            f"its faces have {count:,} values each, which is not {shape[1]}×{shape[0]}"
        )
    sample = _finite(rows[: max(1, _VALUES_AT_ONCE // count)][:200])

    def fold(values: Array, by_column: bool) -> Array:
        faces = values.reshape(len(values), -1, run)
        return faces.mT if by_column else faces

    def lopsidedness(by_column: bool) -> float:
        mean = fold(sample, by_column).mean(axis=0)
        return float(abs(mean - mean[:, ::-1]).mean())

    if shape:
        run = shape[0] if by_column else shape[1]
    else:
        run = _run_length(sample[:50])
        if lopsidedness(not by_column) < 0.6 * lopsidedness(by_column):
            by_column = not by_column
    return fold(rows, by_column)


def _run_length(rows: Array) -> int:
    """Find the side. Values one row or column apart are neighbours, and so far more alike."""
    count = rows.shape[1]
    sides = [
        s for s in range(LEAST_SIDE, 2 * math.isqrt(count)) if count % s == 0 and count < 4 * s * s
    ]
    ranked = sorted(sides, key=partial(_roughness, rows))
    if len(ranked) == 1 or (
        ranked and _roughness(rows, ranked[0]) < 0.85 * _roughness(rows, ranked[1])
    ):
        return ranked[0]
    if math.isqrt(count) ** 2 == count and count >= LEAST_SIDE**2:
        return math.isqrt(count)
    advice = f"its faces have {count:,} values each; give their width and height"
    if ranked:
        advice += ", such as " + " or ".join(f"{side}x{count // side}" for side in ranked[:3])
    raise ShapeNeededError(advice)


def _roughness(rows: Array, step: int) -> float:
    return float(abs(rows[:, step:] - rows[:, :-step]).mean())
