"""List the files to import, within the limits. None is read before it is needed."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from facerec._support.threads import Progress, no_progress
from facerec.errors import FacerecError
from facerec.limits import Limits, byte_size
from facerec.photos.photo import Skipped, natural_key

_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.[^/]|(thumbs\.db|desktop\.ini|icon\r|(readme|licen[cs]e)(\.(txt|md|rst))?)$)",
    re.IGNORECASE,
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
MAX_PATH_CHARACTERS, MAX_FOLDER_DEPTH = 1024, 32
TOO_DEEP = f"it lies more than {MAX_FOLDER_DEPTH} folders deep"


@dataclass(frozen=True)
class Hints:
    """This is what the user says where files do not.

    people: the key of a reading of the paths.  zip_encoding: of names in zips that do not state
    theirs.  shape: (height, width) of faces that are stored as rows of numbers.
    face_arrays, label_arrays: the names of the arrays that hold the faces, and that name them.
    """

    people: str | None = None
    zip_encoding: str | None = None
    shape: tuple[int, int] | None = None
    face_arrays: Sequence[str] = ()
    label_arrays: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # only ever a label
    size: int
    _read: Callable[[], bytes]
    modified: float | None = None  # in seconds since 1970

    def read(self) -> bytes:
        try:
            return self._read()
        except FacerecError:
            raise
        except Exception as error:  # the file system and each of zip's codecs have their own
            cause = getattr(error, "strerror", None) or error
            raise FacerecError(f"it cannot be read ({cause})") from error


@dataclass
class Listing:
    """This lists the files of one import.

    name: of the folder or the lone archive that holds it all.  labels: path -> person.
    questions: by the hint that would settle it, each thing that had to be guessed or left.
    choices: for some of those hints, the values to choose from.
    notes: what the user should know of how the files were read.
    """

    limits: Limits
    hints: Hints = field(default_factory=Hints)
    progress: Progress = no_progress
    name: str = ""
    is_archive: bool = False
    labels: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    choices: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    _total_bytes: int = 0

    def add(
        self,
        path: str,
        size: int,
        read: Callable[[], bytes],
        modified: float | None = None,
        person: str | None = None,
    ) -> None:
        path = clean_path(path)
        if _CLUTTER.search(path):
            return
        if path.count("/") > MAX_FOLDER_DEPTH:
            self.skip(path, TOO_DEEP)
            return
        if size > self.limits.file_bytes:
            self.skip(path, f"it is over the limit of {byte_size(self.limits.file_bytes)} a file")
            return
        self.files.append(SourceFile(path, size, read, modified))
        if person is not None:
            self.labels[path] = person
        self.count(size)

    def count(self, size: int) -> None:
        """Count so many bytes towards the limits."""
        self._total_bytes += size
        self.require_room(0, 0)

    def require_room(self, files: int, size: int) -> None:
        """Refuse the import if so many more files and bytes would take it over a limit."""
        if len(self.files) + len(self.skipped) + files > self.limits.files:
            raise FacerecError(f"Too many files: the limit is {self.limits.photos:,} photos.")
        if self._total_bytes + size > self.limits.total_bytes:
            limit = byte_size(self.limits.total_bytes)
            raise FacerecError(f"These files come to more than the limit of {limit}.")

    def tick(self) -> None:
        """Show that the work goes on, and let whoever waits for it stop it."""
        self.progress("Reading the files", 0, 0)

    def skip(self, path: str, reason: str) -> None:
        if not _CLUTTER.search(clean_path(path)):
            self.skipped.append(Skipped(clean_path(path), reason))

    def finished(self) -> "Listing":
        self.files.sort(key=lambda file: (natural_key(file.path), file.path))
        return self


def clean_path(path: str) -> str:
    """Give a path as relative, with forward slashes and composed. An overlong one keeps its end."""
    # Bytes that are no UTF-8 are taken as Latin-1, so that Zoë and Zoé stay two people.
    ending = _STRAY_BYTE.sub(lambda byte: chr(ord(byte[0]) - 0xDC00), path[-MAX_PATH_CHARACTERS:])
    text = unicodedata.normalize("NFC", ending.encode(errors="replace").decode())
    return "/".join(
        part for part in text.replace("\\", "/").split("/") if part not in ("", ".", "..")
    )
