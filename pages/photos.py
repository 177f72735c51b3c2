import streamlit as st

from facerec.ui.frame import next_steps, page
from facerec.ui.gallery_view import show_gallery
from facerec.ui.importing import show_preview, show_uploader
from facerec.ui.samples import offer_samples

with page("Photos", "Add photos of the people to recognise.", needs_photos=False) as visit:
    if pending := visit.session.held.pending_import:
        show_preview(visit, pending)
    elif not visit.gallery.photos:
        offer_samples(visit)
        st.subheader("Or add your own", anchor=False)
        show_uploader(visit)
    else:
        if visit.details.sample == "sample":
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
            show_uploader(visit)
        show_gallery(visit)
