"""Choose, create, rename, export and delete workspaces."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from facerec.limits import GB, byte_size
from facerec.photos.sources import typed_path
from facerec.ui.samples import sample_button
from facerec.ui.session import desk
from facerec.ui.visit import Visit
from facerec.ui.widgets import download, plain, problems_shown, written_by
from facerec.wording import count_of, people_count
from facerec.workspace.export import export_faces, export_workspace, safe_file_name, save_export

_LARGEST_DOWNLOAD = 1 * GB  # Streamlit holds a download in memory


def show(visit: Visit) -> None:
    names = visit.workspace_names
    st.session_state.workspace = visit.workspace.id
    st.selectbox(
        "Workspace",
        list(names),
        format_func=names.__getitem__,
        key="workspace",
        on_change=lambda: visit.open(visit.shelf.open(st.session_state.workspace)),
    )
    people = people_count(len(visit.gallery.by_person.keys() - {""}))
    kept = "" if visit.shelf.temporary else " · saved on this computer"
    st.caption(f"{count_of(len(visit.gallery.photos), 'photo')} of {people}{kept}")
    with st.container(horizontal=True):
        if st.button("Workspaces", icon=":material/folder:"):
            _manage(visit)
        if st.button("Export", icon=":material/download:", disabled=not visit.gallery.photos):
            _export(visit)
    if visit.shelf.temporary:
        limits = visit.shelf.limits
        st.caption(
            f"Limits here: {limits.photos:,} photos, {byte_size(limits.total_bytes)} in all, "
            f"{limits.pixels / 1e6:g} megapixels each."
        )
        if st.button("Delete my data", icon=":material/delete_forever:"):
            confirm(
                "Delete every photo, name and result of yours from this server?",
                partial(_erase, visit),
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


def _erase(visit: Visit) -> None:
    desk().erase(visit.shelf.folder)
    visit.session.release_uploads()
    visit.session.drafts.clear()
    visit.say("Your data has been deleted.")


@st.dialog("Workspaces")
def _manage(visit: Visit) -> None:
    with problems_shown():
        with st.form("new workspace", border=False):
            name = st.text_input("Name of a new, empty workspace")
            if st.form_submit_button("Create"):
                visit.open(visit.shelf.create(name))
                st.rerun()
        with st.form("rename workspace", border=False):
            name = st.text_input("Name of this workspace", visit.details.name)
            if st.form_submit_button("Rename"):
                visit.shelf.rename(visit.workspace, name)
                st.rerun()
        st.caption("Samples open in workspaces of their own.")
        with st.container(horizontal=True):
            sample_button(visit, "sample", in_dialog=True)
            sample_button(visit, "orl", in_dialog=True)
        with st.expander("Delete this workspace", icon=":material/delete:"):
            photos = count_of(len(visit.gallery.photos), "photo")
            st.text(f"Delete “{visit.details.name}” with its {photos}? This cannot be undone.")
            if st.button("Yes, delete", type="primary"):
                visit.shelf.delete(visit.workspace)
                st.rerun()


@st.dialog("Export")
def _export(visit: Visit) -> None:
    file_name = safe_file_name(visit.details.name)
    st.write(
        "The workspace zip holds a folder for each person, the original files, the points, the "
        "split and the settings. Add it on the Photos page to get this workspace back."
    )
    with problems_shown():
        if visit.workspace.usage()[1] <= _LARGEST_DOWNLOAD or visit.shelf.temporary:
            write = partial(export_workspace, visit.workspace)
            download("Workspace (.zip)", f"{file_name}.zip", partial(written_by, write))
        else:
            typed = st.text_input("Too large for a download. Save it as", f"~/{file_name}.zip")
            if st.button("Save"):
                target = typed_path(typed)
                with st.spinner("Saving…"):
                    save_export(visit.workspace, target)
                st.success(plain(f"Saved {target}"))
        if visit.lab.plan.photos:
            faces = partial(written_by, partial(export_faces, visit.quiet_lab))
            download("Aligned faces (PNG files in a .zip)", f"{file_name} faces.zip", faces)
