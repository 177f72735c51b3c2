import streamlit as st

from facerec.pipeline.lab import method_class
from facerec.ui.frame import page
from facerec.ui.navigation import next_steps
from facerec.ui.train import settings

with page(
    "Train", "The model retrains by itself whenever photos, points or settings change."
) as context:
    choices, outcome = st.columns(2, gap="large")
    with choices:
        settings.choose_method(context)
        st.caption(method_class(context.settings.method).summary)
        settings.choose_split(context)
        settings.show_marks(context)
        settings.choose_eigenfaces(context)
        settings.choose_advanced(context)
    with outcome:
        settings.show_trained(context)
        settings.show_left_out(context)
    next_steps("Train", Explore="Explore the eigenfaces", Evaluate="See the accuracy")
