"""Choose a query: a gallery photo, an upload or a webcam shot."""

import hashlib
from dataclasses import dataclass, field

import streamlit as st

from facerec.errors import FacerecError
from facerec.limits import MB
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Photo, Points
from facerec.pipeline.queries import Query, find_queries, query_from_gallery, query_from_points
from facerec.ui.state.context import Context
from facerec.ui.widgets.samples import fetch_detector_once

TEST, TRAINING, UPLOAD, WEBCAM = "Test photo", "Training photo", "Upload", "Webcam"


@dataclass
class NewPhoto:
    """Kept in memory only. points: clicked, in place of the detector's."""

    name: str
    digest: str
    picture: DecodedPhoto
    points: Points | None = None


@dataclass(frozen=True)
class Chosen:
    """One query for each face. Either `photo` or `new` says where they come from."""

    queries: list[Query] = field(default_factory=list)
    photo: Photo | None = None
    new: NewPhoto | None = None

    def first(self) -> Query:
        if self.queries:
            return self.queries[0]
        if self.new:
            raise FacerecError("No face was found. Click its five points on the Identify page.")
        raise FacerecError("Choose a photo first.")


def choose_query(context: Context, slot: str = "query", label: str = "Photo") -> Chosen:
    """Pages that use the same slot share the choice."""
    dataset = context.lab.dataset
    sources = [TEST] * bool(len(dataset.test)) + [TRAINING, UPLOAD, WEBCAM]
    source = st.segmented_control(
        label,
        sources,
        default=sources[0],
        required=True,
        wrap=True,
        size="small",
        key=context.key(f"{slot} source of {len(sources)}"),
        persist_state="session",
    )
    if source in (TEST, TRAINING):
        return _from_gallery(context, slot, source)
    new = _new_picture(context, slot, source)
    if new is None:
        return Chosen()
    lab = context.lab
    if new.points and dataset.aligned:
        return Chosen([query_from_points(lab, new.picture, new.points)], new=new)
    key = new.digest, lab.detector is None
    return Chosen(
        lab.keep(f"faces in {slot}", lambda: find_queries(lab, new.picture), key), new=new
    )


def _from_gallery(context: Context, slot: str, source: str) -> Chosen:
    dataset = context.lab.dataset

    def label_photos() -> dict[str, int]:
        labels: dict[str, int] = {}
        for at in (dataset.test if source == TEST else dataset.train).tolist():
            label = f"{dataset.photos[at].person} · {dataset.photos[at].file_name}"
            labels[f"{label} ({dataset.photos[at].id})" if label in labels else label] = at
        return labels

    labels = context.lab.keep(f"labels: {source}", label_photos)
    label = st.selectbox(
        source,
        list(labels),
        label_visibility="collapsed",
        key=context.key(f"{slot} {source}"),
        persist_state="session",
        width=380,
    )
    return Chosen(
        [query_from_gallery(context.lab, labels[label])], photo=dataset.photos[labels[label]]
    )


def _new_picture(context: Context, slot: str, source: str) -> NewPhoto | None:
    held, limits = context.session.held.queries, context.workspaces.limits
    key = f"{slot} {source} {context.session.uploads_taken}"
    if source == UPLOAD:
        most = max(1, min(limits.file_bytes // MB, 200))
        file = st.file_uploader("A photo. It is not stored.", key=key, max_upload_size=most)
    else:
        file = st.camera_input("Look at the camera. The shot is not stored.", key=key, width=420)
    if file is not None:
        content = file.getvalue()
        try:
            picture = DecodedPhoto(content, limits.pixels)
        except FacerecError as problem:
            held.pop(slot, None)
            raise FacerecError(f"{file.name} cannot be used: {problem}.") from problem
        held[slot] = NewPhoto(file.name, hashlib.sha256(content).hexdigest(), picture)
        context.session.release_uploads()
        if context.lab.dataset.aligned:
            fetch_detector_once()
        st.rerun()
    return held.get(slot)
