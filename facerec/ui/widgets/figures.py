"""Make Plotly figures for training, evaluation and verdicts. The HTML report uses them too."""

import html
from collections.abc import Sequence
from itertools import cycle
from typing import Any, TypeAlias

import numpy as np

from facerec._support.arrays import Array
from facerec.alignment.landmarks import FACE_SIDE, POINT_NAMES
from facerec.alignment.template import Template
from facerec.evaluation.metrics import Evaluation, Roc, confusions
from facerec.evaluation.threshold import Threshold
from facerec.lab.comparison import interval
from facerec.runs import Run
from facerec.ui.widgets.pictures import (
    BLUE,
    GREEN,
    ORANGE,
    PINK,
    POINT_COLOURS,
    RED,
    SKY,
    picture_uri,
)

Figure: TypeAlias = dict[str, Any]  # in Plotly's JSON form

GREY = "#8a8f98"
SIDE_TITLES = {"train": "All training photos", "test": "All test photos"}
_MOST_NAMES_ON_AXES = 40
_FEW_POINTS = 12
_DASHES = "solid", "dash", "dot", "dashdot"
_PERCENT = {"tickformat": ".0%"}
_LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
_ACCURACY = {"title": {"text": "Top-1 accuracy"}, "automargin": True, "range": [0, 1.03]} | _PERCENT
COLOURS = BLUE, ORANGE, GREEN, RED, PINK, SKY, GREY


def literal(text: str) -> str:
    """Escape users' text for Plotly, which reads a few HTML tags in any text."""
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
    mode = "lines" if len(x) > _FEW_POINTS else "lines+markers"  # one point alone makes no line
    style = {"mode": mode, "line": {"color": colour}, "hovertemplate": f"{hover}<extra></extra>"}
    return {"type": "scatter", "x": x, "y": y} | style | more


def dot(x: float, y: float, label: str, position: str = "bottom center") -> dict[str, Any]:
    marker = {"color": ORANGE, "size": 11}
    style = {"mode": "markers+text", "text": [label], "textposition": position, "cliponaxis": False}
    style |= {"showlegend": False}
    return {"type": "scatter", "x": [x], "y": [y], "marker": marker, "hoverinfo": "skip"} | style


def picture_at(uri: str, x: float, y: float, width: float, height: float) -> dict[str, Any]:
    """Place a picture with its centre there, in the axes' units."""
    place = {"xref": "x", "yref": "y", "x": x, "y": y, "sizex": width, "sizey": height}
    return place | {"source": uri, "xanchor": "center", "yanchor": "middle", "layer": "below"}


def template_history(template: Template, mean_face: Array, landed_xy: Array) -> Figure:
    """Plot the template's rounds on the mean face, among the photos' points (n, 5, 2)."""
    rounds, middle = len(template.history_xy), (FACE_SIDE - 1) / 2
    traces = []
    for point, (name, colour) in enumerate(zip(POINT_NAMES, POINT_COLOURS, strict=True)):
        hover, symbols = f"{name}<br>%{{x:.2f}}, %{{y:.2f}}", ["circle-open"] + ["x"] * (rounds - 1)
        small = {"color": colour, "size": 4, "opacity": 0.6}
        large = {"color": "white", "symbol": symbols, "size": 11, "line": {"width": 1}}
        cloud, path = landed_xy[:, point].T, template.history_xy[:, point].T
        traces += [
            line(cloud[0], cloud[1], hover, mode="markers", marker=small, name=f"{name}: photos"),
            line(path[0], path[1], hover, "white", mode="lines+markers", marker=large, name=name),
        ]
    frame = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    return figure(
        traces,
        axis("x (px)", range=[-0.5, FACE_SIDE - 0.5], **frame),
        axis("y (px)", range=[FACE_SIDE - 0.5, -0.5], scaleanchor="x", **frame),
        height=400,
        images=[picture_at(picture_uri(mean_face), middle, middle, FACE_SIDE, FACE_SIDE)],
    )


def eigenvalue_plot(eigenvalues: Array) -> Figure:
    trace = line(np.arange(1, len(eigenvalues) + 1), eigenvalues, "%{x}: %{y:,.1f}")
    return figure([trace], axis("Eigenface"), axis("Eigenvalue", type="log"))


