"""Let the owner run a network of their own in place of SFace."""

from pathlib import Path

import streamlit as st

from facerec.limits import MB
from facerec.networks import arcface
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.uploads import taking_uploads


def choose_network(context: Context) -> None:
    if context.workspaces.temporary:  # a visitor may not run a program on this computer
        return

    def use(files: list[tuple[str, bytes]]) -> None:
        path = arcface.install(*files[0])
        context.workspace.change_settings(method="network", model=path)

    def use_sface() -> None:
        context.workspace.change_settings(model=None)

    if context.settings.model:
        st.write(f"The network is your own, {plain(Path(context.settings.model).name)}.")
        action_button(context, "Go back to SFace", use_sface)
    st.file_uploader(
        "Your own network: an ONNX file that takes a 112×112 face, as ArcFace does.",
        max_upload_size=arcface.LARGEST_FILE // MB,
        **taking_uploads("own network", use),
    )
