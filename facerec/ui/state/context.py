"""Hold what one run of a page works on: the open workspace, and the lab on it."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import streamlit as st

from facerec._support.cache import lazy_property
from facerec._support.threads import Progress
from facerec.faces.detector import Detector, find_detector
from facerec.hosting.background import Work
from facerec.lab.lab import Lab
from facerec.loading.expected_method import obtain_assets
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo
from facerec.settings import Settings
from facerec.ui.progress import progress_bar
from facerec.ui.state.access import server, session, workspaces_of
from facerec.workspace import preparing
from facerec.workspace.store import Details, Workspace

_HEAVY_COLLECTION = 500  # photos


class Context:
    def __init__(self) -> None:
        self.session = session()
        self.workspaces = workspaces_of(self.session)
        temporary, visitor = self.workspaces.temporary, self.workspaces.folder.name
        notice = server().visitors.take_notice(visitor) if temporary else None
        news = server().mailbox.take(self.session.browser)
        self.workspace = self.workspaces.open(self.session.workspace_id or "")
        if not self.workspace.exists:
            if self.session.workspace_id and not (notice or news):
                notice = (
                    "That class has ended, or you are no longer in it."
                    if self.session.workspace_id.startswith("class-")
                    else "The workspace that was open has been deleted, perhaps in another tab."
                )
            self.workspace = self.workspaces.last_opened()
            self._switch_to(self.workspace)
        for message in filter(None, [notice, *news]):
            self.session.say(message, is_problem=True)

    @lazy_property
    def workspace_names(self) -> dict[str, str]:
        return self.workspaces.names()

    @property
    def workspace_name(self) -> str:
        return self.workspace_names.get(self.workspace.id, "")

    @property
    def is_class(self) -> bool:
        """Tell whether the open workspace is a member's view of a class."""
        return self.workspace.id in self.workspaces.classes

    @lazy_property
    def details(self) -> Details:
        return self.workspace.details()

    @property
    def settings(self) -> Settings:
        return self.details.settings

    @lazy_property
    def collection(self) -> Collection:
        return self.workspace.collection()

    @lazy_property
    def detector(self) -> Detector | None:
        return find_detector()

    @lazy_property
    def lab(self) -> Lab:
        bars: list[Progress] = []  # of the computations under way, innermost last

        @contextmanager
        def working() -> Iterator[None]:
            heavy = len(self.collection.photos) > _HEAVY_COLLECTION
            turn = self.heavy_job() if heavy else nullcontext()
            with st.spinner("Working on the faces…", show_time=True), turn, progress_bar() as bar:
                bars.append(bar)
                try:
                    yield
                finally:
                    bars.pop()

        def progress(task: str, done: int, total: int) -> None:
            for bar in bars[-1:]:
                bar(task, done, total)

        memo = dataclasses.replace(self.workspace.memo, around=working)
        return Lab(self.collection, self.workspace, self.settings, memo, progress)

    @lazy_property
    def enrolled(self) -> Lab:
        return self.lab.enrolled()

    def heavy_job(self) -> AbstractContextManager[None]:
        return server().heavy_job(self.workspaces)

    def open(self, workspace: Workspace) -> None:
        """Open a workspace from the next run on."""
        self._switch_to(workspace)
        self.workspaces.remember_opened(workspace)

    def _switch_to(self, workspace: Workspace) -> None:
        private = self.session.private
        self.session.workspace_id = workspace.id
        private.photo_id = private.editing = private.dialog = None
        private.selected.clear()

    def find_faces(self, photos: list[Photo]) -> None:
        """Have the detector look at these photos, and start the page again with what it found."""
        if photos and self.detector:
            self._wait_for(partial(preparing.find_faces, photos))

    def obtain_network(self) -> None:
        """Download the network that the user's own photos need. The samples work offline."""
        if self.collection.photos and not self.details.sample:
            with progress_bar() as progress:
                obtain_assets(self.settings, progress)

    def wait_until_prepared(self) -> None:
        if not preparing.is_prepared(self.workspace):
            self._wait_for(preparing.prepare)

    def _wait_for(self, work: Work) -> None:
        """Watch a job that changes the workspace. It goes on by itself if the page is left."""
        jobs = server().preparations
        job = jobs.start("Finding faces", "faces", work, self.workspaces, self.workspace)
        with progress_bar() as progress:
            while not job.over.wait(0.1):
                progress(*job.progress)
        jobs.take_news(self.workspaces)
        if job.problem:
            raise job.problem
        st.rerun()

    def key(self, name: str) -> str:
        """Give a widget key whose value does not carry over to another workspace."""
        return f"{name}:{self.workspace.id}"

    def action(self, change: Callable[..., object], *arguments: Any) -> Callable[..., None]:
        """Give a widget callback that reports its problem on the page."""

        def callback(*more: Any) -> None:
            self.session.attempt(change, *arguments, *more)

        return callback
