"""Match landmark files, tables and label lists to the photos that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.limits import MB
from facerec.photos.annotations.label_list import Label, labels_in
from facerec.photos.annotations.photo_finder import PhotoFinder
from facerec.photos.annotations.point_file import parse_points
from facerec.photos.annotations.point_table import point_columns, points_in
from facerec.photos.annotations.table import read_table
from facerec.photos.annotations.text import decode_text
from facerec.photos.containers.listing import SourceFile
from facerec.photos.photo import Skipped
from facerec.photos.unreadable import known_cause

LANDMARK_ENDINGS = (".txt", ".pts", ".csv", ".tsv", ".dat")
MAX_TEXT_BYTES = 50 * MB


@dataclass
class Pairing:
    """This is what the text files say of each photo.

    points: a photo's position in the list of paths -> (where they were read, its points).
    """

    points: dict[int, tuple[str, Array]] = field(default_factory=dict)
    labels: dict[int, Label] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)  # the files that were of some use
    _disputed: set[int] = field(default_factory=set)

    def offer(self, photo: int, photo_path: str, source: str, points_xy: Array) -> None:
        if not abs(points_xy).max() < 1e7:
            raise FacerecError("its numbers are too large to be pixels")
        self.sources.add(source)
        if photo in self._disputed:
            return
        earlier_source, earlier_xy = self.points.setdefault(photo, (source, points_xy))
        if earlier_xy is not points_xy and abs(earlier_xy - points_xy).max() > 0.51:
            self._disputed.add(photo)
            del self.points[photo]
            reason = f"it and {earlier_source} give different points for {photo_path}; keep one"
            self.skipped.append(Skipped(source, reason))

    def label(self, photo: int, source: str, label: Label) -> None:
        self.sources.add(source)
        earlier = self.labels.get(photo, label)
        if label.person and earlier.person and earlier.person.casefold() != label.person.casefold():
            raise FacerecError(f"it is listed as {earlier.person} too, which stands")
        tags = tuple((dict(earlier.tags) | dict(label.tags)).items())
        person, side = earlier.person or label.person, earlier.side or label.side
        self.labels[photo] = label._replace(person=person, side=side, tags=tags)


def is_landmark_file(path: str) -> bool:
    return path.lower().endswith(LANDMARK_ENDINGS)


def pair_landmarks(files: Sequence[SourceFile], photo_paths: Sequence[str]) -> Pairing:
    finder, pairing = PhotoFinder(photo_paths), Pairing()
    for file in files:
        try:
            if file.size > MAX_TEXT_BYTES:
                raise FacerecError(f"a landmark file can be {MAX_TEXT_BYTES // MB} MB at most")
            if cause := known_cause(file.path, (content := file.read())[:200]):
                raise FacerecError(cause)
            text = decode_text(content)
            if finder.knows(file.path.rpartition(".")[0]):
                photo = finder.beside(file.path)
                pairing.offer(photo, photo_paths[photo], file.path, parse_points(text, file.path))
            else:
                _pair_table(text, file.path, finder, pairing)
        except FacerecError as problem:
            pairing.skipped.append(Skipped(file.path, str(problem)))
    return pairing


def _pair_table(text: str, path: str, finder: PhotoFinder, pairing: Pairing) -> None:
    table = read_table(text, finder.knows)
    columns = point_columns(table)
    for row in (*(points_in(table, columns) if columns else ()), *labels_in(table, path, columns)):
        try:
            photo = finder.listed(row.photo, path)
            if isinstance(row, Label):
                pairing.label(photo, path, row)
            else:
                pairing.offer(photo, finder.paths[photo], path, row.points_xy)
        except FacerecError as problem:
            table.report(row.line, row.photo, str(problem))
    reasons = [
        f"line {line} ({name}): {cause}" for line, name, cause in sorted(set(table.problems))
    ]
    if table.unlisted_problems:
        reasons.append(f"{table.unlisted_problems:,} more lines were not used")
    pairing.skipped += [Skipped(path, reason) for reason in reasons]
