"""Recognise faces by their texture, with each person's own variation whitened away."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from facerec._support.arrays import Array, unit_rows
from facerec.errors import FacerecError
from facerec.faces.crops import HEAD_CLOSE_UP, HEAD_SIDE, Crop, CropKind
from facerec.methods import gabor_features
from facerec.methods.pca import fit_pca, project
from facerec.methods.recogniser import Recogniser
from facerec.methods.scatter import inverse_root, person_means, within_and_between

MAX_PCA_COMPONENTS = 300
BETWEEN_SHARE = 0.03
SHRINKAGE = 0.03
POOLING = 0.6  # how far each training photo is moved towards its person's mean
CLOSE_UP_WEIGHT = 0.9
_FACES_AT_ONCE = 16  # keeps the work in the processor's cache


@dataclass(eq=False)
class GaborFaces(Recogniser):
    """This takes the cosine between features x after  z = (S_w + β S_b + λI)^(-1/2) (x - mean).

    S_w, the scatter within people, holds pose, light and expression, so those directions shrink.
    With one photo each S_w is zero, and the β S_b term turns this into whitened PCA.

    close_up: for aligned faces that show the whole head, the share of each side that holds just
        the face. That part is described a second time, in more detail. None for other faces.
    """

    title = "Gabor faces"
    summary = "Compares stripes and edges, and discounts pose and light. Best within one sitting."
    crop = Crop(CropKind.HEAD, (HEAD_SIDE, HEAD_SIDE))
    when_aligned = MappingProxyType({"close_up": HEAD_CLOSE_UP})
    state = "mean_", "components_", "correction_"

    close_up: float | None = None

    def _describe(self, faces: Array) -> Array:
        if self.close_up is not None and not 0 < self.close_up <= 1:
            raise FacerecError(f"close_up must be above 0 and at most 1, got {self.close_up}.")
        views = [(1.0, 1.0)] + ([(self.close_up, CLOSE_UP_WEIGHT)] if self.close_up else [])
        features = np.empty((len(faces), len(views), gabor_features.LENGTH), np.float32)
        for at in range(0, len(faces), _FACES_AT_ONCE):
            some = slice(at, at + _FACES_AT_ONCE)
            for view, (crop, weight) in enumerate(views):
                features[some, view] = weight * gabor_features.describe(faces[some], crop)
        return features.reshape(len(faces), -1)

    def _learn(self, features: Array, codes: Array) -> Array:
        (self.mean_, self.components_, self.correction_), vectors = learn_whitening(features, codes)
        return vectors

    def embed(self, features: Array) -> Array:
        return whitened(features, self.mean_, self.components_, self.correction_)

    @property
    def cosine(self) -> bool:
        return True

    @property
    def dimensions(self) -> int:
        return len(self.components_)


def learn_whitening(features: Array, codes: Array) -> tuple[tuple[Array, Array, Array], Array]:
    """Give the arguments for `whitened`, and the training photos' vectors."""
    pca = fit_pca(features, MAX_PCA_COMPONENTS)
    within, between = within_and_between(pca.weights, codes)
    ridge = SHRINKAGE * pca.total_variance / (len(pca) + 1)
    identity = np.eye(len(pca))
    # Scaled by √λ, the whitening leaves alone whatever lies outside the principal components.
    whiten = inverse_root((within + BETWEEN_SHARE * between) / ridge + identity)
    correction = (whiten - identity).astype(features.dtype) @ pca.components

    vectors = unit_rows(_corrected(features, pca.weights, pca.mean, correction))
    vectors *= 1 - POOLING
    vectors += (POOLING * unit_rows(person_means(vectors, codes)))[codes]
    return (pca.mean, pca.components, correction), vectors


def whitened(features: Array, mean: Array, components: Array, correction: Array) -> Array:
    return _corrected(features, project(features, mean, components), mean, correction)


def _corrected(features: Array, weights: Array, mean: Array, correction: Array) -> Array:
    vectors = weights.astype(features.dtype) @ correction
    vectors += features
    vectors -= mean
    return vectors
