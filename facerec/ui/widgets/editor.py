"""The landmark editor.

The canvas is in free-drawing mode and serves as the pointer: a click leaves a dot at once and a
drag a trail, with no toolbar toggle. The numbered markers are drawn into its background, which
can change without disturbing clicks that are still arriving.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st
from streamlit_drawable_canvas import st_canvas

from facerec._support.wording import sentence
from facerec.alignment.cropper import Cropper
from facerec.alignment.crops import cut_patches
from facerec.alignment.landmarks import POINT_NAMES
from facerec.alignment.review import geometry_doubts
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.photo import Points, as_points
from facerec.photos.point_file import check_inside, parse_points
from facerec.photos.region import Region
from facerec.ui.components import component
from facerec.ui.state.context import Context
from facerec.ui.widgets.draft import Draft, Stroke
from facerec.ui.widgets.pictures import diagram_uri, picture_uri, with_markers

CANVAS_MOST = 560, 480
_SHORT_NAMES = "Eye L", "Eye R", "Nose", "Mouth L", "Mouth R"
_NUDGES = {"Left": (-1, 0), "Up": (0, -1), "Down": (0, 1), "Right": (1, 0)}


class Editor:
    """subject: names the photo; no gesture made on one subject can reach another.

    save: called with the points after every change that leaves five usable ones.
    """

    def __init__(
        self,
        context: Context,
        subject: str,
        picture: DecodedPhoto,
        saved: Points | None,
        save: Callable[[Points], None],
    ) -> None:
        self._visit, self._subject, self._picture, self._save = context, subject, picture, save
        fresh = Draft((picture.width, picture.height), saved, saved or ())
        self.draft: Draft = context.session.drafts.setdefault(subject, fresh)
        self.draft.follow(saved)

    def show(self, cropper: Cropper) -> None:
        photo, beside = st.columns([3, 2], gap="medium")
        with photo:
            self._show_prompt()
            self._show_canvas()
        with beside:
            self._show_preview(cropper)
            self._show_controls()

    def _edit(self, change: Callable[..., None], *arguments: Any) -> Callable[[], None]:
        """A callback that changes the draft and saves it."""

        def change_and_save() -> None:
            change(*arguments)
            if self.draft.usable and self.draft.points != self.draft.saved:
                self._save(self.draft.points)
                self.draft.saved = self.draft.points

        return self._visit.action(change_and_save)

    def _show_prompt(self) -> None:
        draft = self.draft
        point = len(draft.points) if not draft.complete else draft.active if draft.picked else None
        if point is None:
            text = draft.hint or "Drag a marker to move it, or pick one and click its new place."
        else:
            text = f"Click point {point + 1} of 5: <b>the {POINT_NAMES[point]}</b>"
        st.html(
            '<div style="display:flex;gap:12px;align-items:center;height:56px">'
            f'<img src="{diagram_uri(point)}" alt="" height="56"><span>{text}</span></div>'
        )

    def _show_canvas(self) -> None:
        width = (st.session_state.get("ruler") or {}).get("width")
        data = {"width": width, "most": CANVAS_MOST[0]}
        component("ruler")(key="ruler", data=data, on_width_change=lambda: None, height=0)
        if not isinstance(width, int):
            return
        view, draft = self._view(min(width, CANVAS_MOST[0])), self.draft
        key = f"canvas {self._subject} {view.origin_xy} {view.size_xy} {view.scale_xy}"

        def read_canvas() -> None:
            objects = st.session_state[key]["drawing"]["raw"]["objects"]
            sheet = next((o["left"] for o in objects if o["type"] == "Rect"), -1)
            strokes = [_stroke(o, view) for o in objects if o["type"] == "Path"]
            draft.read_strokes(int(sheet), strokes, view.scale_xy[0])

        if draft.canvas != key:  # a new canvas starts without ink
            draft.canvas = key
            draft.wipe()
        markers = with_markers(view, np.array(draft.points).reshape(-1, 2), draft.active)
        sheet_number = {"type": "Rect", "left": draft.sheet, "top": -9, "visible": False}
        st_canvas(
            stroke_width=5,
            stroke_color="#ffffff",
            background_image=picture_uri(markers, "JPEG"),
            width=view.size_xy[0],
            height=view.size_xy[1],
            initial_drawing={"objects": [sheet_number]},
            key=key,
            on_change=self._edit(read_canvas),
        )

    def _view(self, width: int) -> Region:
        picture, draft = self._picture, self.draft
        if not self._visit.session.zoomed:
            draft.zoom_box = None
        elif draft.zoom_box is None:
            draft.zoom_in(draft.saved)
        size = np.array([picture.width, picture.height])
        low, high = np.array(draft.zoom_box or ((0, 0), size - 1)).clip(0, size - 1)
        room = np.array([width, CANVAS_MOST[1]])
        part = picture.at(float((room / (high - low + 1)).min())).cut(low, high)
        return part.rescaled(float((room * part.scale_xy / part.size_xy).min()))

    def _show_preview(self, cropper: Cropper) -> None:
        draft, face = self.draft, ""
        status = f"{len(draft.points)} of 5 points placed."
        if draft.saved:
            status += " The earlier points stay until all five are in."
        if draft.usable:
            patches = cut_patches(self._picture, [cropper.patch("", draft.points)])
            aligned = picture_uri(cropper.faces(list(patches), list(patches.values()))[0])
            face = f'<img src="{aligned}" alt="Aligned face" width="192" style="border-radius:6px">'
            status = "The aligned 64×64 face, enlarged."
        st.html(
            f'<div style="width:192px;height:192px;border-radius:6px;background:#8882">{face}</div>'
        )
        doubt = geometry_doubts(np.array([draft.points]))[0] if draft.complete else None
        if draft.complete and not draft.usable:
            st.warning("The points lie on one line, so they cannot align a face. Move one or undo.")
        elif doubt:
            st.warning(f"Check the points. {sentence(doubt)}")
        else:
            st.caption(status)

    def _show_controls(self) -> None:
        draft, edit = self.draft, self._edit
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Undo", on_click=edit(draft.undo), disabled=not draft.can_undo, shortcut="U")
            st.button("Start again", on_click=edit(draft.replace, ()), disabled=not draft.points)
            # A button, because shortcuts are dead while a toggle has the focus.
            zoom = "Zoom out" if self._visit.session.zoomed else "Zoom to the face"
            st.button(zoom, key="zoom", shortcut="Z", on_click=self._switch_zoom)
        st.caption("Pick a point with the keys 1 to 5. The arrow keys nudge it by a pixel.")
        with st.container(horizontal=True, gap="xsmall"):
            for index, name in enumerate(POINT_NAMES):
                st.button(
                    _SHORT_NAMES[index],
                    key=f"pick {index + 1}",
                    help=sentence(f"pick the {name}"),
                    type="primary" if index == draft.active else "secondary",
                    shortcut=str(index + 1),
                    size="small",
                    disabled=not draft.complete,
                    on_click=edit(draft.pick, index),
                )
        with st.container(horizontal=True, gap="xsmall"):
            for direction, step in _NUDGES.items():
                st.button(
                    direction,
                    key=f"nudge {direction}",
                    shortcut=direction,
                    size="small",
                    disabled=draft.active is None,
                    on_click=edit(draft.nudge, *step),
                )
        with st.expander("Type the coordinates"):
            key = f"typed {self._subject} {draft.points}"
            written = "\n".join(f"{x:g} {y:g}" for x, y in draft.points)
            with st.form("typed points", border=False):
                st.text_area(
                    "x and y in the photo's pixels, a line for each point", written, 150, key=key
                )
                st.form_submit_button("Use these", on_click=edit(self._use_typed, key))

    def _switch_zoom(self) -> None:
        self._visit.session.zoomed = not self._visit.session.zoomed

    def _use_typed(self, key: str) -> None:
        points_xy = parse_points(st.session_state[key])
        check_inside(points_xy, self._picture.width, self._picture.height)
        self.draft.replace(as_points(points_xy))


def _stroke(path: dict[str, Any], view: Region) -> Stroke:
    """A Fabric path's commands hold canvas coordinates, counted from the canvas's corner."""
    ends = np.array([path["path"][0][-2:], path["path"][-1][-2:]], dtype=float)
    start, end = as_points(view.to_photo(ends - 0.5), decimals=2)
    return start, end
