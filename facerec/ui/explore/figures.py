"""Make Plotly figures for the Explore page.

Their sliders play frames in the browser, with no rerun.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec.ui.widgets.figures import GREY, Figure, axis, dot, figure, line, literal, picture_at
from facerec.ui.widgets.pictures import BLUE, GREEN, ORANGE, PINK, RED, SKY, picture_uri

ERROR_GAIN = 4
# Colour alone tells six people apart; with a shape as well, 48.
_SYMBOLS = "circle", "square", "diamond", "cross", "x", "circle-open", "square-open", "diamond-open"
_STYLES = list(product(_SYMBOLS, (BLUE, ORANGE, GREEN, RED, PINK, SKY)))
_MOST_IN_LEGEND = 20
_MOST_SVG_POINTS = 5000
_HIDDEN = {"visible": False, "fixedrange": True}


def _image(pixels: Array) -> dict[str, Any]:
    return {"type": "image", "source": picture_uri(pixels, "JPEG"), "hoverinfo": "skip"}


def _with_slider(
    drawn: Figure, frames: dict[str, list[dict[str, Any]]], prefix: str, active: int
) -> Figure:
    """Add a slider. `frames` gives, by label, what replaces the figure's first traces."""
    at_once = {
        "mode": "immediate",
        "frame": {"duration": 0, "redraw": True},
        "transition": {"duration": 0},
    }
    slider = {
        "active": active,
        "steps": [
            {"label": label, "method": "animate", "args": [[label], at_once]} for label in frames
        ],
        "currentvalue": {"prefix": prefix},
        "transition": {"duration": 0},
        "bgcolor": BLUE,
        "activebgcolor": SKY,
        "bordercolor": GREY,
        "ticklen": 0,
        "minorticklen": 0,
        "pad": {"t": 6, "b": 6},
        "y": 0.5 if len(drawn["data"]) > 1 else 0,  # right under the faces
    }
    named = [{"name": label, "data": traces} for label, traces in frames.items()]
    return drawn | {"layout": drawn["layout"] | {"sliders": [slider]}, "frames": named}


def rebuild(
    face: Array, ks: list[int], rebuilt: Array, errors: Array, others: dict[str, Array], k: int
) -> Figure:
    """Plot the photo, its rebuilding and the error, above error curves.

    `others` are for comparison.
    """
    gap = np.full((face.shape[0], 2), 128)

    def frame(at: int) -> list[dict[str, Any]]:
        strip = np.hstack([face, gap, rebuilt[at], gap, ERROR_GAIN * abs(face - rebuilt[at])])
        here = dot(ks[at], errors[ks[at]], f"{errors[ks[at]]:.1f}", "top center")
        return [_image(strip) | {"xaxis": "x2", "yaxis": "y2"}, here | {"showlegend": False}]

    frames = {str(value): frame(at) for at, value in enumerate(ks)}
    every_k = np.arange(len(errors))
    hover = "k = %{x}: %{y:.1f}"
    curves = [line(every_k, errors, hover, name="This photo")] + [
        line(every_k, values, hover, name=name, line={"color": GREY, "dash": dash, "width": 1.5})
        for (name, values), dash in zip(others.items(), ("dot", "dash"), strict=False)
    ]
    titles = "Photo", "Rebuilt", f"Error × {ERROR_GAIN}"
    drawn = figure(
        frames[str(k)] + curves,
        axis("Eigenfaces, k"),
        axis("RMS error", domain=[0, 0.3], rangemode="tozero"),
        xaxis2=_HIDDEN | {"anchor": "y2"},
        yaxis2=_HIDDEN | {"anchor": "x2", "domain": [0.5, 1]},
        height=680,
        showlegend=True,
        legend={"orientation": "h", "y": 0.31, "yanchor": "bottom", "x": 0},
        annotations=[
            {"text": title, "xref": "x2", "x": (face.shape[1] + 2) * (at + 0.5), "showarrow": False}
            | {"yref": "y2", "y": 0, "yanchor": "bottom"}
            for at, title in enumerate(titles)
        ],
    )
    return _with_slider(drawn, frames, "k = ", ks.index(k))


def film(faces: Array, labels: Sequence[str], prefix: str, active: int) -> Figure:
    frames = {label: [_image(face)] for label, face in zip(labels, faces, strict=True)}
    drawn = figure(frames[labels[active]], _HIDDEN, _HIDDEN, height=380)
    return _with_slider(drawn, frames, prefix, active)


def face_size_on_map(weights: Array) -> Array:
    return np.ptp(weights, axis=0) / np.resize((16, 11), weights.shape[1])


def spread_out(weights: Array, order: Sequence[int], most: int) -> list[int]:
    """Give the first of these rows whose faces do not overlap on the flat map."""
    size, chosen = face_size_on_map(weights), list(order[:1])
    for row in order:
        if len(chosen) < most and (abs(weights[chosen] - weights[row]) > size).any(axis=1).all():
            chosen.append(row)
    return chosen


