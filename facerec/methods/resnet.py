"""dlib's face-recognition ResNet (King, 2017) in 8 bits, built from its maker's file."""

import bz2
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.assets import RESNET
from facerec.errors import FacerecError
from facerec.inference.eight_bit import Bytes, EightBitGraph
from facerec.inference.graph import INPUT
from facerec.inference.running import run_graph

SIDE = 150
_MEAN_RGB = np.array([122.782, 117.001, 104.298])
_LAYER_TAG = re.compile(rb"\x01(\x05con_4|\x07affine_|\x04fc_2)")


class _Group(NamedTuple):
    """reach: the largest value that 8 bits hold between its blocks; inner_reach: within them."""

    channels: int
    blocks: int
    reach: float
    inner_reach: float


_GROUPS = (
    _Group(32, 3, reach=24, inner_reach=12),
    _Group(64, 4, reach=18, inner_reach=9),
    _Group(128, 3, reach=10, inner_reach=6),
    _Group(256, 3, reach=12, inner_reach=12),
    _Group(256, 1, reach=6, inner_reach=4),
)


def embeddings(faces: Array) -> Array:
    """(n, 128) for uint8 RGB faces (n, 150, 150, 3)."""
    return run_graph("dlib-resnet-2", _built, faces)


def _built() -> bytes:
    if not (source := RESNET.find()):
        raise FacerecError(f"This method needs {RESNET.title}. {RESNET.advice}.")
    return onnx_model(source.read_bytes())


def onnx_model(dlib_file: bytes) -> bytes:
    weights = _parameters(bz2.decompress(dlib_file) if dlib_file[:3] == b"BZh" else dlib_file)
    graph, side = EightBitGraph(), 35
    x = _first_layers(graph, *_convolution(weights, _GROUPS[0].channels, size=7))
    for group in _GROUPS:
        for block in range(group.blocks):
            halves = block == 0 and group is not _GROUPS[0]
            filters, biases = _convolution(weights, group.channels)
            stride, padding = (2, 0) if halves else (1, 1)
            y = graph.convolved(x, filters, biases, group.inner_reach, stride, padding)
            second = _convolution(weights, group.channels)
            y = graph.convolved(y, *second, group.inner_reach, padding=1, signed=True)
            if halves:  # the branches now differ in size, and dlib pads the smaller with zeros
                means = np.eye(*filters.shape[:2])[..., None, None] * np.full((2, 2), 0.25)
                x = graph.convolved(x, means, 0 * biases, group.reach, stride=2)
                y, side = graph.padded(y, 1 - side % 2), side // 2
            x = graph.added(x, y, group.reach)
    mean = graph.node("Flatten", graph.node("GlobalAveragePool", graph.as_floats(x)))
    return graph.finished(
        graph.node("MatMul", mean, graph.constant(next(weights).reshape(256, 128)))
    )


def _first_layers(graph: EightBitGraph, filters: Array, biases: Array) -> Bytes:
    """The fast kernels want channels in fours, so each 2×2 pixels become one of 12 channels.

    The 7×7 filters with a stride of 2 are then 4×4 filters with a stride of 1.
    """
    half = SIDE // 2
    squares = graph.node(
        "Transpose", graph.reshaped(INPUT, 0, half, 2, half, 6), perm=[0, 1, 3, 2, 4]
    )
    planes = graph.node("Transpose", graph.reshaped(squares, 0, half, half, 12), perm=[0, 3, 1, 2])
    even = np.pad(filters, [(0, 0), (0, 0), (0, 1), (0, 1)]).reshape(-1, 3, 4, 2, 4, 2)
    regrouped = even.transpose(0, 3, 5, 1, 2, 4).reshape(-1, 12, 4, 4)
    centred = biases - filters.sum(axis=(2, 3)) @ (_MEAN_RGB - 128) / 256
    x = graph.convolved(Bytes(planes, 1 / 256, 128), regrouped, centred, _GROUPS[0].inner_reach)
    return x._replace(name=graph.node("MaxPool", x.name, kernel_shape=[3, 3], strides=[2, 2]))


def _convolution(weights: Iterator[Array], channels: int, size: int = 3) -> tuple[Array, Array]:
    """Its filters and biases, with the affine layer after it folded in:  γ (W x + b) + β."""
    own, (gamma, beta) = next(weights), next(weights).reshape(2, channels).astype(float)
    filters = own[:-channels].reshape(channels, -1, size, size) * gamma[:, None, None, None]
    return filters, own[-channels:] * gamma + beta


def _parameters(dlib_file: bytes) -> Iterator[Array]:
    """Each layer's, from input to output. After its tag come a version, four sizes and floats."""
    at = 0
    while tag := _LAYER_TAG.search(dlib_file, at):
        at, numbers = tag.end(), []
        for _ in range(7 if tag[1].endswith(b"fc_2") else 5):  # fc_2 starts with two sizes more
            length = dlib_file[at] & 0x0F
            numbers.append(int.from_bytes(dlib_file[at + 1 : at + 1 + length], "little"))
            at += 1 + length
        values = np.frombuffer(dlib_file, "<f4", int(np.prod(numbers[-4:])), at)
        at += values.nbytes
        yield values
