"""Everything the user chooses about a model. Imports nothing heavy: `--help` reads it."""

from dataclasses import dataclass

from facerec.errors import FacerecError

# The registry of recognisers, most accurate first: name -> "module:class".
METHODS = {
    "gabor": "facerec.methods.gabor:GaborFaces",
    "eigenfaces": "facerec.methods.eigenfaces:Eigenfaces",
    "fisherfaces": "facerec.methods.fisherfaces:Fisherfaces",
    "lbph": "facerec.methods.lbph:LBPH",
}
ALIGNMENTS = ("auto", "given", "detect", "both", "none")
SPLITS = ("auto", "first", "random", "marked", "all")
DISTANCES = ("euclidean", "whitened", "cosine")


@dataclass(frozen=True)
class Settings:
    """split: "marked" follows each photo's own mark, "all" trains on every photo, and "auto" is
        "marked" if any photo has a mark and "first" otherwise.
    train_per_person: for "first" and "random"; None means 70% of a typical person's photos.
    components, variance, equalise, drop_first, distance: the options of `Eigenfaces`.
    false_accept_rate: the share of strangers that may be taken for someone known.
    """

    method: str = "gabor"
    align: str = "auto"
    split: str = "auto"
    train_per_person: int | None = None
    seed: int = 0
    components: int | None = None
    variance: float = 0.95
    equalise: bool = False
    drop_first: int = 0
    distance: str = "euclidean"
    false_accept_rate: float = 0.05

    def __post_init__(self) -> None:
        choices = {"method": METHODS, "align": ALIGNMENTS, "split": SPLITS, "distance": DISTANCES}
        for name, allowed in choices.items():
            self._require(
                name, getattr(self, name) in tuple(allowed), f"one of {', '.join(allowed)}"
            )
        least = {"train_per_person": 1, "components": 1, "seed": 0, "drop_first": 0}
        for name, lowest in least.items():
            value = getattr(self, name)
            fine = isinstance(value, int) and lowest <= value < 2**32
            self._require(
                name, fine or (value is None and lowest == 1), f"a whole number from {lowest}"
            )
        self._require("variance", 0 < self.variance <= 1, "above 0 and at most 1")
        self._require("false_accept_rate", 0 < self.false_accept_rate < 1, "between 0 and 1")

    def _require(self, name: str, holds: bool, allowed: str) -> None:
        if not holds:
            label = name.replace("_", " ").capitalize()
            raise FacerecError(f"{label} must be {allowed}, got {getattr(self, name)!r}.")
