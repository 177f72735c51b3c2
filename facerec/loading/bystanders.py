"""Pick the named person's face in a photo that shows several."""

import numpy as np

from facerec._support.arrays import unit_rows
from facerec._support.threads import in_parallel, no_progress
from facerec.evaluation.impostors import DIFFERENT_PHOTOS
from facerec.faces.detector import central_face
from facerec.faces.embeddings import SAME_PERSON, embeddings_of, network_is_here
from facerec.faces.store import FaceStore
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo

_OTHERS_ASKED = 10


def picked_faces(store: FaceStore, collection: Collection) -> list[Photo]:
    """Give the waiting photos whose face can be told, with `face` set. They stay unreviewed."""
    waiting = [
        photo
        for photo in collection.photos
        if photo.person and not (photo.points or photo.reviewed) and photo.detected
    ]

    def pick(photo: Photo) -> Photo:
        others = [other for other in collection.by_person[photo.person] if other.points]
        return photo._replace(face=_own_face(store, photo, others[:_OTHERS_ASKED]))

    picked = in_parallel(pick, waiting, "Picking faces", no_progress)
    return [photo for photo in picked if photo.face is not None]


def _own_face(store: FaceStore, photo: Photo, others: list[Photo]) -> int | None:
    """Give the face that is like the person's others, or else a central one that could be."""
    detected = photo.detected or ()
    central = central_face(list(np.array(detected)), photo.width, photo.height)
    if not (others and network_is_here()):
        return central
    own = unit_rows(embeddings_of(store, [(other.digest, other.points) for other in others]))
    faces = unit_rows(embeddings_of(store, [(photo.digest, points) for points in detected]))
    cosines = faces @ unit_rows(own.mean(axis=0, keepdims=True))[0]
    if cosines.max() > SAME_PERSON:
        return int(cosines.argmax())
    return central if central is not None and cosines[central] > DIFFERENT_PHOTOS else None
