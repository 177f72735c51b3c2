"""Who is in each photo, judged on all the paths together.

Each folder level and each field of the file names is a reading of them. The one that groups the
photos most like people comes first.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from facerec._support.cache import lazy_property
from facerec.photos import naming

_SEPARATORS = " _.-(),"
_FIELD = re.compile(r"[^ _.(),-]++")
_COPY = re.compile(r"(?<![ _-])[ _-]++copy( ?\(?\d++\)?)?$", re.I)
_UP_TO_NUMBER = re.compile(r"(\D*+)\d*+")
_MOST_FIELDS, _MOST_LEVELS = 6, 4
_HUGE_GROUP = 100
NOBODY = "none"


@dataclass(frozen=True)
class Reading:
    """key: what a user calls it by.  names: one for each path, empty for nobody."""

    key: str
    title: str
    names: Sequence[str]
    doubtful: bool = False

    @lazy_property
    def groups(self) -> tuple[int, ...]:
        """Equal for two readings that group the photos alike."""
        first: dict[str, int] = {"": -1}
        return tuple(first.setdefault(name, at) for at, name in enumerate(self.names))

    @lazy_property
    def people(self) -> set[str]:
        return set(self.names) - {""}

    @property
    def named(self) -> int:
        return len(self.names) - self.groups.count(-1)

    @property
    def plausible(self) -> bool:
        count = len(self.people)
        # Names with a number in them seldom recur by chance, as first names do.
        company = (
            1.4 if self.mostly(lambda name: not name.isalpha() and name[-1].isdigit()) else 1.8
        )
        return count > 1 and self.named >= company * count and 2 * self.named > len(self.names)

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(name)) for name in self.people) > len(self.people)


def readings_of(paths: Sequence[str], zip_name: str = "") -> list[Reading]:
    """The best guess first, then every other way to group them. zip_name: of a lone zip."""
    sides = naming.side_folders(paths)
    folders = [[part.strip() for part in p.split("/")[:-1] if part not in sides] for p in paths]
    stems = [_COPY.sub("", naming.picture_stem(p.rpartition("/")[2])).strip() for p in paths]
    general = set(filter(naming.is_general_folder, {part for own in folders for part in own}))
    telling = [[part for part in own if part not in general] for own in folders]
    by_file, file_rivals = _from_file_names(stems)
    by_folder = _from_folders(telling)
    nobody = Reading(NOBODY, "Nobody yet", [""] * len(paths))

    best = by_file
    if len(by_folder.people) > 1:
        best = _folder_or_file(by_folder, by_file)
        if best.key == by_folder.key:
            best = _without_strays(best, by_file, telling, paths)
    lone = _lone_person(by_folder, zip_name, len(paths))
    if lone and (not by_file.plausible or by_file.mostly(naming.is_variant)):
        nameless = 2 * by_file.named <= len(paths) or by_file.mostly(naming.is_variant)
        if nameless or (lone.key == by_folder.key and len(by_file.people) > 1):
            best = replace(
                lone,
                doubtful=not nameless
                or lone.key != by_folder.key
                or any(r.plausible for r in file_rivals),
            )
    if best.key == by_file.key:
        best = _without_figures(best)

    levels = [
        _reading(f"folder{at + 1}", f"Folder level {at + 1}", [_item(own, at) for own in folders])
        for at in range(min(max(map(len, folders), default=0), _MOST_LEVELS))
    ]
    distinct: dict[tuple[int, ...], Reading] = {}
    for reading in (best, by_folder, by_file, *filter(None, [lone]), *levels, *file_rivals, nobody):
        if reading is best or reading.key != best.key:
            distinct.setdefault(reading.groups, reading)
    return [reading if reading.people else nobody for reading in distinct.values()]


def _reading(key: str, title: str, parts: Sequence[str]) -> Reading:
    return Reading(key, title, naming.one_spelling([part.strip(_SEPARATORS) for part in parts]))


def _item(items: Sequence[str], at: int) -> str:
    return items[at] if at < len(items) else ""


def _from_folders(folders: list[list[str]]) -> Reading:
    """The outermost level that tells photos apart, or one below it that holds further people."""
    held = {tuple(own) for own in folders}

    def level(depth: int) -> Reading:
        # Never below a folder with photos of its own, so that ada/old/1.jpg stays Ada's.
        def name(own: list[str]) -> str:
            outer = next(
                (n for n in range(start + 1, len(own)) if tuple(own[:n]) in held), len(own)
            )
            return own[min(depth, outer) - 1] if len(own) > start else ""

        return Reading("folder", "Folders", naming.one_spelling([name(own) for own in folders]))

    start = 0
    while (
        len({tuple(own[: start + 1]) for own in held if len(own) > start}) == 1
        and any(len(own) > start + 1 for own in held)
        and (tuple(max(held, key=len)[: start + 1]) not in held or len(held) > 2)
    ):
        start += 1  # a wrapper
    chosen = level(start + 1)
    for depth in range(start + 2, min(max(map(len, held), default=0), start + _MOST_LEVELS) + 1):
        inner = level(depth)
        few_huge = len(chosen.people) <= 4 and len(inner.people) >= 5 * len(chosen.people)
        if _crossed(inner.names, chosen.names) or not (inner.mostly(naming.words_in) or few_huge):
            break
        chosen = replace(inner, doubtful=len(chosen.people) > 4)
    return chosen


def _from_file_names(stems: list[str]) -> tuple[Reading, list[Reading]]:
    """The best reading of the file names, and all the others."""
    named = ["" if naming.names_nobody(stem) else stem for stem in stems]
    shared = _shared_fields([stem for stem in named if stem])
    named = [stem[shared:] for stem in named]

    def prefix(key: str, title: str, cut: Callable[[str], str]) -> Reading:
        starts = {stem: _without_variant(cut(stem)) or stem for stem in set(named)}
        return _reading(key, title, [starts[stem] for stem in named])

    def first_fields(count: int) -> Callable[[str], str]:
        return lambda stem: stem[: _field_ends(stem)[:count][-1]]

    # Where several group the photos alike, the earliest here gives the names.
    prefixes = [
        prefix(
            "letters",
            "File names, before any digit",
            lambda s: re.split(r"\d", s, maxsplit=1)[0] or first_fields(1)(s),
        ),
        prefix("number", "File names, up to a number", _up_to_number),
        without_counter := prefix("name", "File names", _without_counter),
        *(prefix(f"first{n}", f"File names, first {n} fields", first_fields(n)) for n in (3, 2)),
        prefix("first", "File names, first field", first_fields(1)),
        whole := _reading("whole", "Whole file names", named),
    ]
    split = [_FIELD.findall(stem) for stem in stems]
    fields = [
        _reading(f"field{at + 1}", f"File names, field {at + 1}", [_item(own, at) for own in split])
        for at in range(min(max(map(len, split), default=0), _MOST_FIELDS))
    ]
    best = _best_prefix(prefixes, whole)
    # The person may come later: after a counter, a date or a pose.
    later = [
        field
        for field in fields[1:]
        if field.plausible
        and field.mostly(
            lambda name: name.isalpha() and len(name) > 1 and not naming.is_variant(name)
        )
        and 2 * sum(map(bool, named)) > len(named)
    ]
    if later and (best is None or best.mostly(naming.is_variant)):
        best = replace(later[0], doubtful=len(later) > 1)
    elif later and best and best.mostly(str.isdigit) and later[0].mostly(lambda n: len(n) > 2):
        best = replace(max(later[0], best, key=lambda each: len(each.people)), doubtful=True)
    if best is None:
        best = _reading(
            "name",
            without_counter.title,
            [_without_leading_number(n) for n in without_counter.names],
        )
    return best, [*prefixes, *fields]


def _best_prefix(prefixes: list[Reading], whole: Reading) -> Reading | None:
    """The shortest start that groups the photos, or a longer one if what it adds is a surname."""
    alike: dict[tuple[int, ...], Reading] = {}
    for reading in sorted(prefixes, key=_has_common_tail):
        alike.setdefault(reading.groups, reading)
    ordered = sorted((r for r in alike.values() if len(r.people) > 1), key=lambda r: len(r.people))
    if not ordered or not (best := ordered[0]).plausible:
        return None
    for longer in ordered[1:]:
        added = [long[len(short) :] for long, short in zip(longer.names, best.names, strict=True)]
        if longer.groups == whole.groups:
            break
        surnames = not any(re.search(r"\d", text) for text in added) and not _crossed(
            added, best.names
        )
        if surnames and not any(map(naming.is_variant, added)):
            best = replace(longer, doubtful=len(longer.people) >= 2 * len(best.people))
        elif (
            longer.plausible
            and len(best.people) <= 3
            and best.named > _HUGE_GROUP * len(best.people)
        ):
            best = replace(longer, doubtful=True)  # such as m-001-01 and w-001-01
    return best


def _folder_or_file(by_folder: Reading, by_file: Reading) -> Reading:
    """Folders are people, unless the same few names recur in each and outnumber the folders."""
    recurring = by_file.plausible and _crossed(by_file.names, by_folder.names)
    if (
        not recurring
        or by_file.mostly(naming.is_variant)
        or len(by_file.people) < len(by_folder.people)
    ):
        return by_folder
    worded = by_file.mostly(lambda name: any(len(word) > 1 for word in naming.words_in(name)))
    if worded and len(by_file.people) > len(by_folder.people):
        return replace(by_file, doubtful=True)
    return replace(by_folder, doubtful=worded or len(by_folder.people) <= 6)


def _lone_person(by_folder: Reading, zip_name: str, count: int) -> Reading | None:
    if len(by_folder.people) == 1 and by_folder.named == count:
        return by_folder
    like_a_name = re.fullmatch(r"[^\W\d]{2,30}([ .'-]{1,2}[^\W\d]{1,30}){0,3}", zip_name)
    if by_folder.people or not like_a_name or naming.is_general_folder(zip_name):
        return None
    return (
        None
        if naming.side_named(zip_name)
        else Reading("zip", "The zip's name", [zip_name] * count)
    )


def _without_strays(
    by_folder: Reading, by_file: Reading, folders: list[list[str]], paths: Sequence[str]
) -> Reading:
    """Loose photos go by their file names, unless they are another kind of file than the rest."""
    endings = [path.rpartition(".")[2].casefold() for path in paths]
    usual = {ending for ending, name in zip(endings, by_folder.names, strict=True) if name}
    (main, count), *_ = Counter(_item(own, 0) for own in folders).most_common(1)
    wrapped = main and count >= 0.8 * len(paths) and main not in by_folder.people
    main_endings = {
        ending for ending, own in zip(endings, folders, strict=True) if _item(own, 0) == main
    }

    def name(at: int) -> str:
        if wrapped and _item(folders[at], 0) != main and endings[at] not in main_endings:
            return ""
        return by_folder.names[at] or (by_file.names[at] if endings[at] in usual else "")

    return _without_figures(
        replace(by_folder, names=naming.one_spelling([name(at) for at in range(len(paths))]))
    )


def _without_figures(reading: Reading) -> Reading:
    figures = (
        set() if reading.mostly(naming.is_figure) else set(filter(naming.is_figure, reading.people))
    )
    return replace(reading, names=["" if name in figures else name for name in reading.names])


def _crossed(values: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether most photos' values recur across the groups, as poses do and surnames do not."""
    within = defaultdict(set)
    for value, group in zip(values, groups, strict=True):
        within[value.casefold()].add(group)
    widely = max(2, 0.3 * len(set(groups)))
    recurring = [len(within[value.casefold()]) >= widely for value in values if value]
    return 2 * sum(recurring) > len(recurring)


