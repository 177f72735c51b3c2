"""The names in a zip, which older programs write in their own code page without saying which."""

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
    "cp866": ("Cyrillic", "CYRILLIC", "cp866"),
    "gbk": ("Simplified Chinese", "CJK", "gb2312"),
    "cp932": ("Japanese", "CJK|HIRAGANA|KATAKANA|IDEOGRAPHIC", "shift_jis"),
    "cp949": ("Korean", "HANGUL", "euc_kr"),
    "cp950": ("Traditional Chinese", "CJK", "big5"),
    "cp437": ("US English", "", "cp437"),
}
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075


def member_names(members: Sequence[ZipInfo], encoding: str | None) -> tuple[list[str], str | None]:
    """Also the encoding, if one had to be guessed."""
    names = [_stated_name(member) for member in members]
    raw = [_raw(member) for member, name in zip(members, names, strict=True) if name is None]
    chosen = encoding or next(each for each in ENCODINGS if _reads_well(raw[:200], raw, each))
    try:
        decoded = (name.decode(chosen) for name in raw)
        result = [next(decoded) if name is None else name for name in names]
    except (LookupError, UnicodeError):
        raise FacerecError(f"The names in this zip are not in the encoding {chosen}.") from None
    return result, f"{chosen} ({ENCODINGS[chosen][0]})" if raw and not encoding else None


def _raw(member: ZipInfo) -> bytes:
    return member.orig_filename.encode("cp437")  # as zipfile decoded it


def _stated_name(member: ZipInfo) -> str | None:
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    raw, extra, at = _raw(member), member.extra, 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        field, at = extra[at + 4 : at + 4 + size], at + 4 + size
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            raw = field[5:]
            break
    with suppress(UnicodeError):  # Macs write UTF-8 without saying so
        return raw.decode()
    return None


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
