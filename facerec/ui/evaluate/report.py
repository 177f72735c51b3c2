"""Write the whole evaluation as one HTML file that needs no network."""

from collections.abc import Iterable
from functools import partial
from html import escape

import numpy as np
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from facerec._support.markup import html_table
from facerec._support.wording import sentence
from facerec.errors import FacerecError
from facerec.evaluation.metrics import TOP_RANKS
from facerec.lab.comparison import settings_in_use
from facerec.lab.groups import Grouping, compare_groups, group_tags
from facerec.lab.lab import Lab
from facerec.lab.protocol import PairList
from facerec.runs import Run, RunKind
from facerec.ui.evaluate import pair_figures, results
from facerec.ui.explore.basics import eigenface_tiles
from facerec.ui.widgets import figures
from facerec.ui.widgets.charts import PLOTLY_CONFIG
from facerec.ui.widgets.pictures import picture_uri
from facerec.ui.widgets.setting_words import settings_in_words
from facerec.ui.widgets.tiles import Tile

_MOST_TILES, _FACES, _EIGENFACES = 500, 48, 15
_STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; max-width: 720px; margin: 2em auto; padding: 0 1em}
figure {display: inline-block; width: 80px; margin: 4px; vertical-align: top; font-size: 12px}
figure img {display: block; width: 100%; margin-bottom: 2px} figcaption {overflow-wrap: anywhere}
figure.wrong img {outline: 3px solid #d55e00}
figure, tr, .plotly-graph-div {break-inside: avoid} h2 {break-after: avoid}
@media print {body {margin: 0; padding: 0} .modebar {display: none}}
"""


def html_report(
    lab: Lab,
    name: str,
    runs: Iterable[Run],
    pairs: PairList | None = None,
    grouping: Grouping | None = None,
) -> bytes:
    """Write what can be worked out. Where a part cannot, the report gives the reason instead."""
    sections: dict[str, str] = {}
    reasons = []
    of_pairs = partial(_verification, pairs=pairs), partial(_groups, pairs=pairs, chosen=grouping)
    for part in (_result, _settings, _eigenfaces, _evaluation, _cross_validation, *of_pairs):
        try:
            sections |= part(lab)
        except FacerecError as problem:
            reasons.append(str(problem))
    if reasons:
        sections = {"What is missing": "".join(map(_text, dict.fromkeys(reasons)))} | sections
    sections |= _kept(list(runs), lab)
    body = "".join(f"<h2>{escape(title)}</h2>{content}" for title, content in sections.items())
    heading = escape(f"Face recognition on {name}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{heading}</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script><h1>{heading}</h1>{body}</html>"
    ).encode()


def _result(lab: Lab) -> dict[str, str]:
    dataset = lab.dataset
    lines = [
        f"{results.method_label(each)}: {each.evaluation.correct} of {len(dataset.test)} test "
        "photos right; "
        + ", ".join(f"top-{n} {each.evaluation.top(n):.1%}" for n in TOP_RANKS)
        + "."
        for each in results.with_eigenfaces(lab)
    ]
    lines += [
        f"Trained on {len(dataset.train)} photos: {dataset.describe_split()}.",
        *dataset.notes,
    ]
    lines += [f"Left out {photo.path}: {why}." for photo, why in dataset.left_out]
    return {f"Result: {lab.model.title}": "".join(map(_text, lines))}


def _settings(lab: Lab) -> dict[str, str]:
    """Give the chosen method's settings, and those of the eigenfaces that are shown beside it."""
    words: dict[str, str] = {}
    for each in results.with_eigenfaces(lab):
        words |= settings_in_words(settings_in_use(each))
    return {"Settings": html_table([{"setting": k, "value": v} for k, v in words.items()])}


def _eigenfaces(lab: Lab) -> dict[str, str]:
    dataset, space = lab.dataset, lab.eigenspace
    some = dataset.train[:: len(dataset.train) // (_FACES + 1) + 1]
    faces = zip(dataset.pick(some), lab.crops.of(some), strict=True)
    return {
        f"{'Aligned faces' if dataset.aligned else 'Faces'}, {len(some)} training photos": _sheet(
            Tile([picture_uri(face)], photo.person) for photo, face in faces
        ),
        "Mean face and eigenfaces": _sheet(
            eigenface_tiles(lab, range(min(_EIGENFACES, len(space.spectrum))))
        ),
        "Variance explained": _chart(figures.variance_curve(space.spectrum.explained, space.k)),
        "Error of the rebuilt faces": _chart(figures.error_curves(space.error_by_k)),
        "Eigenvalues": _chart(figures.eigenvalue_plot(space.spectrum.eigenvalues)),
    }


def _evaluation(lab: Lab) -> dict[str, str]:
    dataset, result, method = lab.dataset, lab.evaluation, lab.model.title
    wrong_first = np.argsort(result.right, kind="stable")[:_MOST_TILES].tolist()
    pairs = "Every test photo" if len(dataset.test) <= _MOST_TILES else f"{_MOST_TILES} test photos"
    roc = _text(results.NO_ROC)
    if result.roc:
        roc = _text(sentence(results.about_roc(result.roc)))
        roc += _chart(figures.roc_curve(result.roc, len(result.impostor)))
    return {
        "Accuracy against k: Eigenfaces": _chart(results.k_chart(lab))
        + html_table(results.curve_rows(lab, True)),
        f"Rank against accuracy: {method}": _chart(figures.cmc_curve(result, len(dataset.train))),
        f"ROC by nearest photo: {method}": roc,
        f"Confusion: {method}": _chart(figures.confusion(result)),
        f"{pairs} above its match, mistakes first: {method}": _sheet(
            results.match_tiles(lab, wrong_first)
        ),
        "Per person": html_table(results.person_rows(lab)),
    }


def _cross_validation(lab: Lab) -> dict[str, str]:
    if not (result := lab.cross_validation):
        return {}
    return {
        f"Cross-validation: {lab.model.title}": _text(f"{result}. {results.about_folds(result)}")
    }


def _verification(lab: Lab, pairs: PairList | None) -> dict[str, str]:
    result = lab.verify(pairs)
    scores, scored = result.scores, pairs.name if pairs else "all pairs"
    charts = (
        pair_figures.histograms(scores, result.usual_threshold),
        pair_figures.det_curve(scores),
        pair_figures.roc_curve(scores),
    )
    summary = html_table(pair_figures.summary_rows(result)) + "".join(map(_text, result.notes))
    worst = pair_figures.worst_pairs(result, lab.store)
    drawn = "".join(map(_chart, filter(None, charts)))
    sheets = {title: _sheet(tiles) for title, tiles in worst.items()}
    return {f"Verification of {scored}: {result.title}": summary + drawn} | sheets


def _groups(lab: Lab, pairs: PairList | None, chosen: Grouping | None) -> dict[str, str]:
    """Give the comparison that the user last looked at, or else the first tag's."""
    if not (tags := group_tags(lab)):
        return {}
    grouping = chosen if chosen and chosen.tag in tags else Grouping(tags[0], (lab.method,))
    comparison = compare_groups(lab, grouping, pairs)
    charts = (pair_figures.group_chart(comparison, kind) for kind in pair_figures.KINDS)
    parts = [
        *map(_text, [pair_figures.about_groups(grouping), *comparison.problems]),
        *map(_chart, filter(None, charts)),
        html_table(pair_figures.group_rows(comparison)),
    ]
    return {f"Errors by {grouping.tag}": "".join(parts)}


def _kept(runs: list[Run], lab: Lab) -> dict[str, str]:
    sections = {}
    if single := [run for run in runs if run.kind is RunKind.EVALUATION]:
        rows = results.run_rows(single, lab)
        sections["Kept runs"] = html_table(rows) + _chart(figures.overlaid_runs(single))
    for run in runs:
        if run.kind is RunKind.COMPARISON:
            drawn = _chart(figures.method_comparison(run)) + html_table(
                results.comparison_rows(run)
            )
            sections["All methods"] = _text(results.about_splits(run, lab)) + drawn
        elif run.kind is RunKind.LEARNING:
            drawn = _chart(figures.learning_curves(run)) + html_table(results.learning_rows(run))
            sections["Training photos per person"] = _text(results.about_splits(run, lab)) + drawn
    return sections


def _sheet(tiles: Iterable[Tile]) -> str:
    return "".join(
        f'<figure class="{tile.tone}">'
        + "".join(f'<img src="{uri}" alt="">' for uri in tile.pictures)
        + f"<figcaption>{escape(tile.title)}<br>{escape(tile.note)}</figcaption></figure>"
        for tile in tiles
    )


def _text(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _chart(figure: figures.Figure) -> str:
    styled = figure | {"layout": figure["layout"] | {"template": "plotly_white"}}
    return to_html(styled, full_html=False, include_plotlyjs=False, config=PLOTLY_CONFIG)
