"""Run dlib's face-recognition ResNet (King, 2017), built from its maker's file."""

import bz2
import re
from collections.abc import Iterator

import numpy as np

from facerec._support.arrays import Array
from facerec.networks.assets import RESNET
from facerec.networks.graph import INPUT, Graph
from facerec.networks.running import run_graph

SIDE = 150
_MEAN_RGB = np.array([122.782, 117.001, 104.298])
_LAYER_TAG = re.compile(rb"\x01(\x05con_4|\x07affine_|\x04fc_2)")
# The channels and the number of blocks in each stage. Each later stage starts by halving the size.
_STAGES = (32, 3), (64, 4), (128, 3), (256, 3), (256, 1)


def embeddings(faces: Array) -> Array:
    """Give (n, 128) embeddings for uint8 RGB faces (n, 150, 150, 3)."""
    return run_graph("dlib-resnet", "3", lambda: onnx_model(RESNET.read()), faces)


def onnx_model(dlib_file: bytes) -> bytes:
    weights = _parameters(bz2.decompress(dlib_file) if dlib_file[:3] == b"BZh" else dlib_file)
    graph = Graph()

    def convolved(x: str, channels: int, size: int = 3, stride: int = 1) -> str:
        """Add the next convolution, with the affine layer after it folded in:  γ (W x + b) + β."""
        own, (gamma, beta) = next(weights), next(weights).reshape(2, channels).astype(float)
        filters = own[:-channels].reshape(channels, -1, size, size) * gamma[:, None, None, None]
        parameters = graph.constant(filters), graph.constant(own[-channels:] * gamma + beta)
        padding = size // 2 if stride == 1 else 0
        return graph.node("Conv", x, *parameters, strides=[stride] * 2, pads=[padding] * 4)

    def padded(x: str, channels: int = 0, pixels: int = 0) -> str:
        pads = graph.constant([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64)
        return graph.node("Pad", x, pads)

    centred = graph.node("Sub", graph.as_floats(INPUT), graph.constant(_MEAN_RGB))
    x = graph.channels_first(graph.node("Div", centred, graph.constant(256)))
    x = graph.node("Relu", convolved(x, 32, size=7, stride=2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2])
    side, earlier_channels = 35, 32
    for stage, (channels, blocks) in enumerate(_STAGES):
        for block in range(blocks):
            halves = stage > 0 and block == 0
            y = graph.node("Relu", convolved(x, channels, stride=2 if halves else 1))
            y = convolved(y, channels)
            if halves:  # the branches now differ in size, and dlib pads the smaller with zeros
                x = graph.node("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
                x = padded(x, channels=channels - earlier_channels)
                y = padded(y, pixels=1 - side % 2)
                side, earlier_channels = side // 2, channels
            x = graph.node("Relu", graph.node("Add", x, y))
    mean = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    projection = graph.constant(next(weights).reshape(256, 128))
    return graph.finished(graph.node("MatMul", mean, projection))


def _parameters(dlib_file: bytes) -> Iterator[Array]:
    """Give each layer's parameters, from input to output.

    After a layer's tag come a version, four sizes and the floats.
    """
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
