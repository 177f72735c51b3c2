"""Tell whether faces are the kind of photo that a threshold was learnt on.

Two photos of another kind differ from the gallery in the same way, which makes them look alike.
"""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, flatten
from facerec.methods import gabor_features


@dataclass(frozen=True)
class Familiarity:
    """This tells how far the gallery's faces lie from their mean, in pixels and in texture."""

    mean_pixels: Array
    mean_texture: Array
    radii: Array

    @classmethod
    def of(cls, faces: Array) -> "Familiarity":
        views = _views(faces)
        means = [view.mean(axis=0) for view in views]
        gaps = _gaps(views, means) * len(faces) / max(len(faces) - 1, 1)  # each pulls its own mean
        return cls(means[0], means[1], np.quantile(gaps, 0.97, axis=0))

    def holds(self, faces: Array) -> bool:
        gaps = _gaps(_views(faces), [self.mean_pixels, self.mean_texture])
        return bool((gaps <= self.radii).all())


def _views(faces: Array) -> list[Array]:
    grey = faces.mean(axis=3) if faces.ndim == 4 else faces
    return [flatten(faces).astype(np.float32), gabor_features.describe(grey)]


def _gaps(views: list[Array], means: list[Array]) -> Array:
    return np.column_stack(
        [np.linalg.norm(v - m, axis=1) for v, m in zip(views, means, strict=True)]
    )
