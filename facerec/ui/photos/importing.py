"""Take files in, show what was found, and store it once the user agrees."""

import dataclasses
from collections import Counter
from dataclasses import dataclass

import streamlit as st

from facerec._support.wording import count_of, people_count
from facerec.assets import find_detector
from facerec.limits import MB
from facerec.photos.importer import ImportedPhotos, read_listing
from facerec.photos.naming import clean_name
from facerec.photos.photo import Photo, identical_groups
from facerec.photos.sources import Listing, list_path, list_uploads, typed_path
from facerec.pipeline.dataset import two_name_notes
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged, plain, problems_shown, progress_bar
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.samples import fetch_detector_once
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace.adding import Changes, add_import, changes_from
from facerec.workspace.folder import FIRST_NAME
from facerec.workspace.store import Workspace

_NAME_SOURCES = {"auto": "Best guess", "folders": "Folder names", "files": "File names"}
_NEW_WORKSPACE = ""


@dataclass
class Pending:
    """renamed: guessed name -> the user's.  workspace_id: the one open when the files came."""

    found: ImportedPhotos
    workspace_id: str
    renamed: dict[str, str] = dataclasses.field(default_factory=dict)


def show_uploader(context: Context) -> None:
    ways = ["Files or a zip", "A folder"] + (
        [] if context.workspaces.temporary else ["A path on this computer"]
    )
    way = st.segmented_control(
        "Add", ways, default=ways[0], required=True, label_visibility="collapsed"
    )
    limits = context.workspaces.limits
    with problems_shown():
        if way in ways[:2]:
            uploads = st.file_uploader(
                "Photos in any format, with or without landmark files. Name the files or their "
                "folders after the people in them.",
                accept_multiple_files=True if way == ways[0] else "directory",
                key=f"upload {way} {context.session.uploads_taken}",
                max_upload_size=max(1, limits.file_bytes // MB),
            )
            if uploads:
                _read(
                    context,
                    list_uploads(((file.name, file.getvalue()) for file in uploads), limits),
                )
            return
        with st.form("path", border=False):
            typed = st.text_input(
                "A folder or a zip. Best for large collections: nothing is uploaded."
            )
            if st.form_submit_button("Read") and typed.strip():
                _read(context, list_path(typed_path(typed), limits))


def _read(context: Context, listing: Listing) -> None:
    # Ready-made crops are recognised on their own; after that the workspace's rule applies.
    align = "auto" if context.settings.align in ("auto", "both") else context.settings.align
    with progress_bar() as progress, context.heavy_job():
        found = read_listing(listing, align, find_detector(), context.collection.photos, progress)
        if found.awaiting_detection(align) and (detector := fetch_detector_once()):
            found.find_faces(align, detector, progress)
    context.session.held.pending_import = Pending(found, context.workspace.id)
    context.session.release_uploads()
    st.rerun()


def show_preview(context: Context, pending: Pending) -> None:
    st.subheader("Check before adding", anchor=False)
    summary, buttons = st.container(), st.container()
    found = pending.found
    _show_skipped(found)
    with problems_shown():
        photos = _named_photos(context, pending) if found.photos else []
        found = dataclasses.replace(found, photos=photos)
        with buttons:
            target = _destination(context, pending)
        stored = target.collection().photos if target else ()
        changes = changes_from(found, stored, target.people() if target else ())
        with summary:
            _show_summary(found, changes, stored)
        with buttons.container(horizontal=True):
            label = (
                f"Add {count_of(len(changes.new), 'photo')}" if changes.new else "Add the points"
            )
            if st.button(label, type="primary", disabled=not (changes.new or changes.new_points)):
                _store(context, found, target)
            st.button("Cancel", on_click=_discard, args=[context])


def _discard(context: Context) -> None:
    context.session.held.pending_import = None


def _store(context: Context, found: ImportedPhotos, target: Workspace | None) -> None:
    room = context.workspaces.room(target)
    workspace = target or context.workspaces.create(
        found.manifest.name if found.manifest else FIRST_NAME
    )
    context.open(workspace)
    with progress_bar() as progress, context.heavy_job():
        changes = add_import(workspace, found, room, progress)
    was_empty = target and len(changes.new) == workspace.usage()[0]
    if was_empty and found.manifest and found.manifest.name not in context.workspace_names.values():
        workspace.rename(found.manifest.name)
    points = f" and points for {len(changes.new_points):,}" if changes.new_points else ""
    context.say(f"Saved {count_of(len(changes.new), 'photo')}{points}.")
    _discard(context)
    st.rerun()


def _destination(context: Context, pending: Pending) -> Workspace | None:
    """None for a new workspace. Own photos stay out of samples, and exports apart, unless asked."""
    found, names = pending.found, context.workspace_names
    if found.late_points or not found.photos:
        return context.workspaces.open(pending.workspace_id)
    default = context.workspace.id
    if found.manifest and context.collection.photos:
        default = next((key for key, name in names.items() if name == found.manifest.name), "")
    elif context.details.sample:
        default = next((key for key, name in names.items() if name == FIRST_NAME), _NEW_WORKSPACE)
    options = names | {_NEW_WORKSPACE: "A new workspace"}
    chosen = st.selectbox(
        "Add to", list(options), list(options).index(default), options.__getitem__, width=320
    )
    return context.workspaces.open(chosen) if chosen else None


def _show_summary(found: ImportedPhotos, changes: Changes, stored: tuple[Photo, ...]) -> None:
    photos = found.photos
    sources = Counter(photo.points_source for photo in photos if photo.points)
    points = ", ".join(f"{count:,} {source}" for source, count in sources.items()) or "none"
    if photos:
        people = people_count(len({photo.person for photo in photos} - {""}))
        st.markdown(f"**{count_of(len(photos), 'photo')} of {people}.** Landmarks: {points}.")
    elif not found.late_points:
        st.warning("There is no photo in these files.", icon=":material/info:")
    copies = sum(len(group) - 1 for group in identical_groups(changes.new))
    facts = {
        "Already in this workspace, so not added again": changes.already_stored,
        "Stored photos that get these points": len(changes.new_points),
        "Stored photos that keep the points you chose": changes.clicked_kept,
        "Copies of another picture, which stay on its side of any split": copies,
    }
    for fact, count in facts.items():
        if count:
            st.caption(f"{fact}: {count:,}.")
    for note in two_name_notes([*stored, *changes.new])[:5]:
        st.warning(plain(note), icon=":material/content_copy:")
    if unnamed := sum(not photo.person for photo in photos):
        st.info(
            f"Nothing says who is in {count_of(unnamed, 'photo')}. Type a name below, or add them "
            "now and name them one by one in the gallery."
        )


def _show_skipped(found: ImportedPhotos) -> None:
    if found.skipped:
        label = f"Skipped: {count_of(len(found.skipped), 'file or line', 'files or lines')}"
        with st.expander(label, expanded=True, icon=":material/warning:"):
            st.text(
                "\n".join(f"{path}: {why}" for path, why in paged(found.skipped, 15, "skipped"))
            )


def _named_photos(context: Context, pending: Pending) -> list[Photo]:
    found = pending.found
    source = st.segmented_control(
        "Take names from",
        list(_NAME_SOURCES),
        default="auto",
        required=True,
        format_func=_NAME_SOURCES.__getitem__,
        disabled=bool(found.manifest),
    )
    names = (
        [photo.person for photo in found.photos] if source == "auto" else found.guess_names(source)
    )
    groups: dict[str, list[Photo]] = {}
    for photo, name in zip(found.photos, names, strict=True):
        groups.setdefault(name, []).append(photo)

    def rename(guess: str, key: str) -> None:
        typed = st.session_state[key]
        pending.renamed[guess] = clean_name(typed) if typed.strip() else ""

    st.caption("Correct a name for all its photos at once. Two groups with one name are merged.")
    shown = paged(list(groups), 12, "preview")
    grid = st.grid(min_column_width=230, border=True)
    for guess in shown:
        members, key = groups[guess], f"name {context.session.uploads_taken} {guess}"
        with grid.cell():
            pictures = thumbnail_uris(found, members[:3])
            show_tiles(
                [Tile([uri]) for uri in pictures],
                f"preview {list(groups).index(guess)}",
                56,
                square=True,
            )
            with_points = sum(bool(photo.points) for photo in members)
            st.text_input(
                f"{count_of(len(members), 'photo')}, {with_points:,} with points",
                pending.renamed.get(guess, guess),
                key=key,
                placeholder="Who is this?",
                on_change=context.action(rename, guess, key),
            )
    return [
        photo._replace(person=pending.renamed.get(name, name))
        for photo, name in zip(found.photos, names, strict=True)
    ]
