"""Say why a photo's points need a look."""

from collections.abc import Sequence

import numpy as np

from facerec.alignment.landmarks import down_axis, left_to_right
from facerec.alignment.plausibility import why_no_face
from facerec.photos.photo import Photo

# How far each point may lie from the detector's, in eye-to-mouth distances.
DISAGREEMENT = np.array([0.2, 0.2, 0.28, 0.28, 0.28])


def review_doubts(photos: Sequence[Photo]) -> list[str | None]:
    """Give, for each photo, why its points need a look, or None."""
    return [
        (why_no_face(photo.points) or _other_doubt(photo)) if photo.points else why_no_points(photo)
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
