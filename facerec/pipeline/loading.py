"""Read files into photos that are ready to train on: with their faces found and cut out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.threads import Progress, no_progress
from facerec.alignment.crops import Patch
from facerec.alignment.detector import Detector
from facerec.assets import find_detector
from facerec.limits import OWNER_LIMITS
from facerec.methods.network import Network
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Hints, Listing
from facerec.photos.containers.sources import list_path
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.importer import ImportedPhotos, WhileDecoded, read_listing
from facerec.photos.names.reading import NOBODY
from facerec.photos.photo import Photo
from facerec.pipeline import detection
from facerec.pipeline.bystanders import picked_faces
from facerec.pipeline.choice import obtain_assets
from facerec.pipeline.naming_by_faces import check_names
from facerec.pipeline.patch_maker import PatchMaker
from facerec.pipeline.patch_plan import PatchPlan
from facerec.pipeline.photo_store import PhotoStore
from facerec.settings import Align, Settings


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
    plan: PatchPlan
    download: bool
    is_unnamed: bool
    maker: PatchMaker = field(default_factory=PatchMaker)

    @lazy_property
    def detector(self) -> Detector | None:
        return find_detector(self.download)

    @property
    def is_costly(self) -> bool:
        return self.plan.is_costly

    def detail_needed(self, points_xy: Array) -> float | None:
        return self.plan.detail_needed(points_xy)

    def use(self, photo: Photo, image: DecodedPhoto) -> Photo:
        align = self.plan.settings.align
        # Small photos may turn out to be ready-made crops, for which few methods need points.
        may_wait = photo.is_small and align is Align.AUTO and not self.plan.needs_points
        wanted = not may_wait and detection.needs_detection(photo, align)
        if wanted and self.detector:
            photo = detection.with_detection(photo, image, self.detector, self.is_unnamed)
        patches = self.plan.of_photo(photo, detection.points_for(photo, align))
        self.loaded.save_patches(self.maker.make(image, patches))
        return photo


def read_photos(
    data: str | os.PathLike[str],
    progress: Progress = no_progress,
    hints: Hints | None = None,
    check: bool = False,
) -> ImportedPhotos:
    """Read a folder or an archive. Points are not detected: `Lab.from_path` does that as well.

    check: compare even a confident guess at the names with the faces, as training would.
    """
    listing = list_path(Path(data), OWNER_LIMITS, hints, progress)
    found = read_listing(listing, progress=progress)
    if (check or found.doubt) and not listing.hints.people:
        check_names(found, LoadedPhotos(found), progress)
    return found


def load_photos(
    listing: Listing,
    settings: Settings | None = None,
    progress: Progress = no_progress,
    download: bool = False,
    one_run: bool = False,
) -> LoadedPhotos:
    """download: whether missing model files may be downloaded.  one_run: as in `PatchPlan`."""
    loaded, settings = LoadedPhotos(), settings or Settings()
    if download:
        obtain_assets(settings, progress)
    plan = PatchPlan(settings, one_run)
    preparing = _Preparing(loaded, plan, download, listing.hints.people == NOBODY)
    loaded.found = found = read_listing(listing, progress, preparing)
    loaded.save_patches(preparing.maker.rest())

    def update(changed: Iterable[Photo]) -> None:
        by_id = {photo.id: photo for photo in changed}
        found.photos = [by_id.get(photo.id, photo) for photo in found.photos]

    def detect() -> None:
        while (waiting := detection.awaiting_detection(Collection(found.photos), settings)) and (
            detector := find_detector(download)
        ):
            update(chain(*detection.detect_faces(loaded, waiting, detector, plan, progress)))

    detect()
    # Beside a search of every photo for its face, checking even a confident guess costs little.
    searched_most = 2 * sum(photo.detected is not None for photo in found.photos) > len(
        found.photos
    )
    if not listing.hints.people and (found.doubt or searched_most or plan.method is Network):
        check_names(found, loaded, progress)
        detect()  # photos that have lost their names are searched for every face
    update(picked_faces(loaded, Collection(found.photos)))
    return loaded
