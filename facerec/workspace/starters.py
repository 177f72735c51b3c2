"""Workspaces that are built once per server and then copied: empty, the samples, the host's own."""

import atexit
import shutil
import tempfile
import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

from facerec._support.threads import Progress, no_progress
from facerec.assets import ORL, find_detector
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.photos.importer import read_listing
from facerec.photos.sources import list_path, list_uploads
from facerec.samples.drawn import sample_files
from facerec.workspace.adding import add_import
from facerec.workspace.folder import FIRST_NAME
from facerec.workspace.store import Workspace

SAMPLE_NAMES = {"sample": "Sample (synthetic)", "orl": "ORL faces"}

_built: dict[str | None, Path] = {}
_building: dict[str | None, threading.Lock] = defaultdict(threading.Lock)


def starter(source: str | None, progress: Progress = no_progress) -> Path:
    """source: None for an empty one, "sample", "orl", or the path of a folder or a zip."""
    with _building[source]:
        if source not in _built or not _built[source].exists():
            _built[source] = _build(source, progress)
        return _built[source]


def _build(source: str | None, progress: Progress) -> Path:
    _folder().mkdir(mode=0o700, exist_ok=True)  # some systems sweep their temporary folders
    path = Path(tempfile.mkdtemp(dir=_folder())) / "master.sqlite"
    if source is None:
        return Workspace.create(path, FIRST_NAME).path
    if source == "sample":
        listing = list_uploads(sample_files().items(), OWNER_LIMITS)
    else:
        listing = list_path(ORL.fetch() if source == "orl" else Path(source), OWNER_LIMITS)
    found = read_listing(listing, detector=find_detector(), progress=progress)
    if not found.photos:
        raise FacerecError("The starting gallery holds no photos.")
    name = SAMPLE_NAMES.get(source) or (found.manifest.name if found.manifest else "Shared gallery")
    workspace = Workspace.create(path, name, sample=source if source in SAMPLE_NAMES else None)
    add_import(workspace, found, progress=progress)
    return path


@cache
def _folder() -> Path:
    folder = tempfile.mkdtemp(prefix="facerec-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
