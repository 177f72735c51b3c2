"""Choose, create, rename, export and delete workspaces."""

from contextlib import suppress
from functools import partial

import streamlit as st

from facerec._support.wording import count_of, photos_of_people
from facerec.errors import FacerecError, OutOfDateError
from facerec.limits import byte_size
from facerec.photos.containers.sources import typed_path
from facerec.photos.output_paths import safe_file_name
from facerec.photos.photo import Photo
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button, confirm_deletion, dialog_button
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.downloads import LARGEST_DOWNLOAD, download, written_by
from facerec.ui.widgets.samples import sample_button
from facerec.ui.widgets.tiles import show_thumbnails
from facerec.workspace.export import export_faces, export_workspace, save_export
from facerec.workspace.rights import Right
from facerec.workspace.store import Workspace


def show(context: Context) -> None:
    names, photos = context.workspace_names, readable_photos(context.workspace)
    st.session_state.workspace = context.workspace.id
    st.selectbox(
        "Workspace",
        list(names),
        format_func=names.__getitem__,
        key="workspace",
        on_change=lambda: context.open(context.workspaces.open(st.session_state.workspace)),
    )
    if photos is not None:
        kept = (
            "" if context.workspaces.temporary or context.is_class else " · saved on this computer"
        )
        st.caption(f"{photos_of_people([photo.person for photo in photos])}{kept}")
    with st.container(horizontal=True):
        dialog_button("Workspaces", "Workspaces", _manage, icon=":material/folder:")
        dialog_button(
            "Export",
            "Export",
            export,
            icon=":material/download:",
            disabled=not photos,
        )
    if context.workspaces.temporary:
        limits = context.workspaces.limits
        st.caption(
            f"Limits here: {limits.photos:,} photos, {byte_size(limits.total_bytes)} in all, "
            f"{limits.pixels / 1e6:g} megapixels each."
        )
        icon = ":material/delete_forever:"
        dialog_button("Delete my data", "Delete my data", _confirm_erasing, icon=icon)


def readable_photos(workspace: Workspace) -> tuple[Photo, ...] | None:
    """Give the photos or None.

    The sidebar is the way out of a damaged workspace, so cannot fail.
    """
    try:
        return workspace.collection().photos
    except FacerecError:
        return None


def _confirm_erasing(context: Context) -> None:
    def erase() -> None:
        visitor = context.workspaces.folder.name
        for room in server().classes.of(visitor):
            room.remove_member(visitor, room.roster.member_of(visitor) or visitor)
            room.forget_results(visitor)
        server().visitors.erase(visitor, notice="")
        context.session.workspace_id = None
        context.session.say(f"Your data has been deleted.{staying}")

    browser = context.session.browser
    taught = [r.roster.name for r in server().classes.of(browser) if browser in r.roster.lecturers]
    staying = ""
    if taught:
        staying = (
            f" Your students' names and photos stay in {' and '.join(taught)}. To delete those, "
            "end the class on the Class page."
        )
    st.text(f"Delete your workspaces, and your own name, photos and results in classes?{staying}")
    confirm_deletion(context, erase)


def _manage(context: Context) -> None:
    workspaces, new_name, name = context.workspaces, "new workspace", context.key("workspace name")

    def create() -> None:
        context.open(workspaces.create(st.session_state[new_name]))

    def rename() -> None:
        workspaces.rename(context.workspace, st.session_state[name])

    with st.form("creating", border=False):
        st.text_input("Name of a new, empty workspace", key=new_name)
        action_button(context, "Create", create, submits=True)
    with st.form("renaming", border=False):
        st.text_input("Name of this workspace", context.workspace_name, key=name)
        action_button(context, "Rename", rename, submits=True)
    st.caption("Samples open in workspaces of their own.")
    with st.container(horizontal=True):
        sample_button(context, "sample", in_dialog=True)
        sample_button(context, "orl", in_dialog=True)
    if context.workspace.allows(Right.DELETE):
        delete_button(context, key="delete workspace")


def delete_button(context: Context, key: str | None = None) -> None:
    shown = readable_photos(context.workspace)
    label, icon = "Delete this workspace", ":material/delete:"
    dialog_button(label, label, _confirm_deleting, shown, icon=icon, key=key)


def _confirm_deleting(context: Context, shown: tuple[Photo, ...] | None) -> None:
    def delete() -> None:
        now = readable_photos(context.workspace) or ()
        if {photo.id for photo in now} - {photo.id for photo in shown or ()}:
            raise OutOfDateError("Photos were added meanwhile, so the workspace was not deleted.")
        context.workspace.delete()
        context.open(context.workspaces.last_opened())

    contents = "whatever it holds" if shown is None else f"its {count_of(len(shown), 'photo')}"
    st.text(f"Delete “{context.workspace_name}” with {contents}?")
    with suppress(FacerecError):
        show_thumbnails(context.workspace, shown or (), "deleted workspace")
    confirm_deletion(context, delete)


def export(context: Context, faces: bool = True) -> None:
    if context.workspace.allows(Right.WHOLE_PHOTOS):
        st.write(
            "The workspace zip holds a folder for each person, the original files, the points, the "
            "split and the settings. Add it on the Photos page to get this workspace back."
        )
    offer_workspace(context)
    if faces:
        aligned = partial(written_by, partial(export_faces, context.lab))
        file_name = f"{safe_file_name(context.workspace_name)} faces.zip"
        download("Aligned faces (PNG files in a .zip)", file_name, aligned)


def offer_workspace(context: Context) -> None:
    workspace, file_name = context.workspace, safe_file_name(context.workspace_name)
    if not workspace.allows(Right.WHOLE_PHOTOS):
        st.caption(Right.WHOLE_PHOTOS.value)
    elif workspace.file.stat().st_size <= LARGEST_DOWNLOAD or context.workspaces.temporary:
        write = partial(export_workspace, workspace)
        download("Workspace (.zip)", f"{file_name}.zip", partial(written_by, write))
    else:
        typed = st.text_input("Too large for a download. Save it as", f"~/{file_name}.zip")
        if st.button("Save"):
            with st.spinner("Saving…"):
                save_export(workspace, typed_path(typed))
            st.success(plain(f"Saved {typed_path(typed)}"))
