"""Show the editor on a stored photo."""

from collections import abc
from functools import partial

import numpy as np
import streamlit as st

from facerec._support.wording import count_of, sentence
from facerec.errors import FacerecError, OutOfDateError
from facerec.faces.cropper import Cropper
from facerec.faces.points import Align, alignment_in_use
from facerec.faces.review import review_doubts
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo, Points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.ui.components import Command
from facerec.ui.photos.grid import NO_NAME
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.editor import Subject, sent_points, show_editor
from facerec.ui.widgets.pictures import face_uris
from facerec.ui.widgets.scene import show_scene
from facerec.workspace import edits

_QUICK_TEMPLATE = 1000  # photos; beyond, refitting it would slow every nudge


def doubts_in(context: Context, collection: Collection) -> dict[int, str]:
    """Give the reason, by id, for each photo that still needs a look."""
    photos = collection.photos
    reasons = context.workspace.memo.get("doubts", collection.key, lambda: review_doubts(photos))
    aligned = alignment_in_use(collection, context.settings.align) is not Align.NONE
    return {
        photo.id: reason
        for photo, reason in zip(photos, reasons, strict=True)
        if reason and not photo.reviewed and (photo.points or aligned)
    }


def textbook_cropper(context: Context) -> Cropper:
    """Give the textbook's cropper, with the trained template or else with the anchors."""
    try:
        return context.lab.crops.cropper() if context.lab.dataset.aligned else Cropper()
    except FacerecError:
        return Cropper()


def status_of(photo: Photo) -> str:
    reviewed = ", accepted" if photo.points else ", skipped"
    return (photo.points_source or "no points") + (reviewed if photo.reviewed else "")


def edit(context: Context) -> None:
    collection, workspace, private = context.collection, context.workspace, context.session.private
    photos, doubts = collection.photos, doubts_in(context, collection)
    if private.photo_id not in collection.by_id:
        private.photo_id = next(iter(doubts), photos[0].id)
    photo = collection.by_id[private.photo_id or 0]
    image = workspace.memo.get("open photo", photo.digest, lambda: workspace.decoded(photo.digest))

    def save(photo_id: int, points: Points, changed: abc.Collection[int]) -> None:
        edits.set_points(workspace, _shown(collection, photo_id), points, changed)

    with st.container(horizontal=True, vertical_alignment="center"):
        closing = private, "editing", False
        st.button("Review all", icon=":material/grid_view:", on_click=setattr, args=closing)
        st.text(
            f"{photos.index(photo) + 1} of {len(photos)} · {photo.person or NO_NAME} · "
            f"{photo.file_name} · {status_of(photo)}"
        )
    with st.container():
        if len(photo.detected or ()) > 1:
            _several_faces(context, photo, image)
    subject = Subject(
        photo.id, photo.digest, image, photo.points, next(iter(photo.detected or ()), None)
    )
    editor = st.container()
    with st.container():  # below the editor, so that a spinner does not move it
        cropper = Cropper() if len(photos) > _QUICK_TEMPLATE else textbook_cropper(context)
    with editor:
        navigate = partial(_navigate, context)
        show_editor(context, context.key("editor"), subject, cropper, save, navigate)
    if photo.given:
        if photo.id in doubts:
            st.caption(sentence(doubts[photo.id]))
        label = "Use the detector's points" if photo.detected_points else "Remove the points"
        action_button(context, label, partial(edits.remove_points, workspace), photo)


def _shown(collection: Collection, photo_id: int) -> Photo:
    if photo_id not in collection.by_id:
        raise OutOfDateError("That photo has been deleted.")
    return collection.by_id[photo_id]


def _navigate(context: Context, command: Command) -> None:
    private = context.session.private
    collection = context.workspace.collection()  # with what the commands before this one did
    photos = collection.photos
    at = photos.index(_shown(collection, private.photo_id or 0))
    if command["kind"] == "go":
        private.photo_id = photos[(at + command["step"]) % len(photos)].id
        return
    photo = _shown(collection, command["subject"])
    if photo.points != (sent_points(command) if command["points"] else None):
        raise OutOfDateError("These points were changed meanwhile, so they were not accepted.")
    edits.accept(context.workspace, [photo])
    if photo is not photos[at]:  # a second press, made before the next photo had appeared
        return
    doubts = doubts_in(context, collection)
    # Onwards first, so that a photo which was passed over does not keep coming back.
    for stretch in (photos[at + 1 :], photos[:at]):
        if waiting := [other.id for other in stretch if not other.reviewed]:
            private.photo_id = next((i for i in waiting if i in doubts), waiting[0])
            return
    context.session.say("Every photo has been checked.")
    private.editing = False


def _several_faces(context: Context, photo: Photo, image: DecodedPhoto) -> None:
    faces = [np.array(points) for points in photo.detected or ()]
    holders = edits.photos_of_faces(photo, context.collection.photos)
    names = {face: holders[face].person if face in holders else "" for face in range(len(faces))}
    keys = {face: f"face {face} of {photo.id}: {name}" for face, name in names.items()}

    kept = f"{photo.id} keeps its name"

    def save_names(*shown: Photo) -> None:
        typed = {face: st.session_state[key] for face, key in keys.items()}
        edits.name_faces(context.workspace, photo, holders, typed, st.session_state.get(kept, True))

    label = f"{count_of(len(faces), 'face')} in this photo: pick one, or name each"
    with st.expander(label, expanded=photo.points is None):
        show_scene(image, faces, "several faces")
        with st.container(horizontal=True):
            use = partial(edits.use_face, context.workspace)
            for face in range(len(faces)):
                action_button(context, f"Use face {face + 1}", use, photo, face)
        with st.form(f"name faces {photo.id}", border=False):
            with st.grid(min_column_width=220):
                for face, uri in enumerate(face_uris(context.workspace, photo)):
                    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
                        st.html(f'<img src="{uri}" alt="Face {face + 1}" width="64">', width=64)
                        label = f"Face {face + 1}"
                        st.text_input(label, names[face], key=keys[face], placeholder="Nobody yet")
            if photo.person and not photo.points:
                has_others = len(context.collection.by_person[photo.person]) > 1
                label = f"“{plain(photo.person)}” is one of the faces that I have not named"
                st.checkbox(label, has_others, key=kept)
            shown = photo, *holders.values()
            action_button(context, "Name these faces", save_names, *shown, submits=True)
