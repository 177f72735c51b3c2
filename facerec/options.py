"""Declare an option once: its checks, its flag and its widget all follow from that."""

import dataclasses
import os
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, TypeAlias

from facerec.errors import FacerecError


@dataclass(frozen=True)
class Whole:
    least: int
    most: int = 2**32 - 1

    def __str__(self) -> str:
        upper = f" to {self.most}" if self.most < 2**32 - 1 else ""
        return f"a whole number from {self.least}{upper}"

    def take(self, value: Any) -> int | None:
        fits = isinstance(value, Integral) and self.least <= int(value) <= self.most
        return int(value) if fits else None


@dataclass(frozen=True)
class Number:
    least: float
    most: float

    def __str__(self) -> str:
        return f"a number from {self.least:g} to {self.most:g}"

    def take(self, value: Any) -> float | None:
        return (
            float(value)
            if isinstance(value, Real) and self.least <= float(value) <= self.most
            else None
        )


@dataclass(frozen=True)
class Share:
    """This is a fraction above 0, which the app shows in percent."""

    may_be_all: bool = True

    def __str__(self) -> str:
        return f"above 0 and {'at most' if self.may_be_all else 'below'} 1"

    def take(self, value: Any) -> float | None:
        fits = isinstance(value, Real) and (
            0 < float(value) < 1 or (value == 1 and self.may_be_all)
        )
        return float(value) if fits else None


@dataclass(frozen=True)
class Switch:
    def __str__(self) -> str:
        return "true or false"

    def take(self, value: Any) -> bool | None:
        return bool(value) if value in (False, True) else None


@dataclass(frozen=True)
class Choice:
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"one of {', '.join(self.values)}"

    def take(self, value: Any) -> str | None:
        return next((own for own in self.values if isinstance(value, str) and own == value), None)


@dataclass(frozen=True)
class File:
    def __str__(self) -> str:
        return "the path of a file"

    def take(self, value: Any) -> str | None:
        return (os.fspath(value) or None) if isinstance(value, str | os.PathLike) else None


Allowed: TypeAlias = Whole | Number | Share | Switch | Choice | File


@dataclass(frozen=True)
class Option:
    """This declares one option.

    name: in `Settings` and, with dashes, on the command line.  field: in its own class.

    replaces: the name of an option that is ignored while this one is set.
    changes_features: False promises that features kept under another value still hold.
    """

    default: Any
    allowed: Allowed
    label: str
    help: str
    name: str = ""
    replaces: str | None = None
    changes_features: bool = True
    field: str = ""

    def checked(self, value: Any) -> Any:
        """Give the value as a plain Python one, if it is allowed.

        None is, where it is the default.
        """
        taken = self.allowed.take(value)
        if taken is None and not (value is None and self.default is None):
            title = self.name.replace("_", " ").capitalize()
            raise FacerecError(f"{title} must be {self.allowed}, got {value!r}.")
        return taken


def option(default: Any, allowed: Allowed, label: str, help: str, **more: Any) -> Any:
    """Declare a dataclass field that users may set."""
    declared = Option(default, allowed, label, help, **more)
    return dataclasses.field(default=default, metadata={Option: declared})


def options_of(owner: type) -> tuple[Option, ...]:
    """Give the options that a dataclass declares."""
    return _declared(dataclasses.fields(owner))


@cache
def _declared(every: tuple[dataclasses.Field[Any], ...]) -> tuple[Option, ...]:
    fields = [field for field in every if Option in field.metadata]
    declared = [(field.name, field.metadata[Option]) for field in fields]
    return tuple(
        dataclasses.replace(own, name=own.name or name, field=name) for name, own in declared
    )
