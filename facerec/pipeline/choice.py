"""Which method runs: the chosen one, or for "auto" the best that can."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from facerec._support.threads import Progress, no_progress
from facerec.alignment.detector import face_size
from facerec.errors import FacerecError
from facerec.methods import AUTO, METHODS, method_class
from facerec.methods.recogniser import Recogniser
from facerec.settings import Align, Settings

if TYPE_CHECKING:
    from facerec.pipeline.faces import Faces

_SMALLEST_FACE_PX = 36  # in a smaller ready-made crop, points cannot be placed well enough


class MethodChoice(NamedTuple):
    """reason: one line, where the choice was not the user's."""

    name: str
    reason: str = ""


def expected_method(settings: Settings) -> type[Recogniser] | None:
    """The best that may run, as far as is known without the photos."""
    return next((m for m in _asked_for(settings) if not _known_obstacle(m, settings)), None)


def obtain_assets(settings: Settings, progress: Progress = no_progress) -> None:
    """Download what the best of the methods asked for needs, if that can be done."""
    method = _asked_for(settings)[0]
    if method.asset and settings.align is not Align.NONE:
        method.asset.obtain(download=True, progress=progress)


def choose_method(settings: Settings, faces: "Faces") -> MethodChoice:
    passed_over: list[str] = []
    for name in _names_asked_for(settings):
        method = method_class(name)
        obstacle = _known_obstacle(method, settings) or _obstacle_in_photos(method, faces)
        if not obstacle:
            reason = passed_over[0] if passed_over else "it is the most accurate that there is"
            chosen = f"{method.title} is used, as {reason}."
            return MethodChoice(name, chosen if settings.method == AUTO else "")
        passed_over.append(obstacle)
    advice = f" {method.asset.advice}." if method.asset and not method.asset.find() else ""
    raise FacerecError(
        f"{method.title} cannot run, as {passed_over[-1].partition(':')[0]}.{advice}"
    )


def _asked_for(settings: Settings) -> list[type[Recogniser]]:
    return [method_class(name) for name in _names_asked_for(settings)]


def _names_asked_for(settings: Settings) -> list[str]:
    if settings.method == AUTO:
        return [name for name in METHODS if method_class(name).automatic]
    return [settings.method]


def _known_obstacle(method: type[Recogniser], settings: Settings) -> str | None:
    if method.crop.needs_points and settings.align is Align.NONE:
        return f"the {method.title} needs alignment, which is switched off"
    if method.asset and not method.asset.find():
        return f"{method.asset.title} is missing: {method.without_it}"
    return None


def _obstacle_in_photos(method: type[Recogniser], faces: "Faces") -> str | None:
    if not (method.crop.needs_points and faces.typical):
        return None
    points = faces.typical.points
    if points is None or face_size(np.array(points)) < _SMALLEST_FACE_PX:
        return f"the {method.title} needs points, which cannot be found in these crops"
    return None
