"""Show what every page says about access, running imports and a damaged workspace."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from facerec._support.wording import count_of
from facerec.errors import DamagedError
from facerec.hosting.background import BackgroundJob
from facerec.hosting.imports import ImportJob, Stage
from facerec.ui import sidebar
from facerec.ui.navigation import link_to
from facerec.ui.state.access import open_owner_link, server, workspaces_of
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, dialog_button
from facerec.ui.widgets.basic import paged, plain
from facerec.workspace.journal import Interrupted


def show_access(context: Context) -> None:
    if not context.workspaces.temporary:
        return
    if server().could_be_owner(context.session.connection):
        _offer_stored_workspaces(context)
    st.caption(
        ":material/lock: Your work here is private to this browser, and temporary: it is deleted "
        f"after {server().config.idle_minutes:g} minutes without use, or when the server stops. "
        "To keep it, use Export in the sidebar."
    )


def _offer_stored_workspaces(context: Context) -> None:
    """Offer the stored workspaces: before any work begins, and later as a way to keep it."""
    current = context.session
    begun = current.guest or context.workspaces.folder.exists()
    with st.container(border=True):
        st.write(
            "You are a guest, so nothing here is saved. If this is your computer, open your "
            "workspaces: this work moves into them."
            if begun
            else "This browser has no key to the workspaces that are stored on this computer. It "
            "may be new here, or have forgotten its key, as Safari does after a week. Nothing "
            "is lost."
        )
        with st.container(horizontal=True):
            opening = st.button("Open my workspaces", type="primary")
            if not begun:
                st.button("Go on as a guest", on_click=setattr, args=(current, "guest", True))
        if opening:
            open_owner_link()
            st.caption(
                "They are opening in this computer's usual browser. To use this browser "
                "instead, open the link that the app printed in its terminal."
            )
    if not begun:
        st.stop()


def is_saving(context: Context) -> bool:
    return any(job.stage is Stage.SAVING for job in server().imports.of(context.workspaces))


def show_imports(context: Context, page: str) -> bool:
    """Show the running imports, and tell whether one of them is saving."""
    imports, watched = server().imports, context.session.private.imports
    watched.update(imports.of(context.workspaces), imports.take_finished(context.workspaces))
    stages = {job: job.stage for job in watched}
    for job, stage in stages.items():
        if stage is Stage.OVER:
            watched.discard(job)
            _tell_outcome(context, job)
    for interrupted in imports.interrupted(context.workspaces):
        _show_interrupted(context, interrupted)
    if running := {j: s for j, s in stages.items() if s in (Stage.READING, Stage.SAVING)}:
        _show_progress(context, running)
    if Stage.PREVIEW in stages.values() and page != "Photos":
        link_to("Photos", "Your files have been read. Check them and add them")
    return Stage.SAVING in stages.values()


def _tell_outcome(context: Context, job: ImportJob) -> None:
    if changes := job.changes:
        verb = "Added" if context.workspaces.temporary else "Saved"
        points = f" and points for {len(changes.new_points):,}" if changes.new_points else ""
        labels = f" and labels for {changes.labelled:,}" if changes.labelled else ""
        context.session.say(f"{verb} {count_of(len(changes.new), 'photo')}{points}{labels}.")
    elif job.problem and not job.cancelled:
        context.session.say(job.problem, is_problem=True)


@st.fragment(run_every=0.5)
def _show_progress(context: Context, running: Mapping[ImportJob, Stage]) -> None:
    if any(job.stage is not stage for job, stage in running.items()):
        st.rerun()
    workspaces_of(context.session)  # waiting is not being idle
    for job, stage in running.items():
        _show_bar(job.label, job.progress, f"{job.id} {stage}", partial(job.cancel, stage))


def _show_bar(
    label: str, progress: tuple[str, int, int], key: str, cancel: Callable[[], None]
) -> None:
    task, done, total = progress
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        counted = f": {done:,} of {total:,}" if total else "…"
        st.progress(done / max(total, 1), plain(f"{label}. {task}{counted}"))
        st.button("Cancel", key=f"stop {key}", on_click=cancel)


def show_experiments(context: Context) -> None:
    """Show the progress of those that are running, and the outcome of those that have ended."""
    watched = context.session.private.experiments
    watched.update(server().experiments.take_news(context.workspaces))
    for experiment in [each for each in watched if each.over.is_set()]:
        watched.discard(experiment)
        if experiment.problem:
            told = f"“{experiment.label}” did not finish. {experiment.problem}"
            context.session.say(told, is_problem=not experiment.cancelled)
        else:
            context.session.say(f"“{experiment.label}” is ready, on the Evaluate page.")
    if watched:
        _show_experiments_progress(context, sorted(watched, key=lambda each: each.id))


@st.fragment(run_every=0.5)
def _show_experiments_progress(context: Context, running: list[BackgroundJob]) -> None:
    if any(experiment.over.is_set() for experiment in running):
        st.rerun()
    workspaces_of(context.session)  # waiting is not being idle
    for experiment in running:
        _show_bar(experiment.label, experiment.progress, experiment.id, experiment.cancel)


def _show_interrupted(context: Context, interrupted: Interrupted) -> None:
    missing = interrupted.missing
    if missing is None:
        outcome = "Nothing was added, and any names typed for it are lost"
    else:
        outcome = f"{count_of(len(missing), 'photo')} missing"
    with st.container(border=True):
        st.warning(
            plain(
                f"The app stopped while importing {interrupted.label}. {outcome}. "
                "Add the same files again: what is here already is not added twice."
            ),
            icon=":material/warning:",
        )
        if missing:
            with st.expander("The missing photos"):
                st.text("\n".join(paged(missing, 15, interrupted.note.stem)))
        action_button(context, "Dismiss", Interrupted.dismiss, interrupted)


def show_damage(context: Context, problem: DamagedError) -> None:
    st.error(
        plain(
            f"The workspace “{context.workspace_name}” is damaged: {problem}. Export what is "
            "intact and add that zip to another workspace; the others are not affected."
        ),
        icon=":material/error:",
    )
    with st.container(horizontal=True):
        dialog_button("Export what is intact", "Export", partial(sidebar.export, faces=False))
        sidebar.delete_button(context)
