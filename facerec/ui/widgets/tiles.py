"""Sheets of captioned pictures, which can be clicked or switched on and off."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from facerec.photos.photo import Photo
from facerec.pipeline.photo_store import PhotoStore
from facerec.ui.components import Command
from facerec.ui.widgets.actions import commanding
from facerec.ui.widgets.pictures import thumbnail_uris

_AT_A_GLANCE = 24


@dataclass(frozen=True)
class Tile:
    """pictures: data URIs, stacked.  tone: "", "chosen", "wrong", "doubtful" or "faded"."""

    pictures: Sequence[str]
    title: str = ""
    note: str = ""
    tone: str = ""
    id: int = 0
    on: bool = False


def show_tiles(
    tiles: Sequence[Tile] | Mapping[str, Sequence[Tile]],
    key: str,
    size: int = 96,
    on_click: Callable[[int], None] | None = None,
    on_toggle: Callable[[list[int], bool], None] | None = None,
    labels: tuple[str, str] | None = None,
    square: bool = False,
    png: str | None = None,
) -> None:
    """tiles: a list, or lists under headings.  labels: the titles of tiles that are off, and on.

    png: offer the sheet as a file of this name.
    """
    groups = tiles if isinstance(tiles, Mapping) else {"": tiles}

    def handle(command: Command) -> None:
        if on_toggle:
            on_toggle(command["ids"], command["on"])
        elif on_click:
            on_click(command["ids"][0])

    data = {
        "groups": tuple(  # Streamlit would load pandas to inspect a list
            {"heading": heading, "tiles": [vars(tile) for tile in members]}
            for heading, members in groups.items()
        ),
        "size": size,
        "square": square,
        "action": "toggle" if on_toggle else "click" if on_click else None,
        "labels": labels,
        "png": png,
    }
    commanding("tiles", key, data, handle)


def show_glance(store: PhotoStore, photos: Sequence[Photo], key: str) -> None:
    """The photos that an action is about, or the first of many."""
    shown = photos[:_AT_A_GLANCE]
    pictures = zip(shown, thumbnail_uris(store, shown), strict=True)
    tiles = [Tile([uri], note=photo.person) for photo, uri in pictures]
    heading = f"The first {len(shown)}" if len(shown) < len(photos) else ""
    show_tiles({heading: tiles}, key, size=64, square=True)
