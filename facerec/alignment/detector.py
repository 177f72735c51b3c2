"""Find faces and their five points with YuNet."""

import threading
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_similarity, invert_affine
from facerec.alignment.landmarks import MIRRORED_ORDER, down_axis
from facerec.alignment.warp import window, window_scale
from facerec.photos.decoding import DecodedPhoto

SEARCH_SIDES = (224, 800, 2000, 4800)  # YuNet sees faces of 10 to 300 px, so search in steps
TILE_SIDE, TILE_OVERLAP = 1120, 96
SEARCH_PADDING = 32  # lets it see a face that fills the picture
SEARCH_SCORE = 0.35
CLEAR_FACE_PX = 44  # beside a face this wide, whatever a search missed is a bystander
CLOSE_UP_SIDE = 160
CLOSE_UP_XY = np.array([[61.2, 67], [97.8, 67], [79.5, 87.5], [64, 103], [95, 103]])
CLOSE_UP_WEIGHTS = np.array([1, 1, 0.2, 1, 1])
FACE_SCORE = 0.75
ONLY_FACE_SCORE = 0.55  # enough for a large face, turned or in shadow, where there is no other
DOMINANCE = 3
# YuNet puts the nose and mouth elsewhere than people do. These shifts, in eye-to-mouth distances,
# are its mean gap to dlib's points on the London set's neutral photos, made symmetric.
SHIFTS_DOWN = np.array([0, 0, -0.1, 0.09, 0.09])


def main_face(faces: list[Array]) -> int | None:
    """0 if the largest face is alone or dwarfs the rest. Otherwise someone has to choose."""
    clear = len(faces) == 1 or (faces and face_size(faces[0]) > DOMINANCE * face_size(faces[1]))
    return 0 if clear else None


def face_size(points_xy: Array) -> float:
    """Roughly the face's width, from a distance that a head turn does not shorten."""
    return 2 * float(np.linalg.norm(down_axis(points_xy)))


class Detector:
    """Safe to share between threads: each gets its own network."""

    def __init__(self, model: Path) -> None:
        self._weights = np.fromfile(model, dtype=np.uint8)
        self._local = threading.local()

    def detect(self, picture: DecodedPhoto, bystanders: bool = False) -> list[Array]:
        """Each face's points (5, 2), largest face first.

        Unless `bystanders` is set, faces under a quarter of the largest's width may be missed.
        """
        faces: list[Array] = []
        doubtful: list[Array] = []
        for side in SEARCH_SIDES:
            scale = side / picture.long_side
            if side != SEARCH_SIDES[0]:
                scale = min(scale, 2.0 if side == SEARCH_SIDES[1] else 1.0)
            view = picture.at(scale).rescaled(scale)
            for rough_xy in map(view.to_photo, self._search(view.pixels)):
                if any(_same_face(rough_xy, known) for known in faces):
                    continue
                points_xy, score = self._close_up(picture, rough_xy)
                if score >= FACE_SCORE and not any(_same_face(points_xy, f) for f in faces):
                    faces.append(points_xy)
                elif score >= ONLY_FACE_SCORE and face_size(points_xy) > picture.long_side / 8:
                    doubtful.append(points_xy)
            clear = any(face_size(face) * scale >= CLEAR_FACE_PX for face in faces)
            if scale >= 1 and (faces or side != SEARCH_SIDES[0]):
                break
            if clear and (not bystanders or side == SEARCH_SIDES[-2]):
                break
        return sorted(map(_as_clicked, faces or doubtful[:1]), key=face_size, reverse=True)

    def _search(self, pixels: Array) -> Iterator[Array]:
        """In tiles, which bound the network's memory. Coarser searches see what spans a seam."""
        import cv2

        pad, step = SEARCH_PADDING, TILE_SIDE - TILE_OVERLAP
        padded = cv2.copyMakeBorder(pixels, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
        starts = [range(0, max(1, side - TILE_OVERLAP), step) for side in padded.shape[:2]]
        for top, left in product(*starts):
            tile = padded[top : top + TILE_SIDE, left : left + TILE_SIDE]
            yield from (points_xy + np.array([left, top]) - pad for points_xy, _ in self._run(tile))

    def _close_up(self, picture: DecodedPhoto, points_xy: Array) -> tuple[Array, float]:
        """Look again, upright, at one size and in the mirror: steadier points, a surer score."""
        for _ in range(5):
            matrix = fit_similarity(points_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)
            if not np.isfinite(matrix).all() or not window_scale(matrix):
                return points_xy, 0
            view = window(picture, matrix, CLOSE_UP_SIDE, colour=True)
            mirrored = [
                (xy[MIRRORED_ORDER] * (-1, 1) + (CLOSE_UP_SIDE - 1, 0), score)
                for xy, score in self._run(np.ascontiguousarray(view[:, ::-1]))
            ]
            found = [
                seen for seen in self._run(view) + mirrored if _same_face(seen[0], CLOSE_UP_XY)
            ]
            if not found:
                return points_xy, 0
            window_xy = np.mean([xy for xy, _ in found], axis=0)
            points_xy = apply_affine(invert_affine(matrix), window_xy)
            left_over = fit_similarity(window_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)[:, :2] - np.eye(2)
            if abs(left_over).max() < 0.04:  # upright and at the right size already
                break
        return points_xy, max(score for _, score in found)

    def _run(self, pixels: Array) -> list[tuple[Array, float]]:
        import cv2

        if not hasattr(self._local, "network"):
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
            no_config = np.empty(0, np.uint8)
            self._local.network = cv2.FaceDetectorYN.create(
                "onnx", self._weights, no_config, (32, 32), SEARCH_SCORE
            )
        network = self._local.network
        network.setInputSize(pixels.shape[1::-1])
        to_bgr = cv2.COLOR_GRAY2BGR if pixels.ndim == 2 else cv2.COLOR_RGB2BGR
        _, rows = network.detect(cv2.cvtColor(pixels, to_bgr))
        if rows is None:
            return []
        return [(row[4:14].reshape(5, 2).astype(float), float(row[14])) for row in rows]


def _as_clicked(points_xy: Array) -> Array:
    return points_xy + SHIFTS_DOWN[:, None] * down_axis(points_xy)


def _same_face(a_xy: Array, b_xy: Array) -> bool:
    apart = np.linalg.norm(a_xy.mean(axis=0) - b_xy.mean(axis=0))
    return bool(apart < 0.4 * max(face_size(a_xy), face_size(b_xy)))
