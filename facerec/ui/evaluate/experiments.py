"""Show kept runs, all methods side by side, and tags."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from facerec._support.wording import count_of, people_count
from facerec.lab import attributes
from facerec.lab.comparison import compare_methods, evaluation_run, learning_curves
from facerec.lab.lab import Lab
from facerec.photos.names.spelling import clean_name
from facerec.runs import Run, RunKind
from facerec.settings import general_options
from facerec.ui.evaluate import results
from facerec.ui.navigation import link_to
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets import figures
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.downloads import download_csv
from facerec.ui.widgets.settings import choose_option
from facerec.workspace.experiments import run_experiment

_HEAD_TURN = "Head turn"


def runs(context: Context) -> None:
    lab, workspace = context.lab, context.workspace
    kept = {at: run for at, run in workspace.runs().items() if run.kind is RunKind.EVALUATION}
    if results.has_score(lab):
        _offer_to_keep(context, number=max(kept, default=0) + 1)
    if not kept:
        st.caption("Keep a result, change a setting on the Train page, and compare the two here.")
        return
    rows = results.run_rows(list(kept.values()), lab)
    table(rows)
    chart(figures.overlaid_runs(list(kept.values())), "runs")
    with st.container(horizontal=True):
        download_csv("Runs (CSV)", "runs.csv", lambda: rows)
        with st.popover("Remove a run"):
            for at, each in kept.items():
                action_button(context, f"Remove {plain(each.name)}", workspace.remove_run, at)


def _offer_to_keep(context: Context, number: int) -> None:
    lab = context.lab
    usual, shown = f"{number}. {results.method_label(lab)}", lab.dataset.key
    run, key = evaluation_run(lab, usual), f"run name {usual}"

    def keep(*shown: object) -> None:
        name = clean_name(st.session_state[key].strip() or usual)
        context.workspace.keep_run(run._replace(name=name))

    form = st.form("keeping", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", key=key, placeholder=usual, width=260)
        action_button(context, "Keep this run", keep, usual, shown, submits=True, type="primary")


def methods(context: Context) -> None:
    def prepare() -> Callable[[Lab], Run]:
        return partial(compare_methods, splits=st.session_state["splits"])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _start_button(context, "Compare all methods", RunKind.COMPARISON, prepare)
        st.number_input("Random splits", 2, 50, 10, key="splits", width=160)
    if not (run := _latest(context, RunKind.COMPARISON)):
        st.caption("Every method is trained and tested on the same random splits of these photos.")
        return
    st.caption(
        f"{results.about_splits(run, context.lab)} The intervals cover the luck of the split, not "
        "that of having these photos."
    )
    chart(figures.method_comparison(run), "methods")
    table(results.comparison_rows(run))
    download_csv("Comparison (CSV)", "methods.csv", partial(results.comparison_rows, run))


def training_photos(context: Context) -> None:
    _start_button(context, "Vary the training photos", RunKind.LEARNING, lambda: learning_curves)
    if not (run := _latest(context, RunKind.LEARNING)):
        st.caption("How much each method gains from more photos of each person.")
        return
    st.caption(results.about_splits(run, context.lab))
    chart(figures.learning_curves(run), "training-photos")
    st.caption("Few training photos give few eigenfaces, so k is lowered where it has to be.")
    table(results.learning_rows(run))


def cross_validation(context: Context) -> None:
    options, settings = general_options(), context.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose_option(
            context, options["folds"], disabled=settings.leave_one_out, placeholder="None"
        )
        choose_option(context, options["leave_one_out"])
    with st.container(), context.heavy_job():
        result = context.lab.cross_validation
    if result is None:
        st.caption("Type a number of folds, such as 5, to test every photo and not only some.")
        return
    st.metric(context.lab.untrained().title, f"{sum(result.right):,} of {sum(result.tested):,}")
    st.caption(f"That is {result.accuracy:.1%}. {results.about_folds(result)}")
    if not settings.leave_one_out:
        table(result.rows())
    download_csv("Folds (CSV)", "folds.csv", result.rows)


def _start_button(
    context: Context, label: str, kind: RunKind, prepare: Callable[[], Callable[[Lab], Run]]
) -> None:
    """Offer to start an experiment. `prepare` gives it, from the widgets' values at the click."""

    def start() -> None:
        started = server().experiments.start(
            label, kind, partial(run_experiment, prepare()), context.workspaces, context.workspace
        )
        context.session.private.experiments.add(started)

    running = any(each.kind == kind for each in context.session.private.experiments)
    st.button(label, type="primary", on_click=context.action(start), disabled=running)


def _latest(context: Context, kind: RunKind) -> Run | None:
    return next((run for run in context.workspace.runs().values() if run.kind is kind), None)


def tags(context: Context) -> None:
    lab = context.lab
    # The dataset outlives a change of tags, which no model depends on.
    photos = [context.collection.by_id[photo.id] for photo in lab.dataset.photos]
    names = attributes.tag_names(photos)
    tag = st.selectbox("Break down by", [*names, _HEAD_TURN], width=260)
    values = attributes.tag_values(photos, tag)
    rows = [
        {
            "method": each.model.title,
            "value": part.value,
            "right": f"{part.right} of {part.tested}",
            "top-1": f"{part.right / part.tested:.1%}",
            "nearest other person has it": f"{part.others_alike:.0%}",
            "by chance": f"{part.by_chance:.0%}",
        }
        for each in results.with_eigenfaces(lab)
        for part in attributes.break_down(each.dataset, each.evaluation, values)
    ]
    if rows:
        st.caption(
            "The last two columns leave a person's own photos out. Where the nearest photo of "
            "anyone else has the same value far more often than by chance, the method follows that "
            "attribute."
        )
        table(rows)
        download_csv("Breakdown (CSV)", "breakdown.csv", lambda: rows)
    else:
        st.info("No test photo has this tag." if tag in names else "This takes photos with points.")
    if tag not in names:
        link_to("Photos", "Tag photos, to break down by glasses or anything else")
        return
    predict = partial(attributes.predict_tag, lab, values)
    found = lab.eigenspace.keep("predicted tag", predict, tuple(values.tolist()), lab.settings.seed)
    st.subheader(f"Predicting “{plain(tag)}” from the eigenface weights", anchor=False)
    with st.grid(2, min_column_width=150, border=True):
        st.metric("Eigenfaces", f"{found.accuracy:.1%}")
        st.metric("Guessing", f"{found.baseline:.1%}")
    st.caption(
        f"On {count_of(found.photos, 'tagged photo')} of {people_count(found.people)}. Each person "
        "is tested with eigenfaces and a linear rule that were learnt from other people alone. "
        "Every value counts equally in the score, however common it is."
    )