def variance_curve(explained: Array, k: int) -> Figure:
    ks = np.arange(1, len(explained) + 1)
    traces = [line(ks, explained, "k = %{x}: %{y:.1%}"), dot(k, explained[k - 1], f"k = {k}")]
    return figure(
        traces, axis("Eigenfaces, k"), axis("Variance explained", range=[0, 1.03], **_PERCENT)
    )


def error_curves(errors: dict[str, Array]) -> Figure:
    traces = [
        line(np.arange(len(own)), own, "k = %{x}: %{y:.1f}", colour, name=SIDE_TITLES[side])
        for (side, own), colour in zip(errors.items(), COLOURS, strict=False)
    ]
    return figure(traces, axis("Eigenfaces, k"), axis("Mean RMS error"), showlegend=True)


def accuracy_curve(
    curve: dict[int, float], tests: int, k: int | None, other: tuple[str, float] | None = None
) -> Figure:
    """Plot accuracy against k. `other` is another method's title and accuracy, which k leaves."""
    accuracy, ks = np.array(list(curve.values())), list(curve)
    hover = f"k = %{{x}}: %{{y:.1%}} (%{{customdata}} of {tests})"
    right = np.rint(accuracy * tests).astype(int)
    traces = [line(ks, accuracy, hover, customdata=right, name="Eigenfaces")]
    if other:
        traces.append(_level(*other, ks, GREEN))
    if k in curve:
        traces.append(dot(k or 0, curve[k or 0], f"k = {k}"))
    return figure(traces, axis("Eigenfaces, k"), _ACCURACY, showlegend=True)


def _level(name: str, accuracy: float, ks: list[int], colour: str) -> dict[str, Any]:
    style = {"color": colour, "dash": "dash"}
    return line(
        [ks[0], ks[-1]], [accuracy] * 2, "%{y:.1%}", name=literal(name), line=style, mode="lines"
    )


def overlaid_runs(runs: Sequence[Run]) -> Figure:
    """Plot eigenfaces as curves with a mark at each run's k, and other methods as levels."""
    scores = [run.scores[0] for run in runs]
    span, traces = [1, max(10, *(s.first_k + len(s.by_k) - 1 for s in scores))], []
    # Runs that differ only in k share one curve, so the dashes let each show through.
    for run, score, colour, dash in zip(runs, scores, cycle(COLOURS), cycle(_DASHES)):
        if not score.by_k:
            traces.append(_level(run.name, score.accuracies[0], span, colour))
            continue
        ks, style = np.arange(len(score.by_k)) + score.first_k, {"color": colour, "dash": dash}
        curve = line(ks, list(score.by_k), "k = %{x}: %{y:.1%}", name=literal(run.name), line=style)
        traces.append(curve)
        if k := run.settings.components:
            mark = dot(k, score.accuracies[0], f"k = {k}")
            traces.append(mark | {"marker": {"color": colour, "size": 11}})
    return figure(traces, axis("Eigenfaces, k"), _ACCURACY, showlegend=True, height=400)


def learning_curves(run: Run) -> Figure:
    traces = []
    methods = dict.fromkeys(score.method for score in run.scores if not score.problem)
    for symbol, (method, colour) in enumerate(zip(methods, cycle(COLOURS))):
        own = [score for score in run.scores if score.method == method and not score.problem]
        x, y = [s.train_per_person for s in own], [np.mean(s.accuracies) for s in own]
        style = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 8}}
        traces.append(line(x, y, "%{x}: %{y:.1%}", colour, name=literal(method), **style))
    counts = sorted({score.train_per_person for score in run.scores})
    across = axis("Training photos per person", tickvals=counts)
    return figure(traces, across, _ACCURACY, showlegend=True, height=380)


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
    shown, about = np.maximum(roc.false_accepts, floor), {"threshold": roc.thresholds.tolist()}
    traces = [
        line(shown, roc.true_accepts, "%{y:.1%} at %{x:.2%}", meta=about),
        dot(max(rate, floor), 1 - rate, f"EER by nearest photo: {rate:.2%}", "bottom right"),
    ]
    x = axis("False accepts", type="log", tickformat="~%", dtick=1)
    return figure(traces, x, axis("True accepts", range=[0, 1.03], **_PERCENT))


