"""Run OpenCV's SFace (Zhong and others, 2021) in 8 bits, built from its maker's file.

The network is 27 convolutions, each followed by a PReLU, and then one projection to 128 numbers.
Keeping every activation in bytes makes it about four times as fast as it is in floats.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.networks.assets import SFACE
from facerec.networks.graph import INPUT, Graph
from facerec.networks.running import run_graph, runtime_version

SIDE = 112
# One scale for each channel of each convolution. `python -m benchmarks.sface_scales` writes it.
SCALES_FILE = Path(__file__).with_name("sface_scales.npy")
_ZERO_POINT = 128  # the byte b stands for  scale (b - 128)
_PIXEL_SCALE = 1 / 128
_MANY_CHANNELS = 256
_CONTRIB = "com.microsoft"


class Convolution(NamedTuple):
    """This is one convolution, with its batch normalisation folded in, and its PReLU's slopes."""

    filters: Array
    biases: Array
    slopes: Array
    stride: int

    @property
    def is_depthwise(self) -> bool:
        return self.filters.shape[1] == 1

    @property
    def attributes(self) -> dict[str, Any]:
        """These are the attributes of its ONNX node."""
        return {
            "group": len(self.filters) if self.is_depthwise else 1,
            "pads": [self.filters.shape[-1] // 2] * 4,
            "strides": [self.stride] * 2,
        }


class Weights(NamedTuple):
    """These are the network's layers. The projection has the shape (128, channels, 7, 7)."""

    convolutions: list[Convolution]
    projection: Array
    offset: Array


def embeddings(faces: Array) -> Array:
    """Give (n, 128) embeddings, not yet of unit length, for uint8 RGB faces (n, 112, 112, 3)."""

    import cv2

    def build() -> bytes:
        return quantised_graph(read_weights(SFACE.read()), np.load(SCALES_FILE))

    rgba = cv2.cvtColor(faces.reshape(-1, SIDE, 3), cv2.COLOR_RGB2RGBA)
    return run_graph("sface", _version(), build, rgba.reshape(-1, SIDE, SIDE, 4))


@cache
def _version() -> str:
    """Give the graph's version. Raise its first number whenever this module changes the graph."""
    return "3." + hashlib.sha256(SCALES_FILE.read_bytes()).hexdigest()[:8]


def quantised_graph(weights: Weights, scales: Array) -> bytes:
    """Write the network as an ONNX graph that works on bytes, with the channels last.

    ONNX has one scale for a whole tensor. So every tensor is given the scale 1, and each
    channel's real scale is folded into the weights that make it and those that read it.
    The graph takes a fourth channel and ignores it, since the runtime is faster on fours.
    """
    graph, x, side = Graph(channels=4), INPUT, SIDE
    coding = graph.constant(1), graph.constant(_ZERO_POINT, np.uint8)  # a scale and a zero point
    input_scales = np.full(3, _PIXEL_SCALE)
    ends = np.cumsum([len(layer.filters) for layer in weights.convolutions])
    for layer, output_scales in zip(
        weights.convolutions, np.split(scales.astype(float), ends[:-1]), strict=True
    ):
        if layer.is_depthwise:
            filters = layer.filters * input_scales[:, None, None, None]
        else:
            filters = layer.filters * input_scales[:, None, None]
            filters = np.pad(filters, [(0, 0), (0, -filters.shape[1] % 4), (0, 0), (0, 0)])
        whole_filters, filter_scales = _quantised(filters, layer.is_depthwise)
        x = graph.node(
            "QLinearConv",
            x,
            *coding,
            graph.constant(whole_filters, np.int8),
            graph.constant(filter_scales / output_scales),
            graph.constant(np.zeros(len(filters)), np.int8),
            *coding,
            graph.constant(np.rint(layer.biases / filter_scales), np.int32),
            domain=_CONTRIB,
            channels_last=1,
            **layer.attributes,
        )
        side //= layer.stride
        x = _prelu(graph, x, coding, layer.slopes, side)
        input_scales = output_scales

    projection = weights.projection.transpose(0, 2, 3, 1) * input_scales
    whole_rows, row_scales = _quantised(projection.reshape(len(projection), -1))
    matrix = graph.constant(whole_rows.T, np.int8)
    sums = graph.node("MatMulInteger", graph.node("Flatten", x), matrix, coding[1])
    scaled = graph.node("Mul", graph.as_floats(sums), graph.constant(row_scales))
    return graph.finished(graph.node("Add", scaled, graph.constant(weights.offset)))


def _prelu(graph: Graph, x: str, coding: tuple[str, str], slopes: Array, side: int) -> str:
    """Compute  max(x, slope x),  which is the PReLU for slopes up to 1. Three are just over."""
    channels = len(slopes)
    # The runtime multiplies fastest in a depthwise convolution of one pixel and many channels,
    # so a few neighbouring pixels are taken as one.
    pixels = max(1, _MANY_CHANNELS // channels)
    filters = np.tile(np.rint(slopes.clip(-1, 1) * 127), pixels).reshape(-1, 1, 1, 1)
    sloped = graph.node(
        "QLinearConv",
        graph.reshaped(x, 0, side, -1, len(filters)),
        *coding,
        graph.constant(filters, np.int8),
        graph.constant(1 / 127),
        graph.constant(0, np.int8),
        *coding,
        domain=_CONTRIB,
        channels_last=1,
        group=len(filters),
    )
    sloped = graph.reshaped(sloped, 0, side, side, channels)
    if runtime_version() >= (1, 24):
        return graph.node("Max", x, sloped)
    # Earlier runtimes, the last ones made for Intel Macs, cannot take the maximum of bytes.
    return graph.as_bytes(graph.node("Max", graph.as_floats(x), graph.as_floats(sloped)))


def _quantised(weights: Array, is_depthwise: bool = False) -> tuple[Array, Array]:
    """Give weights (outputs, …) as whole numbers, and the scale of each output's."""
    # Except in depthwise layers, x86 without VNNI adds products in pairs that must fit 16 bits.
    largest = 127 if is_depthwise else 63
    scales = abs(weights).reshape(len(weights), -1).max(axis=1) / largest
    exact = weights.reshape(*weights.shape[:2], -1) / scales[:, None, None]
    # Within a 3×3 filter each weight makes up for its neighbour's rounding, which keeps the
    # filter's sum right. Dark faces, which have little contrast, depend on that.
    whole = np.diff(np.rint(exact.cumsum(axis=-1)), prepend=0).clip(-largest, largest)
    return whole.reshape(weights.shape), scales


def read_weights(published: bytes) -> Weights:
    """Read the layers from the maker's file, for pixels p given as  (p - 128) / 128."""
    import onnx

    graph = onnx.load_from_string(published).graph
    values = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    filters, strides, slopes, normalisations = [], [], [], []
    for node in graph.node:
        inputs = [values[name] for name in node.input if name in values]
        attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
        if node.op_type == "DequantizeLinear":
            values[node.output[0]] = _dequantised(*inputs)
        elif node.op_type == "Reshape":
            values[node.output[0]] = inputs[0].reshape(inputs[1])
        elif node.op_type == "Conv":
            filters.append(inputs[0])
            strides.append(attributes["strides"][0])
        elif node.op_type == "PRelu":
            slopes.append(inputs[0].ravel())
        elif node.op_type == "BatchNormalization":
            gamma, beta, mean, variance = inputs
            gain = gamma / np.sqrt(variance.astype(float) + attributes["epsilon"])
            normalisations.append((gain, beta - gain * mean))
        elif node.op_type == "Gemm":
            matrix, bias = inputs

    *after_convolutions, (gain_in, shift_in), (gain_out, shift_out) = normalisations
    convolutions = [
        Convolution(own * gain[:, None, None, None], shift, slope, stride)
        for own, (gain, shift), slope, stride in zip(
            filters, after_convolutions, slopes, strides, strict=True
        )
    ]
    # The maker centres pixels on 127.5, which leaves half a grey level for the first biases.
    first = convolutions[0]
    half_a_level = first.filters.sum(axis=(1, 2, 3)) * 0.5 * _PIXEL_SCALE
    convolutions[0] = first._replace(biases=first.biases + half_a_level)

    matrix = matrix.reshape(len(matrix), len(gain_in), 7, 7)
    projection = matrix * gain_in[:, None, None] * gain_out[:, None, None, None]
    offset = (matrix.sum(axis=(2, 3)) @ shift_in + bias) * gain_out + shift_out
    return Weights(convolutions, projection, offset)


def _dequantised(whole: Array, scales: Array, zero_points: Array) -> Array:
    """Give the floats that a tensor stands for. Its last axis is quantised in equal blocks."""
    blocks = whole.reshape(*scales.shape, -1).astype(float)
    return ((blocks - zero_points[..., None]) * scales[..., None]).reshape(whole.shape)
