"""Choose a query: a gallery photo, an upload or a webcam shot."""

import hashlib
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.faces.cropper import Cropper
from facerec.faces.detector import find_detector
from facerec.lab.lab import Lab
from facerec.limits import MB
from facerec.photos.photo import Photo, Points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.queries import Query, main_query, query_at
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import close_dialog, open_dialog
from facerec.ui.widgets.basic import paged
from facerec.ui.widgets.camera import show_camera
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.ui.widgets.uploads import taking_uploads

TEST, TRAINING, UPLOAD, WEBCAM = "Test photo", "Training photo", "Upload", "Webcam"


@dataclass
class NewPhoto:
    """This is an uploaded or a webcam photo.

    Kept in memory only. clicked: points by face, in place of the detector's.
    """

    name: str
    content: bytes
    digest: str
    image: DecodedPhoto
    clicked: dict[int, Points] = field(default_factory=dict)
    face: int = 0  # the one that the user is looking at
    opened: bool = False  # whether `face` has been set to the main one
    editing: bool | None = None  # None until the user or a missing face has decided


@dataclass(frozen=True)
class Chosen:
    """This holds a query for each face. Either `photo` or `new` says where they come from."""

    lab: Lab  # that it is to be matched in
    queries: list[Query] = field(default_factory=list)
    photo: Photo | None = None
    new: NewPhoto | None = None

    @property
    def cropper(self) -> Cropper:
        """Give the textbook's cropper."""
        return self.lab.crops.cropper()

    @property
    def query(self) -> Query:
        """Give the query for the face that the user is looking at."""
        if self.queries:
            return self.queries[self.new.face if self.new else 0]
        if self.new:
            raise FacerecError("No face was found. Click its five points on the Identify page.")
        raise FacerecError("Choose a photo first.")

    @property
    def face(self) -> Array:
        return self.query.face(self.cropper)


def choose_query(
    context: Context, slot: str = "query", label: str = "Photo", enrolled: bool = False
) -> Chosen:
    """Let the user choose a query. Pages that use the same slot share the choice.

    enrolled: a new photo meets every named photo. One of the gallery's always meets the training
    photos alone, so that a test photo cannot find itself.
    """
    dataset = context.lab.dataset
    sources = [TEST, TRAINING, UPLOAD, WEBCAM] if len(dataset.test) else [TRAINING, UPLOAD, WEBCAM]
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
    new = _new_photo(context, slot, source)
    lab = context.enrolled if enrolled else context.lab
    if new is None:
        return Chosen(lab)
    found = dict(enumerate(_faces_in(lab, new, slot)))
    if dataset.aligned:
        found |= {at: query_at(new.image, xy) for at, xy in new.clicked.items()}
    if not new.opened and found:
        new.face, new.opened = main_query(list(found.values()), new.image) or 0, True
    new.face = min(new.face, max(len(found) - 1, 0))
    return Chosen(lab, list(found.values()), new=new)


def _faces_in(lab: Lab, new: NewPhoto, slot: str) -> list[Query]:
    key = new.digest, not find_detector(download=lab.dataset.aligned)
    return lab.keep(f"faces in {slot}", partial(lab.identifier.find_faces, new.image), key)


def _from_gallery(context: Context, slot: str, source: str) -> Chosen:
    dataset = context.lab.dataset

    def label_photos() -> dict[str, int]:
        labels: dict[str, int] = {}
        for at in (dataset.test if source == TEST else dataset.train).tolist():
            label = f"{dataset.photos[at].person} · {dataset.photos[at].file_name}"
            labels[f"{label} ({dataset.photos[at].id})" if label in labels else label] = at
        return labels

    labels = context.lab.keep(f"labels: {source}", label_photos)
    key = context.key(f"{slot} {source}")
    with st.container(horizontal=True, wrap=False):
        label = st.selectbox(
            source,
            list(labels),
            label_visibility="collapsed",
            key=key,
            persist_state="session",
            width=240,
        )
        photos = {name: dataset.photos[at] for name, at in labels.items()}
        pick = partial(open_dialog, source, _pick, photos, key, width="large")
        st.button("Pick", f"pick {slot}", on_click=pick, icon=":material/grid_view:")
    return Chosen(
        context.lab,
        [context.lab.query(labels[label])],
        photo=dataset.photos[labels[label]],
    )


def _pick(context: Context, photos: dict[str, Photo], key: str) -> None:
    labels = list(photos)

    def choose(at: int) -> None:
        st.session_state[key] = labels[at]
        close_dialog()

    places = paged(range(len(labels)), 48, "picking")
    shown = [photos[labels[at]] for at in places]
    pictures = zip(places, shown, thumbnail_uris(context.workspace, shown), strict=True)
    tiles = [Tile([uri], photo.person, id=at) for at, photo, uri in pictures]
    show_tiles(tiles, f"picking {hash(tuple(labels))}", 96, choose, square=True)


def _new_photo(context: Context, slot: str, source: str) -> NewPhoto | None:
    private, limits = context.session.private.new_photos, context.workspaces.limits

    def take(files: list[tuple[str, bytes]]) -> None:
        ((name, content),) = files
        private.pop((slot, source), None)
        try:
            image = DecodedPhoto(content, limits.pixels)
        except FacerecError as problem:
            raise FacerecError(f"{name} cannot be used: {problem}.") from problem
        private[slot, source] = NewPhoto(name, content, hashlib.sha256(content).hexdigest(), image)

    if source == UPLOAD:
        most, taking = max(1, min(limits.file_bytes // MB, 200)), taking_uploads(slot, take)
        st.file_uploader("A photo. It is not stored.", max_upload_size=most, **taking)
    else:
        show_camera(f"camera for {slot}", lambda content: take([("camera.jpg", content)]))
    return private.get((slot, source))
