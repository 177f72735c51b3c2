"""Find faces and their five points with YuNet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_similarity, invert_affine
from facerec.alignment.landmarks import MIRRORED_ORDER, down_axis
from facerec.alignment.warp import window, window_scale
from facerec.alignment.yunet import Face, faces_in
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.region import Region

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
SURE_SCORE = 0.92  # a face on its side or its head scores less, with invented upright points
TURNED_MARGIN = 0.015
TIGHT_SIDE = 96  # at this size it sees a face that is cut off at the brow and the chin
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


@dataclass(frozen=True)
class Detector:
    model: Path

    def detect(self, image: DecodedPhoto, bystanders: bool = False) -> list[Array]:
        """Each face's points (5, 2), largest face first, whichever way up the photo is.

        Unless `bystanders` is set, faces under a quarter of the largest's width may be missed.
        """
        faces, sides = self._scan(image, SEARCH_SIDES, 0, bystanders)
        if not faces:
            faces = self._scan(image, [TIGHT_SIDE], 0, bystanders)[0]
        to_beat = _best_score(faces) + TURNED_MARGIN
        for quarter_turns in (1, 3, 2):
            if _best_score(faces) >= SURE_SCORE:
                break
            at_least = max(to_beat, FACE_SCORE)
            turned = self._scan(image, sides[:2], quarter_turns, bystanders, at_least - 0.05)[0]
            if _best_score(turned) > at_least:
                faces, to_beat = turned, _best_score(turned)
        return sorted((_as_clicked(face.points_xy) for face in faces), key=face_size, reverse=True)

    def _scan(
        self,
        image: DecodedPhoto,
        sides: Sequence[int],
        quarter_turns: int,
        bystanders: bool,
        least_score: float = SEARCH_SCORE,
    ) -> tuple[list[Face], list[int]]:
        """The faces, and the sides that it came to."""
        faces: list[Face] = []
        doubtful: list[Face] = []
        searched = []
        for side in sides:
            searched.append(side)
            scale = side / image.long_side
            if side > SEARCH_SIDES[0]:
                scale = min(scale, 2.0 if side == SEARCH_SIDES[1] else 1.0)
            for rough in self._search(image.at(scale).rescaled(scale), quarter_turns):
                if rough.score < least_score or _among(rough, faces):
                    continue
                face = self._close_up(image, rough.points_xy)
                if face.score >= FACE_SCORE and not _among(face, faces):
                    faces.append(face)
                elif (
                    face.score >= ONLY_FACE_SCORE
                    and face_size(face.points_xy) > image.long_side / 8
                ):
                    doubtful.append(face)
            clear = any(face_size(face.points_xy) * scale >= CLEAR_FACE_PX for face in faces)
            if scale >= 1 and (faces or side != SEARCH_SIDES[0]):
                break
            if clear and (not bystanders or side == SEARCH_SIDES[-2]):
                break
        return faces or doubtful[:1], searched

    def _search(self, view: Region, quarter_turns: int) -> Iterator[Face]:
        """In tiles, which bound the network's memory. Coarser searches see what spans a seam."""
        import cv2

        pad, step = SEARCH_PADDING, TILE_SIDE - TILE_OVERLAP
        pixels = np.ascontiguousarray(np.rot90(view.pixels, quarter_turns))
        padded = cv2.copyMakeBorder(pixels, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
        middle, turned_middle = (
            complex(*a.shape[1::-1]) / 2 - 0.5 - 0.5j for a in (view.pixels, pixels)
        )
        starts = [range(0, max(1, side - TILE_OVERLAP), step) for side in padded.shape[:2]]
        for top, left in product(*starts):
            for tile_xy, score in self._run(padded[top : top + TILE_SIDE, left : left + TILE_SIDE]):
                turned = tile_xy @ [1, 1j] + complex(left - pad, top - pad)
                points = (turned - turned_middle) * 1j**quarter_turns + middle
                yield Face(view.to_photo(np.column_stack([points.real, points.imag])), score)

    def _close_up(self, image: DecodedPhoto, points_xy: Array) -> Face:
        """Look again, upright, at one size and in the mirror: steadier points, a surer score."""
        for _ in range(5):
            matrix = fit_similarity(points_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)
            if not np.isfinite(matrix).all() or not window_scale(matrix):
                return Face(points_xy, 0)
            view = window(image, matrix, CLOSE_UP_SIDE, colour=True)
            mirrored = [
                Face(xy[MIRRORED_ORDER] * (-1, 1) + (CLOSE_UP_SIDE - 1, 0), score)
                for xy, score in self._run(view[:, ::-1])
            ]
            found = [
                seen for seen in self._run(view) + mirrored if _same_face(seen[0], CLOSE_UP_XY)
            ]
            if not found:
                return Face(points_xy, 0)
            window_xy = np.mean([xy for xy, _ in found], axis=0)
            points_xy = apply_affine(invert_affine(matrix), window_xy)
            left_over = fit_similarity(window_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)[:, :2] - np.eye(2)
            if abs(left_over).max() < 0.04:  # upright and at the right size already
                break
        return Face(points_xy, max(score for _, score in found))

    def _run(self, pixels: Array) -> list[Face]:
        return faces_in(pixels, self.model, SEARCH_SCORE)


def _best_score(faces: list[Face]) -> float:
    return max((face.score for face in faces), default=0)


def _among(face: Face, others: list[Face]) -> bool:
    return any(_same_face(face.points_xy, other.points_xy) for other in others)


def _as_clicked(points_xy: Array) -> Array:
    return points_xy + SHIFTS_DOWN[:, None] * down_axis(points_xy)


def _same_face(a_xy: Array, b_xy: Array) -> bool:
    apart = np.linalg.norm(a_xy.mean(axis=0) - b_xy.mean(axis=0))
    return bool(apart < 0.4 * max(face_size(a_xy), face_size(b_xy)))
