"""Keep a folder of named workspaces that belong to the owner or to one visitor."""

import dataclasses
import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from facerec._support.cache import Cache, Memo
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS, Limits
from facerec.photos.names.spelling import clean_name, unused_name
from facerec.photos.photo import natural_key
from facerec.workspace.rights import Right
from facerec.workspace.store import Workspace

FIRST_NAME = "My photos"
_FIRST_ID = "first"
_MAX_VISITOR_WORKSPACES = 8
_naming = threading.RLock()


@dataclass(frozen=True)
class WorkspaceFolder:
    """This is the owner's or one visitor's folder of workspaces.

    first: what the first workspace starts as. Nothing is written until something changes.
    """

    folder: Path
    first: Path | None = None
    cache: Cache = field(default_factory=Cache)
    limits: Limits = OWNER_LIMITS
    temporary: bool = False
    classes: Mapping[str, Workspace] = field(default_factory=dict)  # kept elsewhere, by their ids

    def open(self, workspace_id: str) -> Workspace:
        if workspace_id in self.classes:
            return self.classes[workspace_id]
        path = self.folder / f"{workspace_id}.sqlite"
        starts_as = self.first if workspace_id == _FIRST_ID else None
        return Workspace(path, starts_as, Memo(self.cache, str(path)))

    def __iter__(self) -> Iterator[Workspace]:
        stored = sorted(path.stem for path in self.folder.glob("*.sqlite"))
        opened = map(self.open, dict.fromkeys([*stored, _FIRST_ID, *self.classes]))
        return (workspace for workspace in opened if workspace.exists)

    def names(self) -> dict[str, str]:
        """Give a distinct name for each id, in natural order.

        Unreadable workspaces are listed too.
        """
        names: dict[str, str] = {}
        for workspace in self:
            try:
                name = workspace.name()
            except FacerecError:
                name = f"Unreadable ({workspace.path.name})"
            names[workspace.id] = unused_name(name, names.values())
        return dict(sorted(names.items(), key=lambda item: natural_key(item[1])))

    def create(self, name: str, copy_of: Path | None = None) -> Workspace:
        """Create a workspace. A name that is taken gets a number."""
        with _naming:
            taken = self.names().values()
            if self.temporary and len(taken) >= _MAX_VISITOR_WORKSPACES:
                raise FacerecError(
                    f"The limit here is {_MAX_VISITOR_WORKSPACES} workspaces. Delete one."
                )
            name, workspace = unused_name(clean_name(name), taken), self.open(secrets.token_hex(8))
            if copy_of:
                dataclasses.replace(workspace, starts_as=copy_of).rename(name)
            else:
                Workspace.create(workspace.path, name)
            return workspace

    def rename(self, workspace: Workspace, name: str) -> None:
        with _naming:
            others = {other for key, other in self.names().items() if key != workspace.id}
            if clean_name(name) in others:
                raise FacerecError("Another workspace has that name already.")
            workspace.rename(name)

    def open_sample(self, sample: str, starter: Path) -> Workspace:
        """Open the sample that is here and unchanged, or else a new copy of `starter`."""
        with _naming:
            for workspace in self:
                with suppress(FacerecError):
                    if workspace.details().sample == sample and _same_faces(workspace, starter):
                        return workspace
            return self.create(Workspace(starter).name(), copy_of=starter)

    def room(self, workspace: Workspace | None) -> Limits:
        """Give what may still be added. A visitor's limit covers all their workspaces together."""
        photos, size = self.limits.photos, self.limits.total_bytes
        if self.temporary and self.first:  # the starting gallery is free
            free_photos, free_size = Workspace(self.first).usage()
            photos, size = photos + free_photos, size + free_size
        for counted in self if self.temporary else filter(None, [workspace]):
            used_photos, used_size = (
                counted.usage() if counted.allows(Right.WHOLE_PHOTOS) else (0, 0)
            )
            photos, size = photos - used_photos, size - used_size
        return dataclasses.replace(self.limits, photos=max(0, photos), total_bytes=max(0, size))

    def last_opened(self) -> Workspace:
        """Give the workspace that was opened last, or any other, or a fresh one if none is left."""
        with _naming:
            present = {workspace.id: workspace for workspace in self}
            with suppress(OSError, ValueError, KeyError):
                return present[(self.folder / "last-opened").read_text()]
            likeliest = *self.classes, _FIRST_ID, *present
            fallback = next((present[key] for key in likeliest if key in present), None)
            name = Workspace(self.first).name() if self.first else FIRST_NAME
            return fallback or self.create(name, self.first)

    def remember_opened(self, workspace: Workspace) -> None:
        with suppress(OSError):
            (self.folder / "last-opened").write_text(workspace.id)


def _same_faces(workspace: Workspace, other: Path) -> bool:
    """Tell whether two workspaces hold the same faces.

    Format 1 still called a changed one sample.
    """
    first, second = (
        [(photo.digest, photo.person, photo.given) for photo in opened.collection().photos]
        for opened in (workspace, Workspace(other))
    )
    return first == second
