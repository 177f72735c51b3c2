"""Set SFace's thresholds from how alike different people are, in general and in one gallery.

After Fisher's transform  z = artanh(cosine),  the likeness of two different people is close to
normally distributed, so a threshold is a mean plus some deviations. People who were photographed
in one room, relatives and children are more alike than is usual. The gallery's own pairs of
different people show that, and may tighten a threshold, but they never loosen one.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, row_blocks, unit_rows
from facerec.evaluation.quality import quality_of
from facerec.evaluation.threshold import Threshold, scored_rates
from facerec.methods.network import mean_embeddings

# Below these cosines, two photos, or a photo and a person's mean, are of different people.
DIFFERENT_PHOTOS, _DIFFERENT_PERSON = 0.28, 0.32
# A stranger has one chance of a false match with each person. A few people may all look alike
# without their few pairs showing it, so a small gallery is judged as if it gave this many.
_LEAST_CHANCES = 30
_CHANCES_OF_A_PAIR = 6  # photos that are brought together often share a room or a smile
_WIDER_TAIL = 1.15  # the closest pairs are somewhat more common than a normal curve has them
_LOOK_ALIKE_MARGIN = 0.05  # a match must be this much closer than the person's look-alike is
_MOST_LOOK_ALIKE_RISE = 0.25  # a closer look-alike is the same person under another name
_DUPLICATE_MARGIN = 0.15
_SAMPLE = 600


class Likeness(NamedTuple):
    """This is the distribution of z between different people."""

    mean: float
    deviation: float

    def exceeded_at(self, rates: Array) -> Array:
        """Give the z that different people exceed at each of these rates."""
        deviations = np.array([-NormalDist().inv_cdf(rate) for rate in rates])
        return self.mean + self.deviation * deviations


USUAL = Likeness(0.164, 0.105)  # on the cautious side for adults of any group
_TYPICAL_MEAN = 0.1


@dataclass(frozen=True)
class Impostors:
    """This tells how alike the different people of one gallery are.

    to_people, to_photos: the likeness of a photo to other people's means, and to their photos.
    look_alikes, look_alike_z: for each person, the other person who is nearest, and how near.
    penalties: for each person, the quality penalty of their best photo.
    sample: unit embeddings of some of the gallery's photos.
    """

    to_people: Likeness
    to_photos: Likeness
    look_alikes: Array
    look_alike_z: Array
    penalties: Array
    sample: Array

    def match_threshold(self, rate: float) -> Threshold:
        """Give the threshold for a query's nearest match, which lets in that share of strangers."""
        return _threshold(self.to_people, rate, self._chances, _DIFFERENT_PERSON)

    def least_cosines(self, rate: float) -> Array:
        """Give the cosine that a match must pass for each person."""
        common = self._common_z(rate)
        guarded = self.look_alike_z + _LOOK_ALIKE_MARGIN
        by_look_alikes = np.tanh(guarded.clip(common, common + _MOST_LOOK_ALIKE_RISE))
        return np.maximum(by_look_alikes, self.usual_cosine(rate) + self.penalties)

    def usual_cosine(self, rate: float) -> float:
        """Give the cosine that a match would have to pass if nobody here looked alike."""
        return float(np.tanh(USUAL.exceeded_at(np.array([rate / self._chances]))[0]))

    def are_like_gallery(self, embeddings: Array) -> bool:
        """Tell whether these faces resemble the gallery's people about as those do each other."""
        to_gallery = np.median(_fisher(unit_rows(embeddings) @ self.sample.T))
        return bool(to_gallery > (_TYPICAL_MEAN + self.to_photos.mean) / 2)

    def duplicates(self, rate: float) -> Array:
        """Give the pairs (n, 2) of person numbers that seem to be one person."""
        people = len(self.look_alikes)
        # With two people there is no other pair to show how alike different people are here.
        common = self._common_z(rate) if people > 2 else np.arctanh(self.usual_cosine(rate))
        pairs = np.column_stack([np.arange(people), self.look_alikes])
        close = pairs[self.look_alike_z > common + _DUPLICATE_MARGIN]
        return np.unique(np.sort(close, axis=1), axis=0)

    @property
    def _chances(self) -> int:
        return max(len(self.look_alikes), _LEAST_CHANCES)

    def _common_z(self, rate: float) -> float:
        return float(_least_z(self.to_people, np.array([rate / self._chances]))[0])


NO_GALLERY = Impostors(USUAL, USUAL, np.empty(0, int), np.empty(0), np.empty(0), np.zeros((1, 128)))


def measure_impostors(embeddings: Array, codes: Array) -> Impostors:
    """Measure a gallery, given its embeddings (n, 128) and its person numbers (n,)."""
    means = mean_embeddings(embeddings, codes)
    # The embeddings decide the order, so that renaming someone moves no threshold.
    some = np.argsort(embeddings[:, 0] % 1e-3)[:_SAMPLE]
    sample, own = unit_rows(embeddings[some]), codes[some, None]
    penalties = np.full(len(means), np.inf)
    np.minimum.at(penalties, codes, quality_of(embeddings).penalties)
    return Impostors(
        _likeness((sample @ means.T)[own != np.arange(len(means))]),
        _likeness((sample @ sample.T)[own != own.T]),
        *_nearest_others(means),
        penalties,
        sample,
    )


def pair_threshold(likeness: Likeness, rate: float) -> Threshold:
    """Give the threshold for two photos that are compared with each other."""
    return _threshold(likeness, rate, _CHANCES_OF_A_PAIR, DIFFERENT_PHOTOS)


def distance_at(cosines: Array | float) -> Array:
    """Give the distance between unit vectors that have these cosines; 0 for impossible ones."""
    return np.sqrt(2 - 2 * np.minimum(cosines, 1))


def cosine_at(distances: Array | float) -> Array:
    return 1 - np.square(distances) / 2


def _threshold(likeness: Likeness, rate: float, chances: int, different: float) -> Threshold:
    rates = scored_rates(rate)
    distances = distance_at(np.tanh(_least_z(likeness, rates / chances)))
    accept = float(distances[rates == rate][0])
    refuse = max(accept, float(distance_at(different)))
    return Threshold(accept, refuse, rates=rates, distances=distances)


def _least_z(likeness: Likeness, rates: Array) -> Array:
    return np.maximum(USUAL.exceeded_at(rates), likeness.exceeded_at(rates))


def _likeness(cosines: Array) -> Likeness:
    """Estimate it from medians, which a misfiled photo or a person with two names cannot sway."""
    if not len(cosines):
        return USUAL
    z = _fisher(cosines)
    middle = float(np.median(z))
    deviation = 1.4826 * float(np.median(abs(z - middle)))
    return Likeness(middle, max(USUAL.deviation, _WIDER_TAIL * deviation))


def _nearest_others(means: Array) -> tuple[Array, Array]:
    """Give each person's nearest other person, and the z between the two."""
    nearest, cosines, start = [], [], 0
    for block in row_blocks(means):
        likeness = block @ means.T
        np.fill_diagonal(likeness[:, start:], -1)
        nearest.append(likeness.argmax(axis=1))
        cosines.append(likeness.max(axis=1))
        start += len(block)
    return np.concatenate(nearest), _fisher(np.concatenate(cosines))


def _fisher(cosines: Array) -> Array:
    return np.arctanh(cosines.clip(-0.999, 0.999))
