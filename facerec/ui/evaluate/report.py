"""The whole evaluation as one HTML file that needs no network."""

from html import escape

import numpy as np
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from facerec.evaluation.metrics import TOP_RANKS
from facerec.pipeline.comparison import Comparison
from facerec.pipeline.lab import Lab
from facerec.ui.evaluate import results
from facerec.ui.widgets import figures
from facerec.ui.widgets.basic import html_table
from facerec.ui.widgets.charts import PLOTLY_CONFIG

_MISTAKES_SHOWN = 500
_STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em}
figure {display: inline-block; width: 96px; margin: 5px; vertical-align: top; font-size: 13px}
figure img {display: block; width: 100%; margin-bottom: 2px} figcaption {overflow-wrap: anywhere}
"""


def html_report(lab: Lab, name: str, comparison: Comparison | None) -> bytes:
    dataset, result, method = lab.dataset, lab.evaluation, lab.model.title
    tops = ", ".join(f"top-{rank} {result.top(rank):.1%}" for rank in TOP_RANKS)
    used = {
        "split": dataset.split,
        "train_per_person": dataset.train_per_person,
        "align": dataset.alignment,
    }
    settings = dict(lab.settings.as_dict()) | used
    wrong = np.flatnonzero(~result.right).tolist()
    mistakes = "".join(
        "<figure>"
        + "".join(f'<img src="{uri}" alt="">' for uri in tile.pictures)
        + f"<figcaption>{escape(tile.title)}<br>{escape(tile.note)}</figcaption></figure>"
        for tile in results.match_tiles(lab, wrong[:_MISTAKES_SHOWN])
    )
    shown = f"the first {_MISTAKES_SHOWN} of " if len(wrong) > _MISTAKES_SHOWN else ""
    curve = figures.accuracy_curve(lab.accuracy_by_k, len(dataset.test), lab.eigenspace.k)
    sections = {
        f"Result: {method}": _text(
            f"{result.correct} of {len(dataset.test)} test photos right; {tops}."
        )
        + _text(f"Trained on {len(dataset.train)} photos: {dataset.describe_split()}.")
        + "".join(map(_text, dataset.notes))
        + "".join(_text(f"Left out {photo.path}: {why}.") for photo, why in dataset.left_out),
        "Settings": html_table(
            [{"setting": k, "value": v} for k, v in settings.items() if v is not None]
        ),
        "Accuracy against k: Eigenfaces": _chart(curve) + html_table(results.curve_rows(lab, True)),
        f"Rank against accuracy: {method}": _chart(figures.cmc_curve(result, len(dataset.train))),
        f"ROC: {method}": _chart(figures.roc_curve(result.roc, len(result.impostor)))
        if result.roc
        else _text(results.NO_ROC),
        f"Confusion: {method}": _chart(figures.confusion(result)),
        f"Mistakes ({shown}{len(wrong)}), each above its wrong match": mistakes or _text("None."),
        "Per person": html_table(results.person_rows(lab)),
    }
    if comparison:
        title = f"All methods on the same {comparison.splits} random splits"
        sections[title] = _chart(figures.method_comparison(comparison))
        sections[title] += html_table(results.comparison_rows(comparison))
    body = "".join(f"<h2>{escape(title)}</h2>{content}" for title, content in sections.items())
    heading = escape(f"Face recognition on {name}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{heading}</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script><h1>{heading}</h1>{body}</html>"
    ).encode()


def _text(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _chart(figure: figures.Figure) -> str:
    styled = figure | {"layout": figure["layout"] | {"template": "plotly_white"}}
    return to_html(styled, full_html=False, include_plotlyjs=False, config=PLOTLY_CONFIG)
