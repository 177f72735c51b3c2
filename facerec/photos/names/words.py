"""Tell what the words and numbers in a folder's or a file's name say."""

import re
from collections.abc import Iterable

_PICTURE_ENDING = re.compile(
    r"\.(jpe?g|jfif|jp2|png|hei[cf]|avif|webp|tiff?|bmp|gif|p[bgnp]m)$", re.I
)
_WORD = re.compile(r"[^\W\d_]++")
_PERSONAL_NAME = re.compile(r"[^\W\d_]{1,30}(?:[ _.,'’-]{1,2}[^\W\d_]{1,30}){0,5}\.?")
_NUMBERED_NAME = re.compile(r"[^\W\d_]{1,12}[ _-]?\d{1,3}")
_SIDE = re.compile(
    r"(?:(train(?:ing)?|gallery)|test(?:ing)?|probes?|val(?:id(?:ation)?)?)"
    r"[ _-]?(?:set|data|images|photos)?",
    re.I,
)
_CONTENTS = re.compile(
    r"faces|photos?|images?|imgs?|pictures?|pics|jpe?gs?|pngs?|data(set|base)?|set|raw|originals?"
    r"|crop(s|ped)?|aligned|resized|gr[ae]yscale|files|uploads?|downloads?|camera|dcim|folder"
    r"|archive|people|class|group|gallery|known|points|pts|landmarks?|annotations?|labels|features"
    r"|coord(inate)?s|txt|session|batch|media|takeout|icloud|train(ing)?|test(ing)?"
    r"|birthday|christmas|wedding|party|holidays?|vacation|trip|family|friends|team|graduation"
)
# These stand beside the others, as in "New folder" and "all_face_images".
_FILLER = re.compile(r"face|new|old|my|our|all|of|the|from|and|copy|roll|google")
_VARIANT = re.compile(
    r"left|right|up|down|front(al)?|side|profile|cent(er|re)|neutral|normal|smil(e|ing)|happy|sad"
    r"|angry|fear|disgust|surprised?|(no|sun)?glasses"
)
_FIGURE = re.compile(
    r"fig(ure)?s?|plots?|results?|report|outputs?|docs|accuracy|eigen(face|vector|value)s?|mean"
)
_NO_NAME = re.compile(r"(unknown|unnamed|unsorted)[ _-]?(faces|people|photos)?", re.I)
_CAMERA_WORD = re.compile(
    r"(mv|c)?imgp?|mg|dsc[nf]?|pxl|dji|gopr|imag|image[mn]?|[pf]h?oto|bild|pict?|picture|scan|frame"
    r"|capture|untitled|win|screen|shot|screenshot|whatsapp|signal|telegram|snapchat|messenger"
    r"|received|fullsizerender|download|unnamed|file|burst|cover|hdr|portrait|pro|edited|copy"
    r"|mmexport|kakaotalk|fb|bildschirmfoto|pexels"
)
_GENERAL_AS_A_WHOLE = re.compile(
    r"face|day[ _-]?\d++|[1-9]\d\d(apple|canon|nikon|andro|msdcf|media|olymp|gopro|_[a-z]{4})", re.I
)
_MACHINE_MADE = re.compile(
    r"\d{6}[ _T-]?+\d{6}|\d{9}|[0-9a-f]{16}|[0-9a-f]{8}-[0-9a-f]{4}-|^p\d{7}$", re.I
)
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_STAMP = re.compile(
    rf"""(?<!\d)
    (?: {_YEAR} [-_.] {_MONTH} [-_.] {_DAY} (?!\d)
      | {_DAY} [-_.] {_DAY} [-_.] {_YEAR} (?!\d)
      # Unless a time follows, it may be a student's number.
      | {_YEAR} {_MONTH} {_DAY} (?= (?: \D? \d\d ){{3}} ) (?! \D {_YEAR} {_MONTH} {_DAY} \D )
      | {_YEAR} _ \d{{5,}}
      | (?: img | dsc[nf]? ) [_-]? e? \d{{4,}}
    )
    (?: [ _.t-]{{0,3}} (?: at [ _] )? \d++ )*+  # the time, or a further counter
    """,
    re.I | re.X,
)
_LETTERED = re.compile(r"([A-Z]?[a-z]{3,20})[A-Z]")  # as in groupA
_DIGITS = re.compile(r"\d++")
_BARE_NUMBER = re.compile(r"\W*+\d*+\W*+")
BLANK = "#"


