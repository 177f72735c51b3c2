"""Provide what all recognisers share: checks, ranking, and scikit-learn's estimator protocol."""

import dataclasses
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from facerec._support.arrays import Array, flatten, row_blocks
from facerec.errors import FacerecError
from facerec.faces.crops import TEXTBOOK_FACE, Crop
from facerec.faces.patches import Recipe, StoredFeatures
from facerec.methods.ranking import Neighbours, Ranking, nearest, with_vote
from facerec.methods.scatter import person_means
from facerec.networks.assets import Asset
from facerec.options import Choice, Whole, option, options_of

_SAME_SCALE = 40  # how far the peaks of two sets of values may differ; 0–1 against 0–255 is 255


@dataclasses.dataclass(eq=False)
class Recogniser:
    """This takes faces to fixed `features`, those by `embed` to vectors, and finds the nearest.

    A subclass is a dataclass. It declares its `crop`, its options as `option` fields, and in
    `state` the arrays that `_learn` sets and `embed` needs. It overrides `_describe` if it works
    on something other than pixels. Features need no training, so callers keep them per photo.

    when_aligned: values for other fields, where faces are cropped as `crop` asks.
    asset: a file that it needs, and in `without_it` what is lost while that is missing.
    stored_features: a name to store costly features under. Change it whenever they change.
    automatic: whether "auto" may choose it.  pretrained: whether it compares two faces untrained.
    takes_rows: whether faces may also be given as rows of pixels, (n, d).
    """

    title: ClassVar[str]
    summary: ClassVar[str]
    crop: ClassVar[Crop] = TEXTBOOK_FACE
    state: ClassVar[tuple[str, ...]] = ()
    when_aligned: ClassVar[Mapping[str, Any]] = {}
    asset: ClassVar[Asset | None] = None
    without_it: ClassVar[str] = ""
    stored_features: ClassVar[str] = ""
    least_people: ClassVar[int] = 2
    automatic: ClassVar[bool] = True
    pretrained: ClassVar[bool] = False
    takes_rows: ClassVar[bool] = False

    _: dataclasses.KW_ONLY
    match: str = option(
        "photos",
        Choice(("photos", "means")),
        "Match against",
        "Each training photo, or the mean of each person's photos (the nearest class mean).",
        changes_features=False,
    )
    neighbours: int = option(
        1,
        Whole(1, 99),
        "Nearest neighbours",
        "How many of the nearest training photos vote on the name. Means take no vote.",
        changes_features=False,
    )

    def _describe(self, faces: Array) -> Array:
        return faces

    def _learn(self, features: Array, codes: Array) -> Array:
        """Fit to features and person numbers (n,). Return the vectors (n, d) to match against."""
        return self.embed(features)

    def embed(self, features: Array) -> Array:
        """Take features to vectors (n, d) in which distance means difference of identity."""
        return flatten(features).astype(np.float32, copy=False)

    @property
    def cosine(self) -> bool:
        return False

    @property
    def dimensions(self) -> int | None:
        """Tell how many learnt components it uses, if it has any."""
        return None

    def pair_vectors(self, features: Array) -> Array:
        """Give vectors as `embed` does, but for comparing two faces with each other."""
        return self.embed(features)

    def refit(self, features: Array, people: Array) -> Self:
        """Give a model as like this trained one as can be, on some of its photos."""
        return dataclasses.replace(self).fit_features(features, people, self.face_shape_)

    def recipe(self) -> Recipe:
        """Give what the store keeps of each face for this method."""
        if not self.stored_features:
            return Recipe(self.crop)
        return Recipe(self.crop, StoredFeatures(self.stored_features, self.features))

    @classmethod
    def configured(cls, settings: object, aligned: bool) -> Self:
        """Give an untrained recogniser whose options are the attributes of `settings`."""
        chosen = {option.field: getattr(settings, option.name) for option in options_of(cls)}
        return cls(**chosen, **(cls.when_aligned if aligned else {}))

    @property
    def features_key(self) -> Hashable:
        """Give a key that is equal for two recognisers that make the same features of a face."""
        later = {option.field for option in options_of(type(self)) if not option.changes_features}
        return self.title, *(item for item in self.get_params().items() if item[0] not in later)

    def features(self, faces: ArrayLike) -> Array:
        self._check_options()
        return self._describe(self._as_faces(faces))

    def fit(self, faces: ArrayLike, people: ArrayLike | None = None) -> Self:
        """Train on faces (n, height, width), uint8 or float, and their names or numbers.

        Without names, each face is a person of its own, numbered from 0.
        """
        stack = self._as_faces(faces)
        people = np.arange(len(stack)) if people is None else people
        return self.fit_features(self.features(stack), people, stack.shape[1:])

    def fit_features(self, features: Array, people: ArrayLike, face_shape: tuple[int, ...]) -> Self:
        self._begin_training(features, people, face_shape)
        return self._end_training(self._learn(features, self.codes_))

    def transform(self, faces: ArrayLike) -> Array:
        """Give the vector (n, d) that describes each face."""
        return self.transform_features(self._query_features(faces))

    def transform_features(self, features: Array) -> Array:
        return self.pair_vectors(features)

    def fit_transform(self, faces: ArrayLike, people: ArrayLike | None = None) -> Array:
        return self.fit(faces, people).transform(faces)

    def matched(self, vectors: Array) -> Array:
        """Give what stands for each training photo: its own vector, or its person's mean."""
        if self.match == "photos":
            return vectors
        return person_means(vectors, self.codes_).astype(vectors.dtype)[self.codes_]

    def ranking_order(self, distances: Array) -> Array:
        """Give what the training photos are ranked by: their distances, after any vote."""
        return with_vote(distances, self.codes_, self.neighbours if self.match == "photos" else 1)

    def rank(self, faces: ArrayLike, top: int | None = None) -> Ranking:
        """Give the `top` nearest training photos of each face; all of them by default."""
        return self.rank_features(self._query_features(faces), top)

    def rank_features(self, features: Array, top: int | None = None) -> Ranking:
        if top is not None and top < 1:
            raise FacerecError(f"top must be 1 or more, got {top}.")
        indices, distances = [], []
        for block in self.distance_blocks(features):
            indices.append(nearest(self.ranking_order(block), top or block.shape[1]))
            distances.append(np.take_along_axis(block, indices[-1], axis=1))
        return Ranking(np.vstack(indices), self.people_[np.vstack(indices)], np.vstack(distances))

    def distance_blocks(self, features: Array) -> Iterator[Array]:
        """Give rows of the (queries, training photos) distances, a few hundred at a time."""
        for block in row_blocks(features):
            yield self._neighbours.distances(self.embed(block))

    def distances_between(self, features: Array) -> Array:
        """Give the (n, n) distances among faces, none of which need be a training photo."""
        vectors = self.pair_vectors(features)
        return Neighbours(vectors, self.cosine).distances(vectors)

    def predict(self, faces: ArrayLike) -> Array:
        return self.rank(faces, top=1).people[:, 0]

    def score(self, faces: ArrayLike, people: ArrayLike) -> float:
        predicted = self.predict(faces)
        return float(np.mean(predicted == _as_people(people, len(predicted))))

    def trained_arrays(self) -> dict[str, Array]:
        """Give all that `restore` needs besides the options and the people."""
        own = ("face_shape_", "value_range_", *self.state)
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in own}
        return arrays | {"vectors": self._neighbours.vectors}

    def restore(self, arrays: Mapping[str, Array], people: ArrayLike) -> Self:
        self._check_options()
        vars(self).update({name: arrays[name] for name in ("value_range_", *self.state)})
        self.face_shape_ = tuple(arrays["face_shape_"].tolist())
        self._remember_people(people, len(arrays["vectors"]))
        self._neighbours = Neighbours(arrays["vectors"], self.cosine)
        return self

    def _begin_training(self, features: Array, people: ArrayLike, shape: tuple[int, ...]) -> None:
        self._check_options()
        vars(self).pop("_neighbours", None)  # a failed fit must not leave half of the old model
        if len(features) < self.least_people:
            raise FacerecError(f"Training needs at least two photos, got {len(features)}.")
        self._remember_people(people, len(features))
        self.face_shape_ = shape
        self.value_range_ = _value_range(features)

    def _end_training(self, vectors: Array) -> Self:
        self._neighbours = Neighbours(self.matched(vectors), self.cosine)
        return self

    def _remember_people(self, people: ArrayLike, count: int) -> None:
        self.people_ = _as_people(people, count)
        self.classes_, self.codes_ = np.unique(self.people_, return_inverse=True)

    def _check_options(self) -> None:
        for own in options_of(type(self)):
            own.checked(getattr(self, own.field))

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise FacerecError(f"{type(self).__name__} is not trained yet: call fit first.")

    def _query_features(self, faces: ArrayLike) -> Array:
        self._require_fitted()
        stack = self._as_faces(faces)
        if stack.shape[1:] != self.face_shape_:
            raise FacerecError(
                f"The model was trained on {self.face_shape_} faces, got {stack.shape[1:]}."
            )
        features = self._describe(stack)
        # Judged on the features, as many methods discount the scale of the pixels anyway.
        (low, peak), (known_low, known_peak) = _value_range(features), self.value_range_
        rescaled = not 1 / _SAME_SCALE < peak / known_peak < _SAME_SCALE and features.any()
        if rescaled or (known_low >= 0 and low < -known_peak / 4):
            raise FacerecError(
                f"The model was trained on values from {known_low:g} to {known_peak:g}, got values "
                f"from {low:g} to {peak:g}. Give both on one scale."
            )
        return features

    def _as_faces(self, faces: ArrayLike) -> Array:
        try:
            stack = np.asarray(faces)
        except ValueError:
            raise FacerecError("Faces must all have the same height and width.") from None
        channels = (3,) if self.crop.colour else ()
        wanted = "(n, height, width, 3)" if self.crop.colour else "(n, height, width)"
        fits = stack.ndim >= (2 if self.takes_rows else 3) and stack.shape[3:] == channels
        if not fits or not stack.size or stack.dtype.kind not in "uif":
            raise FacerecError(
                f"Faces must be numbers of shape {wanted}, got {stack.dtype} {stack.shape}."
            )
        if stack.dtype.kind == "f" and not np.isfinite([stack.min(), stack.max()]).all():
            raise FacerecError("Faces must not hold NaN or infinite values.")
        return stack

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
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(two_d_array=self.takes_rows, three_d_array=True),
        )


def _as_people(people: ArrayLike, count: int) -> Array:
    names = np.asarray(people)
    if names.shape != (count,):
        raise FacerecError(f"Got {count} faces but people of shape {names.shape}.")
    return names


def _value_range(features: Array) -> Array:
    """Give the lowest value and the greatest size in a sample. uint8 is always 0 to 255."""
    if features.dtype == np.uint8:
        return np.array([0.0, 255.0])
    sample = features[:: max(1, len(features) // 200)]
    return np.array([sample.min(), max(abs(sample).max(), 1e-30)], dtype=float)
