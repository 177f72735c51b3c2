"""Group faces by person, and find names that the faces contradict.

Both work on the cosines between unit vectors, on the scale of SFace's embeddings.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, row_blocks, unit_rows
from facerec.evaluation.impostors import distance_at
from facerec.methods.scatter import person_means

SAME_PERSON = 0.46  # a group joins another if its faces have this cosine with that one's mean
_SURE_MARGIN = 0.04  # the first, average-linkage step takes only what is this much closer
COLLAGE = 0.6  # two faces in one photo are one person's only above this cosine
_CLEARLY_NEARER, _ALIKE, _UNLIKE = 0.05, 0.42, 0.25
_RIVAL_PHOTOS = 8
_NEVER = 1e9  # no mean over pairs that includes this distance comes under the cut


def group_faces(
    vectors: Array,
    penalties: Array | None = None,
    photos: Sequence[Hashable] = (),
) -> Array:
    """Give a group number for each unit vector.

    Average linkage makes the groups that are sure. One person's photos from different years lie
    farther apart than two look-alikes' from one studio, but nearer to their own mean. So a group
    then joins another whose mean it matches, much as Identify would name it.

    penalties: for each face, how much to take off its cosines because it is poor.
    photos: for each face, which photo it is in.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    if penalties is None:
        penalties = np.zeros(len(vectors))
    tree = linkage(_pair_distances(vectors, penalties, photos), "average")
    numbers = fcluster(tree, distance_at(SAME_PERSON + _SURE_MARGIN), "distance") - 1
    return _joined_by_means(numbers, vectors, penalties, photos)


def _joined_by_means(
    numbers: Array, vectors: Array, penalties: Array, photos: Sequence[Hashable]
) -> Array:
    """Join each group to the one whose mean it matches best, starting with the closest pair."""
    means = person_means(vectors, numbers)
    mean_penalties = np.bincount(numbers, penalties) / np.bincount(numbers)
    directions, candidates = unit_rows(means), []
    rows = (row for block in row_blocks(means) for row in block @ directions.T)
    for group, cosines in enumerate(rows):
        cosines -= np.maximum(mean_penalties, mean_penalties[group])
        cosines[group] = -1
        if cosines.max() > SAME_PERSON:
            candidates.append((-cosines.max(), group, int(cosines.argmax())))

    def belong_together(first: Array, second: Array) -> bool:
        if photos and {photos[at] for at in first} & {photos[at] for at in second}:
            return False
        both = np.array([vectors[first].mean(axis=0), vectors[second].mean(axis=0)])
        cosine = both[0] @ both[1] / np.linalg.norm(both, axis=1).min()
        return bool(cosine - max(penalties[first].mean(), penalties[second].mean()) > SAME_PERSON)

    joined, a_face_of = numbers.copy(), np.unique(numbers, return_index=True)[1]
    for _, *pair in sorted(candidates):
        # Either may have been joined to others by now, so the groups are judged as they stand.
        first, second = joined[a_face_of[pair]]
        members = np.flatnonzero(joined == first), np.flatnonzero(joined == second)
        if first != second and belong_together(*members):
            joined[members[0]] = second
    return np.unique(joined, return_inverse=True)[1]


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


def split_in_two(vectors: Array) -> Array:
    """Mark the smaller of the two parts into which two or more unit vectors fall most clearly."""
    from scipy.cluster.hierarchy import linkage, to_tree

    root = to_tree(linkage(vectors, "ward"))
    smaller = min(root.get_left(), root.get_right(), key=lambda part: part.get_count())
    return np.isin(np.arange(len(vectors)), smaller.pre_order())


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
        if likeness > max(own + _CLEARLY_NEARER, _ALIKE):
            found.append(Suspect(at, other))
        elif own < _UNLIKE and counts[codes[at]] > 2:
            found.append(Suspect(at, None))
    return found


def _closer_half(cosines: Array) -> float:
    """Give the mean of the higher half, which one or two misfiled photos do not sway."""
    ordered = np.sort(cosines[np.isfinite(cosines)])
    return float(ordered[len(ordered) // 2 :].mean())
