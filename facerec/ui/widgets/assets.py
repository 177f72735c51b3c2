"""Offer a model file that is missing: download it, or take the user's copy."""

import streamlit as st

from facerec.networks.assets import Asset
from facerec.ui.progress import progress_bar
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import problems_shown
from facerec.ui.widgets.uploads import taking_uploads


def offer_asset(context: Context, asset: Asset, what_is_lost: str) -> None:
    if asset.obstacle:
        st.info(f"{what_is_lost} {asset.obstacle}.", icon=":material/info:")
        return
    with st.expander(what_is_lost, icon=":material/info:"):
        st.write(f"It is one file, [{asset.file_name}]({asset.url}).")
        if st.button("Download it now", key=f"download {asset.file_name}"):
            with problems_shown(), progress_bar() as progress:
                asset.fetch(progress)
                st.rerun()

        def install(files: list[tuple[str, bytes]]) -> None:
            asset.install(files[0][1])

        taking = taking_uploads(asset.file_name, install)
        st.file_uploader("Or choose the file", max_upload_size=30, **taking)
