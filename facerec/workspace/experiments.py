"""Run an experiment on a workspace, and keep its result there."""

import dataclasses
from collections.abc import Callable

from facerec._support.threads import Progress
from facerec.lab.lab import Lab
from facerec.runs import Run, without_names
from facerec.workspace.store import Workspace


def run_experiment(make: Callable[[Lab], Run], workspace: Workspace, progress: Progress) -> None:
    lab = dataclasses.replace(workspace.lab(), progress=progress)
    run = make(lab)
    progress("Keeping the result", 0, 0)
    gone = lab.collection.by_person.keys() - workspace.collection().by_person.keys()
    workspace.keep_run(without_names(run, gone))
