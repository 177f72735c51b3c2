"""dlib's face-recognition ResNet (King, 2017) as an ONNX graph, built from its maker's file."""

import bz2
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec.assets import RESNET
from facerec.errors import FacerecError
from facerec.inference import session

SIDE = 150
_MEAN_RGB = np.array([122.782, 117.001, 104.298])
_GROUPS = (32, 3), (64, 4), (128, 3), (256, 3), (256, 1)  # channels, residual blocks
_LAYER_TAG = re.compile(rb"\x01(\x05con_4|\x07affine_|\x04fc_2)")


def embeddings(faces: Array) -> Array:
    """(n, 128) for RGB faces (n, 150, 150, 3) from 0 to 255."""
    if not (source := RESNET.find()):
        raise FacerecError(f"This method needs {RESNET.title}. {RESNET.advice}.")
    network = session("dlib-resnet-1", source, onnx_model)
    return network.run(None, {"faces": np.ascontiguousarray(faces, np.float32)})[0]


def onnx_model(dlib_file: bytes) -> bytes:
    graph = _Graph(_parameters(bz2.decompress(dlib_file) if dlib_file[:3] == b"BZh" else dlib_file))
    centred = graph.node("Sub", "faces", graph.constant(_MEAN_RGB))
    x = graph.node(
        "Transpose", graph.node("Div", centred, graph.constant(256.0)), perm=[0, 3, 1, 2]
    )
    x = graph.node("Relu", graph.convolution(x, 32, size=7, stride=2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2])
    shape = np.array([32, 35, 35])  # channels, height, width
    for group, (channels, blocks) in enumerate(_GROUPS):
        for block in range(blocks):
            halves = group > 0 and block == 0
            y = graph.node("Relu", graph.convolution(x, channels, stride=2 if halves else 1))
            y = graph.convolution(y, channels)
            if halves:  # the branches may now differ in size, and dlib pads the smaller
                x = graph.node("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
                pooled, strided = (
                    np.r_[shape[0], shape[1:] // 2],
                    np.r_[channels, (shape[1:] - 1) // 2],
                )
                shape = np.maximum(pooled, strided)
                x, y = graph.padded(x, shape - pooled), graph.padded(y, shape - strided)
            x = graph.node("Relu", graph.node("Add", y, x))
    x = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    return graph.finished(
        graph.node("MatMul", x, graph.constant(next(graph.weights).reshape(256, 128)))
    )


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


class _Graph:
    def __init__(self, weights: Iterator[Array]) -> None:
        import onnx

        self.weights, self._onnx = weights, onnx
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def constant(self, values: Any, dtype: type = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.array(values, dtype), name))
        return name

    def node(self, operation: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operation, inputs, [name], **attributes))
        return name

    def convolution(self, x: str, channels: int, size: int = 3, stride: int = 1) -> str:
        """With the affine layer after it folded in:  γ (W x + b) + β."""
        own, (gamma, beta) = (
            next(self.weights),
            next(self.weights).reshape(2, channels).astype(float),
        )
        filters = own[:-channels].reshape(channels, -1, size, size) * gamma[:, None, None, None]
        parameters = self.constant(filters), self.constant(own[-channels:] * gamma + beta)
        padding = size // 2 if stride == 1 else 0
        return self.node("Conv", x, *parameters, strides=[stride] * 2, pads=[padding] * 4)

    def padded(self, x: str, at_end: Array) -> str:
        pads = np.r_[np.zeros(5), at_end]
        return self.node("Pad", x, self.constant(pads, np.int64)) if at_end.any() else x

    def finished(self, output: str) -> bytes:
        helper, real = self._onnx.helper, self._onnx.TensorProto.FLOAT
        faces = helper.make_tensor_value_info("faces", real, ["n", SIDE, SIDE, 3])
        embeddings = helper.make_tensor_value_info(output, real, ["n", 128])
        graph = helper.make_graph(
            self._nodes, "dlib_resnet", [faces], [embeddings], self._constants
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        return model.SerializeToString()
