"""Find one person filed under two names."""

import numpy as np

from facerec._support.arrays import Array

_OUTLYING = 2.5  # robust standard deviations below the usual distance to the nearest other person


def duplicates_among(to_people: Array, codes: Array, own_distances: Array) -> Array:
    """Give the pairs (n, 2) of person numbers that seem to be one person.

    to_people: (photos, people), each photo's distance to the people other than its own.

    Two are one if they are far nearer than people usually are to anyone, and about as near as a
    person is to themselves.
    """
    tried = np.unique(codes)
    apart = np.array([np.median(to_people[codes == code], axis=0) for code in tried])
    nearest, distance = apart.argmin(axis=1), apart.min(axis=1)
    usual = np.median(distance)
    limit = usual - _OUTLYING * 1.4826 * np.median(abs(distance - usual))
    own = np.median(own_distances) if len(own_distances) else 0.4 * usual
    close = distance < min(limit, (usual + own) / 2 if own < usual else 0)
    pairs = np.sort(np.column_stack([tried, nearest])[close], axis=1)
    return np.unique(pairs, axis=0)