def _field_ends(stem: str) -> list[int]:
    return [field.end() for field in _FIELD.finditer(stem)] or [0]


def _shared_fields(stems: list[str]) -> int:
    """The length of a start such as `face_` that all have, and that a word follows."""
    first = {stem[: _field_ends(stem)[0] + 1] for stem in stems}
    length = len(min(first)) if len(first) == 1 and len(stems) > 1 else 0
    general = length and (
        naming.names_nobody(min(first)) or naming.is_general_folder(min(first)[:-1])
    )
    return length if general and all(stem[length:] for stem in stems) else 0


def _has_common_tail(reading: Reading) -> bool:
    """As in subject1_img, subject2_img."""
    tails = {tuple(_FIELD.findall(name)[1:][-1:]) for name in reading.people}
    return len(tails) == 1 and tails != {()}


def _up_to_number(stem: str) -> str:
    match = _UP_TO_NUMBER.match(stem)
    return match[0] if match else stem


def _without_counter(stem: str) -> str:
    return stem.rstrip(")").rstrip("0123456789")


def _without_variant(name: str) -> str:
    name = name.strip(_SEPARATORS)
    ends = _field_ends(name)
    return name[: ends[-2]] if len(ends) > 1 and naming.is_variant(name[ends[-2] :]) else name


def _without_leading_number(name: str) -> str:
    return re.sub(r"^\d++[ _.-]++(?=[^\W\d_]{2})", "", name)
