"""Keep computed results, by the content that they were computed from.

Each owner (a workspace) has named slots, and each slot holds its latest result only. Owners with
identical content share one result, which lives as long as some slot holds it. So nothing stale
is served, nothing crosses between owners unless both already have the very same photos and
names, and forgetting an owner frees everything that was only theirs.
"""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from gc import get_referents
from types import FunctionType, ModuleType
from typing import Any, Generic, TypeVar

import numpy as np

Value = TypeVar("Value")
_PENDING = object()
_SAMPLED = 16


class lazy_property(Generic[Value]):
    """This is `functools.cached_property` without Python 3.11's lock, which all instances share.

    With that lock, one visitor's training would hold up every other visitor's.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


@dataclass
class _Entry:
    value: Any = _PENDING
    size: int = 0
    holders: set[tuple[str, str]] = field(default_factory=set)
    computing: threading.Lock = field(default_factory=threading.Lock)


class Cache:
    def __init__(self, max_bytes: float = float("inf")) -> None:
        self._max_bytes = max_bytes
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()  # least recently used first
        self._slots: dict[tuple[str, str], Hashable] = {}
        self._lock = threading.Lock()

    @property
    def size(self) -> int:
        return sum(entry.size for entry in list(self._entries.values()))

    def get(
        self,
        slot: tuple[str, str],
        key: Hashable,
        compute: Callable[[Any], Value],
        around: Callable[[], AbstractContextManager[Any]],
    ) -> Value:
        """Give the slot's result for this key, computing it if need be.

        `compute` gets the slot's last result, or None. One thread computes; the rest wait.
        """
        with self._lock:
            earlier = self._entries.get(self._slots.get(slot), _Entry()).value
            if self._slots.get(slot) != key:
                self._release(slot)
            entry = self._entries.setdefault(key, _Entry())
            entry.holders.add(slot)
            self._slots[slot] = key
            self._entries.move_to_end(key)
        if entry.value is _PENDING:
            with around(), entry.computing:
                if entry.value is _PENDING:
                    entry.value = compute(None if earlier is _PENDING else earlier)
                    entry.size = size_in_bytes(entry.value)
            self._trim()
        return entry.value

    def forget(self, owner_prefix: str) -> None:
        with self._lock:
            for slot in [slot for slot in self._slots if slot[0].startswith(owner_prefix)]:
                self._release(slot)

    def _release(self, slot: tuple[str, str]) -> None:
        key = self._slots.pop(slot, None)
        if key in self._entries:
            self._entries[key].holders.discard(slot)
            if not self._entries[key].holders:
                del self._entries[key]

    def _trim(self) -> None:
        with self._lock:
            excess = self.size - self._max_bytes
            for entry in list(self._entries.values())[:-1]:
                if excess <= 0:
                    break
                excess -= entry.size
                for slot in list(entry.holders):
                    self._release(slot)


@dataclass(frozen=True)
class Memo:
    """This is one owner's view of a cache.

    `around` wraps each computation, say to show a spinner.
    """

    cache: Cache = field(default_factory=Cache)
    owner: str = ""
    around: Callable[[], AbstractContextManager[Any]] = nullcontext

    def get(self, slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        return self.update(slot, key, lambda _: compute())

    def within(self, name: str) -> "Memo":
        """Give a memo with slots of its own, which are forgotten along with this one's."""
        return Memo(self.cache, f"{self.owner} {name}", self.around)

    def forget(self) -> None:
        self.cache.forget(self.owner)

    def update(self, slot: str, key: Hashable, compute: Callable[[Any], Value]) -> Value:
        """Give a result as `get` does, but let `compute` build on the slot's last one."""
        return self.cache.get((self.owner, slot), (slot, key), compute, self.around)


def size_in_bytes(value: object, seen: set[int] | None = None) -> int:
    """Estimate the memory that a value keeps alive. A long collection is judged by a sample."""
    seen = set() if seen is None else seen
    if id(value) in seen or isinstance(value, type | ModuleType | Cache):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        # A view keeps all of its base alive.
        return (
            size_in_bytes(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
        )
    # A function refers to its whole module as well, which it does not keep alive.
    parts = (
        list(value.__closure__ or ()) if isinstance(value, FunctionType) else get_referents(value)
    )
    sample = parts[:: max(1, len(parts) // _SAMPLED) | 1]  # odd, to meet keys and values in turn
    sampled_bytes = sum(size_in_bytes(part, seen) for part in sample)
    return sys.getsizeof(value) + sampled_bytes * len(parts) // max(1, len(sample))
