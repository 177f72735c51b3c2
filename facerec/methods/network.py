"""A pretrained network's embeddings, helped by texture where the gallery shows that it holds."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.crops import FACE_CROP_SIDE, Crop, CropKind
from facerec.assets import RESNET
from facerec.errors import FacerecError
from facerec.methods import gabor_features, resnet
from facerec.methods.gabor import learn_whitening, whitened
from facerec.methods.ranking import unit_rows
from facerec.methods.recogniser import Recogniser, UsualDistances
from facerec.methods.scatter import inverse_root, person_means
from facerec.options import Number, option

LENGTH = 128
PEOPLE_TO_LEARN_FROM = 6
POOLING = 0.8  # how far each training photo is moved towards its person's mean
MOST_TEXTURE = 0.4
_FACES_AT_ONCE = 8
_TEXTURE_TRIALS = 300
_GREY = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(eq=False)
class Network(Recogniser):
    """d² = ‖e - e'‖² + w (1 - cos(g, g')),  for embeddings e and whitened Gabor features g.

    e is the mean of dlib's ResNet on the face and on its mirror image. Texture tells people apart
    within one sitting and misleads across years, so w follows how well it does in the gallery.
    """

    title = "Network"
    summary = (
        "The most accurate, and the only one that knows a face from another day. It is pretrained: "
        "dlib's ResNet learnt from 3 million web photos, mostly of American celebrities. It is "
        "reported to tell Asian and Black faces apart less well."
    )
    crop = Crop(CropKind.FACE, (FACE_CROP_SIDE, FACE_CROP_SIDE), colour=True)
    state = "whitening_", "texture_", "texture_mean_", "texture_components_", "texture_correction_"
    asset = RESNET
    without_it = "photos from different days are seldom recognised"
    stored_features = "network 2"
    least_people = 1

    texture: float | None = option(
        None,
        Number(0, 10),
        "Weight of texture",
        "How much Gabor features count beside the network. Unless it is set, the gallery decides.",
        changes_features=False,
    )
    adapt: bool | None = None  # whether to learn from the gallery; if None, where it is big enough

    def _describe(self, faces: Array) -> Array:
        if faces.shape[1:3] != self.crop.shape:
            raise FacerecError(
                f"The network takes {self.crop.shape} faces, got {faces.shape[1:3]}."
            )
        peak = 255 if faces.dtype == np.uint8 else float(faces.max())
        if faces.min() < 0 or peak > 255:
            raise FacerecError("The network takes values from 0 to 255, or from 0 to 1.")
        rows = []
        for at in range(0, len(faces), _FACES_AT_ONCE):
            some = faces[at : at + _FACES_AT_ONCE]
            if some.dtype != np.uint8:
                some = np.rint(some * (255.0 if peak <= 1 else 1.0)).astype(np.uint8)
            both = resnet.embeddings(np.concatenate([some, some[:, :, ::-1]]))
            mean = (both[: len(some)] + both[len(some) :]) / 2
            # One by one, as BLAS would round a face's features by its place among the others.
            greys = some.astype(np.float32) @ _GREY
            textures = np.vstack([gabor_features.describe(grey[None]) for grey in greys])
            rows.append(np.hstack([mean, textures]))
        return np.vstack(rows)

    def _learn(self, features: Array, codes: Array) -> Array:
        embeddings, textures = features[:, :LENGTH], features[:, LENGTH:]
        means, counts = person_means(embeddings, codes), np.bincount(codes)
        own = embeddings - means[codes]
        self.whitening_ = np.eye(LENGTH, dtype=np.float32)
        if self._adapts:
            self.whitening_ = _mild_whitening(own, means).astype(np.float32)
            # A mean of few photos is partly luck, so it is drawn towards everyone's.
            means += (means.mean(axis=0) - means) * (0.25 / (counts + 0.25))[:, None]
        vectors = (means[codes] + (1 - POOLING) * own) @ self.whitening_

        weight = self.texture
        if weight is None:
            weight = _texture_weight(textures, codes) if self._adapts else 0.0
        self.texture_ = np.array([weight], np.float32)
        self.texture_mean_ = self.texture_components_ = self.texture_correction_ = np.empty(0)
        if not weight:
            return vectors
        learnt, texture_vectors = learn_whitening(textures, codes)
        self.texture_mean_, self.texture_components_, self.texture_correction_ = learnt
        return self._joined(vectors, texture_vectors)

    def embed(self, features: Array) -> Array:
        vectors = features[:, :LENGTH] @ self.whitening_
        if not self.texture_.any():
            return vectors
        learnt = self.texture_mean_, self.texture_components_, self.texture_correction_
        return self._joined(vectors, whitened(features[:, LENGTH:], *learnt))

    def _joined(self, vectors: Array, texture_vectors: Array) -> Array:
        return np.hstack([vectors, np.sqrt(self.texture_ / 2) * unit_rows(texture_vectors)])

    def pair_vectors(self, features: Array) -> Array:
        """The embeddings alone: two new photos need have nothing in common with the gallery."""
        return features[:, :LENGTH]

    def refit(self, features: Array, people: Array) -> Self:
        alike = dataclasses.replace(self, texture=float(self.texture_[0]), adapt=self._adapts)
        return alike.fit_features(features, people, self.face_shape_)

    @property
    def _adapts(self) -> bool:
        return len(self.classes_) >= PEOPLE_TO_LEARN_FROM if self.adapt is None else self.adapt

    @property
    def usual_for_pairs(self) -> UsualDistances:
        return UsualDistances(_stranger_distance, _OWN_DISTANCE)

    @property
    def usual_for_matches(self) -> UsualDistances:
        people, weight = len(self.classes_), float(self.texture_[0])
        averaged = 1 - people / len(self.codes_)  # the share of a photo's noise that a mean loses

        def strangers(rate: Array) -> Array:
            squared = _stranger_distance(rate / people / 4) ** 2 * (1 - 0.175 * averaged)
            return np.sqrt(squared + 0.8 * weight)

        return UsualDistances(strangers, np.sqrt(_OWN_DISTANCE**2 * (1 - 0.4 * averaged) + weight))


_OWN_DISTANCE = 0.68  # two photos of one person, years apart, seldom lie farther


def _stranger_distance(rate: Array) -> Array:
    """Two people come this close at that rate: 1% at dlib's usual 0.6, and 5% at 0.65.

    People who look alike come closer, so callers ask for a fraction of the rate that they want.
    """
    return np.maximum(0.6 + 0.031 * np.log(rate / 0.01), 0.2)


def _mild_whitening(own: Array, means: Array) -> Array:
    """Shrinks the directions in which each person's photos vary, keeping people as far apart."""
    freedom, scatter = len(own) - len(means), (own.T @ own).astype(float)
    between = means - means.mean(axis=0)
    if scatter.trace() < 1e-9 or not between.any():
        return np.eye(LENGTH)
    trust = freedom / (800 + 3 * freedom)
    whitening = inverse_root(np.eye(LENGTH) + trust * scatter * LENGTH / scatter.trace())
    return whitening * np.linalg.norm(between) / np.linalg.norm(between @ whitening)


def _texture_weight(textures: Array, codes: Array) -> float:
    """From how often a training photo's nearest in texture is of the same person."""
    with_others = np.flatnonzero(np.bincount(codes)[codes] > 1)
    if not len(with_others):
        return 0.0
    asked = with_others[:: max(1, len(with_others) // _TEXTURE_TRIALS)]
    rows = unit_rows(textures - textures.mean(axis=0))
    likeness = rows[asked] @ rows.T
    likeness[np.arange(len(asked)), asked] = -1
    right = np.mean(codes[likeness.argmax(axis=1)] == codes[asked])
    return round(MOST_TEXTURE * float(np.clip((right - 0.3) / 0.4, 0, 1)), 1)
