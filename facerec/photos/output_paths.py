"""Give names under which photos can be written anywhere, and read back as they were."""

import re
from collections.abc import Sequence

from facerec.photos.annotations.pairing import is_landmark_file
from facerec.photos.containers.archives import archive_stem
from facerec.photos.containers.array_files import is_array_file
from facerec.photos.names.words import picture_stem
from facerec.photos.photo import Photo

_MOST_BYTES = 180  # file systems allow 255, and endings are added
_RESERVED = re.compile(
    r"(con|prn|aux|nul|com\d|lpt\d|readme|licen[cs]e|__macosx)(\.|$)", re.IGNORECASE
)


def paths_by_person(photos: Sequence[Photo]) -> list[str]:
    """Give a path person/file for each photo, legal everywhere and distinct in any letter case."""
    taken: set[str] = set()

    def unique(stem: str) -> str:
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} ({number})"
        taken.add(name.casefold())
        return name

    people = dict.fromkeys(photo.person for photo in photos)
    folders = {person: unique(safe_file_name(person or "unnamed")) for person in people}
    paths = []
    for photo in photos:
        stem = picture_stem(photo.file_name)
        name = unique(f"{folders[photo.person]}/{safe_file_name(stem)}")
        paths.append(name + photo.file_name[len(stem) :])
    return paths


def safe_file_name(name: str) -> str:
    """Give a legal file name that is not hidden, no other kind of file's, and starts no formula."""
    short = name[:60].encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
    safe = re.sub(r"""[<>:"/\\|?*\x00-\x1f]|^[.=+\-@＝＋－＠\s]|[.\s]$""", "_", short) or "_"
    if _RESERVED.match(safe):
        safe = f"_{safe}"
    return (
        f"{safe}_"
        if is_landmark_file(safe)
        or archive_stem(safe)
        or is_array_file(safe)
        or safe.lower().endswith(".json")
        else safe
    )
