"""Find faces in a photo by their distance from face space (Turk and Pentland, 1991).

Light and shade are first evened out, and each window is given the mean 0 and the length 1, as z.
Otherwise any flat wall, or any edge between light and dark, would pass for a face.

With the mean face Ψ and eigenfaces uᵢ of faces that were treated alike,

    ε² = ‖z - Ψ‖² - Σᵢ (uᵢ·z - uᵢ·Ψ)²,    where  ‖z - Ψ‖² = 1 - 2 Ψ·z + ‖Ψ‖².

Ψ·z and each uᵢ·z are normalised correlations, which are found for all windows at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, flatten, unit_rows
from facerec.alignment.affine import fit_affine
from facerec.alignment.landmarks import left_to_right
from facerec.faces.detector import face_size
from facerec.faces.store import FaceStore
from facerec.methods.pca import PCA, fit_pca
from facerec.photos.photo import Photo
from facerec.training.training import Training

WINDOW_WIDTH = 24
LONG_SIDE = 640
_SMALLEST_WINDOW = 1 / 14  # of the photo's long side
_SCALE_STEP = 1.15
_MOST_FACES = 1000
_SHADE_PX = 3  # changes of brightness that are broader than this count as light and shade
_NOISE = 4  # grey levels
_FLAT = 0.05  # a window whose evened pixels deviate by less shows nothing


class Place(NamedTuple):
    """This is a window in the photo, with its distance from face space."""

    centre_xy: Array
    size_xy: Array
    distance: float

    def holds(self, points_xy: Array) -> bool:
        """Tell whether the window lies on the face that has these points, at about its size."""
        width = face_size(points_xy)
        off_centre = np.linalg.norm(self.centre_xy - points_xy.mean(axis=0))
        return bool(off_centre < 0.35 * width and 0.5 < self.size_xy[0] / width < 2)


@dataclass(frozen=True)
class FaceMap:
    """This holds for each pixel the least distance of any window round it, and that one's width."""

    distances: Array
    widths: Array
    aspect: float

    def best_places(self, count: int) -> list[Place]:
        """Give the windows that lie nearest to face space, none with its centre in another."""
        left, places = self.distances.copy(), list[Place]()
        rows, columns = np.ogrid[: left.shape[0], : left.shape[1]]
        while len(places) < count and np.isfinite(left.min()):
            y, x = np.unravel_index(left.argmin(), left.shape)
            size_xy = self.widths[y, x] * np.array([1, self.aspect])
            places.append(Place(np.array([x, y], float), size_xy, float(left[y, x])))
            left[(abs(columns - x) < 0.6 * size_xy[0]) & (abs(rows - y) < 0.6 * size_xy[1])] = (
                np.inf
            )
        return places


@dataclass(frozen=True)
class FaceSpace:
    """This is the face space of small, normalised windows of this shape."""

    pca: PCA
    shape: tuple[int, int]

    @classmethod
    def of(cls, training: Training, k: int) -> "FaceSpace":
        import cv2

        train = training.dataset.train
        faces = training.crops.of(train[:: 1 + len(train) // _MOST_FACES])
        aspect = _unstretched_aspect(training) if training.dataset.aligned else None
        size = WINDOW_WIDTH, round(WINDOW_WIDTH * (aspect or faces.shape[1] / faces.shape[2]))
        small = [evened(cv2.resize(face, size, interpolation=cv2.INTER_AREA)) for face in faces]
        return cls(fit_pca(normalised(flatten(np.array(small))), k).first(k), size[::-1])

    def distances(self, grey: Array) -> Array:
        """Give ε for every window that fits in the picture, by its top left corner."""
        import cv2

        pixels, area = evened(grey), self.pca.mean.size

        def correlated(pattern: Array, values: Array = pixels) -> Array:
            return cv2.matchTemplate(values, pattern.reshape(self.shape), cv2.TM_CCORR)

        ones = np.ones(area, np.float32)
        lengths = np.sqrt((correlated(ones, pixels**2) - correlated(ones) ** 2 / area).clip(1e-6))
        mean = self.pca.mean
        squared = 1 - 2 * correlated(mean) / lengths + mean @ mean
        for eigenface in self.pca.components:
            squared -= (correlated(eigenface) / lengths - eigenface @ mean) ** 2
        return np.where(lengths > _FLAT * np.sqrt(area), np.sqrt(squared.clip(0)), np.inf)

    def face_map(self, grey: Array) -> FaceMap:
        """Slide the window over a grey photo at every scale."""
        import cv2

        least, widths = np.full(grey.shape, np.inf, np.float32), np.zeros(grey.shape, np.float32)
        above, before = self.shape[0] // 2, self.shape[1] // 2
        padding = (above, self.shape[0] - 1 - above), (before, self.shape[1] - 1 - before)
        for size in self._sizes(grey.shape):
            small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
            by_centre = np.pad(self.distances(small), padding, constant_values=np.inf)
            spread = cv2.resize(by_centre, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
            widths[spread < least] = WINDOW_WIDTH * grey.shape[1] / size[0]
            np.minimum(least, spread, out=least)
        return FaceMap(least, widths, self.shape[0] / self.shape[1])

    def _sizes(self, shape: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Give the ever smaller (width, height) at which the photo is searched."""
        scale = min(1, WINDOW_WIDTH / (_SMALLEST_WINDOW * max(shape)))
        while shape[0] * scale >= self.shape[0] and shape[1] * scale >= self.shape[1]:
            yield round(shape[1] * scale), round(shape[0] * scale)
            scale /= _SCALE_STEP


def _unstretched_aspect(training: Training) -> float:
    """Give the aligned face's height over its width in the photos. The template stretches it."""
    dataset = training.dataset
    points_xy = left_to_right(np.array([dataset.points[at] for at in dataset.train]))
    linear = fit_affine(points_xy, training.crops.template.points_xy)[..., :2]
    across, down = np.linalg.norm(linear, axis=2).T
    return float(np.clip(np.median(across / down), 0.5, 2))


def evened(grey: Array) -> Array:
    """Give each pixel less the mean of its surroundings, over their contrast."""
    import cv2

    detail = grey - cv2.GaussianBlur(grey.astype(np.float32), (0, 0), _SHADE_PX)
    return detail / (np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 2 * _SHADE_PX)) + _NOISE)


def hits_in(space: FaceSpace, store: FaceStore, photos: Sequence[Photo]) -> int:
    """Count the photos in which the best place lies on the face that has the photo's points."""
    hits = 0
    for photo in photos:
        view = store.decoded(photo.digest).overview(LONG_SIDE // 2).in_colour(False)
        best = space.face_map(view.pixels).best_places(1)
        hits += any(place.holds(view.from_photo(np.array(photo.points))) for place in best)
    return hits


def normalised(rows: Array) -> Array:
    """Give each row the mean 0 and the length 1."""
    return unit_rows((rows - rows.mean(axis=1, keepdims=True)).astype(np.float32))
