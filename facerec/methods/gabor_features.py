"""Describe a face by the strength of stripes and edges in each part, whatever the light.

Every filter here is separable, so filtering and subsampling a face X is just  A X Bᵀ  with small
matrices A and B. Matrix products do that several times faster than convolution or the FFT.
"""

from functools import cache

import numpy as np

from facerec._support.arrays import Array

SIDE = 64
WAVELENGTHS = (3.0, 4.5, 6.7, 10.0)  # pixels
ORIENTATIONS = 6
ENVELOPE = 0.7  # the Gaussian's width, in wavelengths
SAMPLES = 16  # responses are taken on this grid …
CELLS = 10  # … and pooled on this one
EDGE_DIRECTIONS = 8
EDGE_WEIGHT = 0.6
LENGTH = (len(WAVELENGTHS) * ORIENTATIONS + EDGE_DIRECTIONS) * CELLS * CELLS // 2

_ANGLES = np.pi * np.arange(ORIENTATIONS // 2 + 1) / ORIENTATIONS  # the rest are their mirrors


def describe(faces: Array, crop: float = 1.0) -> Array:
    """Give the features (n, LENGTH) of the middle `crop` of each side of some faces.

    A face and its mirror image get the same description, so a head turned left matches one
    turned right.
    """
    grey = resampled(faces, crop)
    stripes = _normalised(_pooled(gabor_magnitudes(grey)))
    stripes += stripes[:, :, -np.arange(ORIENTATIONS), :, ::-1]
    edges = _normalised(_pooled(_edge_strengths(grey))[:, None]) * EDGE_WEIGHT
    edges += edges[:, :, EDGE_DIRECTIONS // 2 - np.arange(EDGE_DIRECTIONS), :, ::-1]
    halves = [part[..., : CELLS // 2].reshape(len(faces), -1) for part in (stripes, edges)]
    return np.hstack(halves)


def resampled(faces: Array, crop: float = 1.0) -> Array:
    """Give (n, SIDE, SIDE) square roots of brightness, which lift shadows and peak near 1."""
    _, height, width = faces.shape
    grey = _filter(faces.astype(np.float32), _resampler(height, crop), _resampler(width, crop))
    grey -= np.minimum(grey.min(axis=(1, 2), keepdims=True), 0)
    grey /= grey.max(axis=(1, 2), keepdims=True) + 1e-12
    grey += 1 / 255
    return np.sqrt(grey, out=grey)


def gabor_magnitudes(grey: Array) -> Array:
    """Give the responses (n, wavelengths, ORIENTATIONS, SAMPLES, SAMPLES) to the filters.

    The filter  g(x) g(y) exp(i(ax + by))  has cosine and sine parts along each axis. Their four
    products give both it and its mirror image, the filter with -a.
    """
    n = len(grey)
    blur = _gaussian_rows(SIDE, SIDE, 2.0)
    local = _filter(grey, blur, blur)
    contrast = (grey - local) / (local + 0.05)  # dividing by local brightness cancels shading

    along_x, along_y = _gabor_rows()
    filters = len(along_x)
    by_column = along_y.reshape(-1, SIDE) @ contrast.transpose(1, 0, 2).reshape(SIDE, -1)
    both = by_column.reshape(filters, 1, -1, SIDE) @ along_x.reshape(filters, 2, SAMPLES, SIDE).mT
    (cc, sc), (cs, ss) = both.reshape(filters, 2, 2, -1).transpose(1, 2, 0, 3)
    shape = len(WAVELENGTHS), len(_ANGLES), SAMPLES, n, SAMPLES
    own = np.sqrt((cc - ss) ** 2 + (cs + sc) ** 2).reshape(shape)
    mirrored = np.sqrt((cc + ss) ** 2 + (cs - sc) ** 2).reshape(shape)
    return np.concatenate([own, mirrored[:, -2:0:-1]], axis=1).transpose(3, 0, 1, 2, 4)


def _edge_strengths(grey: Array) -> Array:
    """Give how steeply brightness rises in each direction, as (n, EDGE_DIRECTIONS, 32, 32)."""
    a, b, c, d = grey[:, ::2, ::2], grey[:, ::2, 1::2], grey[:, 1::2, ::2], grey[:, 1::2, 1::2]
    gradient = np.stack([b - a + d - c, c - a + d - b], axis=1).reshape(len(grey), 2, -1)
    angles = 2 * np.pi * np.arange(EDGE_DIRECTIONS, dtype=np.float32) / EDGE_DIRECTIONS
    rise = np.column_stack([np.cos(angles), np.sin(angles)]) @ gradient
    # Counting only directions within 45° of the gradient makes these a gradient histogram.
    rise -= 0.707 * np.sqrt((gradient**2).sum(axis=1, keepdims=True))
    return np.maximum(rise, 0, out=rise).reshape(len(grey), EDGE_DIRECTIONS, *a.shape[1:])


def _pooled(maps: Array) -> Array:
    side = maps.shape[-1]
    rows = _gaussian_rows(side, CELLS, 0.5 * side / CELLS)
    return _filter(maps, rows, rows)


def _normalised(maps: Array) -> Array:
    """Give each scale and each place of maps (n, scales, directions, CELLS, CELLS) equal weight."""
    maps = maps / (maps.mean(axis=(2, 3, 4), keepdims=True) + 1e-6)
    blur = _gaussian_rows(CELLS, CELLS, 1.0)
    energy = np.sqrt(_filter((maps**2).mean(axis=(1, 2), keepdims=True), blur, blur))
    return np.sqrt(maps / (energy + 0.3))


def _filter(maps: Array, down: Array, across: Array) -> Array:
    """Give down @ map @ across.T for every map in the last two axes."""
    return down @ (maps.reshape(-1, maps.shape[-1]) @ across.T).reshape(*maps.shape[:-1], -1)


def _offsets(size: int, samples: int, crop: float = 1.0) -> Array:
    """Give each pixel's distance from each of evenly spread positions, as (samples, size)."""
    centres = size * (0.5 + crop * ((np.arange(samples) + 0.5) / samples - 0.5))
    return np.arange(size) + 0.5 - centres[:, None]


def _averaging(weights: Array) -> Array:
    weights = np.where(weights < 1e-6, 0, weights)  # denormal floats would slow every product
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


@cache
def _resampler(size: int, crop: float) -> Array:
    half_width = max(1.0, size * crop / SIDE)
    return _averaging(1 - abs(_offsets(size, SIDE, crop)) / half_width)


@cache
def _gaussian_rows(size: int, samples: int, sigma: float) -> Array:
    return _averaging(np.exp(-0.5 * (_offsets(size, samples) / sigma) ** 2))


@cache
def _gabor_rows() -> tuple[Array, Array]:
    """Give the filters for x and for y, each (filters, 2 SAMPLES, SIDE), cosines above sines."""

    def rows(wavelength: float, share: float) -> Array:
        phase = 2 * np.pi / wavelength * share * _offsets(SIDE, SAMPLES)
        envelope = _gaussian_rows(SIDE, SAMPLES, ENVELOPE * wavelength)
        return np.vstack([envelope * np.cos(phase), envelope * np.sin(phase)]).round(9)

    along_x, along_y = (
        np.array([rows(w, axis(angle)) for w in WAVELENGTHS for angle in _ANGLES], np.float32)
        for axis in (np.cos, np.sin)
    )
    return along_x, along_y
