"""Word the small phrases that the app and the command line share."""

from collections.abc import Sequence


def count_of(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def people_count(count: int) -> str:
    return count_of(count, "person", "people")


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."


def photos_of_people(names: Sequence[str]) -> str:
    """Say how many photos of how many people there are, given each photo's name or ""."""
    photos, people = count_of(len(names), "photo"), len(set(names) - {""})
    if people:
        return f"{photos} of {people_count(people)}"
    return f"{photos}, not named yet" if names else photos
