"""What all recognisers share: checks, ranking, and scikit-learn's estimator protocol."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.methods.ranking import Neighbours, Ranking, nearest

_QUERIES_AT_ONCE = 512


@dataclasses.dataclass(eq=False)
class Recogniser(ABC):
    """faces -> `features` (fixed) -> `embed` (learnt) -> nearest training photo.

    A subclass is a dataclass whose fields are its options. It supplies `_learn` and `embed`, and
    `_describe` if it works on something other than pixels. Features need no training, so callers
    can keep them per photo and refit from them cheaply.
    """

    title: ClassVar[str]
    summary: ClassVar[str]

    def _describe(self, faces: Array) -> Array:
        return faces

    @abstractmethod
    def _learn(self, features: Array, codes: Array) -> Array:
        """Fit to features and person numbers (n,). Return the vectors (n, d) to match against."""

    @abstractmethod
    def embed(self, features: Array) -> Array:
        """Features to vectors (n, d) in which distance means difference of identity."""

    @property
    def cosine(self) -> bool:
        return False

    @property
    def dimensions(self) -> int | None:
        """How many learnt components it uses, if it has any."""
        return None

    def features(self, faces: ArrayLike) -> Array:
        return self._describe(as_faces(faces))

    def fit(self, faces: ArrayLike, people: ArrayLike) -> Self:
        """faces: (n, height, width), uint8 or float.  people: (n,) names or numbers."""
        stack = as_faces(faces)
        self.fit_features(self._describe(stack), people)
        self.face_shape_ = stack.shape[1:]
        return self

    def fit_features(self, features: Array, people: ArrayLike) -> Self:
        codes = self._remember_people(people, len(features))
        self._neighbours = Neighbours(self._learn(features, codes), self.cosine)
        return self

    def rank(self, faces: ArrayLike, top: int | None = None) -> Ranking:
        """The `top` nearest training photos of each face; all of them by default."""
        return self.rank_features(self._query_features(faces), top)

    def rank_features(self, features: Array, top: int | None = None) -> Ranking:
        if top is not None and top < 1:
            raise FacerecError(f"top must be 1 or more, got {top}.")
        indices, distances = [], []
        for block in self.distance_blocks(features):
            indices.append(nearest(block, top or block.shape[1]))
            distances.append(np.take_along_axis(block, indices[-1], axis=1))
        return Ranking(np.vstack(indices), self.people_[np.vstack(indices)], np.vstack(distances))

    def distance_blocks(self, features: Array) -> Iterator[Array]:
        """Rows of the (queries, training photos) distances, a few hundred at a time."""
        for at in range(0, len(features), _QUERIES_AT_ONCE):
            yield self._neighbours.distances(self.embed(features[at : at + _QUERIES_AT_ONCE]))

    def distances_between(self, features: Array) -> Array:
        """(n, n) distances among faces, none of which need be a training photo."""
        vectors = self.embed(features)
        return Neighbours(vectors, self.cosine).distances(vectors)

    def predict(self, faces: ArrayLike) -> Array:
        return self.rank(faces, top=1).people[:, 0]

    def score(self, faces: ArrayLike, people: ArrayLike) -> float:
        return float(np.mean(self.predict(faces) == np.asarray(people)))

    def _remember_people(self, people: ArrayLike, count: int) -> Array:
        names = np.asarray(people)
        if names.shape != (count,):
            raise FacerecError(f"Got {count} faces but people of shape {names.shape}.")
        if count < 2:
            raise FacerecError(f"Training needs at least two photos, got {count}.")
        self.people_ = names
        self.classes_, self.codes_ = np.unique(names, return_inverse=True)
        return self.codes_

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise FacerecError(f"{type(self).__name__} is not trained yet: call fit first.")

    def _query_features(self, faces: ArrayLike) -> Array:
        self._require_fitted()
        stack = as_faces(faces)
        expected = getattr(self, "face_shape_", stack.shape[1:])
        if stack.shape[1:] != expected:
            raise FacerecError(f"The model was trained on {expected} faces, got {stack.shape[1:]}.")
        return self._describe(stack)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **options: Any) -> Self:
        if unknown := options.keys() - self.get_params().keys():
            raise FacerecError(f"{type(self).__name__} has no option {min(unknown)!r}.")
        vars(self).update(options)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_neighbours")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(two_d_array=False, three_d_array=True),
        )


def as_faces(faces: ArrayLike) -> Array:
    try:
        stack = np.asarray(faces)
    except ValueError:
        raise FacerecError("Faces must all have the same height and width.") from None
    if stack.ndim != 3 or not stack.size or stack.dtype.kind not in "uif":
        raise FacerecError(
            f"Faces must be numbers of shape (n, height, width), got {stack.dtype} {stack.shape}."
        )
    if stack.dtype.kind == "f" and not np.isfinite([stack.min(), stack.max()]).all():
        raise FacerecError("Faces must not hold NaN or infinite values.")
    return stack


def flatten(features: Array) -> Array:
    return features.reshape(len(features), -1)
