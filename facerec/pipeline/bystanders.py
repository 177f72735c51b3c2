"""Pick the named person's face in a photo that shows several."""

import numpy as np

from facerec.alignment.detector import face_size
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo
from facerec.pipeline.embeddings import SAME_PERSON, embeddings_of, network_is_here
from facerec.pipeline.photo_store import PhotoStore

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
    if not (others and network_is_here()):
        return None
    person = embeddings_of(store, [(other.digest, other.points) for other in others]).mean(axis=0)
    faces = embeddings_of(store, [(photo.digest, points) for points in photo.detected or ()])
    gaps = np.linalg.norm(faces - person, axis=1)
    return int(gaps.argmin()) if gaps.min() < SAME_PERSON else None


def _central(photo: Photo) -> int | None:
    """One that is near the middle, far nearer than any other, and not a small one behind."""
    faces, size = np.array(photo.detected), np.array([photo.width, photo.height])
    off_centre = np.linalg.norm(faces.mean(axis=1) / size - 0.5, axis=1)
    best, *rest = np.argsort(off_centre)
    alone = all(off_centre[other] > 2 * off_centre[best] + 0.1 for other in rest)
    large = face_size(faces[best]) > 0.6 * face_size(faces[0])
    return int(best) if off_centre[best] < 0.2 and alone and large else None
