"""Read a table that gives tags to people or to photos."""

from collections import defaultdict

from facerec.errors import FacerecError
from facerec.photos.annotations.table import headings_of, heads_names, read_table
from facerec.photos.annotations.text import decode_text
from facerec.photos.collection import Collection
from facerec.photos.containers.listing import clean_path
from facerec.photos.names.spelling import clean_name, spelling_key
from facerec.photos.names.words import picture_stem
from facerec.photos.photo import Photo, Tags


def read_tags(
    content: bytes, collection: Collection, people_only: bool = False
) -> dict[Photo, Tags]:
    """Read a table in which one column names a person or a photo, and the others are tags.

    Rows about people who are not here are passed over.
    """
    named: dict[str, list[Photo]] = defaultdict(list)
    for photo in () if people_only else collection.photos:
        for path in {photo.path, photo.file_name, picture_stem(photo.path)}:
            named[_key(path)].append(photo)
    ambiguous = {key for key, photos in named.items() if len({p.path for p in photos}) > 1}
    people = {_key(name): own for name, own in collection.by_person.items() if name}
    try:
        table = read_table(decode_text(content), lambda c: _key(c) in named or _key(c) in people)
    except FacerecError as problem:
        raise FacerecError(
            f"That table cannot be used: {problem}. It needs a column of names or file names."
        ) from problem
    headings = headings_of(table) if table.rows else {}
    if not heads_names(headings.get(table.name_at, "")):
        raise FacerecError(
            "The table needs a heading for each tag, and “name” or “file” above its names."
        )
    tags: dict[Photo, Tags] = {}
    for line, row in table.rows:
        key = _key(row[table.name_at])
        if key in ambiguous and key not in people:
            raise FacerecError(f"Line {line}: several photos have that name. Give the folder too.")
        if any(row[len(headings) :]):
            raise FacerecError(f"Line {line} has more cells than there are headings.")
        own = [
            (clean_name(name), clean_name(value))
            for at, value in enumerate(row)
            if at != table.name_at and (name := headings.get(at, "")).strip() and value.strip()
        ]
        for photo in people.get(key) or named[key]:
            tags[photo] = (*tags.get(photo, ()), *own)
    return tags


def _key(text: str) -> str:
    return spelling_key(clean_path(text.strip()))
