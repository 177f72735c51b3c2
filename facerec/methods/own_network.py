"""Recognise faces by the embeddings of a network that the user brings."""

from collections.abc import Hashable
from dataclasses import dataclass

from facerec._support.arrays import Array
from facerec.faces.patches import Recipe, StoredFeatures
from facerec.methods.network import MeanEmbeddings
from facerec.methods.pretrained import describe_in_batches
from facerec.networks.arcface import ArcFace, open_network
from facerec.options import File, option


@dataclass(eq=False)
class OwnNetwork(MeanEmbeddings):
    """This takes SFace's place. Its distances are unknown, so the gallery sets its thresholds."""

    title = "Own network"
    summary = (
        "Your own network runs in place of SFace. Its thresholds come from your photos alone, so "
        "it needs six people before it can tell strangers."
    )
    stored_features = "own 1"

    model: str | None = option(
        None,
        File(),
        "Network's file",
        "An ONNX file to run in place of SFace. It takes a 112×112 face and gives an embedding.",
    )

    @property
    def network(self) -> ArcFace:
        return open_network(self.model or "")

    def recipe(self) -> Recipe:
        features = StoredFeatures(self.stored_features, self.features, self.network.sha256[:16])
        return Recipe(self.crop, features)

    @property
    def features_key(self) -> Hashable:
        return self.title, self.network.sha256

    def _describe(self, faces: Array) -> Array:
        return describe_in_batches(faces, self.crop.shape, self.network.embeddings)