def confusion(evaluation: Evaluation) -> Figure:
    """Plot the confusions. A cell's custom data is its two people, escaped, and its count."""
    names, cells = confusions(evaluation)
    labels = [literal(name) for name in names]
    true, predicted, counts = cells.T
    side = float(np.clip(440 / len(names), 6, 18))
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": predicted,
        "y": true,
        "meta": {
            "Taken for": [labels[at] for at in predicted],
            "True person": [labels[at] for at in true],
            "photos": counts.tolist(),
        },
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


def method_comparison(run: Run) -> Figure:
    scores = [score for score in run.scores if not score.problem]
    means = np.array([np.mean(score.accuracies) for score in scores])
    low, high = np.array(list(map(interval, scores))).reshape(-1, 2).T
    errors = {"array": high - means, "arrayminus": means - low, "color": BLUE}
    titles = [literal(score.method) for score in scores]
    trace = line(
        means, titles, "%{y}: %{x:.1%}", mode="markers", error_x=errors, marker={"size": 11}
    )
    return figure(
        [trace],
        axis("Top-1 accuracy", **_PERCENT),
        axis("Method", autorange="reversed"),
        height=240,
    )


def distance_trials(threshold: Threshold, distance: float, different: str) -> Figure:
    trials = threshold.trials
    assert trials
    marks = [
        (threshold.accept or 0, "threshold", GREY, "dash", 1.0),
        (distance, "this match", RED, "solid", 0.86),
    ]
    kinds = {"Same person": trials.same, different: trials.different}
    return marked_histograms(kinds, marks, "Share of trials", height=260)


def marked_histograms(
    kinds: dict[str, Array],
    marks: Sequence[tuple[float, str, str, str, float]],
    share_title: str,
    height: int,
) -> Figure:
    """Plot two kinds of sorted distances, under upright lines.

    marks: each line's distance, text, colour and dashes, and the height of its text from 0 to 1.
    """
    ends = [own[at] for own in kinds.values() if len(own) for at in (0, -1)]
    edges = np.histogram_bin_edges([*ends, *(mark[0] for mark in marks)], 48)
    starts, middles = edges[1:-1], (edges[1:] + edges[:-1]) / 2
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "name": name,
            "x": middles,
            "y": _counts_between(values, starts) / len(values),
            "marker": {"color": colour, "pattern": {"shape": pattern}},
            "opacity": 0.7,
            "hovertemplate": "%{y:.1%}",
        }
        for (name, values), colour, pattern in zip(
            kinds.items(), (BLUE, ORANGE), ("", "/"), strict=True
        )
        if len(values)
    ]
    tallest = max(np.max(trace["y"]) for trace in traces)
    return figure(
        traces,
        axis("Distance"),
        axis(share_title, range=[0, 1.35 * tallest], **_PERCENT),
        height=height,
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


def _counts_between(sorted_values: Array, limits: Array) -> Array:
    places = np.searchsorted(sorted_values, limits.astype(sorted_values.dtype))
    return np.diff(places, prepend=0, append=len(sorted_values))


def data_rows(drawn: Figure) -> list[dict[str, Any]]:
    """Give a row for each point of a figure, under the axes' titles and a trace's `meta`."""
    layout, rows = drawn["layout"], []
    for trace in drawn["data"]:
        is_mark = trace.get("hoverinfo") == "skip" and "meta" not in trace
        if "x" not in trace or is_mark or trace.get("opacity") == 0:
            continue
        columns = {}
        for name in (name for name in "xyz" if name in trace):
            about = layout.get("scene", layout)[f"{name}axis"]
            title = about.get("title", {}).get("text") or name
            columns[title if title not in columns else name] = np.asarray(trace[name]).tolist()
        columns |= trace.get("meta", {})
        for cells in zip(*columns.values(), strict=True):
            row = {"series": trace.get("name", "")} | dict(zip(columns, cells, strict=True))
            unescaped = {k: html.unescape(v) if isinstance(v, str) else v for k, v in row.items()}
            if None not in cells:
                rows.append(unescaped)
    return rows
