"""Find, check and download the two files that cannot ship with the project."""

import hashlib
import io
import os
import re
import threading
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from facerec._support.files import appearing_whole
from facerec.alignment.detector import Detector
from facerec.errors import FacerecError
from facerec.home import home
from facerec.limits import MB

_MAX_BYTES = 20 * MB
_TIMEOUT_SECONDS = 10
_RETRY_SECONDS = 600
_downloading = threading.Lock()
_failures: dict["Asset", tuple[float, str]] = {}


@dataclass(frozen=True)
class Asset:
    title: str
    file_name: str
    url: str
    sha256: str
    digested_part: Callable[[bytes], bytes] = bytes

    def is_genuine(self, content: bytes) -> bool:
        return hashlib.sha256(self.digested_part(content)).hexdigest() == self.sha256

    def unchecked_copies(self) -> list[Path]:
        """In the FACEREC_ASSETS folders, and among earlier downloads."""
        folders = [*os.environ.get("FACEREC_ASSETS", "").split(os.pathsep), str(home() / "assets")]
        paths = (Path(folder, self.file_name).expanduser() for folder in folders if folder)
        return [path.absolute() for path in paths if path.is_file()]

    def find(self) -> Path | None:
        for path in self.unchecked_copies():
            if _is_genuine_file(self, path, path.stat().st_mtime_ns):
                return path
        return None

    def fetch(self) -> Path:
        return self.find() or self.install(self._download())

    def obtain(self, download: bool) -> Path | None:
        """A failed download is not tried again for a while, so nobody waits for it twice."""
        if (found := self.find()) or not download:
            return found
        with _downloading:
            try:
                return None if self.download_problem else self.fetch()
            except FacerecError as problem:
                _failures[self] = time.monotonic(), str(problem)
                return None

    @property
    def advice(self) -> str:
        problem = self.download_problem or f"It is published at {self.url}"
        return f"{problem} Put it in a folder named in FACEREC_ASSETS"

    @property
    def download_problem(self) -> str | None:
        when, problem = _failures.get(self, (0, None))
        return problem if time.monotonic() - when < _RETRY_SECONDS else None

    def install(self, content: bytes) -> Path:
        if not self.is_genuine(content):
            raise FacerecError(
                f"That is not {self.title} ({self.file_name}): its checksum differs."
            )
        target = home() / "assets" / self.file_name
        with appearing_whole(target) as partial:
            partial.write_bytes(content)
        return target

    def _download(self) -> bytes:
        import http.client
        import urllib.request

        try:
            with urllib.request.urlopen(self.url, timeout=_TIMEOUT_SECONDS) as response:
                return response.read(_MAX_BYTES)
        except (OSError, http.client.HTTPException) as error:
            raise FacerecError(
                f"Could not download {self.title} ({getattr(error, 'reason', error)}). "
                f"It is published at {self.url}"
            ) from error


@cache
def _is_genuine_file(asset: Asset, path: Path, modified: int) -> bool:
    return asset.is_genuine(path.read_bytes())


def _orl_photos(content: bytes) -> bytes:
    """The PGM files in numeric order: copies of the zip differ in everything else."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            numbered = {
                (int(match[1]), int(match[2])): member
                for member in archive.infolist()
                if (match := re.search(r"\bs(\d+)/(\d+)\.pgm$", member.filename))
                and member.file_size < MB
            }
            return b"".join(archive.read(numbered[key]) for key in sorted(numbered)[:400])
    except zipfile.BadZipFile:
        return b""


ORL = Asset(
    "the ORL faces",
    "att_faces.zip",
    "https://www.cl.cam.ac.uk/research/dtg/attarchive/pub/data/att_faces.zip",
    "d81dc0ce1b7cae73897b46ab3d4d0ee2d1ff72f033819ec7c2a184dbba14a58f",
    _orl_photos,
)
YUNET = Asset(
    "the YuNet face detector",
    "face_detection_yunet_2023mar.onnx",
    "https://huggingface.co/opencv/face_detection_yunet/resolve/"
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)


def find_detector(download: bool = False) -> Detector | None:
    model = YUNET.obtain(download)
    return _detector(model) if model else None


@cache
def _detector(model: Path) -> Detector:
    return Detector(model)
