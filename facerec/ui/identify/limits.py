"""Say what limits a method's verdicts on these photos, and offer the network."""

import streamlit as st

from facerec.errors import FacerecError
from facerec.faces.points import Align
from facerec.methods import AUTO
from facerec.networks.assets import SFACE
from facerec.recognition.identifier import Identifier
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain


def offer_network(context: Context) -> None:
    def use_network() -> None:
        if not SFACE.obtain(download=True):
            without_it = f"{SFACE.download_problem} Choose SFace above to give its file"
            raise FacerecError(f"{SFACE.obstacle or without_it}.")
        align = Align.AUTO if context.settings.align is Align.NONE else context.settings.align
        context.workspace.change_settings(method=AUTO, align=align)

    action_button(context, "Use the network, which can tell", use_network)


def show_limits(context: Context, identifier: Identifier) -> None:
    threshold = identifier.threshold
    with st.container():
        if threshold.problem:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(plain(threshold.problem), width=560)
                offer_network(context)
        for note in identifier.notes:
            if note != threshold.problem:
                st.info(plain(note), icon=":material/info:")
