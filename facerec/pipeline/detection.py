"""Which points align each photo, and finding those that are missing."""

from collections.abc import Iterator, Sequence

from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.alignment.affine import on_one_line
from facerec.alignment.crops import TEXTBOOK_FACE, Crop, Patch, cut_patch
from facerec.alignment.detector import Detector, main_face
from facerec.methods import METHODS, method_class
from facerec.photos.collection import Collection
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Photo, Points, as_points
from facerec.pipeline.photo_store import PhotoStore
from facerec.settings import Align

_SAVED_AT_ONCE = 64


def alignment_in_use(collection: Collection, align: Align) -> Align:
    """What AUTO comes to: NONE for ready-made crops, unless most have given points."""
    if align is not Align.AUTO:
        return align
    most_have_points = 2 * sum(bool(p.given) for p in collection.photos) > len(collection.photos)
    return Align.NONE if collection.crop_shape and not most_have_points else Align.BOTH


def points_for(photo: Photo, alignment: Align) -> Points | None:
    chosen = {Align.GIVEN: photo.given, Align.DETECT: photo.detected_points, Align.NONE: None}
    return chosen.get(alignment, photo.points)


def needs_detection(photo: Photo, alignment: Align) -> bool:
    wanted = alignment is Align.DETECT or (
        alignment in (Align.BOTH, Align.AUTO) and not photo.given
    )
    return wanted and photo.detected is None


def awaiting_detection(collection: Collection, align: Align) -> list[Photo]:
    alignment = alignment_in_use(collection, align)
    return [photo for photo in collection.photos if needs_detection(photo, alignment)]


def with_detection(photo: Photo, image: DecodedPhoto, detector: Detector) -> Photo:
    faces = detector.detect(image)
    return photo._replace(detected=tuple(as_points(xy, 2) for xy in faces), face=main_face(faces))


def face_crops() -> list[Crop]:
    """Every method's: all are cut while a photo is decoded anyway, so no change of method waits."""
    return list(dict.fromkeys([TEXTBOOK_FACE, *(method_class(name).crop for name in METHODS)]))


def face_patches(digest: str, points: Points | None) -> list[Patch]:
    usable = points and not on_one_line(points)
    return [Patch(digest, crop, points) for crop in face_crops() if usable and crop.uses_points]


def detect_faces(
    store: PhotoStore, photos: Sequence[Photo], detector: Detector, progress: Progress = no_progress
) -> Iterator[list[Photo]]:
    """The photos with their detections, in batches that can be stored as they come."""

    def look(photo: Photo) -> tuple[Photo, dict[Patch, bytes]]:
        image = store.decoded(photo.digest)
        seen = with_detection(photo, image, detector)
        wanted = [] if seen.given else face_patches(seen.digest, seen.points)
        return seen, {patch: cut_patch(image, patch) for patch in wanted}

    batch, made = [], {}
    for done, (photo, cut) in enumerate(in_parallel(look, photos, "Finding faces", progress), 1):
        batch.append(photo)
        made.update(cut)
        if len(batch) == _SAVED_AT_ONCE or done == len(photos):
            store.save_patches(made)
            yield batch
            batch, made = [], {}
