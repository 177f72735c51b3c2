"""Recognise faces by local binary pattern histograms (Ahonen, Hadid and Pietikäinen, 2006)."""

import math
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.methods.recogniser import Recogniser
from facerec.options import Whole, option

_FACES_AT_ONCE = 16  # keeps the work in the processor's cache
_RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]  # clockwise
_ROUNDING = 1e-5  # of the brightest pixel: interpolating equal pixels must give an equal one


def _uniform_bins() -> Array:
    """Give each code's bin: one each for the 58 with at most two 0-1 changes, one for the rest."""
    codes = np.arange(256, dtype=np.uint8)
    uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(uniform, np.cumsum(uniform) - 1, uniform.sum())


_BIN_OF_CODE = _uniform_bins()
_BINS = int(_BIN_OF_CODE.max()) + 1


@dataclass(eq=False)
class LBPH(Recogniser):
    """Each pixel gets the code  Σₚ 2ᵖ [neighbour p ≥ pixel];  each grid cell, a histogram of codes.

    Histograms are compared by Hellinger distance, ‖√a - √b‖: it ranks much as χ² does, and takes
    one matrix product.
    The eight neighbours lie on a circle, and those between pixels are interpolated.
    """

    title = "LBPH"
    summary = (
        "Local binary pattern histograms: each pixel notes which of its neighbours are brighter, "
        "and those patterns are counted in each part of the face, so brightness hardly matters."
    )

    radius: int = option(2, Whole(1), "Radius", "How far the eight neighbours lie, in pixels.")
    grid: int = option(6, Whole(1), "Grid", "How many cells lie along each side of the face.")

    def codes(self, faces: Array) -> Array:
        """Give each pixel's code, as uint8 (n, height - 2 radius, width - 2 radius)."""
        self._require_room(faces)
        r = self.radius
        grey = faces.astype(np.float32)
        centre = grey[:, r:-r, r:-r] - _ROUNDING * abs(grey).max(axis=(1, 2), keepdims=True)
        codes = np.zeros(centre.shape, np.uint8)
        for dy, dx in _RING:
            stretch = r / math.hypot(dx, dy)
            codes += codes
            codes |= _shifted(_shifted(grey, dy * stretch, r).mT, dx * stretch, r).mT >= centre
        return codes

    def _require_room(self, faces: Array) -> None:
        (_, height, width), least_side = faces.shape, 2 * self.radius + self.grid
        if min(height, width) < least_side:
            raise FacerecError(
                f"LBPH with a radius of {self.radius} and a grid of {self.grid} needs faces of at "
                f"least {least_side} pixels a side, got {width}×{height}."
            )

    def _describe(self, faces: Array) -> Array:
        self._require_room(faces)
        cells = self.grid**2
        histograms = np.empty((len(faces), cells * _BINS), np.float32)
        for at in range(0, len(faces), _FACES_AT_ONCE):
            codes = self.codes(faces[at : at + _FACES_AT_ONCE])
            row, column = (np.arange(side) * self.grid // side for side in codes.shape[1:])
            cell = row[:, None] * self.grid + column
            bins = _BIN_OF_CODE.take(codes)
            bins += cell * _BINS
            share = np.repeat(1 / np.bincount(cell.ravel()), _BINS)
            for offset, face_bins in enumerate(bins):
                histograms[at + offset] = (
                    np.bincount(face_bins.ravel(), minlength=len(share)) * share
                )
        return np.sqrt(histograms, out=histograms)


def _shifted(faces: Array, by: float, margin: int) -> Array:
    """Give the rows that lie `by` below those inside the margin, interpolated."""
    first, count = margin + math.floor(by), faces.shape[1] - 2 * margin
    above, share = faces[:, first : first + count], by % 1
    return above + share * (faces[:, first + 1 : first + 1 + count] - above) if share else above
