"""Write an ONNX graph node by node."""

from typing import Any

import numpy as np

INPUT = "pixels"


class Graph:
    """This builds a graph from uint8 pictures (n, height, width, channels) to floats."""

    def __init__(self, channels: int = 3) -> None:
        import onnx

        self._onnx = onnx
        self._input_shape = ["n", "height", "width", channels]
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

    def reshaped(self, x: str, *shape: int) -> str:
        """Reshape a tensor. 0 keeps the size of that axis, and -1 takes what is left."""
        return self.node("Reshape", x, self.constant(shape, np.int64))

    def as_floats(self, x: str) -> str:
        return self.node("Cast", x, to=self._onnx.TensorProto.FLOAT)

    def as_bytes(self, x: str) -> str:
        return self.node("Cast", x, to=self._onnx.TensorProto.UINT8)

    def channels_first(self, x: str) -> str:
        return self.node("Transpose", x, perm=[0, 3, 1, 2])

    def finished(self, output: str) -> bytes:
        helper, types = self._onnx.helper, self._onnx.TensorProto
        pixels = helper.make_tensor_value_info(INPUT, types.UINT8, self._input_shape)
        result = helper.make_tensor_value_info(output, types.FLOAT, None)
        graph = helper.make_graph(self._nodes, "graph", [pixels], [result], self._constants)
        operators = [helper.make_opsetid("", 13), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
