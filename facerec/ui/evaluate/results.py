"""Give an evaluation as rows and tiles, for the page, the CSV files and the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.evaluation.metrics import Roc
from facerec.lab.comparison import interval, within_rank
from facerec.lab.cross_validation import CrossValidation
from facerec.lab.lab import Lab
from facerec.runs import Run, Score
from facerec.ui.widgets import figures
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.setting_words import settings_in_words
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
    """Give the accuracy for each k or, with `landmarks_only`, for a few round ones and the last."""
    curve, tests = lab.accuracy_by_k, len(lab.dataset.test)
    return [
        {"k": k, "right": round(curve[k] * tests), "accuracy": round(curve[k], 4)}
        for k in (lab.eigenspace.round_ks if landmarks_only else curve)
    ]


def comparison_rows(run: Run) -> Rows:
    return [
        {
            "method": ", ".join(filter(None, [score.method, ks_in_words(score)])),
            "top-1": "not possible" if score.problem else f"{np.mean(score.accuracies):.1%}",
            "95% interval": score.problem or "{:.1%} to {:.1%}".format(*interval(score)),
            "time per split": "" if score.problem else f"{np.median(score.seconds) * 1000:,.0f} ms",
        }
        for score in run.scores
    ]


def run_rows(runs: Sequence[Run], lab: Lab) -> Rows:
    return [
        {
            "run": run.name,
            "method": score.method,
            "right": f"{round(score.accuracies[0] * score.tests)} of {score.tests}",
            "top-1": f"{score.accuracies[0]:.1%}",
            "settings": "; ".join(
                f"{label}: {value}"
                for label, value in settings_in_words(run.settings).items()
                if label != "Method"
            ),
            "kept": run.created[:16].replace("T", " "),
            "photos": "the same" if is_current(run, lab) else "changed since",
        }
        for run in runs
        for score in run.scores[:1]
    ]


def has_score(lab: Lab) -> bool:
    try:
        return bool(len(lab.evaluation.people))
    except FacerecError:
        return False


def ks_in_words(score: Score) -> str:
    """Say which k ran. It differs from split to split where the share of variance sets it."""
    ks = score.ks
    if not ks:
        return ""
    return f"k = {min(ks)}" if min(ks) == max(ks) else f"k = {min(ks)} to {max(ks)}"


def learning_rows(run: Run) -> Rows:
    return [
        {
            "method": score.method,
            "training photos per person": score.train_per_person,
            "top-1": "not possible" if score.problem else f"{np.mean(score.accuracies):.1%}",
            "note": score.problem or ks_in_words(score),
        }
        for score in sorted(run.scores, key=lambda score: score.method)
        if score.problem or score.ks
    ]


def is_current(run: Run, lab: Lab) -> bool:
    return run.photos == lab.collection.content_key


def about_roc(roc: Roc) -> str:
    return (
        "each test photo is compared with each person's nearest training photo. As the threshold "
        "loosens, more are accepted as the right person, and more as a wrong one. By nearest "
        f"photo, the two errors are equal at {roc.equal_error_rate:.2%}. Verification gives the "
        "stricter figure, over single pairs."
    )


def about_folds(result: CrossValidation) -> str:
    text = "Each photo is tested once, by a model and a template that were fitted without it."
    if result.untested:
        photos = count_of(result.untested, "photo")
        text += f" {photos} could only train, as their people have no other."
    return text


def about_splits(run: Run, lab: Lab) -> str:
    splits = max(len(score.accuracies) for score in run.scores)
    counts = sorted({score.train_per_person for score in run.scores})
    each = f" with {count_of(counts[0], 'training photo')} per person" if len(counts) == 1 else ""
    stale = " The photos have changed since." if not is_current(run, lab) else ""
    if run.settings != lab.settings.without_paths().changed(method=run.settings.method):
        stale = stale or " The settings have changed since."
    return f"Means over the same {splits} random splits{each}.{stale}"


def k_chart(lab: Lab) -> figures.Figure:
    other = (lab.model.title, lab.evaluation.top(1)) if lab.method != "eigenfaces" else None
    return figures.accuracy_curve(lab.accuracy_by_k, len(lab.dataset.test), lab.eigenspace.k, other)


def with_eigenfaces(lab: Lab) -> list[Lab]:
    """Give the lab with eigenfaces, and then with the chosen method if that is another."""
    if lab.method == "eigenfaces":
        return [lab]
    try:
        return [within_rank(lab), lab]
    except FacerecError:  # there is one person, whom only the network can be trained on
        return [lab]


def method_label(lab: Lab) -> str:
    return lab.model.title + (f", k = {lab.model.dimensions}" if lab.method == "eigenfaces" else "")


def match_tiles(lab: Lab, tests: Sequence[int]) -> list[Tile]:
    """Give each test photo above its match. `tests` count within the evaluation."""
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
