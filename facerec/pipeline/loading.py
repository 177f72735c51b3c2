"""Read files into photos that are ready to train on: with their faces found and cut out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from facerec._support.arrays import Array
from facerec._support.threads import Progress, no_progress
from facerec.alignment.crops import THUMBNAIL, Crop, CropKind, Patch, cut_patch, detail_needed
from facerec.assets import find_detector
from facerec.photos.collection import Collection
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.importer import ImportedPhotos, WhileDecoded, read_listing
from facerec.photos.photo import Photo
from facerec.photos.sources import Listing
from facerec.pipeline import detection
from facerec.pipeline.photo_store import PhotoStore
from facerec.settings import Align


@dataclass
class LoadedPhotos(PhotoStore):
    """Its patches are in memory, by their photo's digest; the originals stay where they are."""

    found: ImportedPhotos = field(default_factory=ImportedPhotos)
    patches_of: dict[str, dict[Patch, bytes]] = field(default_factory=dict)

    def original(self, digest: str) -> bytes:
        return self.found.original(digest)

    def saved_patches(self, wanted: Sequence[Patch]) -> dict[Patch, bytes]:
        kept = ((patch, self.patches_of.get(patch.digest, {}).get(patch)) for patch in wanted)
        return {patch: content for patch, content in kept if content}

    def save_patches(self, made: dict[Patch, bytes]) -> None:
        for patch, content in made.items():
            self.patches_of.setdefault(patch.digest, {})[patch] = content


@dataclass
class _Preparing(WhileDecoded):
    loaded: LoadedPhotos
    align: Align
    download: bool

    def detail_needed(self, points_xy: Array) -> float | None:
        return detail_needed(points_xy, detection.face_crops())

    def use(self, photo: Photo, image: DecodedPhoto) -> Photo:
        # Small photos wait: they may turn out to be ready-made crops, and are cheap to reopen.
        wanted = not photo.is_small and detection.needs_detection(photo, self.align)
        if wanted and (detector := find_detector(self.download)):
            photo = detection.with_detection(photo, image, detector)
        patches = detection.face_patches(photo.digest, detection.points_for(photo, self.align))
        if not photo.is_small:
            patches.append(Patch(photo.digest, Crop(CropKind.PLAIN)))
        elif not patches:
            patches.append(Patch(photo.digest, Crop(CropKind.PLAIN, (photo.height, photo.width))))
        patches.append(Patch(photo.digest, THUMBNAIL))
        self.loaded.save_patches({patch: cut_patch(image, patch) for patch in patches})
        return photo


def load_photos(
    listing: Listing,
    align: Align = Align.AUTO,
    stored: Sequence[Photo] = (),
    progress: Progress = no_progress,
    download: bool = False,
) -> LoadedPhotos:
    """download: whether the detector may be downloaded, should a photo need it."""
    loaded = LoadedPhotos()
    loaded.found = found = read_listing(
        listing, stored, progress, _Preparing(loaded, align, download)
    )
    waiting = detection.awaiting_detection(Collection(found.photos), align)
    if waiting and (detector := find_detector(download)):
        batches = detection.detect_faces(loaded, waiting, detector, progress)
        seen = {photo.id: photo for batch in batches for photo in batch}
        found.photos = [seen.get(photo.id, photo) for photo in found.photos]
    return loaded
