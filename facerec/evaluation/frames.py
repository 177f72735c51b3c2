"""Find pictures that show one moment: frames of a burst, and turned, cropped or mirrored copies.

Two pictures are of one moment if a small affine move lays one on the other down to fine detail.
Finding that move takes time, so a coarse and quick test first picks the likely pairs.
"""

import numpy as np

from facerec._support.arrays import Array, row_blocks, unit_rows

SIDE = 64
_COARSE_SIDE, _MOVE_SIDE = 14, 32
_COARSE_TOLERANCE = 0.16
_CANDIDATES = 3  # earlier pictures that each one is laid on, at most


def same_moments(pictures: Array, tolerance: float) -> list[tuple[int, int]]:
    """Pair each grey picture (n, SIDE, SIDE) with an earlier one of the same moment, if any.

    tolerance: how much of their fine detail may differ, from 0 for none to about 1.4 for all.
    """
    pairs = []
    for later, candidates in enumerate(_likely_earlier(pictures)):
        for earlier, is_mirrored in candidates:
            picture = pictures[later, :, ::-1] if is_mirrored else pictures[later]
            if _difference_after_moving(pictures[earlier], picture) < tolerance:
                pairs.append((earlier, later))
    return pairs


def _likely_earlier(pictures: Array) -> list[list[tuple[int, bool]]]:
    """Give each picture's likeliest earlier ones, and whether it must be mirrored to match them.

    This is the tangent distance: to first order, a slightly moved picture is the picture plus its
    gradients times 1, x and y. What a picture has outside the span of those is its distance.
    """
    coarse = np.array([smoothed(picture, _COARSE_SIDE, 1.0) for picture in pictures])
    down, across = np.gradient(coarse, axis=(1, 2))
    y, x = np.indices(coarse.shape[1:], np.float32) - _COARSE_SIDE / 2
    moves = [coarse, *(gradient * by for gradient in (across, down) for by in (1, x, y))]
    spans = np.linalg.qr(np.stack([_inner_rows(move) for move in moves], axis=-1)).Q.mT
    both_ways = np.stack([_inner_rows(coarse), _inner_rows(coarse[:, :, ::-1])], axis=1)

    likely: list[list[tuple[int, bool]]] = []
    for block in row_blocks(both_ways):
        earlier_spans = spans[: len(likely) + len(block)]
        queries = unit_rows(block.reshape(-1, block.shape[-1]))
        explained = sum((queries @ earlier_spans[:, move].T) ** 2 for move in range(len(moves)))
        for left_over in (1 - np.asarray(explained)).reshape(len(block), 2, -1):
            to_earlier = left_over[:, : len(likely)]
            best, is_mirrored = to_earlier.min(axis=0), to_earlier.argmin(axis=0).astype(bool)
            near = np.flatnonzero(best < _COARSE_TOLERANCE**2)
            nearest = near[np.argsort(best[near], kind="stable")[:_CANDIDATES]]
            likely.append([(int(at), bool(is_mirrored[at])) for at in nearest])
    return likely


def _difference_after_moving(fixed: Array, moving: Array) -> float:
    """Lay one picture on the other, and give the RMS difference of their detail, at RMS 1 each."""
    import cv2

    margin = _MOVE_SIDE // 8
    small_fixed, small_moving = (smoothed(each, _MOVE_SIDE, 0.8) for each in (fixed, moving))
    start = np.array([[1, 0, margin], [0, 1, margin]], np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-5
    try:
        inner = small_fixed[margin:-margin, margin:-margin]
        everywhere = np.ones(small_moving.shape, np.uint8)
        _, matrix = cv2.findTransformECC(
            inner, small_moving, start, cv2.MOTION_AFFINE, until, everywhere, 1
        )
    except cv2.error:  # it found no move that makes them more alike
        return np.inf
    # The same move, for pictures with twice as many pixels a side.
    matrix[:, 2] = 2 * matrix[:, 2] + 0.5 - matrix[:, :2].sum(axis=1) / 2
    inner = smoothed(fixed, SIDE, 0.7)[2 * margin : -2 * margin, 2 * margin : -2 * margin]
    moved = cv2.warpAffine(
        smoothed(moving, SIDE, 0.7),
        matrix,
        inner.shape,
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    detail = [(each - cv2.GaussianBlur(each, (0, 0), 2)).ravel() for each in (inner, moved)]
    first, second = unit_rows(np.array(detail))
    return float(np.linalg.norm(first - second))


def smoothed(picture: Array, side: int, blur: float) -> Array:
    """Give a square picture at that size, as floats, under a Gaussian blur of that width."""
    import cv2

    small = cv2.resize(picture.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), blur)


def _inner_rows(pictures: Array) -> Array:
    """Give each picture without its edges, which a move changes most, as a row with the mean 0."""
    rows = pictures[:, 2:-2, 2:-2].reshape(len(pictures), -1)
    return rows - rows.mean(axis=1, keepdims=True)
