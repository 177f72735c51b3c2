"""Hold the vectors that describe a gallery's faces, to take them elsewhere."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from facerec._support.arrays import Array, row_blocks
from facerec.training.training import Training


class Embeddings(NamedTuple):
    """This holds each photo's path, its person, its side of the split, and its row of `vectors`."""

    paths: list[str]
    people: list[str]
    sides: list[str]
    vectors: Array

    def __repr__(self) -> str:
        return "<Embeddings: {:,} photos, {:,} numbers each>".format(*self.vectors.shape)

    def rows(self) -> Iterator[dict[str, Any]]:
        for path, person, side, vector in zip(*self, strict=True):
            numbers = {
                str(at): float(f"{value:.7g}") for at, value in enumerate(vector.tolist(), 1)
            }
            yield {"path": path, "person": person, "split": side} | numbers


def embeddings_of(training: Training) -> Embeddings:
    dataset, model = training.dataset, training.model
    is_test = np.isin(np.arange(len(dataset.photos)), dataset.test)
    return Embeddings(
        [photo.path for photo in dataset.photos],
        dataset.people.tolist(),
        np.where(is_test, "test", "train").tolist(),
        np.vstack([model.transform_features(block) for block in row_blocks(training.features)]),
    )
