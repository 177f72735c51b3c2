"""Run the user's own network, if it takes a 112×112 face and gives an embedding as ArcFace does."""

import hashlib
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec._support.files import appearing_whole
from facerec.errors import FacerecError
from facerec.home import home
from facerec.limits import GB, byte_size
from facerec.networks.running import open_session
from facerec.photos.output_paths import safe_file_name

SIDE = 112
LARGEST_FILE = 1 * GB
_LENGTHS = range(2, 4097)
_INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(uint8)": np.uint8,
}
_REARRANGING = {"Identity", "Cast", "Transpose"}
_SCALING = {"Sub", "Add", "Mul", "Div"}


@dataclass(frozen=True)
class ArcFace:
    """This is a network that has been opened and tried.

    scales_itself: whether it takes pixels from 0 to 255. The others take them from -1 to 1.
    """

    sha256: str
    session: Any
    input_name: str
    input_type: type
    channels_first: bool
    scales_itself: bool

    def embeddings(self, faces: Array) -> Array:
        """Give an embedding for each uint8 RGB face (n, 112, 112, 3)."""
        pixels = faces if self.scales_itself else faces / 127.5 - 1
        pixels = pixels.transpose(0, 3, 1, 2) if self.channels_first else pixels
        # One at a time, as many files fix the size of the batch.
        batches: Array = np.ascontiguousarray(pixels[:, None], self.input_type)
        rows = [self.session.run(None, {self.input_name: one})[0].ravel() for one in batches]
        return np.array(rows, np.float32)


def open_network(path: str) -> ArcFace:
    """Give the network in a file. It is read again only when the file has changed."""
    if not os.path.isfile(path):
        raise FacerecError(f"The network {Path(path).name} is not a file, or has been moved.")
    status = os.stat(path)
    if status.st_size > LARGEST_FILE:
        raise FacerecError(f"A network's file can be {byte_size(LARGEST_FILE)} at most.")
    return _opened(Path(path).absolute(), status.st_mtime_ns, status.st_size)


def install(name: str, content: bytes) -> Path:
    """Check a network, and keep a copy of it in the user's data folder."""
    path = home() / "networks" / read_network(content, name).sha256[:16] / safe_file_name(name)
    with appearing_whole(path) as partial:
        partial.write_bytes(content)
    return path


@lru_cache(2)
def _opened(path: Path, modified: int, size: int) -> ArcFace:
    try:
        return read_network(path.read_bytes(), path.name)
    except OSError as error:
        raise FacerecError(f"{path.name} cannot be read ({error.strerror}).") from error


def read_network(content: bytes, name: str) -> ArcFace:
    """Open a network and try it on two pictures, so that a wrong file is refused at once."""
    try:
        network = _network_in(content)
        trial = np.random.default_rng(0).integers(0, 256, (2, SIDE, SIDE, 3), np.uint8)
        first, second = network.embeddings(trial)
    except FacerecError as problem:
        raise FacerecError(f"{name} is not an ArcFace-style network: {problem}.") from None
    except Exception as error:  # protobuf and the runtime each have their own
        raise FacerecError(f"{name} is damaged, or is not an ONNX file that can run.") from error
    if len(first) not in _LENGTHS or not np.isfinite(first).all() or (first == second).all():
        raise FacerecError(
            f"{name} is not an ArcFace-style network: it must give 2 to {_LENGTHS[-1]:,} numbers "
            "that differ from face to face."
        )
    return network


def _network_in(content: bytes) -> ArcFace:
    import onnx

    model = onnx.load_from_string(content)
    graph = model.graph
    if any(map(onnx.external_data_helper.uses_external_data, graph.initializer)):
        raise FacerecError("its weights are in another file, and it must hold them itself")
    used = {name for node in graph.node for name in node.input}
    for unused in [each for each in graph.input if each.name not in used]:
        graph.input.remove(unused)  # converters leave such inputs behind
    session = open_session(model.SerializeToString())
    inputs = session.get_inputs()
    if len(inputs) != 1 or inputs[0].type not in _INPUT_TYPES:
        raise FacerecError("it must take one picture and nothing else")
    name, shape, input_type = inputs[0].name, inputs[0].shape, _INPUT_TYPES[inputs[0].type]
    channels_first = _fits(shape, (1, 3, SIDE, SIDE))
    if not (channels_first or _fits(shape, (1, SIDE, SIDE, 3))):
        sizes = "×".join(str(size) if isinstance(size, int) else "any" for size in shape)
        raise FacerecError(f"it must take one RGB face of {SIDE}×{SIDE}, but takes {sizes}")
    scales_itself = input_type is np.uint8 or _first_operation(graph, name) in _SCALING
    digest = hashlib.sha256(content).hexdigest()
    return ArcFace(digest, session, name, input_type, channels_first, scales_itself)


def _fits(declared: list[Any], shape: tuple[int, ...]) -> bool:
    return len(declared) == len(shape) and all(
        size == wanted or not isinstance(size, int)
        for size, wanted in zip(declared, shape, strict=True)
    )


def _first_operation(graph: Any, tensor: str) -> str:
    """Name the first operation that changes the input's values."""
    for node in graph.node:
        if tensor in node.input:
            if node.op_type not in _REARRANGING:
                return node.op_type
            tensor = node.output[0]
    return ""
