"""Tell which of the five points, or of their ten coordinates, a label names."""

import re

_PARTS = [
    re.compile(pattern)
    for pattern in (
        r"l(eft)?e(ye)?(cent(er|re))?|eye(l(eft)?|1)",
        r"r(ight)?e(ye)?(cent(er|re))?|eye(r(ight)?|2)",
        r"n(ose)?(tip)?",
        r"l(eft)?m(outh)?(corner)?|mouth(corner)?(l(eft)?|1)(corner)?",
        r"r(ight)?m(outh)?(corner)?|mouth(corner)?(r(ight)?|2)(corner)?",
    )
]
_NUMBERED = re.compile(r"(?:p|pt|point|lm|landmark)?(\d)")
_LONGEST_LABEL = 60


def bare(label: str) -> str:
    return re.sub(r"\([^()]*+\)|[\W_]", "", label[:_LONGEST_LABEL].lower())


def order_by_part(labels: list[str]) -> list[int] | None:
    """Give the row of each point among five, or None unless the labels say."""
    points = [_part(bare(label)) for label in labels]
    if set(points) == set(range(5)):
        return [points.index(point) for point in range(5)]
    numbers = [
        int(match[1]) if (match := _NUMBERED.fullmatch(bare(label))) else -9 for label in labels
    ]
    if min(numbers) in (0, 1) and sorted(numbers) == list(range(min(numbers), min(numbers) + 5)):
        return sorted(range(5), key=numbers.__getitem__)
    kinds = [
        next((at for at, kind in enumerate(("eye", "nose", "mouth")) if kind in label.lower()), -1)
        for label in labels
    ]
    return sorted(range(5), key=kinds.__getitem__) if sorted(kinds) == [0, 0, 1, 2, 2] else None


def coordinate_columns(header: list[str]) -> list[int]:
    """Give the columns of x1, y1 … y5, or none.

    Named parts outrank numbers, which boxes have too.
    """
    labels = list(map(bare, header))
    named: dict[int, int] = {}
    numbered: dict[int, int] = {}
    for column, label in enumerate(labels):
        for axis, letter in enumerate("xy"):
            for part in {label.removeprefix(letter), label.removesuffix(letter)} - {label}:
                if (point := _part(part)) is not None:
                    named[2 * point + axis] = column
                elif match := _NUMBERED.fullmatch(part):
                    numbered[2 * int(match[1]) + axis] = column
    slots = named if len(named) == 10 else numbered
    in_a_row = len(slots) == 10 and min(slots) in (0, 2) and max(slots) == min(slots) + 9
    return [slots[slot] for slot in sorted(slots)] if in_a_row else []


def _part(label: str) -> int | None:
    return next((point for point, pattern in enumerate(_PARTS) if pattern.fullmatch(label)), None)
