"""Keep people's names tidy, with one spelling for each."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, count

from facerec.errors import FacerecError
from facerec.photos.names.words import could_be_a_name

MAX_NAME_LENGTH = 100
_SHORTEST_MISSPELT = 5
_MOST_SPELLINGS = 4


def clean_name(name: str) -> str:
    """Give a name as typed, but composed, trimmed and without control characters."""
    # Composing takes quadratic time, and never shortens text to under a quarter.
    composed = unicodedata.normalize("NFC", name.strip()[: 4 * MAX_NAME_LENGTH + 4])
    cleaned = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]+", " ", composed).strip()
    if not cleaned or len(cleaned) > MAX_NAME_LENGTH:
        raise FacerecError(f"A name needs 1 to {MAX_NAME_LENGTH} characters.")
    return cleaned


def one_spelling(names: Sequence[str], preferred: Iterable[str] = ()) -> list[str]:
    """Spell names that differ only in case or in `_` as preferred, or else as most often."""
    exact = set(preferred)
    commonest = sorted((name for name, _ in Counter(names).most_common()), key=lambda n: "_" in n)
    spelling: dict[str, str] = {}
    for name in [*sorted(exact), *commonest]:
        spelling.setdefault(spelling_key(name), name[:MAX_NAME_LENGTH])
    spelt = {name: name if name in exact else spelling[spelling_key(name)] for name in commonest}
    return [spelt[name] for name in names]


def near_spellings(names: Iterable[str]) -> list[tuple[str, str]]:
    """Give the pairs of names that one slip of the keys sets apart. Numbered names are no slips."""
    by_remainder = defaultdict(set)
    for name in names:
        key = spelling_key(name)
        if len(key) >= _SHORTEST_MISSPELT and could_be_a_name(key):
            for at in range(len(key) + 1):
                by_remainder[key[:at] + key[at + 1 :]].add(name)
    alike = (sorted(own)[:_MOST_SPELLINGS] for own in by_remainder.values())
    return sorted({pair for own in alike for pair in combinations(own, 2)})


def unused_name(name: str, taken: Iterable[str], key: Callable[[str], str] = str) -> str:
    """Give the name, with a number after it if it is taken. Names with one `key` are the same."""
    keys = set(map(key, taken))
    numbered = (name if n == 1 else f"{name[: MAX_NAME_LENGTH - 10]} ({n})" for n in count(1))
    return next(each for each in numbered if key(each) not in keys)


def spelling_key(name: str) -> str:
    return name.casefold().replace("_", " ")
