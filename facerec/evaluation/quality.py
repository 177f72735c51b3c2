"""Tell a good face from a poor one, or from no face at all, by the length of SFace's embedding.

Clear faces give lengths of about 12, and animals, cartoons and blurs about 7. Poor faces look
alike to the network, so the poorer a face is, the closer it must match.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array
from facerec.faces.detector import face_size
from facerec.photos.photo import Points

_GOOD_LENGTH = 9.5
_POOR_LENGTH = 8.7
_COSINE_PER_LENGTH = 0.2
_SMALLEST_FACE_PX = 16


@dataclass(frozen=True)
class Quality:
    """This holds one entry for each face.

    penalties: how much higher than usual a cosine must be for the face to match.
    is_poor: whether the face is too poor to judge, unless it matches even so.
    """

    penalties: Array
    is_poor: Array


def quality_of(embeddings: Array, points: Sequence[Points | None] = ()) -> Quality:
    """Judge faces by their embeddings (n, 128) and, where their points are known, their size."""
    lengths = np.linalg.norm(embeddings, axis=1)
    for at, own in enumerate(points):
        if own and face_size(np.array(own)) < _SMALLEST_FACE_PX:
            lengths[at] = 0
    return Quality(_COSINE_PER_LENGTH * (_GOOD_LENGTH - lengths).clip(0), lengths < _POOR_LENGTH)
