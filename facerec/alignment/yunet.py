"""One pass of the YuNet network (Wu, Peng and Yu, 2023) over some pixels."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.inference import session

_STRIDES = 8, 16, 32
_OUTPUTS = [f"{part}_{stride}" for stride in _STRIDES for part in ("cls", "obj", "bbox", "kps")]
_MOST_OVERLAP = 0.3


class Face(NamedTuple):
    points_xy: Array
    score: float


def faces_in(pixels: Array, model: Path, least_score: float) -> list[Face]:
    """pixels: grey or RGB. The likeliest face comes first."""
    import cv2

    height, width = pixels.shape[:2]
    bgr = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
    bgr[0, :, :height, :width] = pixels if pixels.ndim == 2 else pixels.transpose(2, 0, 1)[::-1]
    outputs = session("yunet-1", model, _for_any_size).run(_OUTPUTS, {"input": bgr})

    boxes: list[list[float]] = []
    faces: list[Face] = []
    for level, stride in enumerate(_STRIDES):
        kind, presence, box, points = (part[0] for part in outputs[4 * level : 4 * level + 4])
        scores = np.sqrt(kind[:, 0] * presence[:, 0])
        if not len(cells := np.flatnonzero(scores >= least_score)):
            continue
        # Each cell of a grid gives a box and five points as offsets from its corner, in cells.
        corners = np.column_stack(divmod(cells, bgr.shape[3] // stride)[::-1])
        sizes = np.exp(box[cells, 2:])
        boxes += (stride * np.hstack([corners + box[cells, :2] - sizes / 2, sizes])).tolist()
        points_xy = stride * (points[cells].reshape(-1, 5, 2) + corners[:, None])
        faces += map(Face, points_xy, scores[cells].tolist())
    return [faces[at] for at in cv2.dnn.NMSBoxes(boxes, [f.score for f in faces], 0, _MOST_OVERLAP)]


def _for_any_size(published: bytes) -> bytes:
    """The published graph declares 640×640 pixels, though nothing in it depends on that."""
    import onnx

    model = onnx.load_from_string(published)
    del model.graph.value_info[:]
    for dimension in model.graph.input[0].type.tensor_type.shape.dim[2:]:
        dimension.Clear()
    for output in model.graph.output:
        output.type.tensor_type.shape.dim[1].Clear()
    return model.SerializeToString()
