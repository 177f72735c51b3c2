"""The buttons that load the drawn sample and ORL, and the offer to fetch the detector."""

import threading
from contextlib import suppress
from functools import cache

import streamlit as st

from facerec.alignment.detector import Detector
from facerec.assets import ORL, YUNET, find_detector
from facerec.errors import FacerecError
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import problems_shown
from facerec.workspace.starters import SAMPLE_NAMES, starter

_download_failure: list[str] = []


def offer_samples(context: Context) -> None:
    drawn, real = st.columns(2, border=True)
    with drawn:
        st.markdown("**Try the sample**")
        st.caption("128 synthetic, drawn faces of 16 invented people. Works offline.")
        sample_button(context, "sample")
    with real:
        st.markdown("**Use the ORL faces**")
        st.caption("400 real photos of 40 people, from Olivetti Research Laboratory, Cambridge.")
        sample_button(context, "orl")
    _draw_sample_meanwhile()


@cache
def _draw_sample_meanwhile() -> None:
    """While the first visitor reads the page, so that the button answers at once."""

    def draw() -> None:
        with suppress(FacerecError, RuntimeError):  # the button reports it; or the server is ending
            starter("sample")

    threading.Timer(1, draw).start()  # any sooner would slow the first page itself


def sample_button(context: Context, sample: str, in_dialog: bool = False) -> None:
    label = {
        "sample": "Load the sample",
        "orl": "Load ORL" if ORL.unchecked_copies() else "Download ORL (4 MB)",
    }
    clicked = st.button(
        label[sample],
        key=f"load {sample} {in_dialog}",
        type="primary" if sample == "sample" and not in_dialog else "secondary",
        on_click=context.action(_load, context, sample),
    )
    if clicked and in_dialog:
        st.rerun()


def _load(context: Context, sample: str) -> None:
    workspace = context.workspaces.find_sample(sample)
    if workspace is None:
        with st.spinner("Getting the photos ready…"):
            workspace = context.workspaces.create(SAMPLE_NAMES[sample], copy_of=starter(sample))
    context.open(workspace)


def fetch_detector_once() -> Detector | None:
    """When photos first need it. A failure is remembered, so nobody waits for it twice."""
    if not _download_failure and not YUNET.find():
        try:
            with st.spinner("Downloading the face detector (0.2 MB)…"):
                YUNET.fetch()
        except FacerecError as problem:
            _download_failure.append(str(problem))
    return find_detector()


def offer_detector(context: Context) -> None:
    if context.detector:
        return
    if not _download_failure and not context.collection.awaiting_detection(context.settings.align):
        return
    label = "Automatic points are off, as the face detector is missing. Clicking works as usual."
    with st.expander(label, icon=":material/info:"), problems_shown():
        st.write(f"The detector is one small file, [{YUNET.file_name}]({YUNET.url}).")
        if st.button("Download it now"):
            YUNET.fetch()
            st.rerun()
        chosen = st.file_uploader("Or choose the file", max_upload_size=5)
        if chosen:
            YUNET.install(chosen.getvalue())
            st.rerun()
