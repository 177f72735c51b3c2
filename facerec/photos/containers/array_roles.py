"""Tell which arrays are faces, which one names them, and on which side of the split they are."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from facerec.photos.containers.array_files import NamedArray

LEAST_SIDE = 8
_TOKEN = re.compile(r"[A-Z]?[a-z]++|[A-Z]|\d++")
_SIDE = re.compile(
    r"[xyl]?(?:(?P<train>train(?:ing)?|trn?)|test(?:ing)?|te|tst|val(?:id(?:ation)?)?)"
    r"(?:[xy]|set|data|labels?|images|faces)?"
)
_PERSON = re.compile(r"(subject|person|name)s?|people|identit(y|ies)|ids?|who")
_LABEL = re.compile(r"(label|target)s?|class(es)?|gnd|[yl]|[yl](tr|te|train|test)|(train|test)y")
_NO_PERSON = re.compile(
    r"poses?|ages?|genders?|sex|glasses|light(s|ing)?|expressions?|emotions?|index|idx|indices"
    r"|folds?|splits?|sessions?|files?|filenames?|paths?"
)


@dataclass(frozen=True)
class Stack:
    """This is an array of faces.

    fitting: the arrays that have one entry for each face, the likeliest to name them first.
    labels: the one that is taken to name them.
    """

    faces: NamedArray
    side: str | None
    fitting: Sequence[NamedArray]
    labels: NamedArray | None


def find_stacks(
    arrays: Sequence[NamedArray], most_faces: int, labels: Sequence[str]
) -> list[Stack]:
    """Give every array that could be faces. labels: the arrays that the user says name them."""
    lists = [_as_list(array) for array in arrays]
    by_length = defaultdict(list)
    for array in lists:
        if array and array.values.size <= most_faces:
            by_length[array.values.size].append(array)
    pictures = [a for a, own in zip(arrays, lists, strict=True) if not own and _could_be_faces(a)]
    stacks = []
    for faces in pictures:
        lengths = dict.fromkeys((faces.values.shape[0], faces.values.shape[-1]))
        candidates = [array for length in lengths for array in by_length[length]]
        fitting = sorted(_belonging_to(faces, candidates, pictures), key=_likelihood, reverse=True)
        chosen = [array for array in candidates if array.name in labels]
        own = _belonging_to(faces, chosen, pictures)
        stacks.append(
            Stack(faces, _side_of(faces), fitting, own[0] if own else _likeliest(fitting))
        )
    return stacks


def versions_among(stacks: Sequence[Stack]) -> list[list[Stack]]:
    """Group the stacks that may hold the same faces, such as X and a noisier Xn05.

    The plainest name comes first. Arrays without labels beside a labelled one count as its
    versions, unless they are its test side.
    """
    labelled_files = {stack.faces.path: stack for stack in reversed(stacks) if stack.labels}

    def subject(stack: Stack) -> Hashable:
        if not stack.labels and not stack.side:
            stack = labelled_files.get(stack.faces.path, stack)
        if stack.labels:
            return stack.labels.path, stack.labels.variable, stack.side
        return stack.faces.path, stack.faces.values.shape, stack.side

    groups = defaultdict(list)
    for stack in stacks:
        groups[subject(stack)].append(stack)
    return [
        sorted(own, key=lambda stack: (not stack.labels, len(stack.faces.name)))
        for own in groups.values()
    ]


def _could_be_faces(array: NamedArray) -> bool:
    values = array.values
    return (
        values.dtype.kind in "uif"
        and values.squeeze().ndim > 1
        and max(values.shape) >= LEAST_SIDE
        and values.size >= 2 * LEAST_SIDE**2
    )


def _as_list(array: NamedArray) -> NamedArray | None:
    """Give the array as one entry for each face, if it is names, whole numbers or one-hot rows."""
    values = array.values
    if values.dtype.kind not in "uifUS" or values.size < 2 or not values.itemsize:
        return None
    if values.size == max(values.shape):
        is_fractional = values.dtype.kind == "f" and np.any(values.flat[:1000] % 1)
        return None if is_fractional else array._replace(values=values.ravel())
    if values.ndim == 2 and values.dtype.kind in "uif":
        some = values[:100]
        if (np.count_nonzero(some, axis=1) == 1).all() and (some.max(axis=1) == 1).all():
            return array._replace(values=values.argmax(axis=1))
    return None


def _belonging_to(
    faces: NamedArray, lists: list[NamedArray], pictures: Sequence[NamedArray]
) -> list[NamedArray]:
    """Narrow the lists down by their file, their side, their name's ending and their place."""
    side = _side_of(faces)
    lists = [array for array in lists if _side_of(array) in (side, None) or not side]
    tests = (
        lambda array: array.path == faces.path,
        lambda array: array.path.rpartition("/")[0] == faces.path.rpartition("/")[0],
        lambda array: _side_of(array) == side,
        lambda array: _tokens(array.name)[1:] == _tokens(faces.name)[1:] != [],
        lambda array: _tokens(array.name)[:-1] == _tokens(faces.name)[:-1] != [],
    )
    for test in tests:
        lists = list(filter(test, lists)) or lists
    # Arrays that were saved without names go by their order.
    fellows = [
        array.variable
        for array in pictures
        if array.path == faces.path and len(array.values) == len(faces.values)
    ]
    if re.fullmatch(r"arr_\d+", faces.variable) and len(fellows) == len(lists):
        return [lists[fellows.index(faces.variable)]]
    return lists


def _likeliest(fitting: Sequence[NamedArray]) -> NamedArray | None:
    """Give the first, unless its name is against it or the second is as likely."""
    likelihoods = [_likelihood(array) for array in fitting[:2]]
    is_clear = len(set(likelihoods)) == len(likelihoods) > 0 and likelihoods[0] >= 0
    return fitting[0] if is_clear else None


def _likelihood(array: NamedArray) -> int:
    """Rank a list by how surely its name says that it holds people."""
    tokens = _tokens(array.name)
    for likelihood, pattern in ((-1, _NO_PERSON), (2, _PERSON), (1, _LABEL)):
        if any(map(pattern.fullmatch, tokens)):
            is_row_number = likelihood == 2 and len(np.unique(array.values)) == array.values.size
            return 0 if is_row_number else likelihood
    return 0


def _side_of(array: NamedArray) -> str | None:
    """Give the side that a whole word of the array's name says, or else of its file's."""
    for token in (*_tokens(array.variable), *_tokens(array.file_stem)):
        if match := _SIDE.fullmatch(token):
            return "train" if match["train"] else "test"
    return None


def _tokens(name: str) -> list[str]:
    """Split `x_train`, `trainX` and `Xn05` into their words and numbers."""
    return [token.lower() for token in _TOKEN.findall(name.lower() if name.isupper() else name)]
