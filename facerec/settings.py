"""Hold everything the user chooses about a model."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from facerec.alignment.landmarks import FACE_SIDE
from facerec.errors import FacerecError
from facerec.faces.points import Align
from facerec.methods import AUTO, METHODS, method_class, method_options
from facerec.methods.recogniser import Recogniser
from facerec.options import Choice, Option, Share, Switch, Whole, option, options_of

_ONLY_WHEN_SET = "face_size", "folds", "leave_one_out"


class Split(StrEnum):
    """This says which photos train. AUTO is MARKED if some are marked as tests, and else FIRST."""

    AUTO = "auto"
    FIRST = "first"
    RANDOM = "random"
    MARKED = "marked"
    ALL = "all"


@dataclass(frozen=True, init=False)
class Settings:
    """These are a model's settings. They also take each method's options, such as `radius`."""

    method: str = AUTO
    align: Align = option(
        Align.AUTO,
        Choice(tuple(Align)),
        "Alignment",
        "Automatic leaves ready-made crops as they are, and aligns all other photos.",
    )
    split: Split = option(Split.AUTO, Choice(tuple(Split)), "Training and test photos", "")
    train_per_person: int | None = option(
        None,
        Whole(1),
        "Training photos per person",
        "Unless it is set: Train/ and Test/ folders, or else 70% of a typical person's photos.",
    )
    seed: int = option(0, Whole(0), "Seed", "Another seed gives another random split.")
    false_accept_rate: float = option(
        0.05,
        Share(may_be_all=False),
        "Strangers accepted",
        "The share of strangers that may be taken for someone known. Lower is stricter.",
    )
    face_size: int = option(
        FACE_SIDE,
        Whole(16, 2 * FACE_SIDE),
        "Size of the aligned face",
        "Its side in pixels, for eigenfaces, Fisherfaces and LBPH. Ready-made crops keep theirs.",
    )
    folds: int | None = option(
        None,
        Whole(2, 100),
        "Folds",
        "Cross-validate: deal each person's photos into this many parts, and test each in turn.",
    )
    leave_one_out: bool = option(
        False,
        Switch(),
        "Leave one out",
        "Cross-validate by testing each photo in turn, after training on all the others.",
        replaces="folds",
    )
    options: tuple[tuple[str, Any], ...] = ()  # the methods', where they differ from the default

    def __init__(
        self, *in_order: Any, options: Iterable[tuple[str, Any]] = (), **values: Any
    ) -> None:
        if len(in_order) > 5:
            raise FacerecError("Settings after the fifth are given by name, such as components=50.")
        values = dict(options) | dict(zip(general_options(), in_order, strict=False)) | values
        for name, general in general_options().items():
            object.__setattr__(self, name, general.checked(values.pop(name, general.default)))
        known = {name: own for name, (_, own) in method_options().items()} if values else {}
        if unknown := values.keys() - known.keys():
            raise FacerecError(f"There is no setting called {min(unknown)!r}.")
        checked = {name: known[name].checked(value) for name, value in values.items()}
        changed = [(name, value) for name, value in checked.items() if value != known[name].default]
        object.__setattr__(self, "options", tuple(sorted(changed)))

    def __getattr__(self, name: str) -> Any:
        known = {} if name.startswith("_") else method_options()
        if name not in known:
            raise AttributeError(f"There is no setting called {name!r}.")
        return dict(self.options).get(name, known[name][1].default)

    def changed(self, **changes: Any) -> "Settings":
        return dataclasses.replace(self, **changes)

    def filled_from(self, other: "Settings") -> "Settings":
        """Give these settings with the alignment and the split of `other`, where they are open."""
        names = ["align"] if self.align is Align.AUTO else []
        if self.split is Split.AUTO and self.train_per_person is None:
            names += ["split", "train_per_person"]
            if other.split is Split.RANDOM:
                names.append("seed")
        return self.changed(**{name: getattr(other, name) for name in names})

    def as_dict(self) -> Mapping[str, Any]:
        """Give what `Settings(**…)` makes the same settings from."""
        general = {
            name: getattr(self, name)
            for name, own in general_options().items()
            if name not in _ONLY_WHEN_SET or getattr(self, name) != own.default
        }
        return general | dict(self.options)

    def without_paths(self) -> "Settings":
        """Give these settings with the user's own network named, but not where it lies."""
        return self.changed(model=Path(self.model).name) if self.model else self

    def method_class(self, name: str) -> type[Recogniser]:
        return method_class(name, self.model)


def general_options() -> dict[str, Option]:
    method = Option(
        Settings.method,
        Choice((AUTO, *METHODS)),
        "Method",
        "auto: the best that can run on the photos.",
        name="method",
    )
    return {own.name: own for own in (method, *options_of(Settings))}
