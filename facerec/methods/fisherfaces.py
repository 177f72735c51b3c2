"""Recognise faces by Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997)."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np

from facerec._support.arrays import Array, flatten
from facerec.errors import FacerecError
from facerec.methods.pca import fit_pca, project
from facerec.methods.recogniser import Recogniser
from facerec.methods.scatter import inverse_root, within_and_between
from facerec.options import Number, Whole, option

MAX_PCA_COMPONENTS = 400


@dataclass(eq=False)
class Fisherfaces(Recogniser):
    """After PCA to n - c dimensions, this keeps the c - 1 directions w that best part the people.

    Each has unit length, and maximises  wᵀS_b w / wᵀS_w w.

    n is the number of photos, c of people; S_b and S_w are the scatter between and within people.
    The size of the PCA also caps the number of Fisherfaces.
    """

    title = "Fisherfaces"
    summary = "Keeps the directions in which people differ more than each person's photos do."
    state = "mean_face_", "fisherfaces_"
    takes_rows = True
    _at_most = MAX_PCA_COMPONENTS

    n_components: int | None = option(
        None,
        Whole(1),
        "Fisherfaces",
        f"How many to keep. Unless it is set: one fewer than people, {MAX_PCA_COMPONENTS} at most.",
        name="directions",
        changes_features=False,
    )
    shrinkage: float = option(
        0.3,
        Number(0, 1e6),
        "Shrinkage",
        "Steadies the scatter within people, which few photos estimate badly. 0 is the paper's.",
        changes_features=False,
    )
    pca_size: int | None = option(
        None,
        Whole(1, 2000),
        "PCA size",
        "How many principal components are kept first. Unless it is set: the photos less the "
        f"people, {MAX_PCA_COMPONENTS} at most.",
        changes_features=False,
    )

    def _learn(self, features: Array, codes: Array) -> Array:
        people = len(self.classes_)
        if people < 2:
            raise FacerecError("Fisherfaces need at least two people to tell apart.")
        if len(codes) == people:
            raise FacerecError(
                "Fisherfaces learn how one person's photos vary, so someone needs two training "
                "photos. With one photo each, choose another method."
            )
        # Where most people have one photo, n - c alone would leave too few dimensions.
        count = min(max(len(codes) - people, people - 1), MAX_PCA_COMPONENTS)
        pca = fit_pca(flatten(features), self.pca_size or count)
        most = min(people - 1, len(pca))
        if self.n_components is not None and not 1 <= self.n_components <= most:
            raise FacerecError(
                f"These photos give 1 to {most} Fisherfaces, not {self.n_components}."
            )

        within, between = within_and_between(pca.weights, codes)
        ridge = max(self.shrinkage, 1e-9) * pca.eigenvalues.mean()
        whiten = inverse_root(within + ridge * np.eye(len(pca)))
        _, vectors = np.linalg.eigh(whiten @ between @ whiten)
        directions = whiten @ vectors[:, ::-1][:, : self.n_components or min(most, self._at_most)]
        directions /= np.linalg.norm(directions, axis=0)

        shape = features.shape[1:]
        self.mean_face_ = pca.mean.reshape(shape)
        self.fisherfaces_ = (directions.T.astype(pca.mean.dtype) @ pca.components).reshape(
            -1, *shape
        )
        return pca.weights @ directions

    def refit(self, features: Array, people: Array) -> Self:
        """Give a model with as many Fisherfaces as this one, or as those photos allow."""
        untrained = dataclasses.replace(self, n_components=None)
        untrained._at_most = self.dimensions
        return untrained.fit_features(features, people, self.face_shape_)

    def embed(self, features: Array) -> Array:
        return project(features, self.mean_face_, self.fisherfaces_).astype(float)

    @property
    def dimensions(self) -> int:
        return len(self.fisherfaces_)
