"""Describe one way to take people's names from the paths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from facerec._support.cache import lazy_property

NOBODY = "none"


@dataclass(frozen=True)
class Naming:
    """This gives each photo a name by one rule, such as "the folder" or "the second field".

    key: what a user calls the rule by.
    names: one for each photo, empty for nobody.
    is_guess: whether the paths speak for it. The others are there to be chosen.
    """

    key: str
    title: str
    names: Sequence[str]
    is_guess: bool = False
    doubtful: bool = False

    @lazy_property
    def groups(self) -> tuple[int, ...]:
        """Give a value that is equal for two namings that group the photos alike."""
        first: dict[str, int] = {"": -1}
        return tuple(first.setdefault(name, at) for at, name in enumerate(self.names))

    @lazy_property
    def sizes(self) -> Counter[str]:
        """Give the number of photos under each name."""
        return Counter(name for name in self.names if name)

    @lazy_property
    def people(self) -> set[str]:
        return set(self.sizes)

    @property
    def named(self) -> int:
        return self.sizes.total()

    @property
    def names_most(self) -> bool:
        return 2 * self.named > len(self.names)

    @property
    def has_groups(self) -> bool:
        """Tell whether it shares most photos among several people, with several photos each."""
        # Names with a number in them seldom recur by chance, as first names do.
        least_each = 1.4 if self.mostly(lambda name: name[-1].isdigit()) else 1.8
        count = len(self.people)
        return count > 1 and self.names_most and self.named >= least_each * count

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Tell whether most of its people's names pass the test."""
        return 2 * sum(bool(test(name)) for name in self.people) > len(self.people)

    def without(self, people: set[str]) -> "Naming":
        """Give a copy in which these people's photos have no name."""
        return replace(self, names=["" if name in people else name for name in self.names])


def recur_across(values: Sequence[str], groups: Sequence[str]) -> bool:
    """Tell whether most photos' values recur in many groups, as poses do and surnames do not."""
    groups_of = defaultdict(set)
    for value, group in zip(values, groups, strict=True):
        groups_of[value.casefold()].add(group)
    many = max(2, 0.3 * len(set(groups)))
    recurring = [len(groups_of[value.casefold()]) >= many for value in values if value]
    return 2 * sum(recurring) > len(recurring)
