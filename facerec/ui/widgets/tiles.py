"""Show sheets of captioned pictures, which can be clicked or switched on and off."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import streamlit as st

from facerec.faces.store import FaceStore
from facerec.photos.photo import Photo
from facerec.ui.components import Command
from facerec.ui.widgets.commands import commanding
from facerec.ui.widgets.pictures import thumbnail_uris

_AT_A_GLANCE = 24


@dataclass(frozen=True)
class Tile:
    """This is one tile of a sheet.

    pictures: data URIs, stacked.  tone: "", "chosen", "wrong", "doubtful" or "faded".
    """

    pictures: Sequence[str]
    title: str = ""
    note: str = ""
    tone: str = ""
    id: int = 0
    on: bool = False


Sheet: TypeAlias = Sequence[Tile] | Mapping[str, Sequence[Tile]]


def show_tiles(
    tiles: Sheet,
    key: str,
    size: int = 96,
    on_click: Callable[[int], None] | None = None,
    on_toggle: Callable[[list[int], bool], None] | None = None,
    labels: tuple[str, str] | None = None,
    square: bool = False,
    png: str | None = None,
    whole: Callable[[], Sheet] | None = None,
) -> None:
    """Show a sheet of tiles.

    tiles: a list, or lists under headings.  labels: the titles of tiles that are off, and on.

    png: offer the sheet as a file of this name.  whole: all of it, where `tiles` are one page.
    """
    wanted = f"whole of {key}"

    def handle(command: Command) -> None:
        if "whole" in command:
            st.session_state[wanted] = True
        elif on_toggle:
            on_toggle(command["ids"], command["on"])
        elif on_click:
            on_click(command["ids"][0])

    data = {
        "groups": _groups(tiles),
        "paged": bool(whole),
        "whole": _groups(whole()) if whole and st.session_state.get(wanted) else None,
        "size": size,
        "square": square,
        "action": "toggle" if on_toggle else "click" if on_click else None,
        "labels": labels,
        "png": png,
    }
    commanding("tiles", key, data, handle)
    st.session_state.pop(wanted, None)


def _groups(tiles: Sheet) -> list[dict[str, Any]]:
    groups = tiles if isinstance(tiles, Mapping) else {"": tiles}
    return [{"heading": name, "tiles": list(map(vars, own))} for name, own in groups.items()]


def show_thumbnails(store: FaceStore, photos: Sequence[Photo], key: str) -> None:
    """Show the photos that an action is about, or the first of many."""
    shown = photos[:_AT_A_GLANCE]
    pictures = zip(shown, thumbnail_uris(store, shown), strict=True)
    tiles = [Tile([uri], note=photo.person) for photo, uri in pictures]
    heading = f"The first {len(shown)}" if len(shown) < len(photos) else ""
    show_tiles({heading: tiles}, key, size=64, square=True)
