"""Find the photo that a landmark file or a table's cell stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeAlias

from facerec._support.cache import lazy_property
from facerec.errors import FacerecError
from facerec.photos.containers.listing import MAX_FOLDER_DEPTH, clean_path
from facerec.photos.names.words import is_general, is_machine_made, picture_stem

_Folders: TypeAlias = tuple[str, ...]
_Index: TypeAlias = dict[tuple[str, ...], list[int]]  # some folders and a stem -> photos


def _parts(path: str) -> tuple[_Folders, str]:
    *folders, name = clean_path(path).casefold().split("/")
    return tuple(folders), name


class PhotoFinder:
    """This finds photos by their stem and any ending of their folders, in any letter case.

    Thousands of photos may share a stem, so no search among them is made twice.
    """

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        shared: dict[_Folders, _Folders] = {}  # one tuple for all the photos of a folder
        self._parts = [(shared.setdefault(f, f), name) for f, name in map(_parts, paths)]
        self._photo_folders = {folder for folders in shared for folder in folders}
        self._stems = [picture_stem(name) for _, name in self._parts]
        self._known_stems = set(self._stems)
        self._by_place = self._index(lambda folders: [folders])
        self._in_parallel_folder = cache(self._search_parallel_folders)
        self._ending_in = cache(self._search_ending)

    @lazy_property
    def _by_ending(self) -> _Index:
        return self._index(lambda folders: [folders[at:] for at in range(len(folders) + 1)])

    @lazy_property
    def _by_folder(self) -> _Index:
        return self._index(lambda folders: {(folder,) for folder in folders})

    def _index(self, keys: Callable[[_Folders], Iterable[_Folders]]) -> _Index:
        index: _Index = defaultdict(list)
        for at, ((folders, _), stem) in enumerate(zip(self._parts, self._stems, strict=True)):
            for key in keys(folders):
                index[*key, stem].append(at)
        return index

    def knows(self, path: str) -> bool:
        name = path.replace("\\", "/").rpartition("/")[2]
        return picture_stem(clean_path(name).casefold()) in self._known_stems

    def beside(self, landmark_path: str) -> int:
        """Give the photo with this stem, in the same folder or a parallel one."""
        folders, name = _parts(landmark_path.rpartition(".")[0])
        if found := self._at(folders, name):
            return self._only(found)
        known = tuple(folder for folder in folders if folder in self._photo_folders)
        in_unknown_folder = bool(
            folders and folders[-1] not in known and not is_general(folders[-1])
        )
        return self._only(self._in_parallel_folder(known, name, in_unknown_folder))

    def listed(self, written: str, table_path: str) -> int:
        """Give the photo that a cell names: relative to the table, or by a path's ending."""
        folders, name = _parts(written)
        found = self._at((*_parts(table_path)[0], *folders), name)
        # It may be written with more folders than it has here, but not with another person's.
        shortest = 1 if folders and folders[-1] in self._photo_folders else 0
        for length in range(min(len(folders), MAX_FOLDER_DEPTH), shortest - 1, -1):
            ending = folders[len(folders) - length :]
            if not found and (*ending, picture_stem(name)) in self._by_ending:
                found = self._ending_in(ending, name, bool(folders and not ending))
        return self._only(found)

    def _at(self, folders: _Folders, name: str) -> list[int]:
        return self._closest(self._by_place.get((*folders, picture_stem(name)), []), name)

    def _search_ending(self, ending: _Folders, name: str, folders_dropped: bool) -> list[int]:
        found = self._by_ending[*ending, picture_stem(name)]
        if folders_dropped and is_machine_made(picture_stem(name)):
            found = [at for at in found if not self._parts[at][0]]
        return self._closest(found, name)

    def _search_parallel_folders(
        self, known: _Folders, name: str, in_unknown_folder: bool
    ) -> list[int]:
        # Folders that hold photos somewhere say whose file it is; "points" and the like do not.
        telling, stem = {f for f in known if not is_general(f)}, picture_stem(name)
        candidates = (self._by_folder.get((folder, stem), []) for folder in telling)
        nearby = min(candidates, key=len, default=self._by_ending.get((stem,), []))
        found = [at for at in nearby if telling <= set(self._parts[at][0])]
        if in_unknown_folder and is_machine_made(picture_stem(name)):
            found = [at for at in found if set(self._parts[at][0]) <= set(known)]
        return self._closest(found, name)

    def _closest(self, found: list[int], name: str) -> list[int]:
        return [at for at in found if self._parts[at][1] == name] or found

    def _only(self, found: list[int]) -> int:
        if len(found) > 1:
            first, second = (self.paths[at] for at in found[:2])
            raise FacerecError(f"it could belong to {first} or {second}")
        if not found:
            raise FacerecError("its photo is not here")
        return found[0]
