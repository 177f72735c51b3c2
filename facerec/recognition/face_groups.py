"""Keep sorted faces while the user corrects and names their groups."""

import itertools
import secrets
from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from facerec.evaluation.grouping import split_in_two
from facerec.photos.group_photos import FaceKey, face_key
from facerec.recognition.sorting import Sorting

UNCLEAR = -1  # stands for a group's number, where a face is in none


class FaceGroups:
    """This holds the groups of one sorting.

    Faces are known by their place in `faces`, and groups by a number that never changes.

    The names are kept elsewhere. After `follow`, all the faces of a group have the same one.

    id: tells this sorting from any other, in which the same numbers mean other faces.
    members: each group's faces.  order: the groups' numbers, as they are shown.
    taken_from: for a face that the user has taken out, the group that it was in.
    """

    def __init__(self, sorting: Sorting) -> None:
        self.id = secrets.token_hex(8)
        self.note, self.guesses = sorting.note, sorting.guesses
        self.faces = [face for group in sorting.groups for face in group.faces]
        self.faces += sorting.unclear
        self.keys = [face_key(face) for face in self.faces]
        self._vectors = sorting.vectors
        self.members: dict[int, list[int]] = {}
        self.taken_from: dict[int, int] = {}
        self.order: list[int] = []
        self._numbers, start = itertools.count(), 0
        for group in sorting.groups:
            self._add_group(list(range(start, start + len(group.faces))))
            start += len(group.faces)
        self.unclear = list(range(start, len(self.faces)))

    def follow(self, names: Mapping[FaceKey, str]) -> None:
        """Give a group of their own to faces that have been named apart from theirs."""
        for number in list(self.order):
            by_name = self._by_name(self.members[number], names)
            self.members[number], *others = sorted(by_name.values(), key=len, reverse=True)
            for faces in others:
                self._add_group(faces, after=number)
        for face in self.unclear:
            if names[self.keys[face]]:
                self.take_out(face, UNCLEAR)

    def name_of(self, number: int, names: Mapping[FaceKey, str]) -> str:
        return names[self.keys[self.members[number][0]]] if number in self.members else ""

    def suggestion(self, number: int, people: Collection[str]) -> str | None:
        """Give the one of these people whom Identify takes most of a group's faces for."""
        guesses = Counter(self.guesses.get(self.keys[face]) for face in self.members[number])
        name, votes = guesses.most_common(1)[0]
        return name if name in people and 2 * votes > guesses.total() else None

    def shown_in(self, number: int) -> list[int]:
        """Give a group's faces together with those taken out of it, the most doubtful first."""
        out = [face for face, origin in self.taken_from.items() if origin == number]
        return self._doubtful_first(sorted({*self.members[number], *out}))

    def take_out(self, face: int, number: int) -> bool:
        """Give a face a group of its own, and tell whether it had company or was unclear."""
        if number == UNCLEAR:
            if face not in self.unclear or self.group_of(face) != UNCLEAR:
                return False
        elif face in self.members[number] and len(self.members[number]) > 1:
            self.members[number].remove(face)
        else:
            return False
        self.taken_from[face] = number
        self._add_group([face])
        return True

    def put_back(self, face: int, number: int) -> bool:
        """Return a face to a group, and tell whether it had been taken out of that one."""
        if self.taken_from.get(face) != number:
            return False
        del self.taken_from[face]
        own = self.group_of(face)
        self.members[own].remove(face)
        if not self.members[own]:
            del self.members[own]
            self.order.remove(own)
        if number != UNCLEAR:
            self.members[number].append(face)
        return True

    def group_of(self, face: int) -> int:
        return next((number for number, own in self.members.items() if face in own), UNCLEAR)

    def split(self, number: int) -> list[int]:
        """Part a group where its faces differ most. Give the smaller part, which comes next."""
        faces = np.array(self.members[number])
        if len(faces) < 2:
            return []
        leaves = split_in_two(np.array([self._vectors[self.keys[face]] for face in faces]))
        self.members[number] = faces[~leaves].tolist()
        self._add_group(faces[leaves].tolist(), after=number)
        return faces[leaves].tolist()

    def _add_group(self, faces: list[int], after: int | None = None) -> None:
        number = next(self._numbers)
        self.members[number] = faces
        self.order.insert(len(self.order) if after is None else self.order.index(after) + 1, number)

    def _by_name(self, faces: list[int], names: Mapping[FaceKey, str]) -> dict[str, list[int]]:
        by_name: dict[str, list[int]] = {}
        for face in faces:
            by_name.setdefault(names[self.keys[face]], []).append(face)
        return by_name

    def _doubtful_first(self, faces: list[int]) -> list[int]:
        if len(faces) < 3:
            return faces
        vectors = np.array([self._vectors[self.keys[face]] for face in faces])
        return [faces[at] for at in np.argsort(vectors @ vectors.mean(axis=0), kind="stable")]
