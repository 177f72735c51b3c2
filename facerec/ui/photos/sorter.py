"""Unnamed faces in groups, each of which is named in one go."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import mode

import streamlit as st

from facerec._support.wording import count_of
from facerec.photos.group_photos import FaceKey, face_key, faces_in
from facerec.photos.photo import Photo
from facerec.pipeline.lab import Lab
from facerec.pipeline.sorting import MOST_FACES, Group, Sorting, sort_faces, unnamed_faces
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import paged, plain, problems_shown
from facerec.ui.widgets.pictures import thumbnail_uris
from facerec.ui.widgets.tiles import Tile, show_tiles
from facerec.workspace import edits

_GROUPS_PER_PAGE, _FACES_PER_PAGE = 18, 24


@dataclass
class _Sorted:
    sorting: Sorting
    faces: set[FaceKey]
    taken_out: dict[Photo, None] = field(default_factory=dict)


@dataclass
class Sorter:
    """names: of all faces, as they are now.  rename: gets faces with those names, and a new one."""

    context: Context
    key: str
    lab: Lab
    names: Mapping[FaceKey, str]
    rename: Callable[[Mapping[FaceKey, str], str], None]
    _fields: dict[str, dict[FaceKey, str]] = field(default_factory=dict)

    def show(self, unnamed: Sequence[Photo]) -> None:
        kept, wanted = self.context.session.held.sortings, set(map(face_key, unnamed))
        if self.key not in kept or not wanted <= kept[self.key].faces <= self.names.keys():
            kept.pop(self.key, None)
        if self.key not in kept and not unnamed:
            return
        with st.container():  # always there, so that a spinner does not move the fields
            if self.key not in kept:
                kept[self.key] = _Sorted(sort_faces(self.lab, list(unnamed)), wanted)
        state: _Sorted = kept[self.key]
        groups = [*state.sorting.groups, *(Group((face,), None) for face in state.taken_out)]
        first = "The first " * (len(state.faces) == MOST_FACES)
        st.caption(
            f"{first}{count_of(len(state.faces), 'face')} in {count_of(len(groups), 'group')}. "
            "Type a name for each group. Two groups with one name are merged. Click a face that "
            "does not belong, and it gets a group of its own at the end. "
            + plain(state.sorting.note)
        )
        with st.container():
            shown = paged(list(enumerate(groups)), _GROUPS_PER_PAGE, f"groups {self.key}")
            suggested = tuple(
                (tuple(names.items()), group.suggestion)
                for _, group in shown
                if group.suggestion and _all_unnamed(names := self._members(group, state))
            )
            if len(suggested) > 1:
                label = f"Confirm {len(suggested)} suggested names"
                action_button(self.context, label, self._confirm, *suggested, type="primary")
        grid = st.grid(min_column_width=290, border=True)
        for number, group in shown:
            with grid.cell():
                self._show_group(number, group, state)
        if state.sorting.unclear:
            self._show_unclear(state)

    def take_typed_names(self) -> None:
        """A name may arrive together with a click."""
        for key in self._fields:
            self._take_typed(key)

    def _take_typed(self, key: str) -> None:
        self.rename(self._fields[key], st.session_state[key])

    def _confirm(self, *suggested: tuple[tuple[tuple[FaceKey, str], ...], str]) -> None:
        for names, suggestion in suggested:
            self.rename(dict(names), suggestion)

    def _members(self, group: Group, state: _Sorted) -> dict[FaceKey, str]:
        own = [f for f in group.faces if len(group.faces) == 1 or f not in state.taken_out]
        return {face_key(face): self.names[face_key(face)] for face in own}

    def _show_group(self, number: int, group: Group, state: _Sorted) -> None:
        names = self._members(group, state)
        name = mode(names.values()) if names else ""
        key = f"group {self.key} {hash(group.faces)}"

        def take_out(places: list[int], out: bool) -> None:
            faces = [group.faces[at] for at in places]
            self.rename({face_key(f): self.names[face_key(f)] for f in faces}, "" if out else name)
            for face in faces:
                state.taken_out.setdefault(face) if out else state.taken_out.pop(face, None)

        self._fields[typed := f"{key} {name}"] = names
        st.text_input(
            f"Group {number + 1}: {count_of(len(names), 'face')}",
            name,
            key=typed,
            placeholder=f"{group.suggestion}?" if group.suggestion else "Who is this?",
            on_change=self.context.action(self._take_typed, typed),
        )
        with st.container():
            if group.suggestion and _all_unnamed(names):
                label, offer = f"This is {plain(group.suggestion)}", tuple(names.items())
                action_button(self.context, label, self._confirm, (offer, group.suggestion))
            places = paged(range(len(group.faces)), _FACES_PER_PAGE, key)
        faces, several = [group.faces[at] for at in places], len(group.faces) > 1
        pictures = thumbnail_uris(self.lab.store, faces, close=True)
        tiles = [
            Tile([uri], tone="faded" * out, id=at, on=out)
            for at, uri in zip(places, pictures, strict=True)
            for out in [several and group.faces[at] in state.taken_out]
        ]
        toggle, labels = (take_out, ("", "Taken out")) if several else (None, None)
        show_tiles(tiles, key, 60, on_toggle=toggle, labels=labels, square=True)

    def _show_unclear(self, state: _Sorted) -> None:
        faces, key = state.sorting.unclear, f"unclear {self.key}"
        st.caption(
            f"Too small or unclear to be put in any group: {count_of(len(faces), 'face')}. If you "
            "know one, click it, and it gets a group of its own."
        )

        def single_out(places: list[int], out: bool) -> None:
            for at in places:
                state.taken_out.setdefault(faces[at]) if out else state.taken_out.pop(
                    faces[at], None
                )

        places = paged(range(len(faces)), 2 * _FACES_PER_PAGE, key)
        pictures = thumbnail_uris(self.lab.store, [faces[at] for at in places], close=True)
        tiles = [
            Tile([uri], id=at, on=faces[at] in state.taken_out)
            for at, uri in zip(places, pictures, strict=True)
        ]
        show_tiles(tiles, key, 60, on_toggle=single_out, labels=("", "Own group"), square=True)


def _all_unnamed(names: Mapping[FaceKey, str]) -> bool:
    return bool(names) and not any(names.values())


def sort_stored(context: Context) -> None:
    collection, key, kept = context.collection, context.key("stored"), context.session.held.sortings
    unnamed = unnamed_faces(collection)[:MOST_FACES]
    if not unnamed and key not in kept:
        return
    names = {face_key(face): face.person for face in faces_in(collection.photos)}
    with st.expander("Sort by person", expanded=True, icon=":material/groups:"), problems_shown():
        rename = partial(edits.name_sorted, context.workspace)
        Sorter(context, key, context.lab, names, rename).show(unnamed)
        label = "Sort the rest again" if unnamed else "Done"
        st.button(label, key="sort again", on_click=kept.pop, args=(key, None))
