"""Group faces by person, and find names that the faces contradict."""

from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array
from facerec.methods.ranking import Neighbours, unit_rows

# In the network's distances, where two photos of one person usually lie within 0.6.
_CUTS = np.arange(0.36, 0.625, 0.01)
_LONE_FACE, _STRANGER = 0.45, 0.8
_CLEARLY_NEARER, _ALIKE, _UNLIKE = 0.05, 0.62, 0.72
_ROWS_AT_ONCE = 1000


def group_faces(vectors: Array) -> Array:
    """A group number for each row: average linkage, cut where the silhouette is highest.

    No fixed cut would do, as one sitting packs a person's photos tighter than ten years do.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    distances = _all_distances(vectors)
    # Some faces lie near everyone's, and would draw their look-alikes in.
    reach = np.median(distances[:, :: len(vectors) // 500 + 1], axis=1).clip(1e-6)
    scale = np.clip(reach / np.median(reach), 0.9, 1.1) ** -0.5
    distances *= scale
    distances *= scale[:, None]
    upper = np.concatenate([row[at + 1 :] for at, row in enumerate(distances)], dtype=float)
    tree = linkage(upper, "average")
    cuts = {groups.max(): groups - 1 for groups in (fcluster(tree, c, "distance") for c in _CUTS)}
    return max(cuts.values(), key=lambda groups: _silhouette(distances, groups))


def on_network_scale(features: Array) -> Array:
    """Any method's features, as vectors whose distances are roughly what the network's are."""
    return unit_rows(features - features.mean(axis=0)) * (_STRANGER / np.sqrt(2))


class Suspect(NamedTuple):
    """A photo, and the person whom it looks like, if any."""

    photo: int
    looks_like: int | None


def suspects_among(vectors: Array, codes: Array) -> list[Suspect]:
    """Photos that are clearly nearer to another person than to their own, or unlike their own."""
    counts, found = np.bincount(codes), []
    members = [np.flatnonzero(codes == code) for code in range(len(counts))]
    for at, row in enumerate(_all_distances(vectors)):
        row[at] = np.inf
        rivals = np.unique(codes[np.argpartition(row, min(8, len(row) - 1))[:8]])
        if counts[codes[at]] < 2:
            continue
        own = _nearer_half(row[members[codes[at]]])
        others = [(_nearer_half(row[members[c]]), int(c)) for c in rivals if c != codes[at]]
        distance, other = min(others, default=(np.inf, None))
        if distance < min(own - _CLEARLY_NEARER, _ALIKE):
            found.append(Suspect(at, other))
        elif own > _UNLIKE and counts[codes[at]] > 2:
            found.append(Suspect(at, None))
    return found


def _nearer_half(distances: Array) -> float:
    """Their mean, which one or two misfiled photos do not sway."""
    ordered = np.sort(distances[np.isfinite(distances)])
    return float(ordered[: (len(ordered) + 1) // 2].mean())


def _all_distances(vectors: Array) -> Array:
    single = vectors.astype(np.float32)
    neighbours, distances = Neighbours(single, False), np.empty((len(single),) * 2, np.float32)
    for at in range(0, len(single), _ROWS_AT_ONCE):
        distances[at : at + _ROWS_AT_ONCE] = neighbours.distances(single[at : at + _ROWS_AT_ONCE])
    return distances


def _silhouette(distances: Array, groups: Array) -> float:
    """Usual distances stand in where a face is alone or has no other group near.

    So it also judges one person's photos, and photos that are all of different people.
    """
    from scipy.sparse import csr_array

    faces, sizes = np.arange(len(groups)), np.bincount(groups)
    means = csr_array(((1 / sizes[groups]).astype(np.float32), (groups, faces))) @ distances
    size = sizes[groups]
    own = np.where(size > 1, means[groups, faces] * size / np.maximum(size - 1, 1), _LONE_FACE)
    means[groups, faces] = _STRANGER
    other = means.min(axis=0)
    return float(np.mean((other - own) / np.maximum(own, other).clip(1e-9)))
