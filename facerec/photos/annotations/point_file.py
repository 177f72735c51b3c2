"""Read one photo's five points from a text file, however they were typed."""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import thickness
from facerec.errors import FacerecError
from facerec.photos.annotations.point_labels import coordinate_columns, order_by_part

MAX_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 2000
# Every pattern here must take linear time: repeats are possessive or bounded.
# Digits that touch a word, as in "eye1" or "120x150", are labels. "x41" and "41px" are not.
_NUMBER = re.compile(
    r"(?<![\w.])(?<!\de[-+])(?:[xy](?=\d\d))?"
    r"((?:(?<![-)])-)?(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?)(?:px)?(?![\w.])",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^\s*+\d{1,2}(\)|\.\s|\s*+:\s)")
_NO_VALUE = re.compile(r"\b(nan|inf|n/a|na|null)\b|#\w\S{0,15}[!?]|^,\d+;", re.IGNORECASE)
_PERCENT = re.compile(r"[\d(xy] ?%|percent|\bpct\b|_pct|pct_", re.IGNORECASE)
_TYPICAL_FACE = np.array([-1 - 1j, 1 - 1j, 0, -0.85 + 1j, 0.85 + 1j]) / np.sqrt(7.445)
_FIVE_OF_68 = (slice(36, 42), slice(42, 48), slice(30, 31), slice(48, 49), slice(54, 55))


def plain_characters(text: str) -> str:
    """Replace word processors' spaces, minus signs and wide digits by their plain forms."""
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")


def refuse_percent(text: str) -> None:
    if _PERCENT.search(text):
        raise FacerecError("the points are in percent; give them in pixels")


def parse_points(text: str, file_name: str = "") -> Array:
    """Read the five points. Commas are tried as separators and as decimal marks; one must fit."""
    if len(text) > MAX_CHARACTERS or any(
        len(line) > MAX_LINE_CHARACTERS for line in text.splitlines()
    ):
        raise FacerecError(
            f"one photo's points can take {MAX_CHARACTERS:,} characters, and "
            f"{MAX_LINE_CHARACTERS:,} on a line, at most"
        )
    text = plain_characters(text)
    if not text.strip():
        raise FacerecError("the landmark file is empty")
    for line in text.splitlines():
        if not _is_remark(line) or re.search(r"\b[xy]\b|_[xy]", line):
            refuse_percent(line)
        if (
            _NO_VALUE.search(line)
            and re.search(r"\d", line)
            and not _is_remark(_NO_VALUE.sub("", line))
        ):
            raise FacerecError(f"a number is missing in “{line.strip()[:60]}”")
    readings, problems = [], []
    from_one = file_name.lower().endswith(".pts") or "n_points" in text
    for version in dict.fromkeys([text, re.sub(r"(?<=\d),(?=\d)", ".", text)]):
        try:
            readings.append(_read(version.splitlines(), from_one))
        except FacerecError as problem:
            problems.append(problem)
    if not readings:
        raise problems[-1] if re.search(r"\d,\d++[; \t]++\d++,\d", text) else problems[0]
    if not np.array_equal(readings[0], readings[-1]):
        raise FacerecError("its commas could be separators or decimal marks; write 41.5 58.5")
    return readings[0]


def face_likeness(points_xy: Array) -> Array:
    """Score points (..., 5, 2), up to 1 if they lie like an upright face or its mirror image."""
    points = points_xy @ np.array([1, 1j])
    points = points - points.mean(axis=-1, keepdims=True)
    match = np.maximum(
        *((points @ face.conj()).real for face in (_TYPICAL_FACE, -_TYPICAL_FACE.conj()))
    )
    return match / np.maximum(np.linalg.norm(points, axis=-1), 1e-12)


def pair_up(rows: Array) -> Array:
    """Pair rows of ten numbers as x y x y …, unless five x and then five y make better faces."""
    alternating, grouped = rows.reshape(-1, 5, 2), rows.reshape(-1, 2, 5).mT
    likeness = [np.median(face_likeness(reading)) for reading in (alternating, grouped)]
    return grouped if likeness[1] > max(likeness[0], 0.8) else alternating


