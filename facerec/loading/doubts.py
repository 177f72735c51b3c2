"""Say which photos' points need a look, and why."""

from facerec._support.threads import Progress, no_progress
from facerec.faces.detector import find_detector
from facerec.faces.points import detect_faces
from facerec.faces.review import review_doubts
from facerec.faces.store import FaceStore
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo

MOST_SECOND_OPINIONS = 2000


def awaiting_second_opinion(collection: Collection) -> list[Photo]:
    """Give photos with given points that the detector has not seen."""
    return [p for p in collection.photos if p.given and p.detected is None and not p.reviewed]


def doubted_points(
    store: FaceStore, collection: Collection, progress: Progress = no_progress
) -> list[tuple[Photo, str]]:
    """Give the doubted photos and why. The detector is asked too, unless they are very many."""
    photos, waiting = dict(collection.by_id), awaiting_second_opinion(collection)
    if len(waiting) <= MOST_SECOND_OPINIONS and (detector := find_detector()):
        for batch in detect_faces(store, waiting, detector, [], progress):
            photos |= {photo.id: photo for photo in batch}
    unreviewed = [photo for photo in photos.values() if photo.points and not photo.reviewed]
    doubts = zip(unreviewed, review_doubts(unreviewed), strict=True)
    return [(photo, reason) for photo, reason in doubts if reason]
