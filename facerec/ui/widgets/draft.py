"""Five points in the making, and what each gesture on the canvas does to them."""

import math
from dataclasses import dataclass, field

import numpy as np

from facerec.alignment.affine import on_one_line
from facerec.alignment.detector import face_size
from facerec.photos.photo import Points, as_points

XY = tuple[float, float]
Stroke = tuple[XY, XY]  # where the pointer went down and came up, in photo pixels
DRAG_PX, GRAB_PX = 5, 16  # on the screen


@dataclass
class Draft:
    """saved: the stored points that this draft last agreed with.

    active: the point that nudges move.  picked: whether the next click moves it too.
    """

    size_xy: tuple[int, int]
    saved: Points | None = None
    points: Points = ()
    active: int | None = None
    picked: bool = False
    hint: str = ""
    zoom_box: tuple[XY, XY] | None = None
    # The canvas keeps its ink until `sheet` changes. Strokes are counted per sheet, so a message
    # that arrives late or twice is still applied exactly once.
    canvas: str = ""
    sheet: int = 0
    _strokes_done: dict[int, list[Stroke]] = field(default_factory=dict)
    _history: list[Points] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return len(self.points) == 5

    @property
    def usable(self) -> bool:
        return self.complete and not on_one_line(self.points)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def follow(self, saved: Points | None) -> None:
        """Take over points that changed elsewhere: in another tab, or from the detector."""
        if saved != self.saved:
            self.saved = saved
            self.replace(saved or ())

    def read_strokes(self, sheet: int, strokes: list[Stroke], scale: float) -> None:
        """`strokes` is all the ink on a sheet, at `scale` screen pixels per photo pixel."""
        done = self._strokes_done.get(sheet, [])
        if strokes[: len(done)] == done:
            for stroke in strokes[len(done) :]:
                self._apply(*stroke, scale)
        elif sheet == self.sheet:  # the canvas's own toolbar has undone, moved or deleted ink
            if strokes == done[: len(strokes)]:
                for _ in done[len(strokes) :]:
                    self.undo()
            self.wipe()
        self._strokes_done[sheet] = strokes

    def _apply(self, start: XY, end: XY, scale: float) -> None:
        gaps = [math.dist(start, point) * scale for point in self.points]
        grabbed = int(np.argmin(gaps)) if gaps and min(gaps) <= GRAB_PX else None
        self.hint = ""
        if grabbed is not None and math.dist(start, end) * scale > DRAG_PX:
            self.move(grabbed, end)
        elif not self.complete:
            self.active = len(self.points)
            self._remember((*self.points, self._inside(start)))
            if self.complete:  # not sooner: wiping drops clicks that are still on their way
                self.wipe()
        elif self.picked and self.active is not None and grabbed in (None, self.active):
            self.move(self.active, end)
        elif grabbed is not None:
            self.pick(grabbed)
        else:
            self.hint = "All five points are placed. To move one, drag it, or pick it and click."
            self.wipe()

    def pick(self, index: int) -> None:
        self.active, self.picked = index, True
        self.wipe()

    def move(self, index: int, xy: XY) -> None:
        self.replace((*self.points[:index], self._inside(xy), *self.points[index + 1 :]))
        self.active = index

    def nudge(self, dx: float, dy: float) -> None:
        if self.active is not None:
            x, y = self.points[self.active]
            self.move(self.active, (x + dx, y + dy))

    def replace(self, points: Points) -> None:
        self._remember(points)
        self.active = None
        self.wipe()

    def undo(self) -> None:
        if self._history:
            self.points = self._history.pop()
            self.active, self.picked = None, False
            self.wipe()

    def wipe(self) -> None:
        self.sheet += 1

    def zoom_in(self, around: Points | None) -> None:
        """To the face; before there is one, to the first points or the middle."""
        size = np.array(self.size_xy)
        known = np.array(self.points if self.complete else around or self.points or [size / 2])
        reach = max(face_size(known), 12) if len(known) == 5 else size.max() / 6
        low, high = as_points([known.mean(axis=0) - reach, known.mean(axis=0) + reach])
        self.zoom_box = low, high

    def _remember(self, points: Points) -> None:
        self._history.append(self.points)
        self.points, self.picked = points, False

    def _inside(self, xy: XY) -> XY:
        return as_points([np.clip(xy, 0, np.array(self.size_xy) - 1)], decimals=2)[0]
