"""Choose the method that runs: the one asked for, or for "auto" the best that can."""

from typing import NamedTuple

import numpy as np

from facerec.errors import FacerecError
from facerec.faces.detector import face_size
from facerec.loading.expected_method import known_obstacle, methods_asked_for
from facerec.methods import AUTO
from facerec.methods.recogniser import Recogniser
from facerec.settings import Settings
from facerec.training.dataset_crops import DatasetCrops

_SMALLEST_FACE_PX = 36  # in a smaller ready-made crop, points cannot be placed well enough


class MethodChoice(NamedTuple):
    """This is the method that runs, with the reason if the user did not choose it."""

    name: str
    reason: str = ""


def choose_method(settings: Settings, faces: DatasetCrops) -> MethodChoice:
    passed_over: list[str] = []
    for name in methods_asked_for(settings):
        method = settings.method_class(name)
        obstacle = known_obstacle(method, settings) or _obstacle_in_photos(method, faces)
        if not obstacle:
            best = (
                "you gave its file" if settings.model else "it is the most accurate that there is"
            )
            reason = passed_over[0] if passed_over else best
            chosen = f"{method.title} is used, as {reason}."
            return MethodChoice(name, chosen if settings.method == AUTO else "")
        passed_over.append(obstacle)
    if method.asset and not (method.asset.find() or method.asset.obstacle):
        raise FacerecError(
            f"{method.title} cannot run, as {method.asset.title} is missing. {method.asset.advice}."
        )
    raise FacerecError(f"{method.title} cannot run, as {passed_over[-1]}.")


def _obstacle_in_photos(method: type[Recogniser], faces: DatasetCrops) -> str | None:
    if not (method.crop.needs_points and faces.typical):
        return None
    points = faces.typical.points
    if points is None or face_size(np.array(points)) < _SMALLEST_FACE_PX:
        return f"the {method.title} needs points, which cannot be found in these crops"
    return None
