"""The command line's arguments."""

import argparse
from typing import NoReturn

from facerec.errors import FacerecError
from facerec.settings import ALIGNMENTS, DISTANCES, METHODS, Settings


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FacerecError(f"{message} (see {self.prog} --help)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="facerec", description="A face-recognition lab.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("app", help="start the app; takes Streamlit's options")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument("data", metavar="DATA", help="a folder or a zip of photos")
        sub.add_argument("--json", action="store_true", help="print one JSON document")
        return sub

    command("inspect", "show what an import would find")

    evaluate = command("evaluate", "train on some photos and score the rest")
    _add_model_options(evaluate)
    evaluate.add_argument(
        "--train-per-person",
        type=int,
        metavar="N",
        help="default: Train/ and Test/ folders, or else 70%% of a typical person's photos",
    )
    evaluate.add_argument("--split", choices=("first", "random"), help="which N (default: first)")
    evaluate.add_argument("--seed", type=int, metavar="S", help="for --split random (default: 0)")

    identify = command("identify", "say who is in new photos")
    identify.add_argument("queries", nargs="+", metavar="QUERY", help="a photo")
    _add_model_options(identify)
    identify.add_argument("--top", type=int, default=5, metavar="N", help="matches (default: 5)")
    identify.add_argument(
        "--false-accept-rate",
        type=float,
        metavar="FRACTION",
        help=f"strangers that may be named (default: {Settings.false_accept_rate})",
    )
    return parser


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("model")
    model.add_argument("--method", choices=METHODS, help=f"default: {Settings.method}")
    model.add_argument("--align", choices=ALIGNMENTS, help=f"default: {Settings.align}")
    eigen = parser.add_argument_group("eigenfaces", "Without --method, these choose eigenfaces.")
    size = eigen.add_mutually_exclusive_group()
    size.add_argument("--components", type=int, metavar="K", help="number of eigenfaces")
    size.add_argument("--variance", type=float, metavar="FRACTION", help="default: 0.95")
    eigen.add_argument("--equalise", action="store_true", default=None, help="equalise histograms")
    eigen.add_argument("--drop-first", type=int, metavar="N", help="ignore the first N eigenfaces")
    eigen.add_argument("--distance", choices=DISTANCES, help=f"default: {Settings.distance}")
