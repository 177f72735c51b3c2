"""Parse the command line's arguments, and turn them into settings."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from facerec.errors import FacerecError
from facerec.methods import METHODS, method_options
from facerec.options import Choice, File, Option, Switch, Whole
from facerec.settings import Settings, Split, general_options


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FacerecError(f"{message} (see {self.prog} --help)")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="facerec", description="A face-recognition lab.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("app", help="start the app; takes Streamlit's options")

    def command(
        name: str, purpose: str, *settings: str, data: str = "a folder or an archive of photos"
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument("data", metavar="DATA", help=data)
        sub.add_argument("--json", action="store_true", help="print one JSON document")
        _add_hints(sub)
        for setting in settings:
            _add_option(sub, general_options()[setting])
        if "method" in settings and name in arguments[:1]:  # loading the methods takes a moment
            _add_method_options(sub)
        return sub

    command("inspect", "show what an import would find")

    model = "method", "align", "face_size"
    purpose = "train on some photos and score the rest"
    evaluate = command("evaluate", purpose, *model, "train_per_person", "seed")
    either_folds = evaluate.add_mutually_exclusive_group()
    for setting in "folds", "leave_one_out":
        _add_option(either_folds, general_options()[setting])
    evaluate.add_argument("--by", metavar="TAG", help="also give the accuracy for each value")
    evaluate.add_argument("--split", choices=("first", "random"), help="which N (default: first)")

    purpose = "score pairs of photos as one person or two"
    verify = command("verify", purpose, *model, "false_accept_rate")
    verify.add_argument(
        "--pairs", metavar="FILE", help="a list (default: a pairs.txt in DATA, or else all pairs)"
    )
    verify.add_argument("--by", metavar="TAG", help="also give the errors within each group")
    verify.add_argument("--scores", metavar="FILE.csv", help="write every pair's distance")

    train = command("train", "train on all photos and save the model", *model, "false_accept_rate")
    train.add_argument("--output", required=True, metavar="FILE", help="such as class.facerec")

    either = "a folder or an archive of photos, or a saved model"
    identify = command(
        "identify", "say who is in new photos", *model, "false_accept_rate", data=either
    )
    identify.add_argument("queries", nargs="+", metavar="QUERY", help="a photo, folder or archive")
    identify.add_argument("--csv", action="store_true", help="print a table, a row for each face")
    identify.add_argument("--top", type=int, default=5, metavar="N", help="matches (default: 5)")

    sort = command("sort", "group photos by person, whatever their names")
    sort.add_argument("--output", metavar="FOLDER", help="copy them into a folder for each group")
    return parser.parse_args(arguments)


def chosen_settings(options: argparse.Namespace) -> dict[str, Any]:
    """Give the settings that the command line sets, once they are checked."""
    names = [*general_options(), *method_options()]
    chosen = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    Settings(**chosen)
    return chosen


def settings_over(own: Settings, chosen: dict[str, Any], notes: list[str]) -> Settings:
    """Give the chosen settings on top of an export's own, or of the defaults."""
    changes = dict(chosen)
    for name, (method, option) in method_options().items():
        if method and name in chosen and changes.setdefault("method", method) != method:
            notes.append(f"{flag(name)} is for {method} and has no effect here.")
        if option.replaces in chosen:
            changes[name] = None
    if "folds" in chosen:
        changes["leave_one_out"] = False
    if "train_per_person" in chosen and own.split in (Split.MARKED, Split.ALL):
        changes.setdefault("split", Split.FIRST)
    return own.changed(**changes)


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add_hints(parser: argparse.ArgumentParser) -> None:
    def shape(text: str) -> tuple[int, int]:
        width, height = map(int, re.split("[x×]", text.lower()))
        return height, width

    hints = parser.add_argument_group("reading DATA")
    hints.add_argument(
        "--people",
        metavar="PART",
        help="the part of each path that names the person; inspect lists them",
    )
    hints.add_argument(
        "--zip-encoding", metavar="NAME", help="of names in an archive, such as cp932"
    )
    hints.add_argument(
        "--shape", type=shape, metavar="WxH", help="of faces stored as rows of numbers"
    )
    for name, role in (("face", "hold the faces"), ("label", "say who is in them")):
        hints.add_argument(
            f"--{name}-arrays",
            type=lambda text: tuple(each.strip() for each in text.split(",")),
            default=(),
            metavar="A,B",
            help=f"the arrays of a .mat or .npz file that {role}",
        )


def _add_method_options(parser: argparse.ArgumentParser) -> None:
    for method in (None, *METHODS):
        group = parser.add_argument_group(method or "every method", None)
        options = [option for owner, option in method_options().values() if owner == method]
        if method and options:
            group.description = f"Without --method, these choose {method}."
        alternatives = {
            o.replaces: group.add_mutually_exclusive_group() for o in options if o.replaces
        }
        for option in options:
            _add_option(alternatives.get(option.replaces or option.name, group), option)


def _add_option(parser: Any, option: Option) -> None:
    allowed, default = option.allowed, (f" Default: {option.default}." if option.default else "")
    details: dict[str, Any] = {"type": float, "metavar": "NUMBER"}
    if isinstance(allowed, Switch):
        details = {"action": argparse.BooleanOptionalAction}
    elif isinstance(allowed, Choice):
        details = {"choices": [str(value) for value in allowed.values]}
    elif isinstance(allowed, File):
        details = {"metavar": "FILE"}
    elif isinstance(allowed, Whole):
        details = {"type": int, "metavar": "N"}
    parser.add_argument(
        flag(option.name), help=f"{option.help}{default}".replace("%", "%%"), **details
    )
