"""Layers that work on bytes in place of floats, which takes a third of the time."""

from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.inference.graph import Graph

_LARGEST_WEIGHT = 63  # x86 without VNNI adds products in pairs, which must fit in 16 bits


class Bytes(NamedTuple):
    """A node's output, in which a byte b stands for  step (b - zero)."""

    name: str
    step: float
    zero: int = 0


class EightBitGraph(Graph):
    """Results are cut off at `reach`, and at 0 unless they are signed: that is their ReLU."""

    def convolved(
        self,
        x: Bytes,
        filters: Array,
        biases: Array,
        reach: float,
        stride: int = 1,
        padding: int = 0,
        signed: bool = False,
    ) -> Bytes:
        steps = abs(filters).max(axis=(1, 2, 3)).clip(1e-6) / _LARGEST_WEIGHT
        # Each weight makes up for its neighbour's rounding, as the two see nearly the same input.
        sums = np.rint(filters.reshape(*filters.shape[:2], -1).cumsum(-1) / steps[:, None, None])
        rounded = np.diff(sums, prepend=0).reshape(filters.shape)
        step, zero = (reach / 127, 128) if signed else (reach / 255, 0)
        name = self.node(
            "QLinearConv",
            *self._operand(x),
            self.constant(rounded, np.int8),
            *self._coding(steps, 0 * steps, np.int8),
            *self._coding(step, zero),
            self.constant(np.rint(biases / steps / x.step), np.int32),
            strides=[stride] * 2,
            pads=[padding] * 4,
        )
        return Bytes(name, step, zero)

    def added(self, x: Bytes, y: Bytes, reach: float) -> Bytes:
        inputs = *self._operand(x), *self._operand(y), *self._coding(reach / 255, 0)
        return Bytes(self.node("QLinearAdd", *inputs, domain="com.microsoft"), reach / 255)

    def padded(self, x: Bytes, extra: int) -> Bytes:
        """With zeros below and to the right."""
        pads = self.constant([0] * 6 + [extra] * 2, np.int64)
        return x._replace(name=self.node("Pad", x.name, pads, self.constant(x.zero, np.uint8)))

    def as_floats(self, x: Bytes) -> str:
        return self.node("DequantizeLinear", *self._operand(x))

    def _operand(self, x: Bytes) -> tuple[str, str, str]:
        return x.name, *self._coding(x.step, x.zero)

    def _coding(
        self, step: float | Array, zero: int | Array, dtype: type = np.uint8
    ) -> tuple[str, str]:
        return self.constant(step), self.constant(zero, dtype)
