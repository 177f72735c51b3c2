"""Choose a query: a gallery photo, an upload or a webcam shot."""

import hashlib
from dataclasses import dataclass, field

import streamlit as st

from facerec.errors import FacerecError
from facerec.limits import MB
from facerec.photos.photo import Photo, Points
from facerec.photos.picture import Picture
from facerec.queries import Query, find_queries, query_from_gallery, query_from_points
from facerec.ui.samples import fetch_detector_once
from facerec.ui.visit import Visit

TEST, TRAINING, UPLOAD, WEBCAM = "Test photo", "Training photo", "Upload", "Webcam"


@dataclass
class NewPicture:
    """Kept in memory only. points: clicked, in place of the detector's."""

    name: str
    digest: str
    picture: Picture
    points: Points | None = None


@dataclass(frozen=True)
class Chosen:
    """One query for each face. Either `photo` or `new` says where they come from."""

    queries: list[Query] = field(default_factory=list)
    photo: Photo | None = None
    new: NewPicture | None = None

    def first(self) -> Query:
        if self.queries:
            return self.queries[0]
        if self.new:
            raise FacerecError("No face was found. Click its five points on the Identify page.")
        raise FacerecError("Choose a photo first.")


def choose_query(visit: Visit, slot: str = "query", label: str = "Photo") -> Chosen:
    """Pages that use the same slot share the choice."""
    plan = visit.lab.plan
    sources = [TEST] * bool(len(plan.test)) + [TRAINING, UPLOAD, WEBCAM]
    source = st.segmented_control(
        label,
        sources,
        default=sources[0],
        required=True,
        wrap=True,
        size="small",
        key=visit.key(f"{slot} source of {len(sources)}"),
        persist_state="session",
    )
    if source in (TEST, TRAINING):
        return _from_gallery(visit, slot, source)
    new = _new_picture(visit, slot, source)
    if new is None:
        return Chosen()
    lab = visit.lab
    if new.points and plan.aligned:
        return Chosen([query_from_points(lab, new.picture, new.points)], new=new)
    key = new.digest, lab.detector is None
    return Chosen(
        lab.keep(f"faces in {slot}", lambda: find_queries(lab, new.picture), key), new=new
    )


def _from_gallery(visit: Visit, slot: str, source: str) -> Chosen:
    plan = visit.lab.plan

    def label_photos() -> dict[str, int]:
        labels: dict[str, int] = {}
        for at in (plan.test if source == TEST else plan.train).tolist():
            label = f"{plan.photos[at].person} · {plan.photos[at].file_name}"
            labels[f"{label} ({plan.photos[at].id})" if label in labels else label] = at
        return labels

    labels = visit.lab.keep(f"labels: {source}", label_photos)
    label = st.selectbox(
        source,
        list(labels),
        label_visibility="collapsed",
        key=visit.key(f"{slot} {source}"),
        persist_state="session",
        width=380,
    )
    return Chosen([query_from_gallery(visit.lab, labels[label])], photo=plan.photos[labels[label]])


def _new_picture(visit: Visit, slot: str, source: str) -> NewPicture | None:
    held, limits = visit.session.held.queries, visit.shelf.limits
    key = f"{slot} {source} {visit.session.uploads_taken}"
    if source == UPLOAD:
        most = max(1, min(limits.file_bytes // MB, 200))
        file = st.file_uploader("A photo. It is not stored.", key=key, max_upload_size=most)
    else:
        file = st.camera_input("Look at the camera. The shot is not stored.", key=key, width=420)
    if file is not None:
        content = file.getvalue()
        try:
            picture = Picture(content, limits.pixels)
        except FacerecError as problem:
            held.pop(slot, None)
            raise FacerecError(f"{file.name} cannot be used: {problem}.") from problem
        held[slot] = NewPicture(file.name, hashlib.sha256(content).hexdigest(), picture)
        visit.session.release_uploads()
        if visit.lab.plan.aligned:
            fetch_detector_once()
        st.rerun()
    return held.get(slot)
