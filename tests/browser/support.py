import numpy as np

from facerec.workspace.folder import WorkspaceFolder
from tests.browser.driver import wait_until


def uploads(files):
    return [
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        for name, content in files.items()
    ]


def stored(server):
    """The photos in the workspace that the owner opened last, by path."""
    workspace = WorkspaceFolder(server.home / "workspaces").last_opened()
    return {photo.path: photo for photo in workspace.collection().photos}


def assert_stored_points(server, path, expected, within):
    def matches():
        points = stored(server)[path].given
        return points and abs(np.array(points) - expected).max() <= within

    wait_until(matches, 10)


def downloaded(tab, button):
    with tab.page.expect_download() as download:
        tab.button(button).click()
    return download.value.path()
