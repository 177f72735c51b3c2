"""Tell whether five points could be a face's.

The affine residual cannot do this: a true side view leaves as much as a wrong click. A head turn
does keep the eye and mouth lines parallel and the nose between them, so those are checked.
Points are complex numbers x + iy here: dividing by a direction measures along and across it.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from facerec.alignment.affine import on_one_line

ONE_LINE = "the points lie on one line"


def why_no_face(points_xy: Iterable[Sequence[float]]) -> str | None:
    """Give the first thing about these points that no face would show, or None."""
    return _why_no_face(*[complex(x, y) for x, y in points_xy])


@lru_cache(maxsize=2**15)  # every photo of a workspace is asked about on each page
def _why_no_face(*points: complex) -> str | None:
    apart = [abs(first - second) for first, second in combinations(points, 2)]
    if min(apart) <= 0.07 * max(apart):
        return "two points are on one spot"
    if on_one_line([(point.real, point.imag) for point in points]):
        return ONE_LINE

    eyes, nose, mouth = points[:2], points[2], points[3:]
    between_eyes = sum(eyes) / 2
    down = sum(mouth) / 2 - between_eyes or 1e-9
    eye_line, mouth_line = eyes[1] - eyes[0], mouth[1] - mouth[0]
    if (down / eye_line).imag < 0:  # many tools name the eyes from the person's own left
        eye_line = -eye_line
    eye_width, mouth_width = abs(eye_line), abs(mouth_line)

    def depth(point: complex) -> float:
        """Measure square to the eye line, which a sideways nose does not disturb."""
        return ((point - between_eyes) / eye_line).imag * eye_width / abs(down)

    lean = abs((down / eye_line).real) * eye_width / abs(down)
    skew = abs((mouth_line / eye_line).imag) * eye_width / mouth_width
    checks = {
        "a mouth corner is above an eye": min(map(depth, mouth)) <= 0,
        # Which way up the photo is says nothing, but eyes lie wider apart than a mouth is wide.
        "the eyes and the mouth seem swapped": down.imag < 0 and mouth_width > eye_width,
        "the nose is above the eyes": depth(nose) < 0.08,
        "the nose is below the mouth": depth(nose) > depth(sum(mouth) / 2),
        "the nose is far to one side": abs(((nose - between_eyes) / down).imag) > 0.9,
        "the eyes and the mouth slant differently": skew > 0.4 or lean > 0.55,
        "the proportions are not a face's": eye_width > 1.75 * abs(down)
        or not 0.4 <= mouth_width / eye_width <= 1.5,
    }
    return next((reason for reason, fails in checks.items() if fails), None)
