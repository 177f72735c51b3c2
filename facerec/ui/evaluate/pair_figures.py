"""Give verification results as figures, rows and tiles, for the page and the report."""

from itertools import cycle
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec._support.wording import people_count
from facerec.evaluation.group_errors import LEAST_PEOPLE, GroupErrors, Rate
from facerec.evaluation.verification import Scores
from facerec.faces.store import FaceStore
from facerec.lab.groups import GroupComparison, Grouping
from facerec.lab.verification import Verification
from facerec.ui.widgets.figures import (
    COLOURS,
    GREY,
    Figure,
    axis,
    dot,
    figure,
    line,
    literal,
    marked_histograms,
)
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile

_WORST = 8
_RARE = {"type": "log", "tickformat": "~%", "dtick": 1}
KINDS = {"False matches": "false_matches", "False non-matches": "false_non_matches"}


def histograms(scores: Scores, threshold: float) -> Figure:
    genuine, impostor = scores.finite
    kinds = {"Genuine: one person": genuine, "Impostor: two people": impostor}
    marks = [(threshold, "threshold", GREY, "dash", 1.0)]
    return marked_histograms(kinds, marks, "Share of its pairs", height=300)


def det_curve(scores: Scores) -> Figure | None:
    """Plot one error against the other, unless some threshold makes no error at all."""
    if not (rate := scores.equal_error_rate):
        return None
    thresholds = scores.curve_thresholds
    false_matches, false_non_matches = scores.errors_at(thresholds)
    traces = [
        _curve(false_matches, false_non_matches, thresholds),
        dot(rate, rate, f"EER {rate:.2%}", "top right"),
    ]
    return figure(traces, axis("False matches", **_RARE), axis("False non-matches", **_RARE))


def roc_curve(scores: Scores) -> Figure:
    thresholds = scores.curve_thresholds
    false_matches, false_non_matches = scores.errors_at(thresholds)
    accepted = axis("True accepts", range=[0, 1.03], tickformat=".0%")
    curve = _curve(false_matches, 1 - false_non_matches, thresholds)
    return figure([curve], axis("False matches", **_RARE), accepted)


def _curve(x: Array, y: Array, thresholds: Array) -> dict[str, Any]:
    hover = "%{y:.2%} at %{x:.3%}, threshold %{customdata:.4g}"
    return line(x, y, hover, customdata=thresholds, meta={"threshold": thresholds.tolist()})


def summary_rows(result: Verification) -> list[dict[str, str]]:
    return [{"measure": name, result.title: value} for name, value in result.summary().items()]


def worst_pairs(result: Verification, store: FaceStore) -> dict[str, list[Tile]]:
    def tile(at: int) -> Tile:
        photos = [result.photos[own[at]] for own in (result.pairs.first, result.pairs.second)]
        names = dict.fromkeys(photo.person or photo.file_name for photo in photos)
        pictures = thumbnail_uris(store, photos, close=True)
        return Tile(pictures, " / ".join(names), f"distance {result.distances[at]:.4g}")

    kinds = {"One person, but farthest apart": True, "Two people, but nearest": False}
    return {title: list(map(tile, result.worst(same, _WORST))) for title, same in kinds.items()}


def about_groups(grouping: Grouping) -> str:
    return (
        f"Each method has one threshold for everyone, at which {100 * grouping.rate:g}% of all "
        "pairs of two people are accepted. A false match accepts two different people of one "
        "group, and a false non-match refuses two photos of one person. The 95% intervals come "
        "from drawing the people again at random. Where two overlap, the gap may be chance. "
        f"A group of fewer than {LEAST_PEOPLE} people is too small to judge, and is not charted."
    )


def group_chart(comparison: GroupComparison, kind: str) -> Figure | None:
    """Plot one kind of error for each group and method, if any group is large enough."""
    traces = []
    groups: set[str] = set()
    for (title, errors), colour in zip(comparison.errors.items(), cycle(COLOURS)):
        rates: dict[str, Rate] = {
            literal(value): rate
            for value, group in errors.items()
            if not group.is_too_small and (rate := getattr(group, KINDS[kind]))
        }
        values, lows, highs = (
            np.array([getattr(rate, part) for rate in rates.values()])
            for part in ("value", "low", "high")
        )
        bars = {"type": "bar", "orientation": "h", "name": title, "x": values, "y": list(rates)}
        bars["error_x"] = {"array": highs - values, "arrayminus": values - lows, "color": GREY}
        bars["meta"] = {"interval from": lows.tolist(), "interval to": highs.tolist()}
        traces.append(bars | {"marker": {"color": colour}, "hovertemplate": "%{x:.2%}"})
        groups |= rates.keys()
    if not groups:
        return None
    across = axis(kind, tickformat="~%", rangemode="tozero")
    down = axis("Group", type="category", autorange="reversed")
    height = 130 + len(groups) * (16 + 18 * len(traces))
    return figure(traces, across, down, height=height, showlegend=True)


def group_rows(comparison: GroupComparison) -> list[dict[str, str]]:
    def in_words(group: GroupErrors, rate: Rate | None) -> str:
        if rate is None:
            return "no such pairs"
        counted = f"{rate.errors:,} of {rate.pairs:,}"
        return f"{counted}; too few people to judge" if group.is_too_small else f"{rate}; {counted}"

    values = dict.fromkeys(value for errors in comparison.errors.values() for value in errors)
    return [
        {"group": f"{value}, {people_count(group.people)}", "method": title}
        | {kind.lower(): in_words(group, getattr(group, part)) for kind, part in KINDS.items()}
        for value in values
        for title, errors in comparison.errors.items()
        if (group := errors.get(value))
    ]
