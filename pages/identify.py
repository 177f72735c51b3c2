import streamlit as st

from facerec.ui.frame import page
from facerec.ui.identify_view import compare_two, who_is_this
from facerec.ui.settings_view import choose_false_accept_rate, choose_method
from facerec.ui.widgets import open_tab

TABS = {"Who is this?": who_is_this, "Compare two photos": compare_two}

with page("Identify", "Name a face, or find that it is nobody in the gallery.") as visit:
    with st.container(horizontal=True, gap="medium"):
        choose_method(visit)
        choose_false_accept_rate(visit)
    open_tab(TABS, visit, "identify tabs")
