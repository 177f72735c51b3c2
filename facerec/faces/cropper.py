"""Turn a photo into the crop that a method sees, alike for the gallery and for queries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_similarity, invert_affine
from facerec.alignment.landmarks import ANCHORS_XY, FACE_SIDE, left_to_right
from facerec.faces.crops import TEXTBOOK_FACE, Crop, CropKind, corners_xy, cut_patch, unpack
from facerec.faces.patches import PatchKey
from facerec.faces.warp import reduced, warp
from facerec.photos.photo import Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto


@dataclass(frozen=True)
class Cropper:
    """This cuts one kind of crop.

    template: where the points should lie. For a template crop, in a 64×64 window.

    For a plain crop, where they lie in a gallery of ready-made crops: a photo that comes with
    points is then framed to match.
    """

    crop: Crop = TEXTBOOK_FACE
    template: Points | None = as_points(ANCHORS_XY)

    @property
    def _stored_crop(self) -> Crop:
        """Give the crop to keep. A template crop of any size is reduced from one of two sizes."""
        if self.crop.kind is not CropKind.TEMPLATE:
            return self.crop
        side = FACE_SIDE * math.ceil(self.crop.shape[0] / FACE_SIDE)
        return replace(self.crop, shape=(side, side))

    def patch(self, digest: str, points: Points | None) -> PatchKey:
        if self.crop.uses_points:
            return PatchKey(digest, self._stored_crop, points)
        if not (points and self.template):
            return PatchKey(digest, self.crop)
        to_crop = fit_similarity(left_to_right(points), np.array(self.template), np.ones(5))
        frame_xy = apply_affine(invert_affine(to_crop), corners_xy(self.crop))
        return PatchKey(digest, self.crop, as_points(frame_xy))

    def faces(self, patches: Sequence[PatchKey], contents: Sequence[bytes]) -> Array:
        """Give uint8 crops (n, height, width), with a last axis of 3 for colour."""
        regions = [unpack(content, self.crop.colour) for content in contents]
        if self.crop.kind is not CropKind.TEMPLATE:
            return np.array([region.pixels for region in regions])
        stored = self._stored_crop
        matrices = stored.matrix(np.array([p.points for p in patches]), np.array(self.template))
        faces = (warp(*pair, stored.shape[0]) for pair in zip(regions, matrices, strict=True))
        return np.array([reduced(face, self.crop.shape[0]) for face in faces])

    def face(self, image: DecodedPhoto, points: Points | None) -> Array:
        patch = self.patch("", points)
        return self.faces([patch], [cut_patch(image, patch.crop, patch.points)])[0]
