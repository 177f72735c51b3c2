"""Recognise faces by the embeddings of SFace, a pretrained network."""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, row_blocks, unit_rows
from facerec.faces.embeddings import SFACE_FEATURES, SFACE_RECIPE
from facerec.methods.pretrained import describe_in_batches
from facerec.methods.recogniser import Recogniser
from facerec.networks import sface
from facerec.networks.assets import SFACE

POOLING = 0.9  # how far each training photo is moved towards its person's mean
_SAME_MOMENT = 0.85  # the cosine above which two photos of a person show nothing new


@dataclass(eq=False)
class MeanEmbeddings(Recogniser):
    """A query's embedding, at unit length, is matched to each person's mean embedding.

    A tenth of each training photo's own embedding is kept beside that mean, so that one person's
    photos can be ranked among themselves. The features are the embeddings as the network gives
    them, because their length tells how good a face is.
    """

    crop = SFACE_RECIPE.crop
    state = ("embeddings_",)
    least_people = 1
    pretrained = True

    def _learn(self, features: Array, codes: Array) -> Array:
        self.embeddings_ = features
        means = mean_embeddings(features, codes)
        return unit_rows(POOLING * means[codes] + (1 - POOLING) * unit_rows(features))

    def embed(self, features: Array) -> Array:
        return unit_rows(features)


@dataclass(eq=False)
class Network(MeanEmbeddings):
    """This matches SFace's embeddings."""

    title = "SFace network"
    summary = (
        "The most accurate method, which also knows a face from another day. It was pretrained by "
        "its makers on photos of other people, and is never trained on yours. It often confuses "
        "children."
    )
    asset = SFACE
    without_it = "photos from different days are seldom recognised"
    stored_features = SFACE_FEATURES.name

    def _describe(self, faces: Array) -> Array:
        return describe_in_batches(faces, self.crop.shape, sface.embeddings)


def mean_embeddings(embeddings: Array, codes: Array) -> Array:
    """Give each person's mean embedding, at unit length. A burst of frames counts as one photo."""
    means = []
    for own in np.split(embeddings[np.argsort(codes, kind="stable")], np.bincount(codes).cumsum()):
        if len(own):
            units = unit_rows(own)
            frames = [(block @ units.T > _SAME_MOMENT).sum(axis=1) for block in row_blocks(units)]
            means.append((1 / np.concatenate(frames).clip(1)).astype(np.float32) @ own)
    return unit_rows(np.array(means))
