"""An evaluation as rows and tiles, for the page, the CSV files and the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from facerec.pipeline.comparison import Comparison
from facerec.pipeline.lab import Lab
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.tiles import Tile

Rows = list[dict[str, Any]]
NO_ROC = "There is no ROC curve, as nobody in the test photos has a training photo."


def prediction_rows(lab: Lab) -> Rows:
    dataset, result = lab.dataset, lab.evaluation
    matches = dataset.pick(dataset.train[result.nearest])
    return [
        {
            "photo": photo.path,
            "person": photo.person,
            "predicted": match.person,
            "match": match.path,
            "distance": distance,
            "rank of the right person": int(rank) if np.isfinite(rank) else "",
            "method": lab.model.title,
        }
        for photo, match, distance, rank in zip(
            dataset.pick(dataset.test), matches, result.distance.tolist(), result.rank, strict=True
        )
    ]


def person_rows(lab: Lab) -> Rows:
    return [
        {"person": person, "right": right, "tested": tested, "method": lab.model.title}
        for person, (right, tested) in lab.evaluation.per_person.items()
    ]


def curve_rows(lab: Lab, landmarks_only: bool = False) -> Rows:
    """landmarks_only: a few round values of k, and the last."""
    curve, tests = lab.accuracy_by_k, len(lab.dataset.test)
    return [
        {"k": k, "right": round(curve[k] * tests), "accuracy": round(curve[k], 4)}
        for k in (lab.eigenspace.round_ks if landmarks_only else curve)
    ]


def comparison_rows(comparison: Comparison) -> Rows:
    return [
        {
            "method": result.title,
            "top-1": "not possible" if result.problem else f"{result.mean:.1%}",
            "95% interval": result.problem or "{:.1%} to {:.1%}".format(*result.interval),
            "time per split": ""
            if result.problem
            else f"{np.median(result.seconds) * 1000:,.0f} ms",
        }
        for result in comparison.results
    ]


def match_tiles(lab: Lab, tests: Sequence[int]) -> list[Tile]:
    """Each test photo above its match. `tests` count within the evaluation."""
    if not len(tests):
        return []
    dataset, result = lab.dataset, lab.evaluation
    queries = lab.crops.of(dataset.test[list(tests)])
    matches = lab.crops.of(dataset.train[result.nearest[list(tests)]])
    return [
        Tile(
            [picture_uri(query), picture_uri(match)],
            f"{result.people[at]}" + ("" if result.right[at] else f" ✗ {result.predicted[at]}"),
            dataset.photos[dataset.test[at]].file_name,
            "" if result.right[at] else "wrong",
            int(at),
        )
        for at, query, match in zip(tests, queries, matches, strict=True)
    ]
