"""How a photo becomes the face that a method sees. Gallery and queries go through the same one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec.alignment.cutouts import Cutout, aligned_faces, unpack
from facerec.alignment.landmarks import ANCHORS_XY, FACE_SIDE
from facerec.arrays import Array
from facerec.photos.photo import Points, as_points
from facerec.photos.raster import fit_within

_ANCHORS = as_points(ANCHORS_XY)


@dataclass(frozen=True)
class Framing:
    """kind: the cutout it starts from.  shape: for "plain".  template: for "patch"."""

    kind: str
    shape: tuple[int, int] = (FACE_SIDE, FACE_SIDE)
    template: Points = _ANCHORS

    def cutout(self, digest: str, points: Points | None) -> Cutout:
        return Cutout(digest, self.kind, None if self.kind == "plain" else points)

    def faces(self, cutouts: Sequence[Cutout], contents: Sequence[bytes]) -> Array:
        """(n, height, width) uint8."""
        rasters = [unpack(content) for content in contents]
        if self.kind == "patch":
            points_xy = np.array([cutout.points for cutout in cutouts])
            return aligned_faces(rasters, points_xy, np.array(self.template))
        if self.kind == "plain":
            return np.array([fit_within(raster.pixels, self.shape) for raster in rasters])
        return np.array([raster.pixels for raster in rasters])
