"""Pick the named person's face in a photo that shows several."""

import numpy as np

from facerec.alignment.crops import Patch
from facerec.alignment.detector import face_size
from facerec.methods.network import Network
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo, Points
from facerec.pipeline.photo_store import PhotoStore

_SAME_PERSON = 0.6  # dlib's usual threshold
_OTHERS_ASKED = 10


def picked_faces(store: PhotoStore, collection: Collection) -> list[Photo]:
    """Those waiting photos for which there is an answer, with `face` set. They stay unreviewed."""
    picked = []
    for photo in collection.photos:
        if photo.person and not (photo.points or photo.reviewed) and photo.detected:
            others = [other for other in collection.by_person[photo.person] if other.points]
            face = _matching(store, photo, others[:_OTHERS_ASKED])
            face = _central(photo) if face is None else face
            picked += [] if face is None else [photo._replace(face=face)]
    return picked


def _matching(store: PhotoStore, photo: Photo, others: list[Photo]) -> int | None:
    if not (others and Network.asset and Network.asset.find()):
        return None

    def vectors(faces: list[tuple[str, Points | None]]) -> np.ndarray:
        patches = [Patch(d, Network.crop, points, Network.stored_features) for d, points in faces]
        return Network().pair_vectors(store.features(patches))

    person = vectors([(other.digest, other.points) for other in others]).mean(axis=0)
    gaps = np.linalg.norm(
        vectors([(photo.digest, xy) for xy in photo.detected or ()]) - person, axis=1
    )
    return int(gaps.argmin()) if gaps.min() < _SAME_PERSON else None


def _central(photo: Photo) -> int | None:
    """One that is near the middle, far nearer than any other, and not a small one behind."""
    faces, size = np.array(photo.detected), np.array([photo.width, photo.height])
    off_centre = np.linalg.norm(faces.mean(axis=1) / size - 0.5, axis=1)
    best, *rest = np.argsort(off_centre)
    alone = all(off_centre[other] > 2 * off_centre[best] + 0.1 for other in rest)
    large = face_size(faces[best]) > 0.6 * face_size(faces[0])
    return int(best) if off_centre[best] < 0.2 and alone and large else None
