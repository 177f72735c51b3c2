"""Find the person folders: the outermost ones that do more than hold other people's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from facerec.photos.names import words
from facerec.photos.names.spelling import spelling_key

Folders: TypeAlias = tuple[str, ...]
NEARLY_ALL = 0.8
_PEOPLE_TO_A_GROUP = 4


@dataclass
class _Folder:
    """This counts the photos in a folder and below it, by their files' endings."""

    path: Folders
    endings: Counter[str] = field(default_factory=Counter)
    inner: dict[str, "_Folder"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def photos(self) -> int:
        return self.endings.total()

    @property
    def inner_names(self) -> set[str]:
        """Give the folders in it that could be people's, if it keeps most photos in those."""
        telling = list(self._telling())
        if 2 * _photos_in(telling) <= self.photos:
            return set()
        return {spelling_key(folder.name) for folder in telling}

    def _telling(self) -> Iterator["_Folder"]:
        for folder in self.inner.values():
            if words.is_general(folder.name):
                yield from folder._telling()
            else:
                yield folder


@dataclass
class PersonFolders:
    """This holds the person folders' paths, and whether other folders could as well be meant."""

    paths: set[Folders] = field(default_factory=set)
    doubtful: bool = False

    def around(self, folders: Folders) -> Folders:
        """Give the path of the person folder that a photo in these folders lies in, if any."""
        starts = (folders[:length] for length in range(1, len(folders) + 1))
        return next((start for start in starts if start in self.paths), ())


def find_person_folders(folders: Sequence[Folders], endings: Sequence[str]) -> PersonFolders:
    """Judge the whole tree, given each photo's folders and its file's ending."""
    root = _Folder(())
    for (path, ending), count in Counter(zip(folders, endings, strict=True)).items():
        folder = root
        root.endings[ending] += count
        for name in path:
            folder = folder.inner.setdefault(name, _Folder((*folder.path, name)))
            folder.endings[ending] += count
    found = PersonFolders()
    _search(root, found)
    return found


def _search(parent: _Folder, found: PersonFolders) -> None:
    siblings = list(parent.inner.values())
    names = {spelling_key(folder.name) for folder in siblings}
    candidates = [folder for folder in siblings if not _wraps_people(folder, parent, names)]
    inner_names = set().union(*(folder.inner_names for folder in candidates))
    if len(inner_names) >= _PEOPLE_TO_A_GROUP * len(candidates):
        # They are groups of people, such as female/ and male/, unless they are many.
        found.doubtful |= len(candidates) > _PEOPLE_TO_A_GROUP
        candidates = [folder for folder in candidates if not folder.inner_names]
    else:
        found.doubtful |= len(inner_names) > len(candidates)

    people = [folder for folder in candidates if not words.is_general(folder.name)]
    general = [folder for folder in candidates if words.is_general(folder.name)]
    if len(people) >= len(general) and 3 * _photos_in(people) >= _photos_in(candidates):
        # Someone may be called Happy. What the folder holds decides, not its name.
        endings = {ending for folder in people for ending in folder.endings}
        kept = [folder for folder in general if _could_be_a_person(folder, endings)]
        found.doubtful |= bool(kept)
        people += kept

    if len(people) == 1 and words.mentions_contents(people[0].name):
        people = []  # no sibling speaks for a name such as att_faces

    found.paths.update(folder.path for folder in people)
    for folder in siblings:
        if folder.path not in found.paths:
            _search(folder, found)


def _wraps_people(folder: _Folder, parent: _Folder, sibling_names: set[str]) -> bool:
    """Tell whether the folders in it are the people, as in data/ada and in cropped/ada."""
    inner = folder.inner_names
    if not inner:
        return False
    repeats_siblings = 2 * len(inner & (sibling_names - {spelling_key(folder.name)})) > len(inner)
    holds_nearly_all = folder.photos >= NEARLY_ALL * parent.photos
    outnumbers_siblings = len(inner) >= len(sibling_names)
    is_wrapper = holds_nearly_all and outnumbers_siblings
    return repeats_siblings or is_wrapper or words.is_general(folder.name)


def _could_be_a_person(folder: _Folder, peoples_endings: set[str]) -> bool:
    holds_figures = words.is_figure(folder.name) and peoples_endings.isdisjoint(folder.endings)
    return not (holds_figures or words.says_nobody(folder.name))


def _photos_in(folders: Iterable[_Folder]) -> int:
    return sum(folder.photos for folder in folders)
