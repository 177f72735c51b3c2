"""Find the faces in a photo with eigenfaces alone, beside the detector."""

from functools import partial

import numpy as np
import streamlit as st
from PIL import Image, ImageDraw, ImageFont

from facerec._support.arrays import Array
from facerec._support.wording import count_of
from facerec.errors import FacerecError
from facerec.lab.finding import LONG_SIDE, FaceSpace, Place, hits_in
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import Region
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works
from facerec.ui.widgets.pictures import ORANGE, SKY, face_box, picture_uri
from facerec.ui.widgets.query import Chosen, choose_query
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace.rights import Right

_TRIALS = 20


@fragment
def find_faces(context: Context) -> None:
    chosen = choose_query(context)
    lab, image = chosen.lab, _whole_photo(context, chosen)
    k = st.slider("Eigenfaces in the window", 1, 30, 10, width=320)
    space = lab.eigenspace.keep("windows", partial(FaceSpace.of, lab, k), k)
    view = image.overview(LONG_SIDE)
    face_map = space.face_map(view.in_colour(False).pixels)
    faces = []
    if context.detector:
        detect = partial(context.detector.detect, image, bystanders=True)
        faces = lab.memo.get("searched photo", image.pixel_digest(), detect)
    if not (places := face_map.best_places(max(1, len(faces)))):
        raise FacerecError("This photo is too small or too plain to be searched.")

    outcome = "The orange box is the place that lies nearest to face space."
    if faces:
        found = sum(any(place.holds(view.from_photo(xy)) for place in places) for xy in faces)
        outcome = (
            f"The detector finds {count_of(len(faces), 'face')}, in blue. Eigenfaces may mark as "
            f"many places, in orange, and find {found} of {len(faces)}."
        )
    st.write(outcome)
    tiles = [
        Tile([picture_uri(_marked(view, places, faces), "JPEG")], "The best places"),
        Tile([picture_uri(_heat(face_map.distances), "JPEG")], "Yellow is near to face space"),
    ]
    show_tiles(tiles, "found", size=520 * image.width // image.long_side, png="face-map")
    st.caption(
        "This way of finding faces often fails, as hair, cloth and leaves can lie as near to face "
        f"space as a face does. {_record(context, space, k)}"
    )
    how_it_works(
        "A window slides over the photo at several sizes. What eigenfaces cannot rebuild of it is "
        "its distance from face space. Light and shade are evened out first, and each weight is "
        "one correlation over the whole photo.",
        r"\varepsilon^2 = \lVert x - \Psi \rVert^2 - \sum_{i=1}^{k} w_i^2",
    )


def _whole_photo(context: Context, chosen: Chosen) -> DecodedPhoto:
    if chosen.new:
        return chosen.new.image
    if not (chosen.photo and context.workspace.allows(Right.WHOLE_PHOTOS)):
        raise FacerecError("Upload a photo to search, or take one.")
    return context.workspace.decoded(chosen.photo.digest)


def _record(context: Context, space: FaceSpace, k: int) -> str:
    """Say how it does on photos of this gallery that it was not trained on."""
    dataset = context.lab.dataset
    if not (len(dataset.test) and dataset.aligned and context.workspace.allows(Right.WHOLE_PHOTOS)):
        return "On everyday photos, expect it to miss about half of the faces."
    photos = dataset.pick(dataset.test[:: 1 + (len(dataset.test) - 1) // _TRIALS])
    with st.container():
        count = partial(hits_in, space, context.workspace, photos)
        hits = context.lab.eigenspace.keep("found faces", count, k)
    tried = count_of(len(photos), "test photo")
    return f"Tried on {tried} here, its best place missed the face in {len(photos) - hits}."


def _marked(view: Region, places: list[Place], faces: list[Array]) -> Array:
    image = Image.fromarray(view.pixels).convert("RGB")
    pen, width = ImageDraw.Draw(image), 1 + max(image.size) // 250
    for points_xy in faces:
        pen.rectangle(np.ravel(face_box(view, points_xy)).tolist(), outline=SKY, width=width)
    for number, (centre_xy, size_xy, _) in enumerate(places, 1):
        box = np.r_[centre_xy - size_xy / 2, centre_xy + size_xy / 2].tolist()
        pen.rectangle(box, outline=ORANGE, width=width)
        pen.text((box[0] + 5, box[1] + 2), str(number), ORANGE, ImageFont.load_default(6 * width))
    return np.asarray(image)


def _heat(distances: Array) -> Array:
    import cv2

    near, far = np.quantile(distances[np.isfinite(distances)], [0, 0.8])
    nearness = np.interp(distances, [near, far], [255, 0]).astype(np.uint8)
    return cv2.applyColorMap(nearness, cv2.COLORMAP_VIRIDIS)[..., ::-1].copy()
