"""Join groups of photos that are linked, directly or through others."""

from collections.abc import Iterable

import numpy as np

from facerec._support.arrays import Array


def joined_groups(numbers: list[int], links: Iterable[tuple[int, int]]) -> Array:
    """Give each photo's group number, once every two linked groups have become one.

    links: pairs of positions in `numbers`. The second photo's group takes the first one's number.
    """
    parents = {number: number for number in numbers}

    def leader(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    for first, second in links:
        parents[leader(numbers[second])] = leader(numbers[first])
    return np.array([leader(number) for number in numbers])
