"""Decide which photos train and which test."""

import numpy as np

from facerec._support.arrays import Array

DEFAULT_TRAIN_SHARE = 0.7


def default_train_count(codes: Array) -> int:
    """Give about 70% of a typical person's photos, leaving one to test where possible."""
    counts = np.bincount(codes)
    typical = int(np.median(counts[counts > 1])) if counts.max() > 1 else 1
    return max(1, min(round(DEFAULT_TRAIN_SHARE * typical), typical - 1))


def place_within_person(codes: Array, sort_keys: Array | None = None) -> Array:
    """Give each photo's position among its person's photos: as given, or by `sort_keys`."""
    count = len(codes)
    order = np.lexsort((codes,) if sort_keys is None else (sort_keys, codes))
    places = np.empty(count, int)
    places[order] = np.arange(count) - np.searchsorted(codes[order], codes[order])
    return places


def keep_copies_together(trains: Array, pictures: Array) -> Array:
    """Give a split in which every copy of a training picture trains too.

    pictures: a number for each photo, equal for copies.
    """
    return np.isin(pictures, pictures[trains])


def first_of_each_picture(codes: Array, pictures: Array) -> Array:
    """Give the positions of the photos that repeat no earlier picture of their person."""
    return np.sort(np.unique(codes * (pictures.max() + 1) + pictures, return_index=True)[1])
