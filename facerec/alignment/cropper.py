"""How a photo becomes the face that a method sees. Gallery and queries go through the same one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.crops import Patch, aligned_faces, cut_patches, unpack
from facerec.alignment.landmarks import ANCHORS_XY, FACE_SIDE
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Points, as_points
from facerec.photos.region import fit_within

_ANCHORS = as_points(ANCHORS_XY)


@dataclass(frozen=True)
class Cropper:
    """kind: the cutout it starts from.  shape: for "plain".  template: for "patch"."""

    kind: str
    shape: tuple[int, int] = (FACE_SIDE, FACE_SIDE)
    template: Points = _ANCHORS

    def patch(self, digest: str, points: Points | None) -> Patch:
        return Patch(digest, self.kind, None if self.kind == "plain" else points)

    def faces(self, patches: Sequence[Patch], contents: Sequence[bytes]) -> Array:
        """(n, height, width) uint8."""
        regions = [unpack(content) for content in contents]
        if self.kind == "patch":
            points_xy = np.array([patch.points for patch in patches])
            return aligned_faces(regions, points_xy, np.array(self.template))
        if self.kind == "plain":
            return np.array([fit_within(region.pixels, self.shape) for region in regions])
        return np.array([region.pixels for region in regions])

    def face(self, image: DecodedPhoto, points: Points | None) -> Array:
        patches = cut_patches(image, [self.patch("", points)])
        return self.faces(list(patches), list(patches.values()))[0]
