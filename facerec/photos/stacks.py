"""Faces that courses hand out as arrays: in .mat, .npy and .npz files, with their labels."""

import io
import math
import re
import subprocess
import sys
import zipfile
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.listing import Listing, SourceFile
from facerec.photos.region import encode
from facerec.photos.unreadable import known_cause

_LEAST_SIDE = 8
_MATLAB_SECONDS = 120


class _Named(NamedTuple):
    path: str
    variable: str
    values: Array

    @property
    def name(self) -> str:
        return f"{self.path} {self.variable}".casefold()

    @property
    def from_matlab(self) -> bool:
        return self.path.lower().endswith(".mat")


class _ShapeNeeded(FacerecError):
    pass


def is_stack_file(path: str) -> bool:
    return path.lower().endswith((".mat", ".npy", ".npz"))


def unstack(listing: Listing) -> Listing:
    """Puts a picture file for each face in the place of the files of arrays."""
    files = [file for file in listing.files if is_stack_file(file.path)]
    listing.files = [file for file in listing.files if not is_stack_file(file.path)]
    arrays: list[_Named] = []
    for file in files:
        try:
            found = _arrays_in(file, listing.limits.file_bytes)
        except FacerecError as problem:
            listing.skip(file.path, str(problem))
            continue
        listing.count(max(0, sum(array.values.nbytes for array in found) - file.size))
        arrays += found
    labels = [
        array for array in arrays if array.values.size == max(array.values.shape, default=0) > 1
    ]
    stacks = [
        array
        for array in arrays
        if array.values.dtype.kind in "uif"
        and array.values.squeeze().ndim > 1
        and max(array.values.shape) >= _LEAST_SIDE
        and array.values.size >= 2 * _LEAST_SIDE**2
    ]
    used = set()
    for stack in stacks:
        own = _labels_of(stack, labels)
        used |= {stack.path, own.path if own else ""}
        try:
            _add_faces(listing, stack, own, several=sum(s.path == stack.path for s in stacks) > 1)
        except _ShapeNeeded as problem:
            listing.skip(stack.path, str(problem))
            listing.questions["shape"] = f"The size of the faces in {stack.path} is needed."
    for path in {array.path for array in arrays} - used:
        listing.skip(path, "it holds no stack of faces, nor labels for one")
    return listing


def _arrays_in(file: SourceFile, most_bytes: int) -> list[_Named]:
    content = file.read()
    if cause := known_cause(file.path, content[:200]):
        raise FacerecError(cause)
    if file.path.lower().endswith(".mat"):
        content = _from_matlab(content, most_bytes)
    try:
        if not content.startswith(b"PK"):
            return [_Named(file.path, "", np.load(io.BytesIO(content), allow_pickle=False))]
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise FacerecError("its arrays are over the limit for one file")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return [_Named(file.path, name, np.asarray(arrays[name])) for name in arrays]
    except FacerecError:
        raise
    except Exception as error:  # NumPy and zip each have their own
        if "pickle" in str(error):
            raise FacerecError(
                "it holds pickled objects, which could run code; save plain arrays"
            ) from error
        raise FacerecError("its arrays are damaged or cut short") from error


def _from_matlab(content: bytes, most_bytes: int) -> bytes:
    if content.startswith(b"MATLAB 7.3"):
        raise FacerecError("it is in MATLAB's HDF5 format; save it again with the option -v7")
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("matlab.py")),
        str(most_bytes // 8),
    ]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=_MATLAB_SECONDS)
    except subprocess.TimeoutExpired:
        raise FacerecError("it takes too long to read") from None
    if done.returncode:
        too_large = b"over the limit" in done.stderr
        raise FacerecError(
            "its arrays are over the limit for one file"
            if too_large
            else "it is no readable MATLAB file"
        )
    return done.stdout


def _labels_of(stack: _Named, labels: list[_Named]) -> _Named | None:
    """Of the right length; of several, the one whose name is most like the stack's."""

    def fitness(array: _Named) -> tuple[bool, bool, float]:
        says_so = re.search(r"label|target|gnd|name|person|\bid|\bl$|y\b|\by", array.name)
        return (
            array.path == stack.path,
            bool(says_so),
            SequenceMatcher(None, array.name, stack.name).ratio(),
        )

    shape = stack.values.shape
    fitting = [
        a
        for a in labels
        if a.values.size in (shape[0], shape[-1]) and a.values.dtype.kind in "uifUS"
    ]
    return max(fitting, key=fitness, default=None)


