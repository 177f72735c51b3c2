"""Hold pairs of photos, and measure the distance within each pair."""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec.methods.ranking import Neighbours

_ROWS_AT_ONCE = 512


@dataclass(frozen=True, repr=False)
class Pairs:
    """This holds an entry for each pair: its photos' numbers, whether it is genuine, and its fold.

    The numbers are 16 bits wide, as there may be tens of millions of pairs.
    """

    first: Array
    second: Array
    same: Array
    folds: Array | None = None

    def __len__(self) -> int:
        return len(self.same)

    def some(self, chosen: Array) -> "Pairs":
        return Pairs(self.first[chosen], self.second[chosen], self.same[chosen])

    def photos(self, count: int) -> Array:
        """Tell for each of that many photos whether it is in a pair."""
        used = np.zeros(count, bool)
        used[self.first] = used[self.second] = True
        return used


def all_pairs(people: Array, pictures: Array) -> Pairs:
    """Give every pair of photos, except two copies of one picture.

    people, pictures: a number for each photo, which is equal for one person and for copies.
    """
    numbers = np.arange(len(people), dtype=np.uint16)
    seconds = [numbers[at + 1 :][pictures[at + 1 :] != own] for at, own in enumerate(pictures)]
    same = [people[second] == own for second, own in zip(seconds, people, strict=True)]
    first = np.repeat(numbers, list(map(len, seconds)))
    return Pairs(first, np.concatenate(seconds), np.concatenate(same))


def distances_within(pairs: Pairs, vectors: Array, cosine: bool) -> Array:
    """Give each pair's distance, from the photos' vectors (n, d)."""
    neighbours, distances = Neighbours(vectors, cosine), np.empty(len(pairs), np.float32)
    blocks = pairs.first // _ROWS_AT_ONCE
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        if len(some := np.flatnonzero(blocks == start // _ROWS_AT_ONCE)):
            to_all = neighbours.distances(vectors[start : start + _ROWS_AT_ONCE])
            distances[some] = to_all[pairs.first[some] - start, pairs.second[some]]
    return distances
