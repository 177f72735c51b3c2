"""Plotly figures for training, evaluation and verdicts. The HTML report uses them too."""

import html
from typing import Any, TypeAlias

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.landmarks import FACE_SIDE, POINT_NAMES
from facerec.alignment.template import Template
from facerec.evaluation.metrics import Evaluation, Roc, confusions
from facerec.evaluation.threshold import Threshold
from facerec.pipeline.comparison import Comparison
from facerec.ui.widgets.pictures import BLUE, ORANGE, POINT_COLOURS, RED

Figure: TypeAlias = dict[str, Any]  # in Plotly's JSON form

GREY = "#8a8f98"
_MOST_NAMES_ON_AXES = 40
_PERCENT = {"tickformat": ".0%"}
_LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}


def literal(text: str) -> str:
    """Plotly reads a few HTML tags in any text."""
    return html.escape(text, quote=False)


def figure(
    traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], **layout: Any
) -> Figure:
    defaults = {"height": 340, "margin": {"l": 10, "r": 10, "t": 30, "b": 10}, "legend": _LEGEND}
    return {
        "data": traces,
        "layout": defaults | {"showlegend": False, "xaxis": x, "yaxis": y} | layout,
    }


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, **more}


def line(x: Any, y: Any, hover: str, colour: str = BLUE, **more: Any) -> dict[str, Any]:
    style = {"mode": "lines", "line": {"color": colour}, "hovertemplate": f"{hover}<extra></extra>"}
    return {"type": "scatter", "x": x, "y": y} | style | more


def dot(x: float, y: float, label: str, position: str = "bottom center") -> dict[str, Any]:
    marker = {"color": ORANGE, "size": 11}
    style = {"mode": "markers+text", "text": [label], "textposition": position, "cliponaxis": False}
    return {"type": "scatter", "x": [x], "y": [y], "marker": marker, "hoverinfo": "skip"} | style


def template_history(template: Template) -> Figure:
    rounds = len(template.history_xy)
    traces = [
        line(
            template.history_xy[:, point, 0],
            template.history_xy[:, point, 1],
            f"{name}<br>%{{x:.2f}}, %{{y:.2f}}",
            POINT_COLOURS[point],
            mode="lines+markers",
            marker={"symbol": ["circle-open"] + ["circle"] * (rounds - 1), "size": 10},
        )
        for point, name in enumerate(POINT_NAMES)
    ]
    x = axis("x (px)", range=[0, FACE_SIDE], constrain="domain")
    return figure(traces, x, axis("y (px)", range=[FACE_SIDE, 0], scaleanchor="x"), height=320)


def variance_curve(explained: Array, k: int) -> Figure:
    ks = np.arange(1, len(explained) + 1)
    traces = [line(ks, explained, "k = %{x}: %{y:.1%}"), dot(k, explained[k - 1], f"k = {k}")]
    return figure(
        traces, axis("Eigenfaces, k"), axis("Variance explained", range=[0, 1.03], **_PERCENT)
    )


def accuracy_curve(curve: dict[int, float], tests: int, k: int | None) -> Figure:
    accuracy = np.array(list(curve.values()))
    hover = f"k = %{{x}}: %{{y:.1%}} (%{{customdata}} of {tests})"
    traces = [line(list(curve), accuracy, hover, customdata=np.rint(accuracy * tests).astype(int))]
    if k in curve:
        traces.append(dot(k or 0, curve[k or 0], f"k = {k}"))
    return figure(
        traces, axis("Eigenfaces, k"), axis("Top-1 accuracy", range=[0, 1.03], **_PERCENT)
    )


def cmc_curve(evaluation: Evaluation, gallery_size: int) -> Figure:
    ranks = list(range(1, min(gallery_size, 50) + 1))
    trace = line(
        ranks, [evaluation.top(rank) for rank in ranks], "top-%{x}: %{y:.1%}", mode="lines+markers"
    )
    y = axis(
        "Right person found", tickformat=".1%", range=[max(0, evaluation.top(1) - 0.05), 1.005]
    )
    return figure([trace], axis("Rank"), y)


