"""Find faces and their five points with YuNet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.affine import apply_affine, fit_similarity, invert_affine, similarity
from facerec.alignment.landmarks import MIRRORED_ORDER, down_axis
from facerec.faces.warp import quick_window, window_scale
from facerec.networks.assets import YUNET
from facerec.networks.yunet import STRIDES, Face, faces_in
from facerec.photos.pictures.decoding import FIRST_LOOK_SIDE, DecodedPhoto

SEARCH_SIDES = (176, 384, 800, 2000, 4800)  # YuNet sees faces of 10 to 300 px, so search in steps
SHORT_CUT_SIDE = SEARCH_SIDES[1]  # of no use where the search has to go on for small faces
FRAME_SIDE = 448
TILE_SIDE, TILE_OVERLAP = 1120, 96
SEARCH_PADDING = 8  # lets it see a face that fills the picture
SEARCH_SCORE = 0.35
CLEAR_FACE_PX = 52  # beside a face this wide, whatever a search missed is a bystander
CLOSE_UP_SIDE = 128
CLOSE_UP_XY = np.array([[45.2, 51], [81.8, 51], [63.5, 71.5], [48, 87], [79, 87]])
CLOSE_UP_WEIGHTS = np.array([1, 1, 0.2, 1, 1])
MOST_LOOKS = 6
STEADY = 0.06  # a look that would turn or resize the close-up by less has seen the face well
FACE_SCORE = 0.75
ONLY_FACE_SCORE = 0.55  # enough for a large face, turned or in shadow, where there is no other
DOMINANCE = 3
FILLS_FRAME = 0.66  # a face's width over the photo's shorter side
SURE_SCORE = 0.92  # a face on its side or its head scores less, with invented upright points
TURNED_MARGIN = 0.1  # of the doubt that the upright face leaves
TURNED_FACE_PX = 64
CLOSE_UP_GAIN = 0.05  # a close-up seldom adds more to a search's score
TIGHT_SIDE = 80  # at this size it sees a face that is cut off at the brow and the chin
# YuNet puts the nose and mouth elsewhere than people do. These shifts, in eye-to-mouth distances,
# are its mean gap to dlib's points on the London set's neutral photos, made symmetric.
SHIFTS_DOWN = np.array([0, 0, -0.1, 0.09, 0.09])


def main_face(faces: list[Array]) -> int | None:
    """Give 0 if the largest face is alone or dwarfs the rest, or None if someone must choose."""
    clear = len(faces) == 1 or (faces and face_size(faces[0]) > DOMINANCE * face_size(faces[1]))
    return 0 if clear else None


def central_face(faces: list[Array], width: int, height: int) -> int | None:
    """Give the face that is near the middle, far nearer than any other, and not a small one."""
    off_centre = _off_centre(faces, width, height)
    best, *rest = np.argsort(off_centre)
    alone = all(off_centre[other] > 2 * off_centre[best] + 0.1 for other in rest)
    large = face_size(faces[best]) > 0.6 * face_size(faces[0])
    return int(best) if off_centre[best] < 0.2 and alone and large else None


def nearest_the_middle(faces: list[Array], width: int, height: int) -> int:
    return int(_off_centre(faces, width, height).argmin())


def _off_centre(faces: list[Array], width: int, height: int) -> Array:
    return np.linalg.norm(np.mean(faces, axis=1) / (width, height) - 0.5, axis=1)


def face_size(points_xy: Array) -> float:
    """Estimate the face's width, from a distance that a head turn does not shorten."""
    return 2 * math.hypot(*down_axis(points_xy))


def fills_frame(points_xy: Array, shape: tuple[int, int]) -> bool:
    """Tell whether a face is as large in its photo as in a ready-made crop."""
    return face_size(points_xy) >= FILLS_FRAME * min(shape)


