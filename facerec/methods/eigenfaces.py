"""Eigenfaces (Turk and Pentland, 1991)."""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.methods.pca import PCA, fit_pca
from facerec.methods.ranking import Neighbours
from facerec.methods.recogniser import Recogniser, flatten
from facerec.settings import DISTANCES


@dataclass(eq=False)
class Eigenfaces(Recogniser):
    """A face x is the mean face Ψ plus weights on the eigenfaces U:  w = Uᵀ(x - Ψ),  x ≈ Ψ + U w.

    The eigenfaces are the principal components of the training faces, and the match is the
    training photo with the nearest weights.

    n_components: k, the number of eigenfaces. If None, the fewest that explain `variance`.
    equalise: equalise each face's histogram first.
    drop_first: how many of the k, from the first, the distance ignores; they often encode light.
    distance: "euclidean", "whitened" (each weight over its standard deviation) or "cosine".
    """

    title = "Eigenfaces"
    summary = "The textbook method. Easy to understand, but it matches pose and light as well."

    n_components: int | None = None
    variance: float = 0.95
    equalise: bool = False
    drop_first: int = 0
    distance: str = "euclidean"

    def _describe(self, faces: Array) -> Array:
        return equalise_histograms(faces) if self.equalise else faces

    def _learn(self, features: Array, codes: Array) -> Array:
        return self._keep_leading(self.decompose(features), features.shape[1:])

    def decompose(self, features: Array, at_least: int = 1) -> PCA:
        """The principal components that these options need, and more if `at_least` asks."""
        self._check_options()
        if self.n_components is None:
            return fit_pca(flatten(features), at_least, self.variance)
        return fit_pca(flatten(features), max(at_least, self.n_components))

    def fit_decomposed(self, pca: PCA, shape: tuple[int, ...], people: ArrayLike) -> Self:
        """Train from the result of `decompose`, which then serves any smaller k as well."""
        self._check_options()
        self._remember_people(people, len(pca.weights))
        self._neighbours = Neighbours(self._keep_leading(pca, shape), self.cosine)
        return self

    def _keep_leading(self, pca: PCA, shape: tuple[int, ...]) -> Array:
        k = self.n_components or pca.count_for(self.variance)
        if k > len(pca):
            raise FacerecError(
                f"k = {k} is above the rank: these {len(pca.weights)} training photos give only "
                f"{len(pca)} eigenfaces. Choose k from 1 to {len(pca)}."
            )
        if self.drop_first >= k:
            raise FacerecError(
                f"Dropping the first {self.drop_first} of {k} eigenfaces leaves none. "
                "Drop fewer or raise k."
            )
        self.pca_ = pca.first(k)
        self.n_components_ = k
        self.mean_face_ = pca.mean.reshape(shape)
        self.eigenfaces_ = self.pca_.components.reshape(k, *shape)
        self.eigenvalues_ = self.pca_.eigenvalues
        return self.compared(self.pca_.weights, self.pca_)

    def transform(self, faces: ArrayLike) -> Array:
        """(n, height, width) -> weights (n, k)."""
        features = self._query_features(faces)
        return self.pca_.project(flatten(features))

    def inverse_transform(self, weights: ArrayLike) -> Array:
        """Weights (n, k) -> faces (n, height, width)."""
        self._require_fitted()
        rows = np.asarray(weights)
        if rows.ndim != 2 or rows.shape[1] != self.n_components_:
            raise FacerecError(f"Weights must be (n, {self.n_components_}), got {rows.shape}.")
        return self.pca_.rebuild(rows).reshape(len(rows), *self.mean_face_.shape)

    def embed(self, features: Array) -> Array:
        return self.compared(self.pca_.project(flatten(features)), self.pca_)

    def compared(self, weights: Array, pca: PCA) -> Array:
        """Weights on `pca` as the distance sees them."""
        spread = np.sqrt(pca.eigenvalues) if self.distance == "whitened" else np.ones(len(pca))
        return (weights / spread)[:, self.drop_first :]

    @property
    def cosine(self) -> bool:
        return self.distance == "cosine"

    @property
    def dimensions(self) -> int:
        return self.n_components_

    def _check_options(self) -> None:
        k = self.n_components
        if k is not None and (not isinstance(k, Integral) or k < 1):
            raise FacerecError(f"The number of components must be whole and 1 or more, got {k}.")
        if k is None and not 0 < self.variance <= 1:
            raise FacerecError(f"variance must be above 0 and at most 1, got {self.variance}.")
        if not isinstance(self.drop_first, Integral) or self.drop_first < 0:
            raise FacerecError(f"drop_first must be whole and 0 or more, got {self.drop_first}.")
        if self.distance not in DISTANCES:
            raise FacerecError(f"distance must be one of {DISTANCES}, got {self.distance!r}.")


def equalise_histograms(faces: Array) -> Array:
    """Replace each pixel by its rank among the face's pixels, from 0 to 255."""
    equalised = np.empty(faces.shape, np.uint8)
    for face, result in zip(faces, equalised, strict=True):
        levels = face if face.dtype == np.uint8 else np.unique(face, return_inverse=True)[1]
        at_or_below = np.cumsum(np.bincount(levels.ravel()))
        above_darkest = at_or_below - at_or_below[levels.min()]
        table = np.rint(above_darkest.clip(0) * (255 / max(above_darkest[-1], 1)))
        result[:] = table[levels].reshape(face.shape)
    return equalised
