"""Write the whole evaluation as one HTML file that needs no network."""

from collections.abc import Iterable
from html import escape

import numpy as np
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from facerec.evaluation.metrics import TOP_RANKS
from facerec.lab.comparison import settings_in_use
from facerec.lab.lab import Lab
from facerec.runs import Run, RunKind
from facerec.ui.evaluate import results
from facerec.ui.explore.basics import eigenface_tiles
from facerec.ui.widgets import figures
from facerec.ui.widgets.basic import html_table
from facerec.ui.widgets.charts import PLOTLY_CONFIG
from facerec.ui.widgets.pictures import picture_uri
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


def html_report(lab: Lab, name: str, runs: Iterable[Run]) -> bytes:
    dataset, result, method, space = lab.dataset, lab.evaluation, lab.model.title, lab.eigenspace
    scores = [
        f"{results.method_label(each)}: {each.evaluation.correct} of {len(dataset.test)} test "
        "photos right; " + ", ".join(f"top-{n} {each.evaluation.top(n):.1%}" for n in TOP_RANKS)
        for each in results.with_eigenfaces(lab)
    ]
    settings = results.used(settings_in_use(lab)) | {"k": space.k}
    some = dataset.train[:: len(dataset.train) // (_FACES + 1) + 1]
    faces = zip(dataset.pick(some), lab.crops.of(some), strict=True)
    wrong_first = np.argsort(result.right, kind="stable")[:_MOST_TILES].tolist()
    pairs = "Every test photo" if len(dataset.test) <= _MOST_TILES else f"{_MOST_TILES} test photos"
    sections = {
        f"Result: {method}": "".join(_text(f"{score}.") for score in scores)
        + _text(f"Trained on {len(dataset.train)} photos: {dataset.describe_split()}.")
        + "".join(map(_text, dataset.notes))
        + "".join(_text(f"Left out {photo.path}: {why}.") for photo, why in dataset.left_out),
        "Settings": html_table([{"setting": k, "value": v} for k, v in settings.items()]),
        f"{'Aligned faces' if dataset.aligned else 'Faces'}, {len(some)} training photos": _sheet(
            Tile([picture_uri(face)], photo.person) for photo, face in faces
        ),
        "Mean face and eigenfaces": _sheet(
            eigenface_tiles(lab, range(min(_EIGENFACES, len(space.spectrum))))
        ),
        "Variance explained": _chart(figures.variance_curve(space.spectrum.explained, space.k)),
        "Eigenvalues": _chart(figures.eigenvalue_plot(space.spectrum.eigenvalues)),
        "Accuracy against k: Eigenfaces": _chart(results.k_chart(lab))
        + html_table(results.curve_rows(lab, True)),
        f"Rank against accuracy: {method}": _chart(figures.cmc_curve(result, len(dataset.train))),
        f"ROC: {method}": _chart(figures.roc_curve(result.roc, len(result.impostor)))
        if result.roc
        else _text(results.NO_ROC),
        f"Confusion: {method}": _chart(figures.confusion(result)),
        f"{pairs} above its match, mistakes first: {method}": _sheet(
            results.match_tiles(lab, wrong_first)
        ),
        "Per person": html_table(results.person_rows(lab)),
    } | _kept(list(runs), lab)
    body = "".join(f"<h2>{escape(title)}</h2>{content}" for title, content in sections.items())
    heading = escape(f"Face recognition on {name}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{heading}</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script><h1>{heading}</h1>{body}</html>"
    ).encode()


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
            drawn = _chart(figures.learning_curves(run))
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