def picture_stem(file_name: str) -> str:
    return _PICTURE_ENDING.sub("", file_name)


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def could_be_a_name(text: str) -> bool:
    """Tell whether it is a few words without digits, as a person's name is."""
    return bool(_PERSONAL_NAME.fullmatch(text))


def could_be_a_label(text: str) -> bool:
    """Tell whether it is a name, a number, or a word and a small number such as s12."""
    return could_be_a_name(text) or text.isdigit() or bool(_NUMBERED_NAME.fullmatch(text))


def is_general(name: str) -> bool:
    """Tell whether every word of a name says what the pictures are, or when they were taken."""
    words = words_in(name)
    if len(words) == 1 and (lettered := _LETTERED.fullmatch(name)):
        words = [lettered[1].casefold()]
    if not words:
        return bool(_STAMP.match(name))
    if _GENERAL_AS_A_WHOLE.fullmatch(name) or says_nobody(name):
        return True
    telling = [word for word in words if len(word) > 1 and not _FILLER.fullmatch(word)]
    return bool(telling) and all(
        _CONTENTS.fullmatch(word) or _VARIANT.fullmatch(word) or _FIGURE.fullmatch(word)
        for word in telling
    )


def mentions_contents(name: str) -> bool:
    """Tell whether any of its words says what the pictures are, as in "Rome trip"."""
    return any(map(_CONTENTS.fullmatch, words_in(name)))


def is_variant(text: str) -> bool:
    """Tell whether it names a pose or an expression."""
    words = words_in(text)
    return bool(words) and all(map(_VARIANT.fullmatch, words))


def is_figure(name: str) -> bool:
    """Tell whether it is named like the pictures of a report."""
    return is_general(name) and any(map(_FIGURE.fullmatch, words_in(name)))


def says_nobody(name: str) -> bool:
    """Tell whether it says outright that the people in it have no names yet."""
    return bool(_NO_NAME.fullmatch(name))


def is_machine_made(stem: str) -> bool:
    """Tell whether a file's name is a bare number, or one that a camera or a messenger gave."""
    words = words_in(stem)
    if not words and _BARE_NUMBER.fullmatch(stem):
        return True
    if re.fullmatch(r"(?=.*[a-f])[0-9a-f-]{16,}", stem, re.I):
        return True
    others = [word for word in words if not _CAMERA_WORD.fullmatch(word)]
    if any(len(word) > 2 or _VARIANT.fullmatch(word) for word in others):
        return False
    if words and words[0] not in others and stem.casefold().lstrip("_").startswith(words[0]):
        return True
    if _STAMP.search(stem):
        # A date may stand beside a name as short as Bo or Li.
        return all(len(word) < 2 or word in ("at", "am", "pm") for word in others)
    return bool(_MACHINE_MADE.search(stem))


def without_stamps(stem: str) -> str:
    """Blank out each number of a date, a time or a camera's counter. Fields keep their places."""
    return _STAMP.sub(lambda stamp: _DIGITS.sub(BLANK, stamp[0]), stem)


def side_named(folder: str) -> str | None:
    """Give "train" or "test", if the folder's name could mean that."""
    match = _SIDE.fullmatch(folder)
    if not match:
        return None
    return "train" if match[1] else "test"


def side_folders(paths: Iterable[str]) -> dict[str, str]:
    """Give the side of each folder that names one.

    Without the other side, Val may be a person and Gallery a wrapper.
    """
    folders = {folder for path in paths for folder in path.split("/")[:-1]}
    sides = {folder: side for folder in folders if (side := side_named(folder))}
    both = len(set(sides.values())) == 2
    return {f: side for f, side in sides.items() if both or f.casefold() not in ("val", "gallery")}
