"""Show the buttons that load the drawn sample and ORL."""

import threading
from contextlib import suppress
from functools import cache

import streamlit as st

from facerec.errors import FacerecError
from facerec.networks.assets import ORL
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.workspace.starters import Starters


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
    _draw_sample_meanwhile(server().starters)


@cache
def _draw_sample_meanwhile(starters: Starters) -> None:
    """Draw the sample while the first visitor reads the page, so that its button is quick."""

    def draw() -> None:
        with suppress(FacerecError, RuntimeError):  # the button reports it; or the server is ending
            starters.get("sample")

    timer = threading.Timer(1, draw)  # any sooner would slow the first page itself
    timer.daemon = True
    timer.start()


def sample_button(context: Context, sample: str, in_dialog: bool = False) -> None:
    starters = server().starters

    def load(sample: str, in_dialog: bool) -> None:
        context.open(context.workspaces.open_sample(sample, starters.get(sample)))
        context.session.next_page = "Explore"

    label = {
        "sample": "Load the sample",
        "orl": "Load ORL" if ORL.unchecked_copies() else "Download ORL (4 MB)",
    }
    look = "primary" if sample == "sample" and not in_dialog else "secondary"
    action_button(context, label[sample], load, sample, in_dialog, type=look)
