"""Score pairs of photos, so that no method is ever scored on photos that it has learnt from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from facerec._support.arrays import Array, row_blocks
from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.evaluation.impostors import USUAL, pair_threshold
from facerec.evaluation.linking import joined_groups
from facerec.evaluation.pairs import Pairs, all_pairs, distances_within
from facerec.faces.detector import main_face, nearest_the_middle
from facerec.lab.verification import Verification
from facerec.methods.network import Network
from facerec.photos.annotations.pair_list import read_pairs
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo
from facerec.settings import Split
from facerec.training.training import Training

MOST_FOR_ALL_PAIRS = 12_000  # photos
_PARTS = 4
_MOST_FOLDS = 100


class PairList(NamedTuple):
    """This is the file that lists the pairs."""

    name: str
    content: bytes


def verify_all_pairs(training: Training) -> Verification:
    if (count := len(training.collection.photos)) > MOST_FOR_ALL_PAIRS:
        raise FacerecError(
            f"All pairs can be scored for {MOST_FOR_ALL_PAIRS:,} photos at most, and there are "
            f"{count:,}. Give a list of pairs."
        )
    every = training.variant("pairs", split=Split.ALL)

    def verify() -> Verification:
        photos = every.dataset.photos
        _, people = np.unique(every.dataset.people, return_inverse=True)
        pairs = all_pairs(people, every.picture_numbers(photos))
        notes = []
        if left_out := every.dataset.left_out:
            (photo, why), count = left_out[0], count_of(len(left_out), "photo")
            notes.append(f"Left out: {count}, such as {photo.path}: {why}.")
        if copies := len(photos) * (len(photos) - 1) // 2 - len(pairs):
            notes.append(
                f"Left out: {count_of(copies, 'pair')} of copies, or of frames of the same moment."
            )
        return _verified(every, photos, people, pairs, notes)

    return every.keep("verification", verify, training.settings.false_accept_rate)


def verify_list(training: Training, listed: PairList) -> Verification:
    """Score the listed pairs. The list alone says who is who, so the photos need no names."""
    read = partial(_listed_photos, training.collection, listed)
    key = training.collection.key, listed.content
    collection, pairs = training.memo.get("listed pairs", key, read)
    own = replace(training.variant("listed", collection, split=Split.ALL), with_unnamed=True)

    def verify() -> Verification:
        usable = {photo.id for photo in own.dataset.photos}
        # The usable photos come first, so that their numbers are their places in the dataset.
        order = np.argsort([photo.id not in usable for photo in collection.photos], kind="stable")
        photos, number = [collection.photos[at] for at in order], order.argsort().astype(np.uint16)
        numbered = replace(pairs, first=number[pairs.first], second=number[pairs.second])
        notes = []
        if missing := photos[len(usable) :]:
            notes.append(
                f"No usable face is in {count_of(len(missing), 'photo')}, such as "
                f"{missing[0].path}. Their pairs count as not accepted."
            )
        return _verified(own, photos, _identities(photos, numbered), numbered, notes)

    return own.keep("verification", verify, listed.content, training.settings.false_accept_rate)


def _listed_photos(every: Collection, listed: PairList) -> tuple[Collection, Pairs]:
    candidates = list({photo.path: photo for photo in every.photos}.values())
    rows = read_pairs(listed.content, [photo.path for photo in candidates], listed.name)
    first, second, same, folds = map(np.array, zip(*rows, strict=True))
    fold_count = len(set(folds.tolist()))
    if fold_count > _MOST_FOLDS:
        raise FacerecError(f"{listed.name} has more than {_MOST_FOLDS} folds.")
    collection = Collection(_with_main_face(candidates[at]) for at in np.union1d(first, second))
    place = {photo.id: at for at, photo in enumerate(collection.photos)}
    number = np.array([place.get(photo.id, 0) for photo in candidates], np.uint16)
    return collection, Pairs(number[first], number[second], same, folds if fold_count > 1 else None)


def _with_main_face(photo: Photo) -> Photo:
    """Pick among several faces by size and place. Their likeness would give the answer away."""
    if photo.given or photo.reviewed or len(photo.detected or ()) < 2:
        return photo
    faces = list(np.array(photo.detected))
    main = main_face(faces)
    central = nearest_the_middle(faces, photo.width, photo.height)
    return photo._replace(face=central if main is None else main)


def _identities(photos: Sequence[Photo], pairs: Pairs) -> Array:
    """Give a number for each photo, which is equal where a name or a genuine pair links two."""
    firsts: dict[str, int] = {}
    by_name = [firsts.setdefault(p.person, at) if p.person else at for at, p in enumerate(photos)]
    genuine = pairs.some(pairs.same)
    links = zip(genuine.second.tolist(), genuine.first.tolist(), strict=True)
    return np.unique(joined_groups(by_name, links), return_inverse=True)[1]


def _verified(
    training: Training, photos: Sequence[Photo], people: Array, pairs: Pairs, notes: list[str]
) -> Verification:
    model, usable = training.untrained(), len(training.dataset.photos)
    scorable = (pairs.first < usable) & (pairs.second < usable)
    if not (pairs.same & scorable).any():
        raise FacerecError("Verification needs two different photos of one person at least.")
    if not (~pairs.same & scorable).any():
        raise FacerecError("Verification needs a pair of two different people at least.")
    distances = np.full(len(pairs), np.inf, np.float32)
    if model.pretrained:
        vectors = model.pair_vectors(training.features)
        distances[scorable] = distances_within(pairs.some(scorable), vectors, model.cosine)
    else:
        by_folds = pairs.folds is not None
        rounds = _other_folds(pairs, len(photos)) if by_folds else _other_people(pairs, people)
        for learnt, scored in rounds:
            train, scored = np.flatnonzero(learnt[:usable]), scored & scorable
            fitted, features = training.fitted_on(train, people[train])
            vectors = np.vstack([fitted.pair_vectors(block) for block in row_blocks(features)])
            distances[scored] = distances_within(pairs.some(scored), vectors, fitted.cosine)
        source = "the other folds" if by_folds else "half of the people, and neither of its own"
        notes.append(f"Each pair is scored by a model that has learnt from {source}.")
    threshold = None
    if isinstance(model, Network):
        threshold = pair_threshold(USUAL, training.settings.false_accept_rate).accept
    names = training.method, model.title
    return Verification(*names, photos, people, pairs, distances, threshold, tuple(notes))


def _other_folds(pairs: Pairs, photos: int) -> Iterator[tuple[Array, Array]]:
    """Give for each fold the photos to learn from, and the pairs to score."""
    assert pairs.folds is not None
    for fold in np.unique(pairs.folds):
        own = pairs.folds == fold
        learnt = ~pairs.some(own).photos(photos)
        if learnt.sum() < 2:
            raise FacerecError(
                f"Fold {fold} uses nearly every photo, which leaves this method none to learn "
                "from. Use the network, or a list without folds."
            )
        yield learnt, own


def _other_people(pairs: Pairs, people: Array) -> Iterator[tuple[Array, Array]]:
    """Deal the people into four parts. The pairs within any two are scored from the other two."""
    if people.max() + 1 < _PARTS:
        raise FacerecError(
            f"This method learns from some people and is scored on others, so it needs {_PARTS} "
            "people or more. The network needs only two."
        )
    # Those with the most photos are dealt first, so that every part gets someone to learn from.
    part = (np.argsort(-np.bincount(people), kind="stable").argsort() % _PARTS)[people]
    waiting = np.ones(len(pairs), bool)
    for two in combinations(range(_PARTS), 2):
        tested = np.isin(part, two)
        scored = waiting & tested[pairs.first] & tested[pairs.second]
        waiting &= ~scored
        yield ~tested, scored
