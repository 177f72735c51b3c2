"""Run the YuNet network (Wu, Peng and Yu, 2023) once over some pixels."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.networks.graph import INPUT, Graph
from facerec.networks.running import run_graph

STRIDES = 8, 16, 32
_STAGES = 1, 4, 2, 2, 2  # layers; each stage after the first works at half the size
_MOST_OVERLAP = 0.3
_SAME_CENTRE = 0.2  # of a face's size


class Face(NamedTuple):
    points_xy: Array
    score: float


def faces_in(pixels: Array, model: Path, least_score: float) -> list[Face]:
    """Find the faces, the likeliest first, in RGB pixels whose sides the last stride divides."""
    import cv2

    cells = run_graph("yunet", "2", lambda: onnx_model(model.read_bytes()), pixels[None])[0]
    likely = (cells[0] >= least_score).nonzero()[0]
    if not len(likely):
        return []
    # Each cell gives a box and five points as offsets from its corner, in strides.
    rows, grid = cells.T[likely].astype(float), _grid(*pixels.shape[:2])[likely]
    scores, strides = rows[:, 0], grid[:, 2:]
    found_xy = (rows[:, 1:].reshape(-1, 7, 2) + grid[:, None, :2]) * strides[:, None]
    centres_xy, sizes = found_xy[:, 0], np.exp(rows[:, 3:5]) * strides
    boxes = np.concatenate([centres_xy - sizes / 2, sizes], axis=1).tolist()
    # Every cell that sees a face votes on its points. Coarse cells place them much worse.
    weights, faces = (scores / grid[:, 2]) ** 4, []
    for at in cv2.dnn.NMSBoxes(boxes, scores.tolist(), 0, _MOST_OVERLAP):
        near = abs(centres_xy - centres_xy[at]) < _SAME_CENTRE * sizes[at]
        votes = weights * near[:, 0] * near[:, 1]
        points_xy = np.einsum("c,cpx->px", votes / votes.sum(), found_xy[:, 2:])
        faces.append(Face(points_xy, float(scores[at])))
    return faces


@lru_cache(32)
def _grid(height: int, width: int) -> Array:
    """Give the column, the row and the stride of every cell."""
    levels = [np.mgrid[s : s + 1, : height // s, : width // s].reshape(3, -1) for s in STRIDES]
    return np.hstack(levels)[::-1].T.astype(float)


def onnx_model(published: bytes) -> bytes:
    """Write the published graph for RGB bytes of any size, with each level's four heads as one.

    It gives (n, 15, cells): the score, the box, and the points. Finding faces takes a fifth less
    time this way than with the file as it is.
    """
    graph, layers = Graph(), _layers(published)

    def convolved(x: str, filters: Array, biases: Array, stride: int = 1) -> str:
        parameters = graph.constant(filters), graph.constant(biases)
        groups = len(filters) if filters.shape[1] == 1 else 1
        padding = [filters.shape[-1] // 2] * 4
        return graph.node("Conv", x, *parameters, group=groups, pads=padding, strides=[stride] * 2)

    def unit(x: str) -> str:
        return graph.node("Relu", convolved(convolved(x, *next(layers)), *next(layers)))

    x = graph.as_floats(graph.channels_first(INPUT))
    for_bgr, biases = next(layers)
    x = graph.node("Relu", convolved(x, for_bgr[:, ::-1], biases, stride=2))
    stages: list[str] = []
    for units in _STAGES:
        x = graph.node("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]) if stages else x
        for _ in range(units):
            x = unit(x)
        stages.append(x)
    levels = [unit(x)]
    for finer in stages[-2], stages[-3]:
        twice = "", graph.constant([1, 1, 2, 2])
        enlarged = graph.node(
            "Resize",
            levels[0],
            *twice,
            coordinate_transformation_mode="asymmetric",
            nearest_mode="floor",
        )
        levels.insert(0, unit(graph.node("Add", finer, enlarged)))

    heads, outputs = list(layers), []
    for level, x in enumerate(levels):
        for step in 2 * level, 2 * level + 1:
            kind, box, presence, points = heads[step :: 2 * len(levels)]
            filters, biases = map(np.concatenate, zip(kind, presence, box, points, strict=True))
            x = convolved(x, filters, biases)
        outputs.append(graph.reshaped(x, 0, 0, -1))
    cells = graph.node("Concat", *outputs, axis=2)
    logits, places = (
        graph.node("Gather", cells, graph.constant(rows, np.int64), axis=1)
        for rows in (range(2), range(2, 16))
    )
    score = graph.node("Sqrt", graph.node("ReduceProd", graph.node("Sigmoid", logits), axes=[1]))
    return graph.finished(graph.node("Concat", score, places, axis=1))


def _layers(published: bytes) -> Iterator[tuple[Array, Array]]:
    """Give the filters and biases of each convolution, from input to output."""
    import onnx

    graph = onnx.load_from_string(published).graph
    values = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    return ((values[n.input[1]], values[n.input[2]]) for n in graph.node if n.op_type == "Conv")
