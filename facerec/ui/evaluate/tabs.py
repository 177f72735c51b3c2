"""Show the Evaluate page's figures and tabs."""

import html
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from facerec.evaluation.metrics import TOP_RANKS
from facerec.lab.script import python_script
from facerec.photos.output_paths import safe_file_name
from facerec.ui.evaluate import results
from facerec.ui.evaluate.report import html_report
from facerec.ui.explore.why import explain_test_photo
from facerec.ui.sidebar import offer_workspace
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.actions import dialog_button, fragment, open_dialog
from facerec.ui.widgets.basic import paged, plain, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.downloads import download, download_csv
from facerec.ui.widgets.running import show_command
from facerec.ui.widgets.tiles import Sheet, Tile, show_tiles

_PAIRS_PER_PAGE = 30


def show_scores(context: Context) -> None:
    lab = context.lab
    with st.container():  # a spinner inside the grid would take a cell
        dataset, chosen = lab.dataset, lab.evaluation
        scores = {results.method_label(e): e.evaluation for e in results.with_eigenfaces(lab)}
    with st.grid(2, min_column_width=250, border=True):
        for label, result in scores.items():
            with st.container(gap=None):
                st.metric(label, f"{result.correct} of {len(chosen.people)}")
                with st.container(horizontal=True, gap="xsmall"):
                    for rank in TOP_RANKS:
                        st.markdown(f"Top-{rank} **{result.top(rank):.1%}**", width="content")
    st.caption(
        f"Test photos whose nearest match is right, after training on {len(dataset.train):,} "
        f"photos: {dataset.describe_split()}. Top-{TOP_RANKS[-1]} counts those whose person is "
        f"anywhere among the {TOP_RANKS[-1]} nearest photos."
    )
    threshold = lab.identifier.threshold
    if lab.verdicts and threshold.tells_strangers:
        named, wrongly, unsure, refused = lab.verdicts
        st.caption(
            f"Identify must also turn strangers away. With {lab.model.title}, it would name "
            f"{named + wrongly:,} of these photos ({wrongly:,} wrongly), be unsure of {unsure:,}, "
            f"and take {refused:,} for strangers."
        )
    notes = [note for note in lab.identifier.notes if note != threshold.problem]
    for warning in (*dataset.warnings, *notes):
        st.info(plain(warning), icon=":material/info:")


def show_downloads(context: Context) -> None:
    lab, private = context.lab, context.session.private
    with st.container(horizontal=True):
        download(
            "Report (HTML)",
            "report.html",
            lambda: html_report(
                lab,
                context.details.name,
                context.workspace.runs().values(),
                private.pair_lists.get(context.workspace.id),
                private.groupings.get(context.workspace.id),
            ),
        )
        if not results.has_score(lab):
            return
        dialog_button(
            "Show as Python", "This result in Python", _show_script, icon=":material/code:"
        )
        download_csv("Predictions (CSV)", "predictions.csv", partial(results.prediction_rows, lab))
        download_csv("Per person (CSV)", "people.csv", partial(results.person_rows, lab))
        download_csv("Accuracy by k (CSV)", "accuracy-by-k.csv", partial(results.curve_rows, lab))


def _show_script(context: Context) -> None:
    name = f"{safe_file_name(context.workspace_name)}.zip"
    script = python_script(context.lab, name)
    st.code(script, "python")
    show_command(context, "Save the script and the workspace's zip", "evaluate.py")
    with st.container(horizontal=True):
        download("Script (.py)", "evaluate.py", script.encode)
        offer_workspace(context)


def by_k(context: Context) -> None:
    lab = context.lab
    tests = len(lab.dataset.test)
    st.caption("How many eigenfaces recognition really needs.")
    chart(results.k_chart(lab), "accuracy-by-k")
    rows = results.curve_rows(lab, landmarks_only=True)
    table([{"k": f"Eigenfaces, right of {tests}"} | {str(row["k"]): row["right"] for row in rows}])


@fragment
def by_person(context: Context) -> None:
    lab = context.lab
    result = lab.evaluation
    st.caption(f"{lab.model.title}: each test photo above its match, weakest people first.")
    scores = result.per_person
    share = {person: right / tested for person, (right, tested) in scores.items()}
    people = result.people.tolist()
    order = sorted(range(len(people)), key=lambda at: share[people[at]])

    def grouped(tests: Sequence[int]) -> Sheet:
        groups: dict[str, list[Tile]] = {}
        for tile in results.match_tiles(lab, tests):
            heading = "{}  ·  {} of {} right".format(people[tile.id], *scores[people[tile.id]])
            groups.setdefault(heading, []).append(tile)
        return groups

    _show_pairs(context, order, grouped, "people")


@fragment
def mistakes(context: Context) -> None:
    lab = context.lab
    wrong = np.flatnonzero(~lab.evaluation.right).tolist()
    if not wrong:
        st.success(f"{lab.model.title} made no mistakes on these test photos.")
        return
    st.caption(f"{lab.model.title}: each test photo above its wrong match. Click one to see why.")
    _show_pairs(context, wrong, partial(results.match_tiles, lab), "mistakes")


def _show_pairs(
    context: Context, tests: list[int], sheet: Callable[[Sequence[int]], Sheet], name: str
) -> None:
    shown = paged(tests, _PAIRS_PER_PAGE, context.key(name))
    whole = partial(sheet, tests) if len(shown) < len(tests) else None
    tested = context.lab.dataset.pick(context.lab.dataset.test)

    def explain(at: int) -> None:
        open_dialog("Why this match", explain_test_photo, tested[at], width="large")

    show_tiles(sheet(shown), f"{name} {hash(tuple(tested))}", 112, explain, png=name, whole=whole)


def curves(context: Context) -> None:
    lab = context.lab
    result = lab.evaluation
    left, right = st.columns(2)
    with left:
        st.caption(
            f"{lab.model.title}, CMC (cumulative match curve): how often the right person is among "
            "the first 1, 2, 3… matches."
        )
        chart(figures.cmc_curve(result, len(lab.dataset.train)), "cmc")
    with right:
        if result.roc is None:
            st.info(results.NO_ROC)
            return
        st.caption(f"{lab.model.title}, ROC: {results.about_roc(result.roc)}")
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
            _show_pairs(context, chosen, partial(results.match_tiles, lab), "confused")
