"""Let the faces settle which reading of the paths gives the people, or expose a bad one."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from facerec._support.arrays import Array
from facerec._support.threads import in_parallel, no_progress
from facerec.alignment.affine import on_one_line
from facerec.assets import find_detector
from facerec.photos.importer import ImportedPhotos
from facerec.photos.readings import Reading
from facerec.pipeline.detection import with_detection
from facerec.pipeline.embeddings import SAME_PERSON, embeddings_of, network_is_here
from facerec.pipeline.photo_store import PhotoStore

_PAIRS = 16  # of each kind, for each reading
_CLEARLY_BETTER, _GOOD, _BAD = 0.3, 0.55, 0.25


def check_names(found: ImportedPhotos, store: PhotoStore) -> None:
    """May put another reading in use, and settles or raises the doubt."""
    detector = find_detector()
    if not (detector and network_is_here() and found.readings) or found.readings[0].key == "list":
        return

    known: dict[int, Array | None] = {}

    def vector(at: int) -> Array | None:
        photo = found.photos[at]
        if not photo.points and photo.detected is None:
            photo = with_detection(photo, store.decoded(photo.digest), detector)
        usable = photo.points and not on_one_line(photo.points)
        return embeddings_of(store, [(photo.digest, photo.points)])[0] if usable else None

    def alike(pairs: list[tuple[int, int]], otherwise: float) -> float | None:
        """None if too few faces can be seen to say."""
        new = list(set(chain(*pairs)) - known.keys())
        known.update(zip(new, in_parallel(vector, new, "Checking names", no_progress), strict=True))
        vectors = [(known[first], known[second]) for first, second in pairs]
        cosines = [a @ b for a, b in vectors if a is not None and b is not None]
        if 2 * len(cosines) < len(pairs):
            return None
        return float(np.mean(np.greater(cosines, SAME_PERSON))) if cosines else otherwise

    def quality(reading: Reading) -> float | None:
        """1 if photos with one name are alike and others are not."""
        within, between = _pairs(reading)
        rates = alike(within, otherwise=0.8), alike(between, otherwise=0.2)
        return None if rates[0] is None or rates[1] is None else rates[0] - rates[1]

    guess, *rivals = found.readings
    own = quality(guess) if guess.people else 0
    if own is None or own >= 0.75:
        found.readings[0] = replace(guess, doubtful=guess.doubtful and own is None)
        return
    # Where nothing named anyone, only a reading that groups the photos can do better.
    able = [r for r in rivals if r.people and (guess.people or r.plausible)]
    # Relatives look alike too, so one name for all is no case against clear names.
    scored = [(quality(r) or 0, r) for r in able if len(r.people) > 1 or guess.doubtful]
    best, rival = max(scored, key=lambda each: each[0], default=(0, guess))
    if best >= max(_GOOD, own + _CLEARLY_BETTER) and (guess.people or best >= 0.75):
        found.readings[found.readings.index(rival)] = replace(rival, doubtful=False)
        found.use_reading(rival.key)
    elif own < _BAD and guess.people:
        mixed = (alike(_pairs(guess)[0], otherwise=1) or 0) < 0.5
        found.readings[0] = replace(guess, doubtful=guess.doubtful or mixed)
        if mixed and len(guess.people) == 1:  # one name for many people is no name
            found.use_reading(next((r.key for r in rivals if not r.people), guess.key))


def _pairs(reading: Reading) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Within names; and between neighbouring names, which are the likeliest to be one person."""
    groups = defaultdict(list)
    for at, name in enumerate(reading.names):
        groups[name].append(at)
    ordered = [groups[name] for name in sorted(reading.people)]
    random = np.random.default_rng(0)
    within = [
        pair for own in ordered for pair in pairwise(random.permutation(own)[: _PAIRS + 1].tolist())
    ]
    between = [(first[-1], second[0]) for first, second in pairwise(ordered)]
    chosen = (
        [pairs[at] for at in random.permutation(len(pairs))[:_PAIRS]] for pairs in (within, between)
    )
    return next(chosen), next(chosen)
