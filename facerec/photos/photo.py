"""Describe what is known about one photo, apart from its pixels."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from facerec.alignment.plausibility import why_no_face

Points: TypeAlias = tuple[tuple[float, float], ...]
Tags: TypeAlias = tuple[tuple[str, str], ...]  # names and values
MAX_CROP_SIDE = 256


class Photo(NamedTuple):
    """This is what is known of one photo.

    Given and detected points are kept apart, so detection cannot overwrite anyone's work.
    """

    id: int
    path: str
    person: str  # empty until someone names it
    width: int
    height: int
    digest: str  # of the file
    pixel_digest: str
    size_bytes: int
    given: Points | None = None
    given_by: str | None = None  # "clicked" or "imported"
    detected: tuple[Points, ...] | None = None  # every face found; None if nobody has looked
    face: int | None = None  # which of those is this person
    split: str | None = None  # "train" or "test"
    reviewed: bool = False
    tags: Tags = ()
    searched: bool = False  # whether `detected` also has the small faces beside a large one

    @property
    def detected_points(self) -> Points | None:
        return None if self.face is None or not self.detected else self.detected[self.face]

    @property
    def points(self) -> Points | None:
        return self.given or self.detected_points

    @property
    def trusted_given(self) -> Points | None:
        """These are its given points, unless no face could have them and nobody accepted them."""
        return self.given if self.given and (self.reviewed or not why_no_face(self.given)) else None

    @property
    def face_under_points(self) -> int | None:
        """Give the detected face that its points lie on, if any."""
        if not self.given or not self.detected:
            return self.face
        gaps = np.linalg.norm(np.subtract(self.detected, self.given).mean(axis=1), axis=1)
        return int(gaps.argmin()) if gaps.min() < np.ptp(self.given, axis=0).max() else None

    @property
    def detected_face(self) -> Points | None:
        """These are the detector's points for the face that this photo stands for."""
        face = self.face_under_points
        return None if face is None or not self.detected else self.detected[face]

    @property
    def points_source(self) -> str | None:
        return self.given_by if self.given else "detected" if self.detected_points else None

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def is_small(self) -> bool:
        return max(self.width, self.height) <= MAX_CROP_SIDE

    @property
    def picture_key(self) -> tuple[str, int]:
        """Give a key that is equal for identical pictures, but not for two faces in one."""
        face = self.face_under_points
        if face is None and len(self.detected or ()) > 1:
            return self.pixel_digest, -1  # it stands for none of its faces yet
        return self.pixel_digest, face or 0


class Skipped(NamedTuple):
    path: str
    reason: str


def as_points(points_xy: ArrayLike, decimals: int = 6) -> Points:
    return tuple((x, y) for x, y in np.asarray(points_xy, float).round(decimals).tolist())


def natural_key(text: str) -> str:
    """Give a key that sorts 2 before 10, whatever the letter case."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())


def identical_groups(photos: Iterable[Photo]) -> list[list[Photo]]:
    groups = defaultdict(list)
    for photo in photos:
        groups[photo.picture_key].append(photo)
    return [group for group in groups.values() if len(group) > 1]
