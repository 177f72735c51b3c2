"""Show what an import has found, and store it once the user agrees."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from facerec._support.wording import count_of, photos_of_people
from facerec.errors import FacerecError, OutOfDateError
from facerec.faces.store import JoinedStores
from facerec.hosting.imports import NEW_WORKSPACE, ImportJob, Stage
from facerec.photos.collection import Collection
from facerec.photos.group_photos import FaceKey, face_key
from facerec.photos.importer import ImportedPhotos
from facerec.photos.names.spelling import clean_name
from facerec.photos.photo import Photo, Skipped, identical_groups
from facerec.recognition.face_groups import FaceGroups
from facerec.recognition.sorting import MOST_FACES, sort_faces, unnamed_faces
from facerec.training.dataset import two_name_notes
from facerec.ui.photos.questions import ask_questions
from facerec.ui.photos.sorter import Sorter, still_sorts
from facerec.ui.photos.uploading import QUICK_SECONDS
from facerec.ui.state.access import server, session
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import paged, plain, problems_shown
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace.adding import Changes, changes_from
from facerec.workspace.folder import FIRST_NAME
from facerec.workspace.rights import Right
from facerec.workspace.store import Workspace


def waiting_import(context: Context) -> ImportJob | None:
    jobs = server().imports.of(context.workspaces)
    return next((job for job in jobs if job.stage is Stage.PREVIEW), None)


def show_preview(context: Context, job: ImportJob) -> None:
    st.subheader("Check before adding", anchor=False)
    found, summary = job.found, st.container()
    if all(photo.person for photo in found.photos):
        choices, names = st.container(), st.container()
    else:  # naming comes first, on a phone too
        names, choices = st.container(), st.container()
    with names:
        skipped = st.container()
        ask_questions(context, job)
    with choices:
        destination = _choose_destination(context, job)
    target, changes = context.workspaces.open(destination or ""), Changes()
    with suppress(FacerecError):  # the summary reports a damaged workspace
        found = job.found_for(target)
    with skipped:
        show_skipped(found.skipped)
    with names:
        sorter = _sort_unnamed(context, job, target)
        fields = _ask_for_names(context, job)

    changes_shown = len(job.changed_by)

    def add(job: ImportJob, destination: str) -> None:
        if set(job.changed_by[changes_shown:]) - {context.session.id}:
            raise OutOfDateError(
                "The names were changed in another tab, so nothing was added. Look again first."
            )
        if sorter:
            sorter.take_typed_names()
        for guess, key in fields.items():  # a name may arrive together with the click
            _rename(job, guess, key)
        context.open(job.save(destination))
        job.resting.wait(QUICK_SECONDS)

    with summary, problems_shown():
        if job.problem:
            st.error(plain(job.problem), icon=":material/error:")
        stored = target.collection().photos if target.exists else ()
        found = dataclasses.replace(found, photos=job.named_photos())
        changes = changes_from(found, stored, target.people() if target.exists else ())
        _show_summary(found, changes, stored)
    with choices.container(horizontal=True):
        action_button(
            context,
            f"Add {count_of(len(changes.new), 'photo')}"
            if changes.new
            else "Update the stored photos",
            add,
            job,
            destination,
            key="add",
            type="primary",
            disabled=destination is None
            or not (changes.new or changes.new_points or changes.labelled),
        )
        action_button(context, "Cancel", ImportJob.cancel, job, Stage.PREVIEW)


def _choose_destination(context: Context, job: ImportJob) -> str | None:
    """Ask for the workspace. Give None if it has gone, as no other may take its place unasked."""
    names, classes = context.workspace_names, context.workspaces.classes
    options = {key: name for key, name in names.items() if key not in classes}
    options[NEW_WORKSPACE] = "＋ A new workspace"
    if job.destination is None:
        job.destination = _usual_destination(context, job)
    chosen = job.destination if job.destination in options else None
    if chosen is None:
        st.warning(
            "The workspace that these were meant for has been deleted.", icon=":material/info:"
        )
    if job.found.photos or job.found.spare_files:
        key = f"destination {job.id}"
        st.session_state[key] = chosen
        st.selectbox(
            "Add to",
            list(options),
            index=None,
            format_func=options.__getitem__,
            key=key,
            on_change=lambda: setattr(job, "destination", st.session_state[key]),
            width=320,
        )
    return chosen


def _usual_destination(context: Context, job: ImportJob) -> str:
    """Give the usual workspace: a new one for an export, and never a sample for own photos."""
    if job.found.manifest:
        return NEW_WORKSPACE
    with suppress(FacerecError):
        is_closed = not job.opened.allows(Right.CHANGE_PHOTOS)
        if is_closed or (job.found.photos and job.opened.details().sample):
            names = context.workspace_names.items()
            return next((key for key, name in names if name == FIRST_NAME), NEW_WORKSPACE)
    return job.opened.id


def _show_summary(found: ImportedPhotos, changes: Changes, stored: tuple[Photo, ...]) -> None:
    photos = found.photos
    sources = Counter(photo.points_source for photo in photos if photo.points)
    points = ", ".join(f"{count:,} {source}" for source, count in sources.items()) or "none"
    if photos:
        st.markdown(
            f"**{photos_of_people([photo.person for photo in photos])}.** Landmarks: {points}."
        )
    elif not (found.late_points or found.late_labels):
        st.warning("There is no photo in these files.", icon=":material/info:")
    copies = sum(len(group) - 1 for group in identical_groups(changes.new))
    sides = Counter(photo.split for photo in photos)
    if sides["train"] or sides["test"]:
        st.markdown(
            f"{sides['train']:,} are marked for training and {sides['test']:,} for testing."
        )
    facts = {
        "Stored photos that get a side, a name or tags": changes.labelled,
        "Photos with tags": sum(bool(photo.tags) for photo in photos),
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
            f"Nothing says who is in {count_of(unnamed, 'photo')}. Name them below, or add them "
            "now and name them later."
        )


def show_skipped(skipped: list[Skipped]) -> None:
    if skipped:
        label = f"Skipped: {count_of(len(skipped), 'file or line', 'files or lines')}"
        with st.expander(label, expanded=True, icon=":material/warning:"):
            st.text("\n".join(f"{path}: {why}" for path, why in paged(skipped, 15, "skipped")))


def _sort_unnamed(context: Context, job: ImportJob, target: Workspace) -> Sorter | None:
    unnamed = unnamed_faces(Collection(job.found.photos))[:MOST_FACES]
    keys = [face_key(face) for face in unnamed]

    def names() -> dict[FaceKey, str]:
        return {key: job.face_names.get(key, "") for key in keys}

    def rename(faces: Mapping[FaceKey, str], name: str) -> None:
        job.face_names |= dict.fromkeys(faces, clean_name(name) if name.strip() else "")
        job.changed_by.append(context.session.id)

    sorter = None
    with st.container(), problems_shown():
        if unnamed:
            with st.container():  # always there, so that a spinner does not move the fields
                groups, people = _groups_for(context, job, unnamed, target)
            sorter = Sorter(f"sorter {job.id}", groups, job.loaded, names, rename, people)
            sorter.show()
    job.sorted_files = {face.digest for face in unnamed} if sorter else set()
    return sorter


def _groups_for(
    context: Context, job: ImportJob, unnamed: list[Photo], target: Workspace
) -> tuple[FaceGroups, list[str]]:
    """Give the import's groups and its destination's people, from whom the suggestions come."""
    named: list[Photo] = []
    with suppress(FacerecError):  # the summary reports a damaged workspace
        if target.exists:
            named = [photo for photo in target.collection().photos if photo.person]
    gallery = Collection(named)
    if job.groups and not still_sorts(job.groups, unnamed, [face_key(face) for face in unnamed]):
        job.groups = None
    if job.groups is None or job.suggestions_from != gallery.content_key:
        store = JoinedStores(job.found.files, job.loaded, target) if named else job.loaded
        lab = dataclasses.replace(context.lab, collection=gallery, store=store)
        sorting = sort_faces(lab, unnamed)
        job.groups = job.groups or FaceGroups(sorting)
        job.groups.guesses, job.suggestions_from = sorting.guesses, gallery.content_key
    return job.groups, list(gallery.by_person)


def _rename(job: ImportJob, guess: str, key: str) -> None:
    typed = st.session_state[key]
    name = clean_name(typed) if typed.strip() else ""
    if name != job.renamed.get(guess, guess):
        job.renamed[guess] = name
        job.changed_by.append(session().id)


def _ask_for_names(context: Context, job: ImportJob) -> dict[str, str]:
    """Show a field for each guessed name, and give their keys."""
    found = job.found
    groups: dict[str, list[Photo]] = {}
    for photo in found.photos:
        if not job.is_sorted(photo):
            groups.setdefault(photo.person, []).append(photo)
    if not groups:
        return {}

    st.caption("Correct a name for all its photos at once. Two groups with one name are merged.")
    fields = {guess: f"name {job.id} {guess}" for guess in paged(list(groups), 12, "preview")}
    grid = st.grid(min_column_width=230, border=True)
    for guess, key in fields.items():
        members = groups[guess]
        with grid.cell():
            tiles = [Tile([uri]) for uri in thumbnail_uris(job.loaded, members[:3])]
            show_tiles(tiles, f"preview {members[0].id}", 56, square=True)
            with_points = sum(bool(photo.points) for photo in members)
            # Another tab may have typed it. Setting it on every run would undo typing in this one.
            if st.session_state.get(key) != (name := job.renamed.get(guess, guess)):
                st.session_state[key] = name
            st.text_input(
                f"{count_of(len(members), 'photo')}, {with_points:,} with points",
                key=key,
                placeholder="Who is this?",
                on_change=context.action(_rename, job, guess, key),
            )
    return fields
