"""Show unnamed faces in groups, each of which is named in one go."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from facerec._support.wording import count_of
from facerec.errors import OutOfDateError
from facerec.faces.store import FaceStore
from facerec.photos.group_photos import FaceKey, face_key, faces_in
from facerec.photos.names.spelling import MAX_NAME_LENGTH, spelling_key
from facerec.photos.photo import Photo, natural_key
from facerec.recognition.face_groups import UNCLEAR, FaceGroups
from facerec.recognition.sorting import MOST_FACES, sort_faces, unnamed_faces
from facerec.ui.components import Command
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged, plain, problems_shown
from facerec.ui.widgets.commands import commanding, take_commands
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.workspace import edits

_GROUPS_PER_PAGE, _FACES_AT_ONCE = 18, 24
_CHANGED = "These faces were changed meanwhile, so nothing was done. Look again first."


@dataclass(frozen=True)
class Sorter:
    """This shows groups and carries out what the user does to them.

    names: gives every face's name as it is now.
    rename: gets faces with the names that they have, and a new name for them.
    people: those who are offered to complete a typed name, or as a suggestion.
    """

    key: str
    groups: FaceGroups
    store: FaceStore
    names: Callable[[], Mapping[FaceKey, str]]
    rename: Callable[[Mapping[FaceKey, str], str], None]
    people: Collection[str]

    def show(self) -> None:
        groups, names = self.groups, self.names()
        groups.follow(names)
        first = "The first " if len(groups.faces) == MOST_FACES else ""
        grouped = count_of(sum(map(len, groups.members.values())), "face")
        st.caption(
            f"{first}{grouped} in {count_of(len(groups.order), 'group')}. Type a name for each "
            "group; two groups with one name are merged. The most doubtful faces come first. Click "
            f"one that does not belong, and it gets a group of its own. {plain(groups.note)}"
        )
        with st.container():
            shown = paged(list(enumerate(groups.order, 1)), _GROUPS_PER_PAGE, self.key)
        unclear = count_of(len(groups.unclear), "face")
        data = {
            "sorting": groups.id,
            "longestName": MAX_NAME_LENGTH,
            "people": sorted({*self.people, *names.values()} - {""}, key=natural_key),
            "groups": [self._described(place, number, names) for place, number in shown],
            "unclear": self._faces(UNCLEAR, groups.unclear)
            | {
                "caption": f"Too small or unclear to be put in any group: {unclear}. If you know "
                "one, click it, and it gets a group of its own."
            },
        }
        commanding("sorter", self.key, data, self._handle)

    def take_typed_names(self) -> None:
        """Carry out what has been typed, as it may arrive together with a click on a button."""
        take_commands(self.key, self._handle)

    def _described(self, place: int, number: int, names: Mapping[FaceKey, str]) -> dict[str, Any]:
        count = len(self.groups.members[number])
        return self._faces(number, self.groups.shown_in(number)) | {
            "number": number,
            "title": f"Group {place}: {count_of(count, 'face')}",
            "name": self.groups.name_of(number, names),
            "suggestion": self.groups.suggestion(number, self.people),
            "canSplit": count > 1,
        }

    def _faces(self, number: int, faces: list[int]) -> dict[str, Any]:
        shown = faces[: st.session_state.get(self._shown_key(number), _FACES_AT_ONCE)]
        photos = [self.groups.faces[face] for face in shown]
        has_company = number == UNCLEAR or len(self.groups.members[number]) > 1
        tiles = []
        for face, uri in zip(shown, thumbnail_uris(self.store, photos, close=True), strict=True):
            is_out = self.groups.taken_from.get(face) == number
            tiles.append(
                {"id": face, "picture": uri, "out": is_out, "canMove": is_out or has_company}
            )
        return {"faces": tiles, "more": min(len(faces) - len(shown), 4 * _FACES_AT_ONCE)}

    def _shown_key(self, number: int) -> str:
        return f"faces shown of {self.groups.id} {number}"

    def _handle(self, command: Command) -> None:
        groups, names, number = self.groups, self.names(), command["group"]
        is_known = number in groups.members or (number == UNCLEAR and command["kind"] != "name")
        if command["sorting"] != groups.id or not is_known or set(groups.keys) - names.keys():
            raise OutOfDateError(_CHANGED)
        name = groups.name_of(number, names)

        def rename(faces: Sequence[int], old: str, new: str) -> None:
            if old != new:
                self.rename({groups.keys[face]: old for face in faces}, new)

        if command["kind"] == "name":
            if spelling_key(" ".join(command["was"].split())) != spelling_key(name):
                raise OutOfDateError(_CHANGED)
            rename(groups.members[number], name, command["name"])
        elif command["kind"] == "split":
            rename(groups.split(number), name, "")
        elif command["kind"] == "more":
            shown = st.session_state.get(self._shown_key(number), _FACES_AT_ONCE)
            st.session_state[self._shown_key(number)] = shown + 4 * _FACES_AT_ONCE
        elif command["out"]:
            if groups.take_out(command["face"], number):
                rename([command["face"]], name, "")
        elif groups.put_back(command["face"], number):
            rename([command["face"]], names[groups.keys[command["face"]]], name)


def still_sorts(groups: FaceGroups, unnamed: Sequence[Photo], faces: Collection[FaceKey]) -> bool:
    """Tell whether groups still hold every unnamed face, and none that has gone."""
    return set(map(face_key, unnamed)) <= set(groups.keys) <= set(faces)


def sort_stored(context: Context) -> None:
    """Sort the workspace's unnamed faces. The groups stay as they are while they are named."""
    workspace, key, kept = (
        context.workspace,
        context.key("sorter"),
        context.session.private.sortings,
    )
    unnamed, people = unnamed_faces(context.collection)[:MOST_FACES], workspace.people()
    if not unnamed and key not in kept:
        return

    def names() -> dict[FaceKey, str]:
        return {face_key(face): face.person for face in faces_in(workspace.collection().photos)}

    def rename(faces: Mapping[FaceKey, str], name: str) -> None:
        guessed = kept[key].guesses.values() if key in kept else ()
        edits.name_sorted(workspace, faces, name, set(people).intersection(guessed))

    if key in kept and not still_sorts(kept[key], unnamed, names()):
        del kept[key]
    if not unnamed and key not in kept:
        return
    with st.expander("Sort by person", expanded=True, icon=":material/groups:"), problems_shown():
        with st.container():  # always there, so that a spinner does not move the fields
            if key not in kept:
                kept[key] = FaceGroups(sort_faces(context.lab, unnamed))
        sorter = Sorter(key, kept[key], workspace, names, rename, people)
        sorter.show()

        def sort_again() -> None:
            sorter.take_typed_names()
            kept.pop(key, None)

        st.button("Sort the rest again" if unnamed else "Done", "sort again", on_click=sort_again)
