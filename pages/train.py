import streamlit as st

from facerec.settings import general_options
from facerec.ui.frame import page
from facerec.ui.train import parts
from facerec.ui.train.own_network import choose_network
from facerec.ui.widgets.settings import choose_method, choose_option, choose_options, explain_method

PURPOSE = "The model retrains by itself whenever photos, points or settings change."

with page("Train", PURPOSE) as context:
    choices, outcome = st.columns(2, gap="large")
    with choices:
        choose_method(context)
        if method := explain_method(context):
            st.caption(context.settings.method_class(method).summary)
            choose_options(context, method)
        parts.choose_split(context)
        parts.show_marks(context)
        with st.expander("Advanced settings"):
            parts.choose_alignment(context)
            choose_option(context, general_options()["face_size"])
            choose_network(context)
    with outcome:
        parts.show_trained(context)
        parts.show_left_out(context)
        parts.offer_model(context)
        parts.offer_embeddings(context)
