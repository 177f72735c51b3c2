"""Recognise faces by dlib's embeddings, helped by texture where the gallery bears it out."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np

from facerec._support.arrays import Array, unit_rows
from facerec.faces.crops import FACE_CROP_SIDE, Crop, CropKind
from facerec.methods import gabor_features
from facerec.methods.gabor import learn_whitening, whitened
from facerec.methods.pretrained import describe_in_batches
from facerec.methods.ranking import Neighbours
from facerec.methods.recogniser import Recogniser
from facerec.methods.scatter import inverse_root, person_means
from facerec.networks import dlib_resnet
from facerec.networks.assets import RESNET
from facerec.options import Number, option

LENGTH = 128
PEOPLE_TO_LEARN_FROM = 6
POOLING = 0.8  # how far each training photo is moved towards its person's mean
MOST_TEXTURE = 0.4
_TEXTURE_TRIALS = 300
_SAME_MOMENT = 0.2  # closer embeddings are frames of a burst, which prove nothing about texture
_GREY = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(eq=False)
class DlibNetwork(Recogniser):
    """This matches dlib's embeddings, and Gabor features beside them.

    d² = ‖e - e'‖² + w (1 - cos(g, g')),  for embeddings e and whitened Gabor features g.

    e is the mean of dlib's ResNet on the face and on its mirror image. Texture tells people apart
    within one sitting and misleads across years, so w follows how well it does in the gallery.
    """

    title = "dlib network"
    summary = (
        "An older pretrained network, kept for comparison and for models that were saved with it. "
        "It takes different Asian people, Black people and children for one far more often than "
        "SFace does."
    )
    crop = Crop(CropKind.FACE, (FACE_CROP_SIDE, FACE_CROP_SIDE), colour=True)
    state = "whitening_", "texture_", "texture_mean_", "texture_components_", "texture_correction_"
    asset = RESNET
    without_it = "this method cannot run"
    stored_features = "dlib 3"
    automatic = False
    least_people = 1
    pretrained = True

    texture: float | None = option(
        None,
        Number(0, 10),
        "Weight of texture",
        "How much Gabor features count beside the network. Unless it is set, the gallery decides.",
        changes_features=False,
    )
    adapt: bool | None = None  # whether to learn from the gallery; if None, where it is big enough

    def _describe(self, faces: Array) -> Array:
        return describe_in_batches(faces, self.crop.shape, _embeddings_and_textures)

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
            weight = _texture_weight(embeddings, textures, codes) if self._adapts else 0.0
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
        """Give the embeddings alone, as two new photos may be quite unlike the gallery's."""
        return features[:, :LENGTH]

    def refit(self, features: Array, people: Array) -> Self:
        alike = dataclasses.replace(self, texture=float(self.texture_[0]), adapt=self._adapts)
        return alike.fit_features(features, people, self.face_shape_)

    @property
    def _adapts(self) -> bool:
        return len(self.classes_) >= PEOPLE_TO_LEARN_FROM if self.adapt is None else self.adapt


def _embeddings_and_textures(faces: Array) -> Array:
    both = dlib_resnet.embeddings(np.concatenate([faces, faces[:, :, ::-1]]))
    mean = (both[: len(faces)] + both[len(faces) :]) / 2
    # One by one, as BLAS would round a face's features by its place among the others.
    greys = faces.astype(np.float32) @ _GREY
    return np.hstack([mean, np.vstack([gabor_features.describe(grey[None]) for grey in greys])])


def _mild_whitening(own: Array, means: Array) -> Array:
    """Give a matrix that shrinks each person's own variation and keeps people as far apart."""
    freedom, scatter = len(own) - len(means), (own.T @ own).astype(float)
    between = means - means.mean(axis=0)
    if scatter.trace() < 1e-9 or not between.any():
        return np.eye(LENGTH)
    trust = freedom / (800 + 3 * freedom)
    whitening = inverse_root(np.eye(LENGTH) + trust * scatter * LENGTH / scatter.trace())
    return whitening * np.linalg.norm(between) / np.linalg.norm(between @ whitening)


def _texture_weight(embeddings: Array, textures: Array, codes: Array) -> float:
    """Weigh texture by how often a training photo's nearest in texture is of the same person."""
    asked = np.flatnonzero(np.bincount(codes)[codes] > 1)
    asked = asked[:: max(1, len(asked) // _TEXTURE_TRIALS)]
    other_moment = Neighbours(embeddings, False).distances(embeddings[asked]) > _SAME_MOMENT
    has_others = (other_moment & (codes[asked, None] == codes)).any(axis=1)
    if not has_others.any():
        return 0.0
    rows = unit_rows(textures - textures.mean(axis=0))
    likeness = np.where(other_moment, rows[asked] @ rows.T, -1)
    right = np.mean((codes[likeness.argmax(axis=1)] == codes[asked])[has_others])
    return round(MOST_TEXTURE * float(np.clip((right - 0.3) / 0.4, 0, 1)), 1)