@dataclass(frozen=True)
class Detector:
    model: Path

    def detect(self, image: DecodedPhoto, bystanders: bool = False) -> list[Array]:
        """Give each face's points (5, 2), largest face first, whichever way up the photo is.

        Unless `bystanders` is set, faces under a quarter of the largest's width may be missed.
        """
        faces = self._all_faces(image, 0, bystanders)
        if _best_score(faces) < SURE_SCORE and (quarter_turns := self._better_way_up(image, faces)):
            faces = self._all_faces(image, quarter_turns, bystanders) or faces
        return _largest_first(faces)

    def detect_in_frame(self, image: DecodedPhoto) -> list[Array]:
        """Give the faces as `detect` does, but from one upright search, to keep up with a video."""
        faces = self._scan(image, [FRAME_SIDE], quarter_turns=0)
        return _largest_first(faces)

    def _all_faces(self, image: DecodedPhoto, quarter_turns: int, bystanders: bool) -> list[Face]:
        sides = [side for side in SEARCH_SIDES if not bystanders or side != SHORT_CUT_SIDE]
        faces = self._scan(image, sides, quarter_turns, bystanders)
        return faces or self._scan(image, [TIGHT_SIDE], quarter_turns)

    def _better_way_up(self, image: DecodedPhoto, upright: list[Face]) -> int:
        """Give the quarter turns after which a face looks clearly more like one; else 0."""
        sides = [side for side in SEARCH_SIDES if side <= FIRST_LOOK_SIDE]
        if upright:  # what passed for a face is most often the real one, so it gives the size
            widest = max(face_size(face.points_xy) for face in upright)
            sides = [min(round(TURNED_FACE_PX * image.long_side / widest), FIRST_LOOK_SIDE)]
        score = _best_score(upright)
        best, to_beat = 0, max(score + TURNED_MARGIN * (1 - score), FACE_SCORE)
        for quarter_turns in (1, 3, 2):
            turned = self._scan(image, sides, quarter_turns, least_score=to_beat - CLOSE_UP_GAIN)
            if (score := _best_score(turned)) > to_beat:
                best, to_beat = quarter_turns, score
                if score >= SURE_SCORE:
                    break
        return best

    def _scan(
        self,
        image: DecodedPhoto,
        sides: Sequence[int],
        quarter_turns: int,
        bystanders: bool = False,
        least_score: float = SEARCH_SCORE,
    ) -> list[Face]:
        faces: list[Face] = []
        doubtful: list[Face] = []
        for side in sides:
            scale = side / image.long_side
            if side > SEARCH_SIDES[0]:
                scale = min(scale, 2.0 if side <= FIRST_LOOK_SIDE else 1.0)
            for rough in self._search(image, scale, quarter_turns, least_score):
                if _among(rough, faces):
                    continue
                face = self._close_up(image, rough.points_xy)
                large = face_size(face.points_xy) > image.long_side / 8
                if face.score >= FACE_SCORE and not _among(face, faces):
                    faces.append(face)
                elif face.score >= ONLY_FACE_SCORE and large:
                    doubtful.append(face)
            clear = any(face_size(face.points_xy) * scale >= CLEAR_FACE_PX for face in faces)
            if (scale >= 1 and faces) or scale < side / image.long_side:  # no detail is left
                break
            if clear and (not bystanders or side == SEARCH_SIDES[-2]):
                break
        return faces or doubtful[:1]

    def _search(
        self, image: DecodedPhoto, scale: float, quarter_turns: int, least_score: float
    ) -> Iterator[Face]:
        """Search in tiles, which bound the network's memory.

        Coarser searches see across the seams.
        """
        turn = scale * (-1j) ** quarter_turns
        extent = turn * complex(image.width, image.height)
        size = [round(abs(side)) + 2 * SEARCH_PADDING for side in (extent.real, extent.imag)]
        # From the middle of the photo to the middle of its turned and padded copy.
        shift = (complex(*size) - (1 + 1j) - extent + turn * (1 + 1j)) / 2
        for (left, width), (top, height) in product(*map(_tile_spans, size)):
            matrix = similarity(turn, shift - complex(left, top))
            tile = quick_window(image, matrix, (width, height), black=True)
            for tile_xy, score in faces_in(tile, self.model, least_score):
                yield Face(apply_affine(invert_affine(matrix), tile_xy), score)

    def _close_up(self, image: DecodedPhoto, points_xy: Array) -> Face:
        """Look again, upright and at one size, until the points are steady and the score sure.

        Every other look is in the mirror, and the last two are averaged.
        """
        earlier, settled = None, 0
        for attempt in range(MOST_LOOKS):
            matrix = fit_similarity(points_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)
            latest = self._look(image, matrix, mirrored=attempt % 2 == 1)
            seen, earlier = [face for face in (earlier, latest) if face], latest
            if not seen and attempt:
                break
            if latest:
                points_xy = (seen[0].points_xy + latest.points_xy) / 2
                asked = fit_similarity(latest.points_xy, CLOSE_UP_XY, CLOSE_UP_WEIGHTS)
                steady = abs(asked - matrix)[:, :2].max() < STEADY * window_scale(matrix)
                if (settled := settled + 1 if steady else 0) == 2:
                    break
        return Face(points_xy, _best_score(seen))

    def _look(self, image: DecodedPhoto, matrix: Array, mirrored: bool) -> Face | None:
        """Give the face in the middle of a close-up, in the photo's pixels."""
        if not 0 < window_scale(matrix) < np.inf:
            return None
        if mirrored:
            matrix = np.array([(0, 0, CLOSE_UP_SIDE - 1) - matrix[0], matrix[1]])
        view = quick_window(image, matrix, (CLOSE_UP_SIDE, CLOSE_UP_SIDE))
        for view_xy, score in faces_in(view, self.model, SEARCH_SCORE):
            if same_face(view_xy, CLOSE_UP_XY):
                points_xy = apply_affine(invert_affine(matrix), view_xy)
                return Face(points_xy[MIRRORED_ORDER] if mirrored else points_xy, score)
        return None


def _tile_spans(side: int) -> Iterator[tuple[int, int]]:
    """Give each tile's start and length along one side."""
    for start in range(0, max(1, side - TILE_OVERLAP), TILE_SIDE - TILE_OVERLAP):
        yield start, min(TILE_SIDE, side - start + (start - side) % STRIDES[-1])


def _best_score(faces: list[Face]) -> float:
    return max((face.score for face in faces), default=0)


def _among(face: Face, others: list[Face]) -> bool:
    return any(same_face(face.points_xy, other.points_xy) for other in others)


def _largest_first(faces: list[Face]) -> list[Array]:
    return sorted((_as_clicked(face.points_xy) for face in faces), key=face_size, reverse=True)


def _as_clicked(points_xy: Array) -> Array:
    return points_xy + SHIFTS_DOWN[:, None] * down_axis(points_xy)


def same_face(a_xy: Array, b_xy: Array) -> bool:
    apart = math.hypot(*(a_xy - b_xy).sum(axis=0)) / len(a_xy)
    return bool(apart < 0.4 * max(face_size(a_xy), face_size(b_xy)))


def find_detector(download: bool = False) -> Detector | None:
    model = YUNET.obtain(download)
    return Detector(model) if model else None
