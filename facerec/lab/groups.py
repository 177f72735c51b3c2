"""Compare several methods' errors within each group of people, on the same pairs."""

from functools import partial
from typing import NamedTuple

from facerec.errors import FacerecError
from facerec.evaluation.group_errors import GroupErrors
from facerec.lab.attributes import FOLDER, tag_names, tag_values, top_folders
from facerec.lab.lab import Lab
from facerec.lab.protocol import PairList


class Grouping(NamedTuple):
    """This asks for a comparison. Each method's one threshold gives `rate` of false matches."""

    tag: str
    methods: tuple[str, ...]
    rate: float = 0.01


class GroupComparison(NamedTuple):
    """This holds each group's errors by method's title, and why any method could not run."""

    errors: dict[str, dict[str, GroupErrors]]
    problems: list[str]


def group_tags(lab: Lab) -> list[str]:
    """Give the tags, with the largest groups first, and "folder" if folders hold groups."""
    photos = lab.collection.photos
    names = sorted(tag_names(photos), key=lambda tag: len(set(tag_values(photos, tag).tolist())))
    has_groups = 1 < len(set(top_folders(photos).tolist())) <= len(lab.collection.by_person) / 2
    return list(dict.fromkeys([*names, *([FOLDER] if has_groups else [])]))


def compare_groups(lab: Lab, grouping: Grouping, pairs: PairList | None) -> GroupComparison:
    comparison = GroupComparison({}, [])
    for method in grouping.methods:
        own = lab.using(method=method)
        try:
            result = own.verify(pairs)
        except FacerecError as problem:
            comparison.problems.append(f"{lab.settings.method_class(method).title}: {problem}")
            continue
        values = lab.values_of(grouping.tag, result.photos)
        measure = partial(result.by_group, values, result.scores.threshold_for(grouping.rate))
        key = tuple(values.tolist()), grouping.rate, pairs
        comparison.errors[result.title] = own.keep("errors by group", measure, key)
    return comparison
