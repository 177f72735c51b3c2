"""A folder of named workspaces that belong to one owner or one visitor."""

import dataclasses
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from facerec._support.cache import Cache, Memo
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS, Limits
from facerec.photos.naming import clean_name
from facerec.photos.photo import natural_key
from facerec.workspace.database import storage_errors
from facerec.workspace.store import Workspace

FIRST_NAME = "My photos"
_FIRST_ID = "first"
_MAX_VISITOR_WORKSPACES = 8


@dataclass(frozen=True)
class WorkspaceFolder:
    """first: what the first workspace starts as. Nothing is written until something changes."""

    folder: Path
    first: Path
    cache: Cache = field(default_factory=Cache)
    limits: Limits = OWNER_LIMITS
    temporary: bool = False

    def open(self, workspace_id: str) -> Workspace:
        path = self.folder / f"{workspace_id}.sqlite"
        starts_as = self.first if workspace_id == _FIRST_ID else None
        return Workspace(path, starts_as, Memo(self.cache, str(path)))

    def names(self) -> dict[str, str]:
        """id -> name, in natural order. An unreadable one is listed, and says why when opened."""
        names = {}
        for workspace_id in {_FIRST_ID, *(path.stem for path in self.folder.glob("*.sqlite"))}:
            try:
                names[workspace_id] = self.open(workspace_id).details().name
            except FacerecError:
                names[workspace_id] = f"Cannot be opened ({workspace_id})"
        return dict(sorted(names.items(), key=lambda item: (natural_key(item[1]), item[0])))

    def create(self, name: str, copy_of: Path | None = None) -> Workspace:
        """A name that is taken gets a number."""
        taken = set(self.names().values())
        if self.temporary and len(taken) >= _MAX_VISITOR_WORKSPACES:
            raise FacerecError(
                f"The limit here is {_MAX_VISITOR_WORKSPACES} workspaces. Delete one."
            )
        name = clean_name(name)
        numbered = (f"{name[:90]} ({number})" for number in range(2, len(taken) + 3))
        name = next(option for option in (name, *numbered) if option not in taken)
        workspace = self.open(secrets.token_hex(8))
        if copy_of:
            dataclasses.replace(workspace, starts_as=copy_of).rename(name)
        else:
            Workspace.create(workspace.path, name)
        return workspace

    def rename(self, workspace: Workspace, name: str) -> None:
        others = {other for key, other in self.names().items() if key != workspace.id}
        if clean_name(name) in others:
            raise FacerecError("Another workspace has that name already.")
        workspace.rename(name)

    def find_sample(self, sample: str) -> Workspace | None:
        for workspace in map(self.open, self.names()):
            with suppress(FacerecError):
                if workspace.details().sample == sample and workspace.usage()[0]:
                    return workspace
        return None

    def delete(self, workspace: Workspace) -> None:
        with storage_errors():
            for path in self.folder.glob(f"{workspace.path.name}*"):  # with any journal
                path.unlink()
        self.cache.forget(workspace.memo.owner)

    def room(self, workspace: Workspace | None) -> Limits:
        """What may still be added. A visitor's limit covers all their workspaces together."""
        if self.temporary:
            counted = [self.open(workspace_id).usage() for workspace_id in self.names()]
            free_photos, free_bytes = Workspace(self.first).usage()
        else:
            counted, free_photos, free_bytes = [workspace.usage()] if workspace else [], 0, 0
        return dataclasses.replace(
            self.limits,
            photos=max(0, self.limits.photos + free_photos - sum(photos for photos, _ in counted)),
            total_bytes=max(
                0, self.limits.total_bytes + free_bytes - sum(size for _, size in counted)
            ),
        )

    def last_opened(self) -> str:
        with suppress(OSError):
            workspace_id = (self.folder / "last-opened").read_text()
            if workspace_id in self.names():
                return workspace_id
        return _FIRST_ID

    def remember_opened(self, workspace_id: str) -> None:
        with suppress(OSError):
            (self.folder / "last-opened").write_text(workspace_id)
