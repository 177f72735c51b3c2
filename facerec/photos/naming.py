"""Work out who is in each photo, and on which side of the split, from its path."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from facerec.errors import FacerecError

MAX_NAME_LENGTH = 100
NAME_SOURCES = ("auto", "folders", "files")

_SPLIT_FOLDER = re.compile(r"(train|test)(?:ing)?(?:[ _-]?(?:set|data|images|photos))?", re.I)
_GENERAL_FOLDER = re.compile(
    r"(faces?|photos?|images?|imgs?|pictures?|pics|jpe?gs?|pngs?|data(set)?|raw|originals?|uploads?"
    r"|downloads?|camera( roll)?|dcim|new folder|points|pts|landmarks?|annotations?|labels|features"
    r"|coord(inate)?s|txt|day|session|batch)[ _-]?\d*|\d{3}(apple|canon|nikon|andro|msdcf|media)",
    re.I,
)
_PICTURE_ENDING = re.compile(
    r"\.(jpe?g|jfif|jp2|png|hei[cf]|avif|webp|tiff?|bmp|gif|p[bgnp]m)$", re.I
)
_CAMERA_NAME = re.compile(
    r"_?(img|dsc[nf]?|pxl|mvimg|dji|gopr|imag|image|photo|pic|picture|scan|capture|frame|untitled"
    r"|win|screen ?shot|whatsapp image|signal)(?![^\W\d_])|p\d{7}$|(19|20)\d\d-?\d\d-?\d\d"
    r"|[0-9a-f]{8}-[0-9a-f]{4}-|[\d\W_]*$",
    re.I,
)
_VARIANT = re.compile(
    r"(^|(?<![ _.-])[ _.-]++)(left|right|up|down|front(al)?|side|profile|cent(er|re)|neutral|normal"
    r"|smil(e|ing)|happy|sad|(no)?glasses)[ _-]*+\d*+$",
    re.I,
)
_COPY = re.compile(r"(?<![ _-])[ _-]++copy( ?\(?\d++\)?)?$", re.I)
_COUNTER = re.compile(r"(?P<name>.*?[^ _.-])([ _.-]*+\(\d++\)|[ _.-]++\d++|(?<=\D)\d++)$")
_NUMBERED_PERSON = re.compile(r"(?P<name>\d{1,6})([ _.-]+\d{1,3}| ?\(\d+\))$")


def clean_name(name: str) -> str:
    """As typed, but composed and without spaces around it or control characters in it."""
    # Composing takes quadratic time, and never shortens text to under a quarter.
    composed = unicodedata.normalize("NFC", name.strip()[: 4 * MAX_NAME_LENGTH + 4])
    cleaned = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]+", " ", composed).strip()
    if not cleaned or len(cleaned) > MAX_NAME_LENGTH:
        raise FacerecError(f"A name needs 1 to {MAX_NAME_LENGTH} characters.")
    return cleaned


def picture_stem(file_name: str) -> str:
    return _PICTURE_ENDING.sub("", file_name)


def is_general_folder(folder: str) -> bool:
    """Whether a folder's name says what it holds rather than who."""
    return bool(_GENERAL_FOLDER.fullmatch(folder))


def split_of(path: str) -> str | None:
    marks = [mark for folder in path.split("/")[:-1] if (mark := _SPLIT_FOLDER.fullmatch(folder))]
    return marks[-1][1].lower() if marks else None


def name_in_file(file_name: str) -> str:
    """The name without its counter or variant; empty if the file name holds none."""
    stem = _COPY.sub("", picture_stem(file_name)).strip()
    if numbered := _NUMBERED_PERSON.match(stem):
        return numbered["name"]
    if _CAMERA_NAME.match(stem):
        return ""
    base, _, ending = stem.rpartition(".")
    if base and ending.isalpha() and (stem == file_name or base[-1].isdigit()):
        return base  # subject01.happy
    if _VARIANT.search(stem):
        return _VARIANT.sub("", stem)
    if counted := _COUNTER.match(stem):
        return counted["name"]
    return re.sub(r"^\d+[ _.-]+", "", stem)


def guess_people(paths: Sequence[str], source: str = "auto") -> list[str]:
    """A person for each photo's path, or "" where nothing names one."""
    folders = [
        tuple(
            folder.strip()
            for folder in path.split("/")[:-1]
            if not _SPLIT_FOLDER.fullmatch(folder)
            and (source == "folders" or not is_general_folder(folder))
        )
        for path in paths
    ]
    if source == "folders":
        return one_spelling([parts[-1] if parts else "" for parts in folders])

    file_names = [path.rpartition("/")[2] for path in paths]
    in_files = [name_in_file(file_name) for file_name in file_names]
    named = set(in_files)  # subject01.gif belongs with subject01.happy
    in_files = [
        picture_stem(file_name) if picture_stem(file_name) in named else name
        for file_name, name in zip(file_names, in_files, strict=True)
    ]
    if source == "files":
        return one_spelling(in_files)

    holding_photos = set(folders)
    wrapper = _shared_start(holding_photos)
    mostly_nameless = in_files.count("") >= len(in_files) / 2
    lone_person = wrapper[-1] if wrapper and len(holding_photos) == 1 and mostly_nameless else ""

    def person(parts: tuple[str, ...], in_file: str) -> str:
        # The outermost folder with photos of its own, so that ada/old/1.jpg stays Ada's.
        for depth in range(len(wrapper) + 1, len(parts) + 1):
            if parts[:depth] in holding_photos:
                return parts[depth - 1]
        return lone_person or in_file

    return one_spelling([person(*pair) for pair in zip(folders, in_files, strict=True)])


def one_spelling(names: Sequence[str], preferred: Iterable[str] = ()) -> list[str]:
    """Names that differ only in letter case become the preferred or else the commonest form."""
    exact = set(preferred)
    spelling: dict[str, str] = {}
    for name in [*sorted(exact), *(name for name, _ in Counter(names).most_common())]:
        spelling.setdefault(name.casefold(), name[:MAX_NAME_LENGTH])
    return [name if name in exact else spelling[name.casefold()] for name in names]


def _shared_start(folders: set[tuple[str, ...]]) -> tuple[str, ...]:
    first, last = min(folders, default=()), max(folders, default=())
    length = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), None)
    return first[:length]
