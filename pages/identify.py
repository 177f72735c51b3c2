import streamlit as st

from facerec.ui.frame import page
from facerec.ui.identify.tabs import compare_two, who_is_this
from facerec.ui.train.settings import choose_false_accept_rate, choose_method
from facerec.ui.widgets.basic import open_tab

TABS = {"Who is this?": who_is_this, "Compare two photos": compare_two}

with page("Identify", "Name a face, or find that it is nobody in the gallery.") as context:
    with st.container(horizontal=True, gap="medium"):
        choose_method(context)
        choose_false_accept_rate(context)
    open_tab(TABS, context, "identify tabs")
