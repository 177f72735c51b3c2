import streamlit as st

from facerec.pipeline import method_class
from facerec.ui import settings_view
from facerec.ui.frame import next_steps, page

with page(
    "Train", "The model retrains by itself whenever photos, points or settings change."
) as visit:
    choices, outcome = st.columns(2, gap="large")
    with choices:
        settings_view.choose_method(visit)
        st.caption(method_class(visit.settings.method).summary)
        settings_view.choose_split(visit)
        settings_view.choose_eigenfaces(visit)
        settings_view.choose_advanced(visit)
    settings_view.show_marks(visit)
    with outcome:
        settings_view.show_trained(visit)
        settings_view.show_left_out(visit)
    next_steps("Train", Explore="Explore the eigenfaces", Evaluate="See the accuracy")
