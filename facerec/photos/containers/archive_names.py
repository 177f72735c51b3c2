"""Decode the names in an archive, which older programs write in a code page of their own."""

import re
import struct
import unicodedata
import zlib
from collections.abc import Sequence
from contextlib import suppress
from zipfile import ZipInfo

from facerec.errors import FacerecError

# Each with the script that its names are expected in, and a narrower set of everyday characters.
ENCODINGS = {
    "cp850": ("Western European", "LATIN", "cp850"),
    "cp1252": ("Western European, Latin-1", "LATIN", "cp1252"),
    "cp866": ("Cyrillic", "CYRILLIC", "cp866"),
    "gbk": ("Simplified Chinese", "CJK", "gb2312"),
    "cp932": ("Japanese", "CJK|HIRAGANA|KATAKANA|IDEOGRAPHIC", "shift_jis"),
    "cp949": ("Korean", "HANGUL", "euc_kr"),
    "cp950": ("Traditional Chinese", "CJK", "big5"),
    "cp437": ("US English", "", "cp437"),
}
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075


def zip_names(members: Sequence[ZipInfo]) -> list[str | bytes]:
    """Give each name as text where the zip states its encoding, and else as bytes."""
    return [_stated_name(member) for member in members]


def decode_names(
    names: Sequence[str | bytes], encoding: str | None
) -> tuple[list[str], str | None]:
    """Give the names as text, and the encoding if one had to be guessed."""
    names = [_as_utf_8(name) for name in names]
    raw = [name for name in names if isinstance(name, bytes)]
    chosen = encoding or next(each for each in ENCODINGS if _reads_well(raw[:200], raw, each))
    try:
        texts = [name.decode(chosen) if isinstance(name, bytes) else name for name in names]
    except (LookupError, UnicodeError):
        raise FacerecError(f"The names in this archive are not in the encoding {chosen}.") from None
    return texts, f"{chosen} ({ENCODINGS[chosen][0]})" if raw and not encoding else None


def _as_utf_8(name: str | bytes) -> str | bytes:
    with suppress(UnicodeError):  # Macs and tars use UTF-8 without saying so
        return name.decode() if isinstance(name, bytes) else name
    return name


def _stated_name(member: ZipInfo) -> str | bytes:
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    raw = member.orig_filename.encode("cp437")  # as zipfile decoded it
    extra, at = member.extra, 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        field, at = extra[at + 4 : at + 4 + size], at + 4 + size
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return field[5:]
    return raw


def _reads_well(sample: list[bytes], everything: list[bytes], encoding: str) -> bool:
    _, script, everyday = ENCODINGS[encoding]
    try:
        if len({name.decode(encoding) for name in everything}) < len(set(everything)):
            return False  # two people would become one
        text = b"/".join(sample).decode(encoding)
        text.encode(everyday)
    except UnicodeError:
        return False
    own = all(re.match(script, unicodedata.name(c, "")) for c in set(text) if not c.isascii())
    words = [word for word in re.findall(r"[^\W\d_]+", text) if not word.isascii()]
    if script == "LATIN":  # accents are sprinkled among plain letters
        own &= 2 * sum(c.isascii() for word in words for c in word) > sum(map(len, words))
    if script in ("LATIN", "CYRILLIC"):
        own &= all(word.istitle() or word.islower() or word.isupper() for word in words)
    return own and (script != "CYRILLIC" or not re.search("[a-zA-Z]", "".join(words)))