def face_map(
    weights: Array,
    components: list[int],
    people: Array,
    query: Array | None,
    highlighted: Sequence[str],
    faces: Mapping[int, str],
) -> Figure:
    """Plot weights (n, 2 or 3), with pictures for some rows. Custom data starts with the row."""
    axes = "xyz"[: len(components)]
    flat = len(components) == 2
    kind = (
        "scatter3d" if not flat else "scattergl" if len(weights) > _MOST_SVG_POINTS else "scatter"
    )
    names, codes = np.unique(people, return_inverse=True)
    lit = np.isin(people, highlighted) if highlighted else np.ones(len(people), bool)

    def points(rows: Array, **more: Any) -> dict[str, Any]:
        coordinates = dict(zip(axes, rows.T.tolist(), strict=True))
        return {"type": kind, "mode": "markers", "showlegend": False} | coordinates | more

    # One trace for all, not one for each person, keeps a hundred people quick to draw.
    styles = [_STYLES[code % len(_STYLES)] for code in codes.tolist()]
    traces = []
    size, gaps = face_size_on_map(weights), abs(weights[:, None] - weights[list(faces)])
    on_a_face = np.any(np.all(gaps < size / 2, axis=2), axis=1)
    for faded, is_covered in product((True, False), repeat=2):
        rows = np.flatnonzero((lit != faded) & (on_a_face == is_covered))
        marker: dict[str, Any] = {
            "symbol": [styles[row][0] for row in rows],
            "color": GREY if faded else [styles[row][1] for row in rows],
            "opacity": 0.35 if faded else 1,  # in 3D, a colour's own transparency comes out white
            "size": 9 if flat and len(weights) < 1000 and not faces else 6 if faces else 4,
        }
        named = [[row, literal(people[row])] for row in rows.tolist()]
        hover = "%{customdata[1]}<extra></extra>"
        # A point that lies on a face leaves the click to that face.
        pointing = {"hoverinfo": "skip"} if is_covered else {"hovertemplate": hover}
        traces.append(points(weights[rows], marker=marker, customdata=named, **pointing))
        traces[-1]["meta"] = {"person": [name for _, name in named]}
    for code, name in enumerate(names.tolist()):  # empty traces, for the legend
        if name in highlighted or (not highlighted and len(names) <= _MOST_IN_LEGEND):
            symbol, colour = _STYLES[code % len(_STYLES)]
            entry = {"marker": {"symbol": symbol, "color": colour, "size": 8}, "showlegend": True}
            traces.append(points(np.full((1, len(axes)), None), name=literal(name), **entry))
    if query is not None:
        marker = {
            "symbol": "star" if flat else "diamond",
            "size": 20 if flat else 9,
            "color": "#f0e442",
        }
        marker |= {"line": {"color": "black", "width": 1.5}}
        label = {"mode": "markers+text", "text": ["Query"], "textposition": "top center"}
        traces.append(points(query[None], marker=marker, hoverinfo="skip", **label))
    titles = [axis(f"Component {component}") for component in components]
    legend = {
        "orientation": "h",
        "y": -0.1,
        "yanchor": "top",
        "itemclick": False,
        "itemdoubleclick": False,
    }
    if flat:
        every = weights if query is None else np.vstack([weights, query])
        ranges = np.column_stack([every.min(axis=0) - size, every.max(axis=0) + size]).tolist()
        titles = [title | {"range": span} for title, span in zip(titles, ranges, strict=True)]
        images = [
            picture_at(uri, *weights[row].tolist(), *size.tolist())
            | {"opacity": 1 if lit[row] else 0.2}
            for row, uri in faces.items()
        ]
        # Plotly's pictures take no clicks, so unseen points over each face take them for it.
        offsets = np.array(list(product((-0.3, 0, 0.3), repeat=2))) * size
        covering = (weights[list(faces), None] + offsets).reshape(-1, 2)
        named = [[row, literal(people[row])] for row in faces for _ in offsets]
        unseen = {"marker": {"size": 6}, "opacity": 0, "customdata": named, "hovertemplate": hover}
        traces.append(points(covering, **unseen))
        return figure(traces, *titles, height=640, showlegend=True, legend=legend, images=images)
    scene = {
        f"{name}axis": {"title": title["title"]} for name, title in zip(axes, titles, strict=True)
    }
    return figure(traces, {}, {}, height=560, scene=scene, showlegend=True, legend=legend)


def between_and_within(between: Array) -> Figure:
    numbers = np.arange(1, len(between) + 1)
    traces = [
        {"type": "bar", "x": numbers, "y": shares, "name": name, "marker": {"color": colour}}
        | {"hovertemplate": "Component %{x}: %{y:.0%}"}
        for name, shares, colour in (
            ("Between people", between, BLUE),
            ("Within a person", 1 - between, ORANGE),
        )
    ]
    y = axis("Share of its variance", tickformat=".0%")
    return figure(traces, axis("Component"), y, barmode="stack", showlegend=True, height=300)


def distance_shares(components: Array, shares: Array) -> Figure:
    trace = {"type": "bar", "x": [str(number + 1) for number in components], "y": shares}
    trace |= {"marker": {"color": BLUE}, "hovertemplate": "Component %{x}: %{y:.1%}<extra></extra>"}
    y = axis("Share of squared distance", tickformat=".0%")
    return figure([trace], axis("Component", type="category"), y, height=240)
