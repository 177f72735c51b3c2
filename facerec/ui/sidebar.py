"""Choose, create, rename, export and delete workspaces."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from facerec._support.wording import count_of, people_count
from facerec.limits import GB, byte_size
from facerec.photos.sources import typed_path
from facerec.ui.state.context import Context
from facerec.ui.state.session import server
from facerec.ui.widgets.basic import download, plain, problems_shown, written_by
from facerec.ui.widgets.samples import sample_button
from facerec.workspace.export import export_faces, export_workspace, safe_file_name, save_export

_LARGEST_DOWNLOAD = 1 * GB  # Streamlit holds a download in memory


def show(context: Context) -> None:
    names = context.workspace_names
    st.session_state.workspace = context.workspace.id
    st.selectbox(
        "Workspace",
        list(names),
        format_func=names.__getitem__,
        key="workspace",
        on_change=lambda: context.open(context.workspaces.open(st.session_state.workspace)),
    )
    people = people_count(len(context.collection.by_person.keys() - {""}))
    kept = "" if context.workspaces.temporary else " · saved on this computer"
    st.caption(f"{count_of(len(context.collection.photos), 'photo')} of {people}{kept}")
    with st.container(horizontal=True):
        if st.button("Workspaces", icon=":material/folder:"):
            _manage(context)
        if st.button("Export", icon=":material/download:", disabled=not context.collection.photos):
            _export(context)
    if context.workspaces.temporary:
        limits = context.workspaces.limits
        st.caption(
            f"Limits here: {limits.photos:,} photos, {byte_size(limits.total_bytes)} in all, "
            f"{limits.pixels / 1e6:g} megapixels each."
        )
        if st.button("Delete my data", icon=":material/delete_forever:"):
            confirm(
                "Delete every photo, name and result of yours from this server?",
                partial(_erase, context),
            )


@st.dialog("Are you sure?")
def confirm(question: str, delete: Callable[[], None]) -> None:
    st.text(question)
    st.caption("This cannot be undone.")
    with problems_shown(), st.container(horizontal=True):
        if st.button("Yes, delete", type="primary"):
            delete()
            st.rerun()
        if st.button("Cancel"):
            st.rerun()


def _erase(context: Context) -> None:
    server().erase(context.workspaces.folder)
    context.session.release_uploads()
    context.session.drafts.clear()
    context.say("Your data has been deleted.")


@st.dialog("Workspaces")
def _manage(context: Context) -> None:
    with problems_shown():
        with st.form("new workspace", border=False):
            name = st.text_input("Name of a new, empty workspace")
            if st.form_submit_button("Create"):
                context.open(context.workspaces.create(name))
                st.rerun()
        with st.form("rename workspace", border=False):
            name = st.text_input("Name of this workspace", context.details.name)
            if st.form_submit_button("Rename"):
                context.workspaces.rename(context.workspace, name)
                st.rerun()
        st.caption("Samples open in workspaces of their own.")
        with st.container(horizontal=True):
            sample_button(context, "sample", in_dialog=True)
            sample_button(context, "orl", in_dialog=True)
        with st.expander("Delete this workspace", icon=":material/delete:"):
            photos = count_of(len(context.collection.photos), "photo")
            st.text(f"Delete “{context.details.name}” with its {photos}? This cannot be undone.")
            if st.button("Yes, delete", type="primary"):
                context.workspaces.delete(context.workspace)
                st.rerun()


@st.dialog("Export")
def _export(context: Context) -> None:
    file_name = safe_file_name(context.details.name)
    st.write(
        "The workspace zip holds a folder for each person, the original files, the points, the "
        "split and the settings. Add it on the Photos page to get this workspace back."
    )
    with problems_shown():
        if context.workspace.usage()[1] <= _LARGEST_DOWNLOAD or context.workspaces.temporary:
            write = partial(export_workspace, context.workspace)
            download("Workspace (.zip)", f"{file_name}.zip", partial(written_by, write))
        else:
            typed = st.text_input("Too large for a download. Save it as", f"~/{file_name}.zip")
            if st.button("Save"):
                target = typed_path(typed)
                with st.spinner("Saving…"):
                    save_export(context.workspace, target)
                st.success(plain(f"Saved {target}"))
        if context.lab.dataset.photos:
            faces = partial(written_by, partial(export_faces, context.quiet_lab))
            download("Aligned faces (PNG files in a .zip)", f"{file_name} faces.zip", faces)
