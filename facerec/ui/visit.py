"""One run of a page: the open workspace, and the lab on it."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import streamlit as st

from facerec.alignment.detector import Detector
from facerec.cache import lazy_property
from facerec.errors import FacerecError
from facerec.gallery import Gallery
from facerec.photos.photo import Photo
from facerec.pipeline import Lab
from facerec.samples.assets import find_detector
from facerec.settings import Settings
from facerec.ui.session import desk, session
from facerec.ui.widgets import plain, problems_shown, progress_bar
from facerec.workspace.store import Details, Workspace

_HEAVY_GALLERY = 500  # photos


class Visit:
    def __init__(self) -> None:
        self.session = session()
        self.shelf = self.session.shelf()
        self.workspace_names = self.shelf.names()
        if self.session.workspace_id not in self.workspace_names:
            self.session.workspace_id = self.shelf.last_opened()
        self.workspace = self.shelf.open(self.session.workspace_id or "")

    @lazy_property
    def details(self) -> Details:
        return self.workspace.details()

    @property
    def settings(self) -> Settings:
        return self.details.settings

    @lazy_property
    def gallery(self) -> Gallery:
        return self.workspace.gallery()

    @lazy_property
    def detector(self) -> Detector | None:
        return find_detector()

    @lazy_property
    def quiet_lab(self) -> Lab:
        """For work outside the page's own run, such as a download, where nothing can be drawn."""
        return Lab(self.gallery, self.workspace, self.settings, self.detector, self.workspace.memo)

    @lazy_property
    def lab(self) -> Lab:
        @contextmanager
        def working() -> Iterator[None]:
            heavy = len(self.gallery.photos) > _HEAVY_GALLERY
            turn = self.heavy_job() if heavy else nullcontext()
            with st.spinner("Working on the faces…", show_time=True), turn:
                yield

        memo = dataclasses.replace(self.workspace.memo, around=working)
        return dataclasses.replace(self.quiet_lab, memo=memo)

    def heavy_job(self) -> AbstractContextManager[None]:
        return desk().heavy_job() if self.shelf.temporary else nullcontext()

    def open(self, workspace: Workspace) -> None:
        self.session.workspace_id, self.session.photo_id = workspace.id, None
        self.session.editing = None
        self.session.drafts.clear()
        self.shelf.remember_opened(workspace.id)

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


def fragment(show: Callable[[Visit], None]) -> Callable[[Visit], None]:
    """A part that reruns alone, unless the workspace has changed, say in another tab."""

    @st.fragment
    @functools.wraps(show)
    def part(visit: Visit) -> None:
        with problems_shown():
            visit.session.shelf()  # counts as activity
            if visit.workspace.details() != visit.details:
                st.rerun()
            show(visit)

    return part
