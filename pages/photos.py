import streamlit as st

from facerec.ui.frame import page
from facerec.ui.navigation import link_to
from facerec.ui.photos.enrol import add_person_button
from facerec.ui.photos.grid import show_class_faces, show_grid
from facerec.ui.photos.mistakes import show_mistakes
from facerec.ui.photos.preview import show_preview, waiting_import
from facerec.ui.photos.sorter import sort_stored
from facerec.ui.photos.uploading import show_uploader
from facerec.ui.welcome import show_journey
from facerec.ui.widgets.samples import offer_samples
from facerec.workspace.rights import Right

PURPOSE = "Add photos of the people to recognise."

with page("Photos", PURPOSE, needs_photos=False, welcomes=True) as context:
    if job := waiting_import(context):
        show_preview(context, job)
    elif not context.workspace.allows(Right.CHANGE_PHOTOS):
        link_to("Class", "Change your own photos on the Class page")
        show_class_faces(context)
    elif not context.collection.photos:
        show_journey()
        offer_samples(context)
        st.subheader("Or add your own", anchor=False)
        add_person_button()
        show_uploader(context)
    else:
        if context.details.sample == "sample":
            st.caption(
                "These faces are synthetic: a program drew them, and nobody in them is real."
            )
        with st.expander("Add photos", icon=":material/add_photo_alternate:"):
            show_uploader(context)
        with st.container():
            sort_stored(context)
        with st.container():
            show_mistakes(context)
        show_grid(context)
