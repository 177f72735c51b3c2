"""The network's view of single faces, for work that needs no gallery."""

from collections.abc import Sequence

from facerec._support.arrays import Array
from facerec.alignment.crops import Patch
from facerec.assets import SFACE
from facerec.methods.network import Network
from facerec.photos.photo import Points
from facerec.pipeline.photo_store import PhotoStore

SAME_PERSON = 0.4  # the cosine above which two faces are usually one person's


def network_is_here() -> bool:
    return SFACE.find() is not None


def embeddings_of(store: PhotoStore, faces: Sequence[tuple[str, Points | None]]) -> Array:
    """Give unit embeddings (n, 128) for faces given by their file's digest and their points."""
    return Network().pair_vectors(raw_embeddings_of(store, faces))


def raw_embeddings_of(store: PhotoStore, faces: Sequence[tuple[str, Points | None]]) -> Array:
    """Give the embeddings with their lengths, which tell how clear each face is."""
    patches = [Patch(digest, Network.crop, xy, Network.stored_features) for digest, xy in faces]
    return store.features(patches)
