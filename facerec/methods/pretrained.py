"""Check faces for a pretrained network, and embed them in batches."""

from collections.abc import Callable

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError

_FACES_AT_ONCE = 8  # this bounds a network's memory


def describe_in_batches(
    faces: Array, shape: tuple[int, int], describe: Callable[[Array], Array]
) -> Array:
    """Give one row for each RGB face. `describe` gets the faces as uint8, a few at a time."""
    if faces.shape[1:3] != shape:
        raise FacerecError(f"This network takes {shape} faces, got {faces.shape[1:3]}.")
    peak = 255 if faces.dtype == np.uint8 else float(faces.max())
    if faces.min() < 0 or peak > 255:
        raise FacerecError("This network takes values from 0 to 255, or from 0 to 1.")
    gain = 255.0 if peak <= 1 else 1.0
    rows = []
    for start in range(0, len(faces), _FACES_AT_ONCE):
        batch = faces[start : start + _FACES_AT_ONCE]
        if batch.dtype != np.uint8:
            batch = np.rint(batch * gain).astype(np.uint8)
        rows.append(describe(batch))
    return np.vstack(rows)