def check_inside(points_xy: Array, width: int, height: int, slack: float = 0.25) -> None:
    """Refuse points that cannot be meant for a photo of this size.

    slack: how far outside a point may lie, as a share of the photo. Tight crops cut some off.
    """
    pairs = points_xy.tolist()
    for x, y in pairs:
        if not (-slack <= x / width <= 1 + slack and -slack <= y / height <= 1 + slack):
            raise FacerecError(f"the point ({x:g}, {y:g}) is outside the {width}×{height} photo")
    if not slack:  # typed beside the photo, so in its pixels
        return
    largest = points_xy.max()
    if largest <= 1:
        raise FacerecError("the points are all between 0 and 1; give them in pixels")
    if largest <= 100 and min(width, height) >= 200:
        raise FacerecError(
            "the points are all under 100 and look like percent; give them in pixels"
        )
    if thickness(points_xy[:4]) < 0.1 and thickness(points_xy) > 0.3:
        raise FacerecError(
            "these look like dlib's five points, with four eye corners and no mouth; give the "
            "eyes, the nose tip and the mouth corners"
        )


def _under_headings(lines: list[str]) -> Array | None:
    """Read the points from a row of ten labelled columns, among any others."""
    filled = [line for line in lines if re.search(r"\w", line)]
    for header, line in pairwise(filled[:20]):
        separator = next((mark for mark in ";\t,|" if mark in header), None)
        cells = line.split(separator)
        if (columns := coordinate_columns(header.split(separator))) and max(columns) < len(cells):
            numbers = [_NUMBER.findall(cells[at]) for at in columns]
            if any(len(found) != 1 for found in numbers) or len(cells) > len(
                header.split(separator)
            ):
                raise FacerecError("the row under its headings does not hold the ten numbers")
            return np.array(numbers, dtype=float).reshape(5, 2)
    return None


def _read(lines: list[str], from_one: bool) -> Array:
    """Read the points in some lines.

    from_one: whether 68 points would count pixels from 1, as a .pts file's do.
    """
    if (headed := _under_headings(lines)) is not None:
        return headed
    lines = [line for line in lines if not line.lstrip().startswith(("#", "%", "//"))]
    numbers = [[float(n) for n in _NUMBER.findall(_NUMBERING.sub(" ", line))] for line in lines]
    rows = [(line, row) for line, row in zip(lines, numbers, strict=True) if len(row) >= 2]
    if rows and len(rows[-1][1]) == 10 and all(len(row) < 10 for _, row in rows[:-1]):
        return pair_up(np.array([rows[-1][1]]))[0]
    if [len(row) for _, row in rows] == [5, 5]:
        return np.array([row for _, row in rows]).T
    if not rows and sum(map(len, numbers)) == 10:
        return pair_up(np.concatenate(numbers)[None])[0]

    for end in (0, -1):  # a title or a footer may hold numbers too
        while len(rows) not in (0, 5, 68) and _is_remark(rows[end][0]):
            rows.pop(end)
    if len(rows) not in (5, 68):
        raise FacerecError(f"it holds {len(rows)} points where five (or 68) are needed")
    for line, row in rows:
        if not all(extra.is_integer() and 0 <= extra <= len(rows) for extra in row[:-2]):
            raise FacerecError(f"it is unclear which numbers in “{line.strip()[:60]}” are x and y")
    points = np.array([row[-2:] for _, row in rows])
    if _count_up([row[0] for _, row in rows]) and any(len(row) == 2 for _, row in rows):
        raise FacerecError("a line holds a point's number and only one coordinate")
    if any(re.search(r"\by\b\D{1,40}\bx\b", line, re.IGNORECASE) for line in lines):
        points = points[:, ::-1]
    if len(points) == 68:
        return np.array([points[part].mean(axis=0) for part in _FIVE_OF_68]) - from_one
    labels = [re.sub(r"\b[xy]\b|px\b", "", _without_last_two(line), flags=re.I) for line, _ in rows]
    return points[order_by_part(labels) or slice(None)]


def _count_up(numbers: list[float]) -> bool:
    return all(later - earlier == 1 for earlier, later in pairwise(numbers))


def _without_last_two(line: str) -> str:
    numbers = list(_NUMBER.finditer(line))[-2:]
    return line[: numbers[0].start()] + line[numbers[-1].end() :] if numbers else line


def _is_remark(line: str) -> bool:
    is_label = re.search(r"eye|nose|mouth|point ?\d", line, re.IGNORECASE)
    return bool(re.search(r"[^\W\d_]{3}|\d[-/]\d{1,4}[-/]\d", line)) and not is_label
