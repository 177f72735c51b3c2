"""Choose the points that align each photo, and find those that are missing."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

import numpy as np

from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.faces.detector import Detector, fills_frame, main_face, same_face
from facerec.faces.patches import PatchKey, Recipe, keys_of
from facerec.faces.store import FaceStore, make_patches
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo, Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto

_SAVED_AT_ONCE = 64


class Align(StrEnum):
    """This says which points align the faces."""

    AUTO = "auto"
    GIVEN = "given"
    DETECT = "detect"
    BOTH = "both"
    NONE = "none"


def alignment_in_use(collection: Collection, align: Align) -> Align:
    """Resolve AUTO: to NONE for ready-made crops, unless most have given points, or to BOTH."""
    if align is not Align.AUTO:
        return align
    return (
        Align.NONE if _may_be_crops(collection) and _faces_fill_frames(collection) else Align.BOTH
    )


def _may_be_crops(collection: Collection) -> bool:
    with_points = sum(bool(photo.trusted_given) for photo in collection.photos)
    return bool(collection.usual_shape) and 2 * with_points <= len(collection.photos)


def _faces_fill_frames(collection: Collection) -> bool:
    """Tell whether the faces fill their frames, judged on a sample of the photos.

    A face that is cut too tightly to be found, or has not been looked for, counts as filling it.
    """
    roomy = [
        photo.detected and not fills_frame(np.array(photo.detected[0]), photo.shape)
        for photo in collection.usual_sample
    ]
    return 2 * sum(map(bool, roomy)) <= len(roomy)


def points_for(photo: Photo, alignment: Align) -> Points | None:
    chosen = {Align.GIVEN: photo.given, Align.DETECT: photo.detected_points, Align.NONE: None}
    return chosen.get(alignment, photo.trusted_given or photo.detected_points)


def needs_detection(photo: Photo, alignment: Align) -> bool:
    wanted = alignment is Align.DETECT or (
        alignment in (Align.BOTH, Align.AUTO) and not photo.trusted_given
    )
    return wanted and photo.detected is None


def awaiting_detection(collection: Collection, align: Align, needs_points: bool) -> list[Photo]:
    """Give the photos that the detector has yet to see. Ask again once those are done.

    The first few may show that the photos are ready-made crops, which settles the rest.

    needs_points: whether the method needs points even in such crops.
    """
    alignment, wanted = alignment_in_use(collection, align), collection.photos
    if align is Align.AUTO and _may_be_crops(collection):
        if sample := [photo for photo in collection.usual_sample if photo.detected is None]:
            return sample
        if alignment is Align.NONE and not needs_points:
            wanted = tuple(photo for photo in wanted if photo.shape != collection.usual_shape)
        alignment = Align.BOTH
    return [
        photo for photo in wanted if needs_detection(photo, alignment) or _needs_full_search(photo)
    ]


def _needs_full_search(photo: Photo) -> bool:
    """Tell whether an unnamed photo has yet to be searched for its small faces."""
    return not photo.person and photo.detected is not None and not photo.searched


def with_detection(
    photo: Photo, image: DecodedPhoto, detector: Detector, full_search: bool = False
) -> Photo:
    """Give the photo with its faces. Any that were found before keep their places."""
    faces = detector.detect(image, bystanders=full_search)
    earlier = photo.detected or ()
    new = [xy for xy in faces if not any(same_face(xy, np.array(own)) for own in earlier)]
    return photo._replace(
        detected=(*earlier, *(as_points(xy, 2) for xy in new)),
        face=photo.face if earlier else main_face(faces),
        searched=full_search,
    )


def detect_faces(
    store: FaceStore,
    photos: Sequence[Photo],
    detector: Detector,
    recipes: Sequence[Recipe],
    progress: Progress = no_progress,
) -> Iterator[list[Photo]]:
    """Give the photos with their detections, in batches that can be stored as they come."""

    def look(photo: Photo) -> tuple[Photo, dict[PatchKey, bytes]]:
        image = store.decoded(photo.digest)
        seen = with_detection(photo, image, detector, full_search=not photo.person)
        had_points = points_for(photo, Align.BOTH)
        keys = [] if had_points else keys_of(seen, seen.detected_points, recipes)
        return seen, make_patches(image, [key for key in keys if key.points])

    batch, made = [], {}
    for done, (photo, cut) in enumerate(in_parallel(look, photos, "Finding faces", progress), 1):
        batch.append(photo)
        made.update(cut)
        if len(batch) == _SAVED_AT_ONCE or done == len(photos):
            store.save_patches(made)
            yield batch
            batch, made = [], {}
