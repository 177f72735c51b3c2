"""Show a group photo with its faces boxed and numbered."""

from collections.abc import Sequence

from facerec._support.arrays import Array
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.ui.widgets.pictures import picture_uri, with_boxes
from facerec.ui.widgets.tiles import Tile, show_tiles

_LONG_SIDE = 720


def show_scene(
    image: DecodedPhoto, faces: Sequence[Array], key: str, png: str | None = None
) -> None:
    boxed = picture_uri(with_boxes(image.overview(_LONG_SIDE), faces), "JPEG")
    width = max(1, _LONG_SIDE * image.width // image.long_side)
    show_tiles([Tile([boxed])], key, size=width, png=png)
