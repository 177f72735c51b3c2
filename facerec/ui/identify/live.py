"""Name the faces in the camera's picture as they move, and show eigenfaces at work on one.

The browser sends its next frame only when the last has been answered, so frames never queue.
A frame lives for one run of this part of the page, and is kept nowhere.
"""

import time
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.faces.detector import Detector, find_detector
from facerec.faces.heads import head_alone
from facerec.lab import insights
from facerec.lab.lab import Lab
from facerec.networks.assets import YUNET
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import encode
from facerec.recognition.tracking import SeenFace, Tracker
from facerec.recognition.verdicts import Verdict
from facerec.ui.components import Command
from facerec.ui.identify.limits import show_limits
from facerec.ui.photos.enrol import store_photos
from facerec.ui.state.access import server
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.assets import offer_asset
from facerec.ui.widgets.camera import sent_jpeg
from facerec.ui.widgets.commands import commanding
from facerec.ui.widgets.editor import sent_points
from facerec.ui.widgets.pictures import POINT_COLOURS, face_box, picture_uri, thumbnail_uris
from facerec.workspace.rights import Right

_FRAME_SIDE = 640
_MATCHES_SHOWN = 3
_WAITING_SECONDS = 3


def live(context: Context) -> None:
    if not find_detector(download=True):
        offer_asset(context, YUNET, "The live view needs the face detector.")
        return
    if context.workspaces.temporary and not server().live_seats.count:
        st.info("The live view is switched off on this server. Use a photo under “Who is this?”.")
        return
    lab = context.enrolled
    with st.container():  # the training is done now, and not on the first frame
        _ = lab.identifier.threshold, _eigenface_count(lab)
    _view(context)
    st.caption(
        f"Names are by {lab.model.title}. A moving face must match more closely than a photo, "
        "as it gets so many tries. No frame is stored, unless you add a face."
    )
    show_limits(context, lab.identifier)


@fragment
def _view(context: Context) -> None:
    lab, key, detector = context.enrolled, context.key("live"), context.detector
    assert detector
    frame = (st.session_state.get(key) or {}).get("frame")
    most_k = _eigenface_count(lab)
    data = {
        "side": _FRAME_SIDE,
        "colours": POINT_COLOURS,
        "mostK": most_k,
        "k": most_k and lab.eigenspace.k,
        "mayAdd": context.workspace.allows(Right.CHANGE_PHOTOS),
        "answer": frame and _answer(context, detector, frame) | {"number": frame["number"]},
    }
    commanding("live", key, data, partial(_add, context, detector), on_frame_change=list)


def _eigenface_count(lab: Lab) -> int:
    return len(lab.eigenspace.spectrum) if len(lab.model.classes_) > 1 else 0


def _answer(context: Context, detector: Detector, frame: Command) -> dict[str, Any]:
    if not context.workspaces.temporary:
        return _look(context, detector, frame)
    seats, viewer, started = server().live_seats, context.session.id, time.monotonic()
    if not seats.take(viewer, started):
        message = "The live view is full. You will get a turn within a few minutes."
        return {"faces": (), "message": message, "pause": _WAITING_SECONDS}
    if pause := seats.pause(viewer, started):
        return {"pause": pause}
    answer = _look(context, detector, frame)
    seats.charge(viewer, started, now := time.monotonic())
    return answer | {"pause": seats.pause(viewer, now)}


def _look(context: Context, detector: Detector, frame: Command) -> dict[str, Any]:
    lab, private = context.enrolled, context.session.private
    model = lab.dataset.key, lab.settings, frame["source"]
    if not private.tracking or private.tracking[0] != model:
        private.tracking = model, Tracker()
    image = DecodedPhoto(sent_jpeg(frame), _FRAME_SIDE**2)
    seen = private.tracking[1].see(lab.identifier, image, detector.detect_in_frame(image))
    faces = tuple(
        {
            "box": face_box(image.first_look, face.track.points_xy),
            "points": face.track.points_xy.round(1).tolist(),
            "label": _label(face, lab),
            "known": bool(face.track.name),
        }
        for face in seen
    )
    return {"faces": faces, "method": _method_at_work(context, seen[0], frame) if seen else None}


def _label(face: SeenFace, lab: Lab) -> str:
    if not lab.identifier.threshold.tells_strangers:
        return f"{face.track.guess}?"
    is_unclear = face.answer.verdict is Verdict.UNCLEAR
    return face.track.name or ("Too unclear" if is_unclear else "Unknown")


def _method_at_work(context: Context, face: SeenFace, frame: Command) -> dict[str, Any]:
    lab = context.enrolled
    aligned, rebuilt = face.query.face(lab.crops.cropper()), None
    if _eigenface_count(lab):
        space = lab.eigenspace
        features = space.model.features(aligned[None])[0]
        rebuilt = picture_uri(insights.rebuilt_faces(space.spectrum, features, [frame["k"]])[0])
    nearest = {match.person: match for match in reversed(face.answer.matches)}
    best = sorted(nearest.values(), key=face.answer.matches.index)[:_MATCHES_SHOWN]
    photos = lab.dataset.pick(lab.dataset.train[[match.index for match in best]])
    pictures = thumbnail_uris(context.workspace, photos, close=lab.dataset.aligned)
    return {
        "aligned": picture_uri(aligned),
        "size": f"{aligned.shape[1]}×{aligned.shape[0]}",
        "rebuilt": rebuilt,
        "matches": [
            {"picture": uri, "person": match.person, "distance": f"{match.distance:.4g}"}
            for match, uri in zip(best, pictures, strict=True)
        ],
    }


def _add(context: Context, detector: Detector, command: Command) -> None:
    """Store the head alone, since others in the frame have not been asked."""
    if not command["name"].strip():
        raise FacerecError("Type a name first.")
    frame = DecodedPhoto(sent_jpeg(command), _FRAME_SIDE**2)
    points_xy: Array = np.array(sent_points(command))
    head = head_alone(frame.first_look, points_xy, detector.detect(frame, bystanders=True))
    file = "live.jpg", encode(head.pixels, "JPEG")
    store_photos(context, command["name"], [file], as_points(head.from_photo(points_xy), 2))
