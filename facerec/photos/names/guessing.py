"""Guess who is in each photo: by its person folder, or else by its file's name, or else nobody."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from facerec.photos.names import words
from facerec.photos.names.file_names import file_name_namings
from facerec.photos.names.folders import NEARLY_ALL, Folders, find_person_folders
from facerec.photos.names.naming import NOBODY, Naming, recur_across
from facerec.photos.names.spelling import one_spelling

_MOST_LEVELS = 4
_FEW = 7  # folders


def namings_of(paths: Sequence[str], outer_name: str = "", is_archive: bool = True) -> list[Naming]:
    """Give the guesses in their order, and then every other way to group the photos.

    outer_name: the name of the archive or the folder that holds them all. A folder on disk can
    have any name, so only the faces can make that one a person's.
    """
    sides = words.side_folders(paths)
    folders = [tuple(f.strip() for f in path.split("/")[:-1] if f not in sides) for path in paths]
    file_names = [path.rpartition("/")[2] for path in paths]
    by_file, *file_rivals = file_name_namings(file_names)
    by_folder = _by_folder(folders, file_names, by_file)
    if not by_folder.people:
        by_folder = _by_outer_name(outer_name, by_file)

    if by_folder.key == "zip" and not is_archive:
        guesses = [by_file]
    elif _are_people(by_folder, by_file, folders):
        guesses = [by_folder, by_file]
    else:
        guesses = [replace(by_file, doubtful=by_file.doubtful or len(by_folder.people) > 1)]
    guesses = [guess for guess in guesses if guess.people]
    nobody = Naming(NOBODY, "Nobody yet: sort by face", [""] * len(paths), is_guess=True)
    rivals = [replace(by_folder, is_guess=False), *_levels(folders), *file_rivals]

    distinct: dict[tuple[int, ...], Naming] = {}
    for naming in (*guesses, nobody, *rivals):
        if all(naming.key != other.key for other in distinct.values()):
            distinct.setdefault(naming.groups, naming)
    return list(distinct.values())


def _by_folder(folders: list[Folders], file_names: list[str], by_file: Naming) -> Naming:
    """Name the photos by their person folders. Loose photos beside those go by their file names."""
    endings = [name.rpartition(".")[2].casefold() for name in file_names]
    found = find_person_folders(folders, endings)
    around = {own: found.around(own) for own in set(folders)}
    homes = [around[own] for own in folders]
    if not any(homes):
        return Naming("folder", "Folders", [""] * len(folders))
    names = [home[-1] if home else name for home, name in zip(homes, by_file.names, strict=True)]
    naming = Naming("folder", "Folders", one_spelling(names), True, found.doubtful)
    places = [
        (home[:-1], True) if home else (own, False)
        for home, own in zip(homes, folders, strict=True)
    ]
    naming = naming.without(_strays(naming.names, places, endings))
    # A single folder is as often an album or a wrapper as it is a person.
    is_lone = len(naming.people) == 1
    are_outnumbered = by_file.has_groups and len(naming.people) < min(len(by_file.people), _FEW)
    return replace(naming, doubtful=naming.doubtful or is_lone or are_outnumbered)


def _strays(
    names: Sequence[str], places: Sequence[tuple[Folders, bool]], endings: Sequence[str]
) -> set[str]:
    """Give the names of pictures that lie apart from nearly all photos and are other kinds of file.

    A report's figures are like that.
    """
    ((usual_place, count),) = Counter(places).most_common(1)
    if count < NEARLY_ALL * len(places):
        return set()
    usual = {ending for ending, place in zip(endings, places, strict=True) if place == usual_place}
    return set(names) - {name for name, end in zip(names, endings, strict=True) if end in usual}


def _by_outer_name(name: str, by_file: Naming) -> Naming:
    """Name all photos after what holds them, as `Ada Lee.zip` does, where no file name does."""
    is_person = words.could_be_a_name(name) and not (
        words.is_general(name) or words.mentions_contents(name) or words.side_named(name)
    )
    person = name if is_person and not by_file.names_most else ""
    names = [person] * len(by_file.names)
    return Naming("zip", "The name of the zip or folder", names, is_guess=True, doubtful=True)


def _are_people(by_folder: Naming, by_file: Naming, folders: list[Folders]) -> bool:
    """Tell whether the folders are people, and not a wrapper or sittings that everyone is in."""
    if not by_file.has_groups:
        return True
    if len(by_folder.people) <= 1:
        return False
    are_sittings = (
        len(by_file.people) > len(set(folders))
        and by_file.mostly(lambda name: any(len(word) > 1 for word in words.words_in(name)))
        and recur_across(by_file.names, ["/".join(own) for own in folders])
    )
    return not are_sittings


def _levels(folders: list[Folders]) -> list[Naming]:
    return [
        Naming(
            f"folder{at + 1}",
            f"Folder level {at + 1}",
            one_spelling([own[at] if at < len(own) else "" for own in folders]),
        )
        for at in range(min(max(map(len, folders), default=0), _MOST_LEVELS))
    ]
