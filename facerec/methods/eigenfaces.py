"""Recognise faces by eigenfaces (Turk and Pentland, 1991)."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array, flatten
from facerec.errors import FacerecError
from facerec.methods.pca import PCA, fit_pca, project
from facerec.methods.recogniser import Recogniser
from facerec.options import Choice, Share, Switch, Whole, option


@dataclass(eq=False)
class Eigenfaces(Recogniser):
    """A face x is the mean face Ψ plus weights on the eigenfaces U:  w = Uᵀ(x - Ψ),  x ≈ Ψ + U w.

    The eigenfaces are the principal components of the training faces, and the match is the
    training photo with the nearest weights.
    """

    title = "Eigenfaces"
    summary = "The textbook method. Easy to understand, but it matches pose and light as well."
    state = "mean_face_", "eigenfaces_", "eigenvalues_"
    takes_rows = True

    n_components: int | None = option(
        None,
        Whole(1),
        "Eigenfaces, k",
        "How many eigenfaces to keep. Unless it is set, the share of variance decides.",
        name="components",
        replaces="variance",
        changes_features=False,
    )
    variance: float = option(
        0.95,
        Share(),
        "Variance kept",
        "Keep the fewest eigenfaces that explain this much of how the faces vary.",
        changes_features=False,
    )
    equalise: bool = option(
        False, Switch(), "Equalise histograms", "Spread each face's grey levels evenly first."
    )
    drop_first: int = option(
        0,
        Whole(0),
        "Drop the first",
        "How many of the leading eigenfaces the distance ignores. They often encode light.",
        changes_features=False,
    )
    distance: str = option(
        "euclidean",
        Choice(("euclidean", "whitened", "cosine")),
        "Distance",
        "Whitened divides each weight by its spread; cosine compares directions alone.",
        changes_features=False,
    )

    def _describe(self, faces: Array) -> Array:
        return equalise_histograms(faces) if self.equalise else faces

    def _learn(self, features: Array, codes: Array) -> Array:
        return self._keep_leading(self.decompose(features))

    def decompose(self, features: Array, at_least: int = 1) -> PCA:
        """Give the principal components that these options need, and more if `at_least` asks."""
        if self.n_components is None:
            return fit_pca(flatten(features), at_least, self.variance)
        return fit_pca(flatten(features), max(at_least, self.n_components))

    def fit_decomposed(self, pca: PCA, features: Array, people: ArrayLike) -> Self:
        """Train from the result of `decompose`, which then serves any smaller k as well."""
        self._begin_training(features, people, features.shape[1:])
        return self._end_training(self._keep_leading(pca))

    def within(self, pca: PCA) -> Self:
        """Give an untrained model with the options nearest to these that `pca` allows."""
        k = min(self.n_components or pca.count_for(self.variance), len(pca))
        return dataclasses.replace(self, n_components=k, drop_first=min(self.drop_first, k - 1))

    def refit(self, features: Array, people: Array) -> Self:
        same_k = dataclasses.replace(self, n_components=self.n_components_)
        pca = same_k.decompose(features)
        return same_k.within(pca).fit_decomposed(pca, features, people)

    def _keep_leading(self, pca: PCA) -> Array:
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
        self.mean_face_ = pca.mean.reshape(self.face_shape_)
        self.eigenfaces_ = pca.components[:k].reshape(k, *self.face_shape_)
        self.eigenvalues_ = pca.eigenvalues[:k]
        self.explained_variance_ratio_ = self.eigenvalues_ / pca.total_variance
        return self.compared(pca.weights[:, :k], self.eigenvalues_)

    @property
    def n_components_(self) -> int:
        return len(self.eigenvalues_)

    def transform_features(self, features: Array) -> Array:
        """Give the weights (n, k) of faces (n, height, width)."""
        return project(features, self.mean_face_, self.eigenfaces_)

    def inverse_transform(self, weights: ArrayLike) -> Array:
        """Give the faces (n, height, width) that weights (n, k) stand for."""
        self._require_fitted()
        rows = np.asarray(weights)
        if rows.ndim != 2 or rows.shape[1] != self.n_components_:
            raise FacerecError(f"Weights must be (n, {self.n_components_}), got {rows.shape}.")
        return self.mean_face_ + np.tensordot(rows, self.eigenfaces_, 1)

    def embed(self, features: Array) -> Array:
        return self.compared(self.transform_features(features), self.eigenvalues_)

    def compared(self, weights: Array, eigenvalues: Array) -> Array:
        """Give the weights as the distance sees them."""
        spread = np.sqrt(eigenvalues) if self.distance == "whitened" else np.ones(len(eigenvalues))
        return (weights / spread)[:, self.drop_first :]

    @property
    def cosine(self) -> bool:
        return self.distance == "cosine"

    @property
    def dimensions(self) -> int:
        return self.n_components_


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
