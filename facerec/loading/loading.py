"""Read files into photos that are ready to train on, with their faces found and cut out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from pathlib import Path

from facerec._support.threads import Progress, no_progress
from facerec.faces import points
from facerec.faces.detector import find_detector
from facerec.faces.patches import PatchKey, Recipe, keys_of
from facerec.faces.points import Align
from facerec.faces.store import FaceStore, make_patches
from facerec.limits import OWNER_LIMITS
from facerec.loading.bystanders import picked_faces
from facerec.loading.expected_method import needs_points, obtain_assets, recipes_for
from facerec.loading.exports import check_manifest
from facerec.loading.name_checks import check_names
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import Hints, Listing
from facerec.photos.containers.sources import list_path
from facerec.photos.importer import ImportedPhotos, read_listing
from facerec.photos.names.naming import NOBODY
from facerec.photos.photo import Photo
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.settings import Settings


@dataclass
class LoadedPhotos(FaceStore):
    """This keeps the patches in memory, by their photo's digest. The originals stay on disk."""

    found: ImportedPhotos = field(default_factory=ImportedPhotos)
    patches_of: dict[str, dict[PatchKey, bytes]] = field(default_factory=dict)

    def original(self, digest: str) -> bytes:
        return self.found.original(digest)

    def saved_patches(self, wanted: Sequence[PatchKey]) -> dict[PatchKey, bytes]:
        kept = ((key, self.patches_of.get(key.digest, {}).get(key)) for key in wanted)
        return {key: content for key, content in kept if content}

    def save_patches(self, made: dict[PatchKey, bytes]) -> None:
        for key, content in made.items():
            self.patches_of.setdefault(key.digest, {})[key] = content

    def update(self, changed: Iterable[Photo]) -> None:
        by_id = {photo.id: photo for photo in changed}
        self.found.photos = [by_id.get(photo.id, photo) for photo in self.found.photos]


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
    found = read_listing(listing, progress)
    check_manifest(found.manifest)
    if (check or found.doubt) and not listing.hints.people:
        check_names(found, LoadedPhotos(found), progress)
    return found


def load_photos(
    listing: Listing,
    settings: Settings | None = None,
    progress: Progress = no_progress,
    download: bool = False,
    more_recipes: Sequence[Recipe] = (),
) -> LoadedPhotos:
    """Read the photos, find their points, and make their patches while each is decoded.

    download: whether missing model files may be downloaded.
    more_recipes: what to make of each photo beside what the settings need.
    """
    loaded, settings = LoadedPhotos(), settings or Settings()
    if download:
        obtain_assets(settings, progress)
    align, always_needs_points = settings.align, needs_points(settings)
    recipes = list(dict.fromkeys([*recipes_for(settings), *more_recipes]))
    get_detector = cache(partial(find_detector, download))

    def prepare(photo: Photo, image: DecodedPhoto) -> Photo:
        # Small photos may turn out to be ready-made crops, for which few methods need points.
        may_wait = photo.is_small and align is Align.AUTO and not always_needs_points
        if not may_wait and points.needs_detection(photo, align) and (detector := get_detector()):
            photo = points.with_detection(photo, image, detector, listing.hints.people == NOBODY)
        keys = keys_of(photo, points.points_for(photo, align), recipes)
        loaded.save_patches(make_patches(image, keys))
        return photo

    def detect_the_rest() -> None:
        while (
            waiting := points.awaiting_detection(
                Collection(found.photos), align, always_needs_points
            )
        ) and (detector := get_detector()):
            loaded.update(chain(*points.detect_faces(loaded, waiting, detector, recipes, progress)))

    loaded.found = found = read_listing(listing, progress, prepare, is_slow=always_needs_points)
    check_manifest(found.manifest)
    detect_the_rest()
    # Beside a search of every photo for its face, checking even a confident guess costs little.
    searched_most = 2 * sum(p.detected is not None for p in found.photos) > len(found.photos)
    if not listing.hints.people and (found.doubt or searched_most or always_needs_points):
        check_names(found, loaded, progress)
        detect_the_rest()  # photos that have lost their names are searched for every face
    loaded.update(picked_faces(loaded, Collection(found.photos)))
    return loaded
