"""Find the mean shape that every photo's points are mapped onto."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_affine
from facerec.alignment.landmarks import ANCHORS_XY, left_to_right
from facerec.errors import FacerecError

MAX_ROUNDS = 20
TOLERANCE_PX = 1.0


@dataclass(frozen=True)
class Template:
    """This is a fitted template, with the rounds that led to it.

    history_xy: (iterations + 1, 5, 2), the anchors and then the template after each round.
    """

    history_xy: Array

    @property
    def points_xy(self) -> Array:
        return self.history_xy[-1]

    @property
    def iterations(self) -> int:
        return len(self.history_xy) - 1

    @property
    def moves_px(self) -> Array:
        """Give the farthest that any point moved in each round."""
        return np.linalg.norm(np.diff(self.history_xy, axis=0), axis=-1).max(axis=-1)


def fit_template(landmarks_xy: ArrayLike, tolerance_px: float = TOLERANCE_PX) -> Template:
    """Fit the template to training photos' points (n, 5, 2), in rounds until it is steady."""
    landmarks = np.asarray(landmarks_xy, dtype=float)
    if landmarks.ndim != 3 or landmarks.shape[1:] != (5, 2) or not len(landmarks):
        raise FacerecError(f"Landmarks must have shape (n, 5, 2), n ≥ 1, got {landmarks.shape}.")
    landmarks = left_to_right(landmarks)
    history = [ANCHORS_XY]
    for _ in range(MAX_ROUNDS):
        # Pinning the template to the anchors stops it shrinking or drifting.
        pinned = apply_affine(fit_affine(history[-1], ANCHORS_XY), history[-1])
        history.append(apply_affine(fit_affine(landmarks, pinned), landmarks).mean(axis=0))
        if np.linalg.norm(history[-1] - history[-2], axis=1).max() < tolerance_px:
            break
    return Template(np.array(history))
