"""Keep a note of each unfinished import, so that a restarted app can say what is missing."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from facerec._support.files import appearing_whole
from facerec.photos.photo import Photo
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.store import Workspace


@dataclass(frozen=True)
class Interrupted:
    """This is an import that the server's end cut short.

    missing: the paths that were not stored; None if it ended before the user added it.
    """

    note: Path
    label: str
    missing: tuple[str, ...] | None

    def dismiss(self) -> None:
        self.note.unlink(missing_ok=True)


def write_note(
    folder: Path, import_id: str, label: str, saving: tuple[Workspace, list[Photo]] | None
) -> None:
    """Note that an import is under way and, once it is being saved, what it should add where."""
    entry: dict[str, object] = {"label": label}
    if saving:
        entry |= {"workspace": saving[0].id, "files": {p.digest: p.path for p in saving[1]}}
    with appearing_whole(folder / f"{import_id}.import") as partial:
        partial.write_text(json.dumps(entry))


def remove_note(folder: Path, import_id: str) -> None:
    with suppress(OSError):
        (folder / f"{import_id}.import").unlink()


def interrupted(workspaces: WorkspaceFolder, running: Collection[str]) -> list[Interrupted]:
    found = []
    for note in sorted(workspaces.folder.glob("*.import")):
        if note.stem in running:
            continue
        with suppress(OSError, ValueError, KeyError):  # damaged, or its workspace is
            entry, missing = json.loads(note.read_bytes()), None
            if "files" in entry:
                workspace = workspaces.open(entry["workspace"])
                stored = (
                    {p.digest for p in workspace.collection().photos} if workspace.exists else None
                )
                missing = tuple(
                    path
                    for digest, path in entry["files"].items()
                    if stored is not None and digest not in stored
                )
            if missing == ():
                note.unlink()
            else:
                found.append(Interrupted(note, entry["label"], missing))
    return found
