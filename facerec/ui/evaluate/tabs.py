"""The Evaluate page's figures and tabs."""

import dataclasses
import html
from functools import partial

import numpy as np
import streamlit as st

from facerec._support.wording import count_of
from facerec.evaluation.metrics import TOP_RANKS
from facerec.methods.eigenfaces import Eigenfaces
from facerec.pipeline.comparison import Comparison, compare_methods
from facerec.ui.evaluate import results
from facerec.ui.evaluate.report import html_report
from facerec.ui.explore.why import explain_test_photo
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.actions import fragment, open_dialog
from facerec.ui.widgets.basic import paged, plain, progress_bar, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.downloads import download, download_csv
from facerec.ui.widgets.tiles import Tile, show_tiles

_PAIRS_PER_PAGE = 30


def show_scores(context: Context) -> None:
    lab = context.lab
    dataset, result = lab.dataset, lab.evaluation
    with st.grid(4, min_column_width=130, border=True):
        st.metric("Right", f"{result.correct} of {len(dataset.test)}")
        for rank in TOP_RANKS:
            meaning = (
                f"Test photos with the right person among the {count_of(rank, 'nearest photo')}."
            )
            st.metric(f"Top-{rank}", f"{result.top(rank):.1%}", help=meaning)
    size = f" with k = {lab.model.dimensions}" if isinstance(lab.model, Eigenfaces) else ""
    st.caption(
        f"{lab.model.title}{size}, trained on {len(dataset.train):,} photos: "
        f"{dataset.describe_split()}."
    )
    if lab.verdicts:
        st.caption(f"Identify, which also has to turn strangers away, would have {lab.verdicts}.")
    for warning in (*dataset.warnings, *(lab.identifier.notes if lab.verdicts else ())):
        st.info(plain(warning), icon=":material/info:")


def show_downloads(context: Context) -> None:
    lab, comparison = context.lab, _comparison(context)
    with st.container(horizontal=True):
        download(
            "Report (HTML)",
            "report.html",
            partial(html_report, lab, context.details.name, comparison),
        )
        download_csv("Predictions (CSV)", "predictions.csv", partial(results.prediction_rows, lab))
        download_csv("Per person (CSV)", "people.csv", partial(results.person_rows, lab))
        download_csv("Accuracy by k (CSV)", "accuracy-by-k.csv", partial(results.curve_rows, lab))


def by_k(context: Context) -> None:
    lab = context.lab
    tests = len(lab.dataset.test)
    st.caption(
        "Eigenfaces, whichever method is chosen: how many components recognition really needs."
    )
    chart(figures.accuracy_curve(lab.accuracy_by_k, tests, lab.eigenspace.k), "accuracy-by-k")
    rows = results.curve_rows(lab, landmarks_only=True)
    table([{"k": f"Right of {tests}"} | {str(row["k"]): row["right"] for row in rows}])


@fragment
def by_person(context: Context) -> None:
    lab = context.lab
    result = lab.evaluation
    st.caption(f"{lab.model.title}: each test photo above its match, weakest people first.")
    scores = result.per_person
    share = {person: right / tested for person, (right, tested) in scores.items()}
    people = result.people.tolist()
    order = sorted(range(len(people)), key=lambda at: share[people[at]])
    shown = paged(order, _PAIRS_PER_PAGE, context.key("people"))
    groups: dict[str, list[Tile]] = {}
    for tile in results.match_tiles(lab, shown):
        person = people[tile.id]
        groups.setdefault("{}  ·  {} of {} right".format(person, *scores[person]), []).append(tile)
    _show_pairs(context, groups, "people")


@fragment
def mistakes(context: Context) -> None:
    lab = context.lab
    wrong = np.flatnonzero(~lab.evaluation.right).tolist()
    if not wrong:
        st.success(f"{lab.model.title} made no mistakes on these test photos.")
        return
    st.caption(f"{lab.model.title}: each test photo above its wrong match. Click one to see why.")
    shown = paged(wrong, _PAIRS_PER_PAGE, context.key("mistakes"))
    _show_pairs(context, results.match_tiles(lab, shown), "mistakes")


def _show_pairs(context: Context, tiles: list[Tile] | dict[str, list[Tile]], name: str) -> None:
    tested = context.lab.dataset.pick(context.lab.dataset.test)

    def explain(at: int) -> None:
        open_dialog("Why this match", explain_test_photo, tested[at], width="large")

    show_tiles(tiles, f"{name} {hash(tuple(tested))}", on_click=explain, png=name)


def curves(context: Context) -> None:
    lab = context.lab
    result = lab.evaluation
    left, right = st.columns(2)
    with left:
        st.caption(
            f"{lab.model.title}, CMC: how often the right person is within the first matches."
        )
        chart(figures.cmc_curve(result, len(lab.dataset.train)), "cmc")
    with right:
        if result.roc is None:
            st.info(results.NO_ROC)
            return
        st.caption(
            f"{lab.model.title}, ROC: as the threshold loosens, more test photos are accepted as "
            "the right person, and more as a wrong one. The two kinds of error are equal at "
            f"{result.roc.equal_error_rate:.2%}."
        )
        chart(figures.roc_curve(result.roc, len(result.impostor)), "roc")


@fragment
def confusion(context: Context) -> None:
    lab = context.lab
    result = lab.evaluation
    st.caption(
        f"{lab.model.title}: who was taken for whom. Squares are right and crosses wrong. "
        "Click one to see its photos."
    )
    drawn, photos = st.columns([3, 1])
    with drawn:
        cells = chart(figures.confusion(result), "confusion", selectable=True)
    pairs = {(html.unescape(cell[0]), html.unescape(cell[1])) for cell in cells}
    outcomes = zip(result.people.tolist(), result.predicted.tolist(), strict=True)
    chosen = [at for at, pair in enumerate(outcomes) if pair in pairs]
    with photos:
        if chosen:
            _show_pairs(context, results.match_tiles(lab, chosen[:_PAIRS_PER_PAGE]), "confused")


def _comparison(context: Context) -> Comparison | None:
    """The last one, if the photos and settings are still those that it was made for."""
    made_for, comparison = context.session.held.comparison or (None, None)
    return comparison if made_for == _comparison_key(context) else None


def _comparison_key(context: Context) -> object:
    return context.collection.key, context.settings.changed(method="eigenfaces")


def methods(context: Context) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = st.button("Compare all methods", type="primary")
        splits = st.number_input("Random splits", 2, 50, 10, width=160)
    if start:
        with progress_bar() as progress, context.heavy_job():
            comparison = compare_methods(
                dataclasses.replace(context.lab, progress=progress), splits
            )
        context.session.held.comparison = _comparison_key(context), comparison
    if not (made := _comparison(context)):
        st.caption("Every method is trained and tested on the same random splits of these photos.")
        return
    st.caption(
        f"Means over {made.splits} random splits with {made.train_per_person} training photos per "
        "person. The intervals cover the luck of the split, not that of having these photos."
    )
    chart(figures.method_comparison(made), "methods")
    table(results.comparison_rows(made))
    download_csv("Comparison (CSV)", "methods.csv", partial(results.comparison_rows, made))
