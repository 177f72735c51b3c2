"""Score pairs of photos as one person or two."""

import argparse
from pathlib import Path
from typing import Any

from facerec._support.files import appearing_whole
from facerec._support.tables import write_csv
from facerec._support.wording import people_count
from facerec.cli.commands import Output, open_lab
from facerec.errors import FacerecError
from facerec.evaluation.group_errors import GroupErrors, Rate
from facerec.lab.verification import Verification


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    if options.pairs and not Path(options.pairs).is_file():
        raise FacerecError(f"{options.pairs} is not a file.")
    if options.scores and Path(options.scores).exists() and not _holds_scores(options.scores):
        raise FacerecError(f"{options.scores} exists and holds no scores. Choose another name.")
    lab = open_lab(options, notes)
    result = lab.verify(options.pairs)
    groups = lab.groups(result, options.by) if options.by else None
    notes += result.notes
    if options.scores:
        with appearing_whole(Path(options.scores)) as partial, partial.open("wb") as file:
            write_csv(result.rows(), file)
    lines = [result.title, *(f"{name}: {value}" for name, value in result.summary().items())]
    if groups is not None:
        lines += _group_lines(result, groups)
    return _document(result, groups), lines


def _holds_scores(path: str) -> bool:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.readline(100).strip() in ("", '"first","second","same","fold","distance"')
    except OSError:
        return False


def _document(result: Verification, groups: dict[str, GroupErrors] | None) -> dict[str, Any]:
    rates = map(float, result.scores.errors_at(result.threshold)) if result.threshold else None
    false_matches, false_non_matches = rates or (None, None)
    return {
        "method": result.method,
        "genuine": len(result.scores.genuine),
        "impostor": len(result.scores.impostor),
        "eer": result.eer,
        "d_prime": result.d_prime,
        "tar_at_far": result.tar_at_far,
        "threshold": result.threshold,
        "false_match_rate": false_matches,
        "false_non_match_rate": false_non_matches,
        "accuracy": result.accuracy and result.accuracy.mean,
        "standard_error": result.accuracy and result.accuracy.standard_error,
        "groups": groups and {value: _group_entry(own) for value, own in groups.items()},
    }


def _group_entry(group: GroupErrors) -> dict[str, Any]:
    entry: dict[str, Any] = {"people": group.people, "too_small": group.is_too_small}
    kinds = {"false_match": group.false_matches, "false_non_match": group.false_non_matches}
    for kind, rate in kinds.items():
        entry[f"{kind}_rate"] = rate and rate.value
        entry[f"{kind}_interval"] = rate and [rate.low, rate.high]
    return entry


def _group_lines(result: Verification, groups: dict[str, GroupErrors]) -> list[str]:
    def in_words(rate: Rate | None) -> str:
        return str(rate) if rate else "no such pairs"

    at = "Compare's threshold" if result.threshold else "the threshold for 1% false matches in all"
    return [f"Within each group, at {at}, with 95% intervals:"] + [
        f"  {value} ({people_count(own.people)}{', too few to judge' if own.is_too_small else ''}):"
        f" false matches {in_words(own.false_matches)},"
        f" false non-matches {in_words(own.false_non_matches)}"
        for value, own in groups.items()
    ]