def roc_curve(roc: Roc, false_claims: int) -> Figure:
    rate, floor = roc.equal_error_rate, 0.5 / false_claims
    traces = [
        line(np.maximum(roc.false_accepts, floor), roc.true_accepts, "%{y:.1%} at %{x:.2%}"),
        dot(max(rate, floor), 1 - rate, f"equal errors: {rate:.2%}", "bottom right"),
    ]
    x = axis("False accepts", type="log", tickformat="~%", dtick=1)
    return figure(traces, x, axis("True accepts", range=[0, 1.03], **_PERCENT))


def confusion(evaluation: Evaluation) -> Figure:
    """Each cell's custom data is [true person, predicted person], escaped, and its count."""
    names, cells = confusions(evaluation)
    labels = [literal(name) for name in names]
    true, predicted, counts = cells.T
    side = float(np.clip(440 / len(names), 6, 18))
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": predicted,
        "y": true,
        "customdata": [
            [labels[row], labels[column], count] for row, column, count in cells.tolist()
        ],
        "hovertemplate": "%{customdata[0]} as %{customdata[1]}: %{customdata[2]}<extra></extra>",
        "marker": {
            "color": np.where(true == predicted, BLUE, RED).tolist(),
            "symbol": np.where(true == predicted, "square", "x").tolist(),
            "size": side * (0.6 + 0.4 * counts / counts.max()),
        },
    }
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels, "zeroline": False}
    ticks |= {"tickfont": {"size": 10}, "showgrid": True}
    if len(names) > _MOST_NAMES_ON_AXES:  # hovering names them
        ticks = {"showticklabels": False, "showgrid": False, "zeroline": False}
    x = axis("Taken for", range=[-0.7, len(names) - 0.3], **ticks)
    return figure(
        [trace],
        x,
        axis("True person", range=[len(names) - 0.3, -0.7], **ticks),
        height=min(620, 200 + 22 * len(names)),
    )


def method_comparison(comparison: Comparison) -> Figure:
    results = [result for result in comparison.results if not result.problem]
    means = np.array([result.mean for result in results])
    low, high = np.array([result.interval for result in results]).reshape(-1, 2).T
    errors = {"array": high - means, "arrayminus": means - low, "color": BLUE}
    titles = [result.title for result in results]
    trace = line(
        means, titles, "%{y}: %{x:.1%}", mode="markers", error_x=errors, marker={"size": 11}
    )
    return figure(
        [trace], axis("Top-1 accuracy", **_PERCENT), axis("", autorange="reversed"), height=240
    )


def distance_trials(threshold: Threshold, distance: float, different: str) -> Figure:
    trials = threshold.trials
    assert trials
    edges = np.histogram_bin_edges(np.r_[trials.same, trials.different, distance], 36)
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "name": name,
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(values, edges)[0] / len(values),
            "marker": {"color": colour, "pattern": {"shape": pattern}},
            "opacity": 0.7,
            "hovertemplate": "%{y:.1%}",
        }
        for name, values, colour, pattern in (
            ("Same person", trials.same, BLUE, ""),
            (different, trials.different, ORANGE, "/"),
        )
        if len(values)
    ]
    tallest = max(np.max(trace["y"]) for trace in traces)
    marks = [
        (threshold.accept, "threshold", GREY, "dash", 1.0),
        (distance, "this match", RED, "solid", 0.86),
    ]
    return figure(
        traces,
        axis("Distance"),
        axis("Share of trials", range=[0, 1.35 * tallest], **_PERCENT),
        height=260,
        barmode="overlay",
        bargap=0.05,
        showlegend=True,
        shapes=[
            {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
            | {"line": {"color": colour, "dash": dash}}
            for x, _, colour, dash, _ in marks
        ],
        annotations=[
            {"x": x, "y": y, "yref": "paper", "text": text, "showarrow": False, "xanchor": "left"}
            for x, text, _, _, y in marks
        ],
    )
