"""People's names, and what single words in a path say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from facerec.errors import FacerecError

MAX_NAME_LENGTH = 100

_SIDE = re.compile(
    r"(?:(train(?:ing)?|gallery)|test(?:ing)?|probes?|val(?:id(?:ation)?)?)"
    r"[ _-]?(?:set|data|images|photos)?",
    re.I,
)
_PICTURE_ENDING = re.compile(
    r"\.(jpe?g|jfif|jp2|png|hei[cf]|avif|webp|tiff?|bmp|gif|p[bgnp]m)$", re.I
)
# Words for what a folder holds, for a sitting, and for a pose or an expression.
_CONTENTS = re.compile(
    r"faces|photos?|images?|imgs?|pictures?|pics|jpe?gs?|pngs?|data(set|base)?|raw|originals?|files"
    r"|uploads?|downloads?|camera|dcim|folder|archive|people|class|gallery|known|unknown|unnamed"
    r"|points|pts|landmarks?|annotations?|labels|features|coord(inate)?s|txt|day|session|batch"
    r"|apple|canon|nikon|andro|msdcf|media|takeout"
)
_VARIANT = re.compile(
    r"left|right|up|down|front(al)?|side|profile|cent(er|re)|neutral|normal|smil(e|ing)|happy|sad"
    r"|angry|surprised?|(no|sun)?glasses"
)
_FIGURE = re.compile(r"fig(ure)?s?|plots?|results?|report|outputs?|docs?|accuracy|eigen\w*+|mean")
_CAMERA_WORD = re.compile(
    r"(mv)?img|dsc[nf]?|pxl|dji|gopr|imag|image|photo|pic|picture|scan|capture|frame|untitled|win"
    r"|screen|shot|screenshot|whatsapp|signal|telegram|snapchat|messenger|received|fullsizerender"
    r"|download|unnamed|file|burst|cover|hdr|portrait|pro|edited|copy|mmexport|kakaotalk|fb"
)
_WORD = re.compile(r"[^\W\d_]++")
_MACHINE_MADE = re.compile(
    r"\d{6}[ _T-]?+\d{6}|\d{9}|[0-9a-f]{16}|[0-9a-f]{8}-[0-9a-f]{4}-|^p\d{7}$", re.I
)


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


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def is_general_folder(folder: str) -> bool:
    """Whether a folder's name says what it holds rather than who."""
    words = words_in(folder)
    return folder.casefold() == "face" or any(map(_CONTENTS.fullmatch, words)) or is_variant(folder)


def is_variant(text: str) -> bool:
    return bool(words := words_in(text)) and all(map(_VARIANT.fullmatch, words))


def is_figure(text: str) -> bool:
    """Whether it is named like a picture in a report."""
    return any(map(_FIGURE.fullmatch, words_in(text)))


def names_nobody(stem: str) -> bool:
    """Whether a file's name is a bare number, or a camera's or a messenger's."""
    words = words_in(stem)
    made_up = [word for word in words if len(word) > 2 and not _CAMERA_WORD.fullmatch(word)]
    if (
        words
        and _CAMERA_WORD.fullmatch(words[0])
        and stem.casefold().lstrip("_").startswith(words[0])
    ):
        return not made_up
    if _MACHINE_MADE.search(stem):
        return not made_up or bool(re.fullmatch(r"[0-9a-f-]{16,}", stem, re.I))
    return not words and bool(re.fullmatch(r"\W*+\d*+\W*+|\d{4}-\d\d-\d\d.*+", stem))


def side_named(folder: str) -> str | None:
    """ "train" or "test", if the folder's name could mean that."""
    return (match := _SIDE.fullmatch(folder)) and ("train" if match[1] else "test")


def side_folders(paths: Iterable[str]) -> dict[str, str]:
    """Folder name -> side. Without the other side, Val may be a person and Gallery a wrapper."""
    folders = {folder for path in paths for folder in path.split("/")[:-1]}
    sides = {folder: side for folder in folders if (side := side_named(folder))}
    both = len(set(sides.values())) == 2
    return {f: side for f, side in sides.items() if both or f.casefold() not in ("val", "gallery")}


def one_spelling(names: Sequence[str], preferred: Iterable[str] = ()) -> list[str]:
    """Names that differ only in case or in `_` become the preferred or else the commonest form."""
    exact = set(preferred)
    commonest = sorted((name for name, _ in Counter(names).most_common()), key=lambda n: "_" in n)
    spelling: dict[str, str] = {}
    for name in [*sorted(exact), *commonest]:
        spelling.setdefault(spelling_key(name), name[:MAX_NAME_LENGTH])
    spelt = {name: name if name in exact else spelling[spelling_key(name)] for name in commonest}
    return [spelt[name] for name in names]


def unused_name(name: str, taken: Iterable[str], key: Callable[[str], str] = str) -> str:
    """With a number after it, if it is taken. Names with one `key` are the same."""
    keys = set(map(key, taken))
    numbered = (name if n == 1 else f"{name[: MAX_NAME_LENGTH - 10]} ({n})" for n in count(1))
    return next(each for each in numbered if key(each) not in keys)


def spelling_key(name: str) -> str:
    return name.casefold().replace("_", " ")
