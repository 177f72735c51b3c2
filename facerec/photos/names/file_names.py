"""Read people's names from the file names, judged all together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from facerec.photos.names import words
from facerec.photos.names.naming import Naming, recur_across
from facerec.photos.names.spelling import one_spelling

_SEPARATORS = " _.-()," + words.BLANK
_FIELD = re.compile(r"[^ _.(),-]++")
_COPY = re.compile(r"(?<![ _-])[ _-]++copy( ?\(?\d++\)?)?$", re.I)
_UP_TO_NUMBER = re.compile(r"\D*+\d*+")
_LEADING_NUMBER = re.compile(r"^\d++[ _.-]++(?=[^\W\d_]{2})")
_MOST_FIELDS = 6
_MANY_FOR_A_LONE = 20  # photos
_TOO_MANY_PHOTOS_EACH = 100


def file_name_namings(file_names: Sequence[str]) -> list[Naming]:
    """Give the guess, which may name nobody, and then every other way to read the file names."""
    stems = [_COPY.sub("", words.picture_stem(name)).strip() for name in file_names]
    typed = ["" if words.is_machine_made(stem) else words.without_stamps(stem) for stem in stems]
    starts = _starts(_without_shared_word(typed))
    fields = _fields([words.without_stamps(stem) for stem in stems])

    guess = _start_that_groups(
        starts, len({stem for stem, own in zip(stems, typed, strict=True) if own})
    )
    if 2 * sum(map(bool, typed)) > len(typed):
        guess = _later_field(fields, guess) or guess
    guess = guess or _single_names(starts["name"])
    guess = _without_general_names(guess)
    return [replace(guess, is_guess=True), *starts.values(), *fields]


def _starts(stems: list[str]) -> dict[str, Naming]:
    """Cut the names short in each way. Where several group alike, the first gives the names."""
    cuts: list[tuple[str, str, Callable[[str], str]]] = [
        ("letters", "before any digit", _before_digits),
        ("number", "up to a number", _up_to_number),
        ("name", "without a counter", lambda stem: stem.rstrip(")").rstrip("0123456789")),
        ("first3", "first 3 fields", lambda stem: _first_fields(stem, 3)),
        ("first2", "first 2 fields", lambda stem: _first_fields(stem, 2)),
        ("first", "first field", lambda stem: _first_fields(stem, 1)),
    ]
    starts = {}
    for key, title, cut in cuts:
        cut_short = _without_variants([cut(stem).strip(_SEPARATORS) or stem for stem in stems])
        starts[key] = _naming(key, f"File names, {title}", cut_short)
    return starts | {"whole": _naming("whole", "Whole file names", stems)}


def _fields(stems: list[str]) -> list[Naming]:
    split = [_FIELD.findall(stem) for stem in stems]
    return [
        _naming(
            f"field{at + 1}",
            f"File names, field {at + 1}",
            [own[at] if at < len(own) else "" for own in split],
        )
        for at in range(min(max(map(len, split), default=0), _MOST_FIELDS))
    ]


def _start_that_groups(starts: dict[str, Naming], distinct_stems: int) -> Naming | None:
    """Give the shortest start that groups the photos, or a longer one if it adds a surname."""
    distinct: dict[tuple[int, ...], Naming] = {}
    for naming in sorted(starts.values(), key=_ends_alike):
        distinct.setdefault(naming.groups, naming)
    several = [naming for naming in distinct.values() if len(naming.people) > 1]
    ordered = sorted(several, key=lambda naming: len(naming.people))
    if not ordered or not ordered[0].has_groups:
        return None
    best = ordered[0]
    for longer in ordered[1:]:
        if len(longer.people) >= distinct_stems:
            break
        if _adds_surnames(longer, best):
            best = replace(longer, doubtful=len(longer.people) >= 2 * len(best.people))
        elif longer.has_groups and _is_too_coarse(best):
            best = replace(longer, doubtful=True)
    return best


def _adds_surnames(longer: Naming, shorter: Naming) -> bool:
    added = [long[len(short) :] for long, short in zip(longer.names, shorter.names, strict=True)]
    has_digits = any(character.isdigit() for text in added for character in text)
    with_variant = sum(any(map(words.is_variant, words.words_in(text))) for text in added)
    are_variants = 2 * with_variant > sum(map(bool, added))
    return not (has_digits or are_variants or recur_across(added, shorter.names))


def _is_too_coarse(naming: Naming) -> bool:
    """Tell whether its few names are kinds of people, as m and w are in m-001-01 and w-001-01."""
    return len(naming.people) <= 3 and naming.named > _TOO_MANY_PHOTOS_EACH * len(naming.people)


def _later_field(fields: list[Naming], start: Naming | None) -> Naming | None:
    """Give a field of words that follows a counter, a date or a pose, if that is the person."""
    worded = [field for field in fields[1:] if field.has_groups and field.mostly(_is_own_word)]
    if not worded:
        return None
    if start is None or start.mostly(words.is_variant):
        return replace(worded[0], doubtful=len(worded) > 1)
    if start.mostly(str.isdigit) and worded[0].mostly(lambda name: len(name) > 2):
        return replace(max(worded[0], start, key=lambda each: len(each.people)), doubtful=True)
    return None


def _is_own_word(name: str) -> bool:
    return len(name) > 1 and name.isalpha() and not words.is_general(name)


def _single_names(naming: Naming) -> Naming:
    """Name the photos although no start groups them: they show one person, or one person each."""
    names = [_LEADING_NUMBER.sub("", name) for name in naming.names]
    naming = _naming(naming.key, naming.title, names)
    if len(naming.people) > 1 and not naming.has_groups:
        # Nothing else tells ada.jpg from a download's random name.
        alone = {name for name, count in naming.sizes.items() if count == 1}
        return naming.without({name for name in alone if not words.could_be_a_label(name)})
    return replace(naming, doubtful=len(naming.people) == 1 and naming.named > _MANY_FOR_A_LONE)


def _without_general_names(naming: Naming) -> Naming:
    """Drop names such as "group" and "figure". A number makes a name of them, as in class1_2."""
    general = {name for name in naming.people if words.is_general(name)}
    if naming.has_groups and naming.mostly(words.is_general):
        return naming if naming.mostly(lambda n: n[-1].isdigit()) else naming.without(general)
    # Among people with several photos each, someone may be called Happy.
    return naming.without(
        {name for name in general if not (naming.has_groups and words.is_variant(name))}
    )


def _without_shared_word(stems: list[str]) -> list[str]:
    """Drop a first field such as `face_` that all names have, and that more follows in each."""
    typed = [stem for stem in stems if stem]
    openings = {stem[: len(_first_fields(stem, 1)) + 1] for stem in typed}
    if len(typed) < 2 or len(openings) > 1:
        return stems
    (opening,) = openings
    says_nothing = words.is_machine_made(opening) or words.is_general(opening[:-1])
    if not says_nothing or opening in typed:
        return stems
    return [stem[len(opening) :] for stem in stems]


def _without_variants(names: list[str]) -> list[str]:
    """Drop a last field that is a pose or an expression, unless it is rare, like a surname."""
    shorter = {name: _without_variant(name) for name in set(names)}
    changed = sum(shorter[name] != name for name in names)
    has_fellows = not set(names).isdisjoint(new for old, new in shorter.items() if new != old)
    return [shorter[name] for name in names] if has_fellows or 2 * changed > len(names) else names


def _without_variant(name: str) -> str:
    fields = list(_FIELD.finditer(name))
    return name[: fields[-2].end()] if len(fields) > 1 and words.is_variant(fields[-1][0]) else name


def _ends_alike(naming: Naming) -> bool:
    """Tell whether all its names end in one field, as subject1_img and subject2_img do."""
    endings = {tuple(_FIELD.findall(name)[1:][-1:]) for name in naming.people}
    return len(endings) == 1 and endings != {()}


def _before_digits(stem: str) -> str:
    return re.split(r"\d", stem, maxsplit=1)[0] or _first_fields(stem, 1)


def _up_to_number(stem: str) -> str:
    match = _UP_TO_NUMBER.match(stem)
    return match[0] if match else stem


def _first_fields(stem: str, count: int) -> str:
    ends = [field.end() for field in _FIELD.finditer(stem)][:count]
    return stem[: ends[-1]] if ends else ""


def _naming(key: str, title: str, parts: Sequence[str]) -> Naming:
    return Naming(key, title, one_spelling([part.strip(_SEPARATORS) for part in parts]))
