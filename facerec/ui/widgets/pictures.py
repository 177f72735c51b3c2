"""Turn arrays and photos into pictures that a page or a report can embed."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facerec._support.arrays import Array
from facerec._support.markup import data_uri
from facerec.alignment.affine import on_one_line
from facerec.faces.crops import PORTRAIT, THUMBNAIL
from facerec.faces.heads import face_corners
from facerec.faces.patches import PatchKey
from facerec.faces.store import FaceStore
from facerec.photos.photo import Photo
from facerec.photos.pictures.region import Region, encode

# Okabe and Ito's colours, which colour-blind people can tell apart.
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#1f83c6",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
)
POINT_COLOURS = (SKY, ORANGE, "#2cc79b", PINK, "#f0e442")
_DIAGRAM_XY = np.array([[33, 43], [63, 43], [48, 60], [37, 74], [59, 74]])


def picture_uri(pixels: Array, file_format: str = "PNG") -> str:
    """Embed values from 0 to 255 as a picture."""
    if pixels.dtype != np.uint8:
        pixels = np.rint(pixels).clip(0, 255).astype(np.uint8)
    return data_uri(encode(pixels, file_format), file_format)


def signed_uri(values: Array) -> str:
    """Embed signed values as a picture in which zero is mid-grey."""
    return picture_uri(127.5 + values * (127.5 / max(float(abs(values).max()), 1e-12)))


def thumbnail_uris(store: FaceStore, photos: Sequence[Photo], close: bool = False) -> list[str]:
    """Give thumbnails. One of several faces is shown as that face; if `close`, so is every face."""

    def patch(photo: Photo) -> PatchKey:
        several = len(photo.detected or ()) > 1
        if (close or several) and photo.points and not on_one_line(photo.points):
            return PatchKey(photo.digest, PORTRAIT, photo.points)
        return PatchKey(photo.digest, THUMBNAIL)

    return [data_uri(content, "JPEG") for content in store.patches(list(map(patch, photos)))]


def face_uris(store: FaceStore, photo: Photo) -> list[str]:
    """Give a portrait of each face that was found in a photo."""
    faces = [photo._replace(given=None, face=face) for face in range(len(photo.detected or ()))]
    return thumbnail_uris(store, faces, close=True)


def with_boxes(view: Region, faces: Sequence[Array]) -> Array:
    """Give the view with a numbered box round each face."""
    image = Image.fromarray(view.pixels).convert("RGB")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(18)
    for number, points_xy in enumerate(faces, start=1):
        (left, top), (right, bottom) = face_box(view, points_xy)
        pen.rectangle((left, top, right, bottom), outline=SKY, width=3)
        left, top = max(left, 0), max(top - 22, 0)
        pen.rectangle((left, top, left + 26, top + 22), fill=SKY)
        pen.text((left + 13, top + 11), str(number), "black", font, anchor="mm")
    return np.asarray(image)


def face_box(view: Region, points_xy: Array) -> list[list[float]]:
    """Give the two corners of a face's box, in the view's pixels."""
    return view.from_photo(face_corners(points_xy)).tolist()


def diagram_uri(point: int | None) -> str:
    """Draw a sketched face that shows where a point goes."""
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="{8 if number == point else 3}" '
        f'fill="{POINT_COLOURS[number] if point in (None, number) else "#888"}"/>'
        for number, (x, y) in enumerate(_DIAGRAM_XY)
    )
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="8 6 80 88">'
        '<g fill="none" stroke="#888" stroke-width="2"><ellipse cx="48" cy="50" rx="34" ry="42"/>'
        '<path d="M25 35q8-5 16 0M55 35q8-5 16 0M48 46v14M37 74q11 8 22 0"/></g>'
        f"{dots}</svg>"
    )
    return data_uri(svg.encode(), "svg+xml")
