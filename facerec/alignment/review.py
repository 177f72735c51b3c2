"""Say why a set of points is doubtful.

The affine residual cannot do this: a true side view leaves as much as a wrong click. A head turn
does keep the eye and mouth lines parallel and the nose between them, so those are checked.
"""

from collections.abc import Sequence

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import on_one_line
from facerec.alignment.landmarks import cross, down_axis, left_to_right
from facerec.photos.photo import Photo

ONE_LINE = "the points lie on one line"
# How far each point may lie from the detector's, in eye-to-mouth distances.
DISAGREEMENT = np.array([0.2, 0.2, 0.28, 0.28, 0.28])
_PAIRS = np.triu_indices(5, 1)


def geometry_doubts(points_xy: Array) -> list[str | None]:
    """For each set of points (n, 5, 2), the first thing that no face would show, or None."""
    points = left_to_right(points_xy)
    eyes, nose, mouth = points[:, :2], points[:, 2], points[:, 3:]
    height = np.maximum(np.linalg.norm(down_axis(points), axis=1), 1e-9)
    down = down_axis(points) / height[:, None]
    apart = np.linalg.norm(points[:, _PAIRS[0]] - points[:, _PAIRS[1]], axis=2)
    eye_line, mouth_line = eyes[:, 1] - eyes[:, 0], mouth[:, 1] - mouth[:, 0]
    eye_width, mouth_width = (
        np.maximum(np.linalg.norm(line, axis=1), 1e-9) for line in (eye_line, mouth_line)
    )
    from_eyes = (nose - eyes.mean(axis=1)) / height[:, None]
    # Depth is measured square to the eye line, which a sideways nose does not disturb.
    depth = cross(eye_line[:, None], points - eyes[:, :1]) / (eye_width * height)[:, None]
    lean = abs((eye_line * down).sum(axis=1)) / eye_width
    skew = abs(cross(eye_line, mouth_line)) / (eye_width * mouth_width)
    checks = {
        "two points are on one spot": apart.min(axis=1) <= 0.07 * apart.max(axis=1),
        ONE_LINE: on_one_line(points),
        "a mouth corner is above an eye": depth[:, 3:].min(axis=1) <= 0,
        # Which way up the photo is says nothing, but eyes lie wider apart than a mouth is wide.
        "the eyes and the mouth seem swapped": (down[:, 1] < 0) & (mouth_width > eye_width),
        "the nose is above the eyes": depth[:, 2] < 0.08,
        "the nose is below the mouth": depth[:, 2] > depth[:, 3:].mean(axis=1),
        "the nose is far to one side": abs(cross(down, from_eyes)) > 0.9,
        "the eyes and the mouth slant differently": (skew > 0.4) | (lean > 0.55),
        "the proportions are not a face's": (eye_width > 1.75 * height)
        | (mouth_width > 1.5 * eye_width)
        | (mouth_width < 0.4 * eye_width),
    }
    reasons, failed = list(checks), np.array(list(checks.values()))
    return [reasons[column.argmax()] if column.any() else None for column in failed.T]


def review_doubts(photos: Sequence[Photo]) -> list[str | None]:
    """For each photo, why its points need a look, or None."""
    with_points = [photo.points for photo in photos if photo.points]
    geometry = iter(geometry_doubts(np.array(with_points).reshape(-1, 5, 2)))
    return [
        (next(geometry) or _other_doubt(photo)) if photo.points else why_no_points(photo)
        for photo in photos
    ]


def why_no_points(photo: Photo) -> str:
    if photo.detected is None:
        return "it has no points yet"
    return (
        f"it shows {len(photo.detected)} faces; pick one" if photo.detected else "no face was found"
    )


def _other_doubt(photo: Photo) -> str | None:
    if not photo.given:
        faces = len(photo.detected or ())
        return f"it shows {faces} faces; check that this is the right one" if faces > 1 else None
    if not all(-1 <= x <= photo.width and -1 <= y <= photo.height for x, y in photo.given):
        return "a point is outside the photo"
    if not photo.detected:
        return None
    detected = np.array(photo.detected)
    gaps = np.linalg.norm(detected - left_to_right(photo.given), axis=2)
    agrees = (gaps < DISAGREEMENT * np.linalg.norm(down_axis(detected), axis=1)[:, None]).all(
        axis=1
    )
    return None if agrees.any() else "the detector puts a point somewhere else"