def _add_faces(listing: Listing, stack: _Named, labels: _Named | None, several: bool) -> None:
    values, names = stack.values, labels.values.ravel().tolist() if labels else []
    if len(names) != len(values) and (names or (stack.from_matlab and values.ndim > 2)):
        values = np.moveaxis(values, -1, 0)
    elif not names and values.ndim == 2 and len(values) > values.shape[1] and stack.from_matlab:
        values = values.T
    values = values.reshape(len(values), *(side for side in values.shape[1:] if side > 1))
    if len(values) > listing.limits.photos or values[0].size > listing.limits.pixels:
        raise FacerecError(f"{stack.path} is over the limit of {listing.limits.photos:,} photos.")
    faces = _eight_bit(values)
    if faces.ndim == 2:
        faces = _from_rows(faces, listing.hints.shape, stack.from_matlab)
    elif faces.ndim == 4 and faces.shape[1] == 3:
        faces = np.moveaxis(faces, 1, -1)
    if faces.shape[3:] not in ((), (3,)):
        listing.skip(stack.path, f"an array of shape {stack.values.shape} is no stack of faces")
        return
    side = re.search("train|test", stack.name.rpartition("/")[2])
    folder = "/".join(
        [stack.path.rpartition(".")[0], *[stack.variable] * several, *([side[0]] if side else [])]
    )
    for at, face in enumerate(faces):
        listing.add(f"{folder}/{at + 1}.png", 0, partial(encode, np.ascontiguousarray(face)))
        listing.labels[listing.files[-1].path] = _as_name(names[at]) if names else ""


def _as_name(label: object) -> str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _eight_bit(values: Array) -> Array:
    if values.dtype == np.uint8:
        return values
    values = np.nan_to_num(values.astype(np.float32), copy=False)
    low, high = min(float(values.min()), 0), float(values.max())
    full_scale = (
        255 if low == 0 and 16 < high <= 255 else 1 if low == 0 and 0.5 < high <= 1 else high
    )
    return np.rint((values - low) * (255 / max(full_scale - low, 1e-30))).astype(np.uint8)


def _from_rows(rows: Array, shape: tuple[int, int] | None, by_column: bool) -> Array:
    """MATLAB stores a picture column by column and NumPy row by row, but files get converted."""
    count = rows.shape[1]
    if shape and math.prod(shape) != count:
        raise _ShapeNeeded(
            f"its faces have {count:,} values each, which is not {shape[1]}×{shape[0]}"
        )

    def read(by_column: bool) -> Array:
        run = (
            (shape[0] if by_column else shape[1]) if shape else _run_length(rows[:50].astype(float))
        )
        faces = rows.reshape(len(rows), -1, run)
        return faces.mT if by_column else faces

    def lopsidedness(faces: Array) -> float:
        mean = faces[:200].mean(axis=0)
        return float(abs(mean - mean[:, ::-1]).mean())

    usual, other = read(by_column), read(not by_column)
    return other if lopsidedness(other) < 0.6 * lopsidedness(usual) and not shape else usual


def _run_length(rows: Array) -> int:
    """Values one row or column apart are neighbours in the picture, and so far more alike."""
    count = rows.shape[1]
    sides = [
        s for s in range(_LEAST_SIDE, 2 * math.isqrt(count)) if count % s == 0 and count < 4 * s * s
    ]
    ranked = sorted(sides, key=partial(_roughness, rows))
    if len(ranked) == 1 or (
        ranked and _roughness(rows, ranked[0]) < 0.85 * _roughness(rows, ranked[1])
    ):
        return ranked[0]
    if math.isqrt(count) ** 2 == count:
        return math.isqrt(count)
    examples = " or ".join(f"{side}x{count // side}" for side in ranked[:3])
    raise _ShapeNeeded(
        f"its faces have {count:,} values each; give their width and height"
        + f", such as {examples}" * bool(ranked)
    )


def _roughness(rows: Array, step: int) -> float:
    return float(abs(rows[:, step:].astype(float) - rows[:, :-step]).mean())
