"""Decide which photos train and which test. Each function gives a mask, True for training."""

import numpy as np

from facerec._support.arrays import Array

DEFAULT_TRAIN_SHARE = 0.7


def default_train_count(codes: Array) -> int:
    """About 70% of a typical person's photos, leaving one to test where possible."""
    counts = np.bincount(codes)
    typical = int(np.median(counts[counts > 1])) if counts.max() > 1 else 1
    return max(1, min(round(DEFAULT_TRAIN_SHARE * typical), typical - 1))


def place_within_person(codes: Array, seed: int | None = None) -> Array:
    """Each photo's position among its person's photos: as given, or shuffled with a seed."""
    count = len(codes)
    tiebreak = np.arange(count) if seed is None else np.random.default_rng(seed).random(count)
    order = np.lexsort((tiebreak, codes))
    places = np.empty(count, int)
    places[order] = np.arange(count) - np.searchsorted(codes[order], codes[order])
    return places


def per_person_split(codes: Array, train_count: int, seed: int | None = None) -> Array:
    """A person with `train_count` photos or fewer only trains."""
    return place_within_person(codes, seed) < train_count


def keep_copies_together(trains: Array, pictures: Array) -> Array:
    """Every copy of a training picture trains too. `pictures` numbers the distinct ones."""
    return np.isin(pictures, pictures[trains])
