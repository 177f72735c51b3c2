"""Open one of the app's stored workspaces from Python."""

from facerec.errors import FacerecError
from facerec.home import home
from facerec.lab.lab import Lab
from facerec.workspace.folder import WorkspaceFolder


def open_workspace(name: str) -> Lab:
    """Give a lab on its photos as they are now, under its settings."""
    workspaces = WorkspaceFolder(home() / "workspaces")
    ids = {own: key for key, own in workspaces.names().items()}
    if name not in ids:
        there = f"There are: {', '.join(ids)}." if ids else f"There is none in {workspaces.folder}."
        raise FacerecError(f"No workspace is called {name!r}. {there}")
    return workspaces.open(ids[name]).lab()
