"""Name the pieces of a photo that are made once and kept: by photo, points and recipe."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import on_one_line
from facerec.faces.crops import THUMBNAIL, Crop, CropKind
from facerec.faces.detector import fills_frame
from facerec.photos.photo import Photo, Points


@dataclass(frozen=True)
class StoredFeatures:
    """These are features that cost enough to be kept, such as a network's embedding.

    name: holds their version, so it changes whenever they do.
    describe: takes crops (n, …) to rows (n, d).  source: tells apart the networks of one name.
    """

    name: str
    describe: Callable[[Array], Array] = field(compare=False)
    source: str = ""


class Recipe(NamedTuple):
    """This says what to make of a face: a crop, or that crop's features."""

    crop: Crop
    features: StoredFeatures | None = None

    def key(self, digest: str, points: Points | None) -> "PatchKey":
        return PatchKey(digest, self.crop, points, self.features)


class PatchKey(NamedTuple):
    """This names one patch, which is what a recipe makes of one file by one set of points.

    For a template crop, the patch is the area round the face at the crop's resolution, since the
    template is not known yet. For the other kinds it is the crop itself, or its features.
    """

    digest: str
    crop: Crop
    points: Points | None = None
    features: StoredFeatures | None = None

    @property
    def text(self) -> str:
        """Give the key within its file, as a workspace stores it."""
        made = f"{self.features.name}:{self.features.source}" if self.features else f"{self.crop}:"
        return f"{self.crop.version}:{made}{points_key(self.points)}"


def points_key(points: Points | None) -> str:
    return hashlib.sha256(np.array(points or (), dtype="<f8").tobytes()).hexdigest()[:16]


def current_key_starts(features: Iterable[tuple[Crop, str]]) -> set[str]:
    """Give the start of every key's text that today's crops, and these features, can have."""
    crops = {f"{Crop(kind).version}:{kind} " for kind in CropKind}
    return crops | {f"{crop.version}:{name}:" for crop, name in features if name}


def keys_of(photo: Photo, points: Points | None, recipes: Iterable[Recipe]) -> list[PatchKey]:
    """Give the keys of a photo's thumbnail and of as many of the recipes as its points allow."""
    can_align = bool(points) and not on_one_line(points or ())
    keys = [PatchKey(photo.digest, THUMBNAIL)]
    for recipe in recipes:
        if recipe.crop.uses_points and can_align:
            keys.append(recipe.key(photo.digest, points))
        elif not (recipe.crop.uses_points or photo.is_small):
            keys.append(recipe.key(photo.digest, None))
    has_room = can_align and (photo.given or not fills_frame(np.array(points), photo.shape))
    if photo.is_small and not has_room:  # it may be a ready-made crop
        keys.append(PatchKey(photo.digest, Crop(CropKind.PLAIN, photo.shape)))
    return keys
