"""Load the arrays in .mat, .npy and .npz files, within the limits and without unpickling."""

import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.photos.containers.listing import Listing, SourceFile
from facerec.photos.unreadable import known_cause

_MATLAB_SECONDS = 60
_MOST_ARRAYS = 1000
_OVER_LIMIT = "its arrays are over the limit for one file"


class NamedArray(NamedTuple):
    """This is one array of a file. Its `variable` is empty in a .npy, which holds only one."""

    path: str
    variable: str
    values: Array

    @property
    def file_stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.variable or self.file_stem

    @property
    def from_matlab(self) -> bool:
        return self.path.lower().endswith(".mat")


def is_array_file(path: str) -> bool:
    return path.lower().endswith((".mat", ".npy", ".npz"))


def arrays_in(file: SourceFile, listing: Listing) -> list[NamedArray]:
    content = file.read()
    if cause := known_cause(file.path, content[:200]):
        raise FacerecError(cause)
    if file.path.lower().endswith(".mat"):
        content = _from_matlab(content, listing)
    try:
        if not content.startswith(b"PK"):
            return [NamedArray(file.path, "", np.load(io.BytesIO(content), allow_pickle=False))]
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = [member.file_size for member in archive.infolist()]
        if sum(sizes) > listing.limits.file_bytes or len(sizes) > _MOST_ARRAYS:
            raise FacerecError(_OVER_LIMIT)
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return [NamedArray(file.path, name, np.asarray(arrays[name])) for name in arrays]
    except FacerecError:
        raise
    except Exception as error:  # NumPy and zip each have their own
        if "pickle" in str(error):
            raise FacerecError(
                "it holds pickled objects, which could run code; save plain arrays"
            ) from error
        raise FacerecError("its arrays are damaged or cut short") from error


def _from_matlab(content: bytes, listing: Listing) -> bytes:
    """Give the file as an .npz."""
    if content.startswith(b"MATLAB 7.3"):
        raise FacerecError("it is in MATLAB's HDF5 format; save it again with the option -v7")
    script, limits = Path(__file__).with_name("matlab.py"), listing.limits
    command = [sys.executable, "-P", str(script), str(limits.file_bytes), str(limits.photos)]
    # Each thread of the maths library would count against the script's limit on memory.
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pipe, deadline = subprocess.PIPE, time.monotonic() + _MATLAB_SECONDS
    with tempfile.TemporaryFile() as given:
        given.write(content)
        given.seek(0)
        with subprocess.Popen(
            command, stdin=given, stdout=pipe, stderr=pipe, env=one_thread
        ) as child:
            try:
                while time.monotonic() < deadline:
                    listing.tick()
                    with suppress(subprocess.TimeoutExpired):
                        return _answer(*child.communicate(timeout=0.2), child.returncode)
            finally:
                child.kill()
    raise FacerecError("it takes too long to read")


def _answer(packed: bytes, complaint: bytes, status: int) -> bytes:
    if b"MemoryError" in complaint:
        raise FacerecError(_OVER_LIMIT)
    if status:
        raise FacerecError("it is no readable MATLAB file")
    return packed
