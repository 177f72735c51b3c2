"""Group faces by person, and find names that the faces contradict.

Both work on the cosines between unit vectors, on the scale of SFace's embeddings.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.evaluation.impostors import distance_at
from facerec.methods.ranking import row_blocks, unit_rows

SAME_GROUP = 0.42  # groups are joined while the mean cosine between them is above this
COLLAGE = 0.6  # two faces in one photo are one person's only above this cosine
_CLEARLY_NEARER, _UNLIKE = 0.05, 0.25
_RIVAL_PHOTOS = 8
_NEVER = 1e9  # no mean over pairs that includes this distance comes under the cut


def group_faces(
    vectors: Array,
    penalties: Array | None = None,
    photos: Sequence[Hashable] = (),
    least_cosine: float = SAME_GROUP,
) -> Array:
    """Give a group number for each unit vector, by average linkage.

    penalties: for each face, how much to take off its cosines because it is poor.
    photos: for each face, which photo it is in.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    if penalties is None:
        penalties = np.zeros(len(vectors))
    tree = linkage(_pair_distances(vectors, penalties, photos), "average")
    return fcluster(tree, distance_at(least_cosine), "distance") - 1


def _pair_distances(vectors: Array, penalties: Array, photos: Sequence[Hashable]) -> Array:
    """Give the distance from each face to each later one, in the order that SciPy takes."""
    count, faces_of = len(vectors), defaultdict(list)
    for at, photo in enumerate(photos):
        faces_of[photo].append(at)
    distances, at, filled = np.empty(count * (count - 1) // 2), 0, 0
    for block in row_blocks(vectors):
        for cosines in block @ vectors.T:
            cosines -= np.maximum(penalties, penalties[at])
            row = distance_at(cosines)
            beside = np.array(faces_of[photos[at]] if photos else [], int)
            row[beside[cosines[beside] < COLLAGE]] = _NEVER
            at += 1
            distances[filled : filled + count - at] = row[at:]
            filled += count - at
    return distances


def centred_units(features: Array) -> Array:
    """Give another method's features as unit vectors, whose cosines are roughly SFace's."""
    return unit_rows(features - features.mean(axis=0))


class Suspect(NamedTuple):
    """This is a photo whose name seems wrong, and the person whom it looks like, if any."""

    photo: int
    looks_like: int | None


def suspects_among(vectors: Array, codes: Array) -> list[Suspect]:
    """Find the photos that are clearly more like another person, or unlike their own."""
    counts, found = np.bincount(codes), []
    members = [np.flatnonzero(codes == code) for code in range(len(counts))]
    rows = (row for block in row_blocks(vectors) for row in block @ vectors.T)
    for at, cosines in enumerate(rows):
        if counts[codes[at]] < 2:
            continue
        cosines[at] = -np.inf
        nearest = np.argpartition(-cosines, min(_RIVAL_PHOTOS, len(cosines) - 1))[:_RIVAL_PHOTOS]
        rivals = set(codes[nearest].tolist()) - {codes[at]}
        own = _closer_half(cosines[members[codes[at]]])
        others = [(_closer_half(cosines[members[code]]), code) for code in rivals]
        likeness, other = max(others, default=(-np.inf, None))
        if likeness > max(own + _CLEARLY_NEARER, SAME_GROUP):
            found.append(Suspect(at, other))
        elif own < _UNLIKE and counts[codes[at]] > 2:
            found.append(Suspect(at, None))
    return found


def _closer_half(cosines: Array) -> float:
    """Give the mean of the higher half, which one or two misfiled photos do not sway."""
    ordered = np.sort(cosines[np.isfinite(cosines)])
    return float(ordered[len(ordered) // 2 :].mean())
