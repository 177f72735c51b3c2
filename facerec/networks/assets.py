"""Find, check and download the files that cannot ship with the project."""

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
from facerec._support.threads import Progress, no_progress
from facerec.errors import CancelledError, FacerecError
from facerec.home import home
from facerec.limits import MB
from facerec.networks.running import runtime_problem

_MAX_BYTES = 30 * MB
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
    unpacked_sha256: str | None = None  # of the file without its last ending, which serves as well
    is_network: bool = True

    def is_genuine(self, content: bytes) -> bool:
        digest = hashlib.sha256(self.digested_part(content)).hexdigest()
        return digest in (self.sha256, self.unpacked_sha256)

    def unchecked_copies(self) -> list[Path]:
        """Give the files of its name in the FACEREC_ASSETS folders and among earlier downloads."""
        folders = [*os.environ.get("FACEREC_ASSETS", "").split(os.pathsep), str(home() / "assets")]
        names = [self.file_name]
        if self.unpacked_sha256:
            names.append(Path(self.file_name).stem)
        paths = (Path(folder, name).expanduser() for folder in folders if folder for name in names)
        return [path.absolute() for path in paths if path.is_file()]

    @property
    def obstacle(self) -> str | None:
        """This says why the file would be of no use on this computer."""
        return runtime_problem() if self.is_network else None

    def find(self) -> Path | None:
        """Give a copy on this machine, if there is one and it can be used."""
        for path in self.unchecked_copies():
            if _is_genuine_file(self, path, path.stat().st_mtime_ns) and not self.obstacle:
                return path
        return None

    def read(self) -> bytes:
        """Give the content of a copy that is already on this machine."""
        if not (path := self.find()):
            raise FacerecError(f"This method needs {self.title}. {self.advice}.")
        return path.read_bytes()

    def fetch(self, progress: Progress = no_progress) -> Path:
        if self.obstacle:
            raise FacerecError(f"{self.obstacle}.")
        return self.find() or self.install(self._download(progress))

    def obtain(self, download: bool, progress: Progress = no_progress) -> Path | None:
        """Give the file, downloading it if that is allowed, or else None.

        A failed download is not tried again for a while, so nobody waits for it twice.
        """
        if (found := self.find()) or not download:
            return found
        with _downloading:
            try:
                return None if self.download_problem else self.fetch(progress)
            except CancelledError:
                raise
            except FacerecError as problem:
                _failures[self] = time.monotonic(), str(problem)
                return None

    @property
    def advice(self) -> str:
        problem = self.download_problem or f"It is published at {self.url}"
        return self.obstacle or f"{problem} Put it in a folder named in FACEREC_ASSETS"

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

    def _download(self, progress: Progress) -> bytes:
        import http.client
        import ssl
        from urllib.request import urlopen

        import certifi

        trusted = ssl.create_default_context()  # the system's, for a campus's own proxy
        trusted.load_verify_locations(certifi.where())
        try:
            with urlopen(self.url, timeout=_TIMEOUT_SECONDS, context=trusted) as response:
                content, size = bytearray(), int(response.headers.get("Content-Length") or 0)
                while len(content) < _MAX_BYTES and (part := response.read(256 * 1024)):
                    content += part
                    total = max(size, len(content))
                    progress(
                        f"Downloading {self.title}, kB", len(content) // 1000, total // 1000 or 1
                    )
                return bytes(content)
        except (OSError, http.client.HTTPException) as error:
            raise FacerecError(
                f"Could not download {self.title} ({getattr(error, 'reason', error)}). "
                f"It is published at {self.url}"
            ) from error


@cache
def _is_genuine_file(asset: Asset, path: Path, modified: int) -> bool:
    return asset.is_genuine(path.read_bytes())


def _orl_photos(content: bytes) -> bytes:
    """Join the PGM files in numeric order, since copies of the zip differ in everything else."""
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
    is_network=False,
)
YUNET = Asset(
    "the YuNet face detector",
    "face_detection_yunet_2023mar.onnx",
    "https://huggingface.co/opencv/face_detection_yunet/resolve/"
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = Asset(
    "the SFace network",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "https://huggingface.co/opencv/face_recognition_sface/resolve/main/"
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
RESNET = Asset(
    "dlib's network",
    "dlib_face_recognition_resnet_model_v1.dat.bz2",
    "https://github.com/davisking/dlib-models/raw/fd81b6308a6a73d4ce08859eb2f4b628a21e27a2/"
    "dlib_face_recognition_resnet_model_v1.dat.bz2",
    "abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a",
    unpacked_sha256="55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
)
