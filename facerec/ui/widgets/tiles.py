"""Sheets of captioned pictures, which can be clicked or selected."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from facerec.ui.components import component


@dataclass(frozen=True)
class Tile:
    """pictures: data URIs, stacked.  tone: "", "chosen", "wrong", "doubtful" or "faded"."""

    pictures: Sequence[str]
    title: str = ""
    note: str = ""
    tone: str = ""
    id: int = 0


def show_tiles(
    tiles: Sequence[Tile] | Mapping[str, Sequence[Tile]],
    key: str,
    size: int = 96,
    on_click: Callable[[int], None] | None = None,
    selectable: bool = False,
    square: bool = False,
    png: str | None = None,
) -> None:
    """tiles: a list, or lists under headings.  png: offer the sheet as a file of this name."""
    groups = tiles if isinstance(tiles, Mapping) else {"": tiles}

    def clicked() -> None:
        tile_id = st.session_state[key].get("clicked")
        if on_click and tile_id is not None:
            on_click(tile_id)

    component("tiles")(
        key=key,
        data={
            "groups": tuple(  # Streamlit would load pandas to inspect a list
                {"heading": heading, "tiles": [vars(tile) for tile in members]}
                for heading, members in groups.items()
            ),
            "size": size,
            "square": square,
            "action": "select" if selectable else "click" if on_click else None,
            "png": png,
        },
        on_clicked_change=clicked,
        on_selected_change=lambda: None,
    )


def selected_tiles(key: str) -> list[int]:
    return (st.session_state.get(key) or {}).get("selected") or []
