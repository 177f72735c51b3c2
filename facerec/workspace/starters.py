"""Build the workspaces that are copied: the empty one, the samples and the host's own."""

import secrets
import threading
from collections import defaultdict
from pathlib import Path

from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.loading.expected_method import recipes_for_the_app
from facerec.loading.loading import load_photos
from facerec.networks.assets import ORL
from facerec.photos.containers.sources import list_path, list_uploads
from facerec.samples.drawn import sample_files
from facerec.settings import Settings
from facerec.workspace import edits, rows
from facerec.workspace.adding import add_import
from facerec.workspace.folder import FIRST_NAME
from facerec.workspace.store import SAMPLE_NAMES, Workspace

_SAMPLE_SETTINGS = Settings("eigenfaces")


class Starters:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._built: dict[str | None, Path] = {}
        self._building: dict[str | None, threading.Lock] = defaultdict(threading.Lock)

    def get(self, source: str | None) -> Path:
        """Give the file for None (empty), "sample", "orl", or the path of a folder or a zip."""
        with self._building[source]:
            if source not in self._built:
                path = self._folder / f"{secrets.token_hex(8)}.sqlite"
                self._built[source] = _build(path, source).path
            return self._built[source]


def _build(path: Path, source: str | None) -> Workspace:
    if source is None:
        return Workspace.create(path, FIRST_NAME)
    if source == "sample":
        listing = list_uploads(sample_files().items(), OWNER_LIMITS)
    else:
        listing = list_path(ORL.fetch() if source == "orl" else Path(source), OWNER_LIMITS)
    # The first visitor waits for the sample, so the network's features are left until asked for.
    loaded = load_photos(
        listing,
        _SAMPLE_SETTINGS if source == "sample" else None,
        more_recipes=recipes_for_the_app(),
    )
    found = loaded.found
    if not found.photos:
        raise FacerecError("The starting gallery holds no photos.")
    name = SAMPLE_NAMES.get(source) or (found.manifest.name if found.manifest else "Shared gallery")
    workspace = Workspace.create(path, name)
    add_import(workspace, loaded)
    if source == "sample":  # its points are exact
        edits.accept(workspace, workspace.collection().photos)
    with workspace.writing() as db:
        rows.write_meta(db, sample=source if source in SAMPLE_NAMES else "")
        if source in SAMPLE_NAMES:
            rows.write_settings(db, _SAMPLE_SETTINGS)
    return workspace
