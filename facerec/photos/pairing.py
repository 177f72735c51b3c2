"""Match landmark files and table rows to the photos that they describe."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from facerec.arrays import Array
from facerec.errors import FacerecError
from facerec.limits import MB
from facerec.photos.naming import is_general_folder, name_in_file, picture_stem
from facerec.photos.photo import Skipped
from facerec.photos.point_file import parse_points
from facerec.photos.point_table import parse_table
from facerec.photos.sources import SourceFile, clean_path
from facerec.photos.text import decode_text

LANDMARK_ENDINGS = (".txt", ".pts", ".csv", ".tsv", ".dat")
MAX_TEXT_BYTES = 50 * MB
_PROBLEMS_LISTED = 20  # per table


@dataclass
class Pairing:
    """points: a photo's position in the list of paths -> (where they were read, its points)."""

    points: dict[int, tuple[str, Array]] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    _disputed: set[int] = field(default_factory=set)

    def offer(self, photo: int, photo_path: str, source: str, points_xy: Array) -> None:
        if not (abs(points_xy) < 1e7).all():
            raise FacerecError("its numbers are too large to be pixels")
        earlier_source, earlier_xy = self.points.setdefault(photo, (source, points_xy))
        if photo in self._disputed or not np.allclose(earlier_xy, points_xy, atol=0.51):
            self._disputed.add(photo)
            del self.points[photo]
            reason = f"it and {earlier_source} give different points for {photo_path}; keep one"
            self.skipped.append(Skipped(source, reason))


def is_landmark_file(path: str) -> bool:
    return path.lower().endswith(LANDMARK_ENDINGS)


def pair_landmarks(files: Sequence[SourceFile], photo_paths: Sequence[str]) -> Pairing:
    finder, pairing = _PhotoFinder(photo_paths), Pairing()
    for file in files:
        try:
            if file.size > MAX_TEXT_BYTES:
                raise FacerecError(f"a landmark file can be {MAX_TEXT_BYTES // MB} MB at most")
            text = decode_text(file.read())
            if finder.knows(file.path.rpartition(".")[0]):
                photo = finder.beside(file.path)
                pairing.offer(photo, photo_paths[photo], file.path, parse_points(text))
            else:
                _pair_table(text, file.path, finder, pairing)
        except FacerecError as problem:
            pairing.skipped.append(Skipped(file.path, str(problem)))
    return pairing


def _pair_table(text: str, path: str, finder: "_PhotoFinder", pairing: Pairing) -> None:
    table = parse_table(text, finder.knows)
    problems = table.problems
    for line, name, points_xy in table.points:
        try:
            photo = finder.listed(name, path)
            pairing.offer(photo, finder.paths[photo], path, points_xy)
        except FacerecError as problem:
            problems.append((line, name, str(problem)))
    reasons = [f"line {line} ({name}): {cause}" for line, name, cause in sorted(problems)]
    if len(reasons) > _PROBLEMS_LISTED:
        reasons[_PROBLEMS_LISTED:] = [
            f"{len(reasons) - _PROBLEMS_LISTED:,} more lines were not used"
        ]
    pairing.skipped += [Skipped(path, reason) for reason in reasons]


def _parts(path: str) -> tuple[tuple[str, ...], str]:
    *folders, name = clean_path(path).casefold().split("/")
    return tuple(folders), name


class _PhotoFinder:
    """Looks photos up by stem and by any ending of their folders, whatever the letter case."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._parts = [_parts(path) for path in paths]
        self._photo_folders = {folder for folders, _ in self._parts for folder in folders}
        self._by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._by_folder: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, (folders, name) in enumerate(self._parts):
            stem = picture_stem(name)
            for start in range(len(folders) + 1):
                self._by_ending[*folders[start:], stem].append(index)
            for folder in set(folders):
                self._by_folder[folder, stem].append(index)

    def knows(self, path: str) -> bool:
        name = path.replace("\\", "/").rpartition("/")[2]
        return (picture_stem(_parts(name)[1]),) in self._by_ending

    def beside(self, landmark_path: str) -> int:
        """The photo with this stem, in the same folder or a parallel one."""
        folders, name = _parts(landmark_path.rpartition(".")[0])
        stem = picture_stem(name)
        # Folders that hold photos somewhere say whose file it is; "points" and the like do not.
        telling = [f for f in folders if f in self._photo_folders and not is_general_folder(f)]
        nearby = self._by_folder[telling[-1], stem] if telling else self._by_ending[stem,]
        found = [i for i in nearby if set(telling) <= set(self._parts[i][0])]
        unknown_person = (
            folders and folders[-1] not in telling and not is_general_folder(folders[-1])
        )
        if unknown_person and not name_in_file(name):
            found = [i for i in found if set(self._parts[i][0]) <= set(folders)]
        return self._only([i for i in found if self._parts[i][0] == folders] or found, name)

    def listed(self, written: str, table_path: str) -> int:
        """The photo that a table's cell names: relative to the table, or by a path's ending."""
        folders, name = _parts(written)
        stem = picture_stem(name)
        beside_table = (*_parts(table_path)[0], *folders)
        found = [
            i
            for i in self._by_ending.get((*beside_table, stem), ())
            if self._parts[i][0] == beside_table
        ] or self._by_ending.get((*folders, stem), [])
        for start in range(1, len(folders) + 1):  # written with more folders than it has here
            if found or (start == len(folders) and folders[-1] in self._photo_folders):
                break
            ending = folders[start:]
            found = self._by_ending.get((*ending, stem), [])
            if not ending:
                found = [i for i in found if not self._parts[i][0] or name_in_file(name)]
        return self._only(found, name)

    def _only(self, found: list[int], name: str) -> int:
        found = [i for i in found if self._parts[i][1] == name] or found
        if len(found) > 1:
            first, second = (self.paths[i] for i in found[:2])
            raise FacerecError(f"it could belong to {first} or {second}")
        if not found:
            raise FacerecError("its photo is not here")
        return found[0]
