"""Give SFace's embeddings of single faces, for work that needs no gallery."""

from collections.abc import Sequence

from facerec._support.arrays import Array
from facerec.faces.crops import Crop, CropKind
from facerec.faces.patches import Recipe, StoredFeatures
from facerec.faces.store import FaceStore
from facerec.networks import sface
from facerec.networks.assets import SFACE
from facerec.photos.photo import Points

SFACE_FEATURES = StoredFeatures("sface 1", sface.embeddings)
SFACE_RECIPE = Recipe(Crop(CropKind.ARCFACE, (sface.SIDE, sface.SIDE), colour=True), SFACE_FEATURES)
SAME_PERSON = 0.4  # the cosine above which two faces are usually one person's


def network_is_here() -> bool:
    return SFACE.find() is not None


def embeddings_of(store: FaceStore, faces: Sequence[tuple[str, Points | None]]) -> Array:
    """Give the embeddings (n, 128) of faces, each named by its file's digest and its points.

    They are not of unit length, because the length tells how clear a face is.
    """
    return store.features([SFACE_RECIPE.key(digest, points) for digest, points in faces])
