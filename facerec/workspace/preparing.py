"""Bring a workspace's stored photos up to what its settings need: faces found and picked."""

from collections.abc import Sequence
from functools import partial

from facerec._support.threads import Progress
from facerec.faces.detector import find_detector
from facerec.faces.points import Align, awaiting_detection, detect_faces
from facerec.loading.bystanders import picked_faces
from facerec.loading.expected_method import needs_points, recipes_for, recipes_for_the_app
from facerec.photos.photo import Photo
from facerec.workspace import edits
from facerec.workspace.store import Workspace


def lacking_points(workspace: Workspace, align: Align | None = None) -> list[Photo]:
    """Give the photos that the detector has yet to see, under this alignment or the stored one."""
    settings = workspace.details().settings
    return awaiting_detection(
        workspace.collection(), align or settings.align, needs_points(settings)
    )


def is_prepared(workspace: Workspace) -> bool:
    return not ((lacking_points(workspace) and find_detector()) or _picked_faces(workspace))


def prepare(workspace: Workspace, progress: Progress) -> None:
    while (waiting := lacking_points(workspace)) and find_detector():
        find_faces(waiting, workspace, progress)
    if picked := _picked_faces(workspace):
        edits.save_picked_faces(workspace, picked)


def find_faces(photos: Sequence[Photo], workspace: Workspace, progress: Progress) -> None:
    """Look for faces in these photos, and save what is found as it comes."""
    if detector := find_detector():
        recipes = [*recipes_for(workspace.details().settings), *recipes_for_the_app()]
        for batch in detect_faces(workspace, photos, detector, recipes, progress):
            edits.save_detections(workspace, batch)


def _picked_faces(workspace: Workspace) -> list[Photo]:
    collection = workspace.collection()
    pick = partial(picked_faces, workspace, collection)
    return workspace.memo.get("picked faces", collection.key, pick)
