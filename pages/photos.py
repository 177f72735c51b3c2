import streamlit as st

from facerec.ui.frame import next_steps, page
from facerec.ui.photos.grid import show_gallery
from facerec.ui.photos.importing import show_preview, show_uploader
from facerec.ui.widgets.samples import offer_samples

with page("Photos", "Add photos of the people to recognise.", needs_photos=False) as context:
    if pending := context.session.held.pending_import:
        show_preview(context, pending)
    elif not context.collection.photos:
        offer_samples(context)
        st.subheader("Or add your own", anchor=False)
        show_uploader(context)
    else:
        if context.details.sample == "sample":
            st.caption(
                "These faces are synthetic: a program drew them, and nobody in them is real."
            )
        next_steps(
            "Photos",
            Landmarks="Check the points",
            Evaluate="See the accuracy",
            Identify="Identify a face",
        )
        with st.expander("Add photos", icon=":material/add_photo_alternate:"):
            show_uploader(context)
        show_gallery(context)
