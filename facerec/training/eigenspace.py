"""Give the eigenfaces of a dataset, whichever method is chosen: the spectrum, and accuracy by k."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from facerec._support.arrays import Array, row_blocks
from facerec._support.cache import lazy_property
from facerec.evaluation.accuracy_by_k import accuracy_by_k
from facerec.methods.eigenfaces import Eigenfaces
from facerec.methods.pca import PCA
from facerec.training.dataset_crops import DatasetCrops

Value = TypeVar("Value")
CURVE_COMPONENTS = 500


@dataclass(frozen=True)
class Eigenspace:
    """This is a dataset's face space. The `asked` options may be more than its photos allow."""

    faces: DatasetCrops
    asked: Eigenfaces

    def keep(self, slot: str, compute: Callable[[], Value], *more_key: Hashable) -> Value:
        key = self.faces.dataset.key, repr(self.asked), more_key
        return self.faces.memo.get(f"{slot} in face space", key, compute)

    @property
    def features(self) -> Array:
        return self.faces.features(self.asked)

    @lazy_property
    def spectrum(self) -> PCA:
        """Give all eigenfaces up to the rank: 500 at most, unless the options ask for more."""
        memo, dataset, asked = self.faces.memo, self.faces.dataset, self.asked

        def decompose(options: Eigenfaces) -> PCA:
            return options.decompose(self.features[dataset.train], CURVE_COMPONENTS)

        key = dataset.key, asked.features_key
        pca = memo.get("spectrum", key, lambda: decompose(Eigenfaces(1)))
        k = asked.n_components
        short = k > len(pca) if k else pca.explained[-1] < asked.variance
        if len(pca) < CURVE_COMPONENTS or not short:
            return pca
        return memo.get("long spectrum", (key, k, asked.variance), lambda: decompose(asked))

    def fit(self, options: Eigenfaces) -> Eigenfaces:
        dataset = self.faces.dataset
        features, people = self.features[dataset.train], dataset.people[dataset.train]
        return replace(options).fit_decomposed(self.spectrum, features, people)

    @lazy_property
    def model(self) -> Eigenfaces:
        """Give the model with the options as far as the photos allow, so there always is one."""
        return self.keep("model", lambda: self.fit(self.asked.within(self.spectrum)))

    @property
    def k(self) -> int:
        return self.model.n_components_

    @lazy_property
    def accuracy_by_k(self) -> dict[int, float]:
        """Give the top-1 accuracy for every k."""
        dataset, model = self.faces.dataset, self.model
        test, people = dataset.require_test(), dataset.people
        pca = self.spectrum.first(max(CURVE_COMPONENTS, self.asked.n_components or 0))

        def curve() -> dict[int, float]:
            accuracy = accuracy_by_k(
                model.matched(model.compared(pca.weights, pca.eigenvalues)),
                people[dataset.train],
                model.compared(pca.project(self.features[test]), pca.eigenvalues),
                people[test],
                model.cosine,
                model.ranking_order,
            )
            return dict(enumerate(accuracy.tolist(), start=model.drop_first + 1))

        matching = model.drop_first, model.distance, model.match, model.neighbours
        key = dataset.key, model.features_key, matching, len(pca)
        return self.faces.memo.get("curve", key, curve)

    @lazy_property
    def error_by_k(self) -> dict[str, Array]:
        """Give the mean RMS error of rebuilt faces for k = 0, 1, …, for "train" and any "test"."""
        dataset = self.faces.dataset

        def mean_errors(side: Array) -> Array:
            errors = (self.spectrum.errors(self.features[some]) for some in row_blocks(side))
            return np.vstack(list(errors)).mean(axis=0)

        sides = {"train": dataset.train, "test": dataset.test}
        return self.keep("errors", lambda: {n: mean_errors(s) for n, s in sides.items() if len(s)})

    @property
    def round_ks(self) -> list[int]:
        """Give a few values of k that sum up `accuracy_by_k`."""
        ks = list(self.accuracy_by_k)
        return [k for k in ks if k in (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, ks[-1])]
