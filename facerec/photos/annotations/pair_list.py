"""Read a list of pairs to verify: LFW's pairs.txt, or a table of two files and a verdict."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from facerec.errors import FacerecError
from facerec.photos.annotations.photo_finder import PhotoFinder
from facerec.photos.annotations.point_labels import bare
from facerec.photos.annotations.table import (
    MAX_LINES,
    SEPARATORS,
    Row,
    has_too_many_lines,
    is_file_name,
    rows_of,
)
from facerec.photos.annotations.text import decode_text

_LIST_NAME = re.compile(r"(^|/)pairs[^/]*\.(txt|csv|tsv)$", re.IGNORECASE)
_SAME = {"same", "genuine", "match", "matched", "mated"}
_DIFFERENT = {"different", "diff", "impostor", "imposter", "mismatch", "mismatched", "nonmatch"}
_YES, _NO = {"1", "1.0", "yes", "y", "true"}, {"0", "0.0", "-1", "no", "n", "false"}
_SAMPLED_ROWS = 200


class ListedPair(NamedTuple):
    """This is one pair, with its photos as places among the paths."""

    first: int
    second: int
    same: bool
    fold: str | None = None


def is_pair_list(path: str) -> bool:
    return bool(_LIST_NAME.search(path))


def read_pairs(content: bytes, paths: Sequence[str], name: str) -> list[ListedPair]:
    """Read the whole list, or say why not. A list that is scored in part gives a wrong figure."""
    try:
        return _pairs_in(decode_text(content), PhotoFinder(paths))
    except FacerecError as problem:
        raise FacerecError(f"{name} cannot be used as a list of pairs: {problem}.") from None


def _pairs_in(text: str, finder: PhotoFinder) -> list[ListedPair]:
    if has_too_many_lines(text):
        raise FacerecError(f"it can have {MAX_LINES:,} lines at most")

    def names_two_photos(cells: list[str]) -> bool:
        return len(_photo_columns(cells, finder)) == 2

    def fitness(separator: str | None) -> int:
        sample = islice(_rows(text, separator), _SAMPLED_ROWS)
        return sum(_is_lfw_row(cells) or names_two_photos(cells) for _, cells in sample)

    rows = list(_rows(text, max(SEPARATORS, key=fitness)))
    for at, (_, cells) in enumerate(rows):
        if names_two_photos(cells):
            return _table_pairs(rows[at:], rows[at - 1][1] if at else [], finder)
        if _is_lfw_row(cells):
            return _lfw_pairs(rows[at:], rows[at - 1][1] if at else [], finder)
    raise FacerecError("it needs two files and “same” or “different” on each line")


def _rows(text: str, separator: str | None) -> Iterator[Row]:
    for line, cells in rows_of(text, separator):
        while not cells[-1]:
            cells.pop()
        yield line, cells


def _is_lfw_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    numbers = {3: filled[1:], 4: filled[1::2]}.get(len(filled), [""])
    return all(re.fullmatch("[0-9]{1,9}", cell) for cell in numbers)


def _lfw_pairs(rows: list[Row], heading: list[str], finder: PhotoFinder) -> list[ListedPair]:
    """Read lines of "name, i, j" and "name, i, name, j", under "folds, pairs of each kind"."""

    def photo(name: str, number: str) -> int:
        in_lfw = f"{name}_{int(number):04}"
        return finder.listed(in_lfw if finder.knows(in_lfw) else f"{name}/{number}", "")

    def pair(cells: list[str]) -> ListedPair:
        if not _is_lfw_row(cells):
            raise FacerecError("it is neither a name and two numbers, nor two of each")
        name, number, *other = filter(None, cells)
        second = photo(name, *other) if len(other) == 1 else photo(*other)
        return ListedPair(photo(name, number), second, len(other) == 1)

    pairs, counts = _each_row(rows, pair), [cell for cell in heading if cell]
    if len(counts) != 2 or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in counts):
        return pairs
    folds, per_fold = int(counts[0]), 2 * int(counts[1])
    if folds * per_fold != len(pairs):
        raise FacerecError(
            f"its first line promises {folds * per_fold:,} pairs, but it has {len(pairs):,}"
        )
    return [each._replace(fold=str(at // per_fold + 1)) for at, each in enumerate(pairs)]


def _table_pairs(rows: list[Row], heading: list[str], finder: PhotoFinder) -> list[ListedPair]:
    photos_at = _photo_columns(rows[0][1], finder)
    headings = dict(enumerate(map(bare, heading))) if len(heading) > photos_at[1] else {}
    fold_at = next((at for at, name in headings.items() if name in ("fold", "split")), None)
    others = [at for at in range(len(rows[0][1])) if at not in (*photos_at, fold_at)]
    verdict_at = _verdict_column(rows, others, headings)
    about = headings.get(verdict_at, "")
    yes_means_same = "same" in about or not any(word in about for word in _DIFFERENT)

    def pair(cells: list[str]) -> ListedPair:
        if len(cells) <= max(*photos_at, verdict_at, fold_at or 0):
            raise FacerecError("it has too few cells")
        if (same := _verdict(cells[verdict_at], yes_means_same)) is None:
            raise FacerecError("it says neither “same” nor “different”")
        first, second = (finder.listed(cells[at], "") for at in photos_at)
        return ListedPair(first, second, same, None if fold_at is None else cells[fold_at])

    return _each_row(rows, pair)


def _photo_columns(cells: list[str], finder: PhotoFinder) -> list[int]:
    """Give the cells that name files or, without those, the paths that lack their endings."""
    with_endings = [at for at, cell in enumerate(cells) if is_file_name(cell)]
    return with_endings or [
        at for at, cell in enumerate(cells) if not cell.isdigit() and finder.knows(cell)
    ]


def _verdict_column(rows: list[Row], columns: list[int], headings: dict[int, str]) -> int:
    def verdicts_in(at: int) -> int:
        return sum(len(cells) > at and _verdict(cells[at]) is not None for _, cells in rows)

    counts = {at: verdicts_in(at) for at in columns}
    best = [at for at in columns if counts[at] == max(counts.values()) > 0]
    words = _SAME | _DIFFERENT | {"label"}
    best = [at for at in best if any(word in headings.get(at, "") for word in words)] or best
    if len(best) != 1:
        raise FacerecError("it needs exactly one column that says “same” or “different”")
    return best[0]


def _verdict(cell: str, yes_means_same: bool = True) -> bool | None:
    if cell.casefold() in _YES | _NO:
        return (cell.casefold() in _YES) == yes_means_same
    return bare(cell) in _SAME if bare(cell) in _SAME | _DIFFERENT else None


def _each_row(rows: list[Row], read: Callable[[list[str]], ListedPair]) -> list[ListedPair]:
    pairs = []
    for line, cells in rows:
        try:
            pairs.append(read(cells))
        except FacerecError as problem:
            raise FacerecError(f"line {line} ({' '.join(cells)[:100]}): {problem}") from None
    return pairs
