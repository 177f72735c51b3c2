"""A whole recogniser, as a newcomer would add one."""

from dataclasses import dataclass

from facerec._support.arrays import flatten
from facerec.faces.crops import Crop
from facerec.methods.recogniser import Recogniser
from facerec.options import Whole, option


@dataclass(eq=False)
class MeanColours(Recogniser):
    title = "Mean colours"
    summary = "Compares the average colour of each part of the face."
    crop = Crop(shape=(32, 32), colour=True)
    state = ("spread_",)

    cells: int = option(4, Whole(1, 32), "Cells", "How many parts lie along each side.")

    def _describe(self, faces):
        parts = faces.reshape(len(faces), self.cells, -1, self.cells, 32 // self.cells, 3)
        return flatten(parts.mean(axis=(2, 4)))

    def _learn(self, features, codes):
        self.spread_ = features.std(axis=0)
        return self.embed(features)

    def embed(self, features):
        return features / self.spread_
