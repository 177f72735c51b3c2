"""One run of a page: the open workspace, and the lab on it."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import streamlit as st

from facerec._support.cache import lazy_property
from facerec.alignment.detector import Detector
from facerec.assets import find_detector
from facerec.errors import FacerecError
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo
from facerec.pipeline.lab import Lab
from facerec.settings import Settings
from facerec.ui.state.session import server, session
from facerec.ui.widgets.basic import plain, problems_shown, progress_bar
from facerec.workspace.store import Details, Workspace

_HEAVY_GALLERY = 500  # photos


class Context:
    def __init__(self) -> None:
        self.session = session()
        self.workspaces = self.session.workspaces()
        self.workspace_names = self.workspaces.names()
        if self.session.workspace_id not in self.workspace_names:
            self.session.workspace_id = self.workspaces.last_opened()
        self.workspace = self.workspaces.open(self.session.workspace_id or "")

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
    def quiet_lab(self) -> Lab:
        """For work outside the page's own run, such as a download, where nothing can be drawn."""
        return Lab(
            self.collection, self.workspace, self.settings, self.detector, self.workspace.memo
        )

    @lazy_property
    def lab(self) -> Lab:
        @contextmanager
        def working() -> Iterator[None]:
            heavy = len(self.collection.photos) > _HEAVY_GALLERY
            turn = self.heavy_job() if heavy else nullcontext()
            with st.spinner("Working on the faces…", show_time=True), turn:
                yield

        memo = dataclasses.replace(self.workspace.memo, around=working)
        return dataclasses.replace(self.quiet_lab, memo=memo)

    def heavy_job(self) -> AbstractContextManager[None]:
        return server().heavy_job() if self.workspaces.temporary else nullcontext()

    def open(self, workspace: Workspace) -> None:
        self.session.workspace_id, self.session.photo_id = workspace.id, None
        self.session.editing = None
        self.session.drafts.clear()
        self.workspaces.remember_opened(workspace.id)

    def detect(self, photos: list[Photo]) -> None:
        """Look for faces in these photos, save what is found, and start the page again."""
        if not photos or self.detector is None:
            return
        with progress_bar() as progress, self.heavy_job():
            for batch in self.workspace.detect(photos, self.detector, progress):
                self.workspace.set_detections(batch)
        st.rerun()

    def key(self, name: str) -> str:
        """A widget key whose value does not carry over to another workspace."""
        return f"{name}:{self.workspace.id}"

    def say(self, text: str, problem: bool = False) -> None:
        """Shown on the next run."""
        self.session.messages.append((text, problem))

    def action(self, change: Callable[..., object], *arguments: Any) -> Callable[..., None]:
        """A widget callback that reports its problem on the page."""

        def callback(*more: Any) -> None:
            try:
                change(*arguments, *more)
            except FacerecError as problem:
                self.say(str(problem), problem=True)

        return callback

    def show_messages(self) -> None:
        place = st.container()  # always there, so that a message does not shift what follows
        while self.session.messages:
            text, problem = self.session.messages.pop(0)
            if problem:
                place.error(plain(text), icon=":material/error:")
            else:
                place.success(plain(text), icon=":material/check_circle:")


def fragment(show: Callable[[Context], None]) -> Callable[[Context], None]:
    """A part that reruns alone, unless the workspace has changed, say in another tab."""

    @st.fragment
    @functools.wraps(show)
    def part(context: Context) -> None:
        with problems_shown():
            context.session.workspaces()  # counts as activity
            if context.workspace.details() != context.details:
                st.rerun()
            show(context)

    return part
