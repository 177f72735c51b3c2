"""Small pieces of English shared by the app and the command line."""

from collections.abc import Sequence


def count_of(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def people_count(count: int) -> str:
    return count_of(count, "person", "people")


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."


def photos_of_people(names: Sequence[str]) -> str:
    """names: each photo's person, empty if it has none."""
    photos, people = count_of(len(names), "photo"), len(set(names) - {""})
    return (
        f"{photos} of {people_count(people)}"
        if people
        else photos + ", not named yet" * bool(names)
    )
