"""Show the landmark editor, and take the points that it sends back."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from facerec._support.wording import sentence
from facerec.alignment.affine import on_one_line
from facerec.alignment.landmarks import POINT_NAMES
from facerec.alignment.plausibility import why_no_face
from facerec.errors import FacerecError, OutOfDateError
from facerec.faces.cropper import Cropper
from facerec.photos.annotations.point_file import check_inside, parse_points
from facerec.photos.photo import Points, as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.photos.pictures.region import Region
from facerec.ui.components import Command
from facerec.ui.state.context import Context
from facerec.ui.widgets import canvas
from facerec.ui.widgets.basic import plain
from facerec.ui.widgets.commands import commanding
from facerec.ui.widgets.pictures import POINT_COLOURS, diagram_uri, picture_uri

_VIEW_SIDE = 1000
_DIAGRAMS = tuple(diagram_uri(point) for point in (*range(5), None))


@dataclass(frozen=True)
class Subject:
    """This is the photo in the editor. Its id goes with every gesture, so none reaches another.

    face: where to zoom while there are no points.
    """

    id: int
    digest: str
    image: DecodedPhoto
    points: Points | None
    face: Points | None = None


def show_editor(
    context: Context,
    key: str,
    subject: Subject,
    cropper: Cropper,
    save: Callable[[int, Points, Collection[int]], None],
    navigate: Callable[[Command], None] | None = None,
) -> None:
    """Show the editor. `save` gets a subject's id, its five points, and which of them changed."""
    private, name, points = (
        context.session.private,
        f"{key} {subject.id} {subject.digest}",
        subject.points,
    )

    def is_reported(command: Command) -> bool:
        return None not in _with_clicked_points(command, key)["points"]

    def handle(command: Command) -> None:
        command = _with_clicked_points(command, key)
        if command["kind"] == "zoom":
            private.zoom = f"{key} {command['subject']}", command["box"]
        elif command["kind"] == "points":
            private.refusal = ""
            try:
                save(command["subject"], sent_points(command), command["changed"])
            except OutOfDateError:
                raise
            except FacerecError as problem:
                private.refusal = f"Not saved. {problem}"
        elif navigate:
            navigate(command)

    views = [subject.image.overview(_VIEW_SIDE)]
    if private.zoom and private.zoom[0] == f"{key} {subject.id}" and views[0].scale_xy[0] < 1:
        views.append(_close_view(subject.image, np.array(private.zoom[1])))
    usable = points and not on_one_line(points)
    doubt = why_no_face(points) if points else None
    data = {
        "name": name,
        "subject": subject.id,
        "size": (subject.image.width, subject.image.height),
        "views": list(map(_described, views)),
        "points": points,
        "face": subject.face,
        "aligned": picture_uri(cropper.face(subject.image, points)) if usable else None,
        "doubt": doubt and f"Check the points. {sentence(doubt)}",
        "refusal": private.refusal,
        "navigation": bool(navigate),
        "names": POINT_NAMES,
        "colours": POINT_COLOURS,
        "diagrams": _DIAGRAMS,
        "canvas": canvas.ABOUT_THE_CANVAS,
        "clicks": canvas.clicks_on(key),
    }
    with canvas.frame(key):
        canvas.show_canvas(key)
        commanding("editor", key, data, handle, is_reported)
    _offer_typing(name, subject, save)


def _with_clicked_points(command: Command, key: str) -> Command:
    """Fill in the points that were clicked, from the canvas. One that it has yet to report is None.

    For such a point, the editor only says which click it means, and what the canvas showed then.
    """

    def placed(point: Any) -> Any:
        if not isinstance(point, dict):
            return point
        click = canvas.reported_click(canvas.clicks_on(key), point["near"])
        return click and canvas.in_photo(click, point["view"], point["size"])

    return command | {"points": [placed(point) for point in command.get("points") or ()]}


def sent_points(command: Command) -> Points:
    points_xy = np.array(command["points"], dtype=float)
    if points_xy.shape != (5, 2) or not (abs(points_xy) < 1e6).all():
        raise FacerecError("Five points are needed.")
    return as_points(points_xy)


def _close_view(image: DecodedPhoto, box: np.ndarray) -> Region:
    scale = _VIEW_SIDE / max(box[2], 1)
    return image.at(scale).cut(box[:2] - 1, box[:2] + box[2:]).reduced(scale)


def _described(view: Region) -> dict[str, Any]:
    size = np.divide(view.size_xy, view.scale_xy).tolist()
    return {"uri": picture_uri(view.pixels, "JPEG"), "box": [*view.origin_xy, *size]}


def _offer_typing(
    name: str, subject: Subject, save: Callable[[int, Points, Collection[int]], None]
) -> None:
    key, problem_key = f"typed {name} {subject.points}", f"problem of typed {name}"

    def use_typed() -> None:
        try:
            points_xy = parse_points(st.session_state[key])
            check_inside(points_xy, subject.image.width, subject.image.height, slack=0)
            save(subject.id, as_points(points_xy), range(5))
        except FacerecError as problem:
            st.session_state[problem_key] = sentence(str(problem))

    with st.expander("Type the coordinates"), st.form(f"typing {name}", border=False):
        written = "\n".join(f"{x:g} {y:g}" for x, y in subject.points or ())
        st.text_area("x and y in the photo's pixels, a line for each point", written, 150, key=key)
        st.form_submit_button("Use these", on_click=use_typed)
        if problem := st.session_state.pop(problem_key, None):
            st.error(plain(problem), icon=":material/error:")
