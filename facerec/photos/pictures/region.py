"""Hold pixels that know where they lie in the full-size photo."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from facerec._support.arrays import Array


@dataclass(frozen=True)
class Region:
    """This is a reduced copy or a part of a photo.

    pixels: (height, width) grey or (height, width, 3) RGB, uint8.
    origin_xy: its top-left corner, in photo pixels from the photo's top-left corner.
    scale_xy: its pixels per photo pixel.
    """

    pixels: Array
    origin_xy: tuple[float, float] = (0.0, 0.0)
    scale_xy: tuple[float, float] = (1.0, 1.0)

    @property
    def size_xy(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    # Points name pixel centres, which lie half a pixel inside the corners.
    def from_photo(self, photo_xy: Array) -> Array:
        return (photo_xy + 0.5 - self.origin_xy) * self.scale_xy - 0.5

    def to_photo(self, raster_xy: Array) -> Array:
        return (raster_xy + 0.5) / self.scale_xy + self.origin_xy - 0.5

    def cut(self, low_xy: Array, high_xy: Array) -> "Region":
        """Give the part between two photo points, clipped to the pixels there are, never empty."""
        spans, origin_xy = [], []
        for low, high, origin, scale, size in zip(
            low_xy, high_xy, self.origin_xy, self.scale_xy, self.size_xy, strict=True
        ):
            start = min(max(math.floor((low + 0.5 - origin) * scale - 0.5), 0), size - 1)
            end = max(math.ceil((high + 0.5 - origin) * scale - 0.5), start) + 1
            spans.append(slice(start, end))
            origin_xy.append(start / scale + origin)
        return Region(self.pixels[spans[1], spans[0]], (origin_xy[0], origin_xy[1]), self.scale_xy)

    def in_colour(self, colour: bool) -> "Region":
        """Give it in RGB, or else in grey."""
        if (self.pixels.ndim == 3) == colour:
            return self
        import cv2

        pixels = cv2.cvtColor(self.pixels, cv2.COLOR_GRAY2RGB if colour else cv2.COLOR_RGB2GRAY)
        return Region(pixels, self.origin_xy, self.scale_xy)

    def reduced(self, scale: float) -> "Region":
        """Give the same area at `scale` pixels per photo pixel, anti-aliased.

        It is never enlarged.
        """
        if scale >= self.scale_xy[0]:
            return self
        import cv2

        width, height = self.size_xy
        scale_x, scale_y = self.scale_xy
        size = max(1, round(width * scale / scale_x)), max(1, round(height * scale / scale_y))
        if size == self.size_xy:
            return self
        return Region(
            cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA),
            self.origin_xy,
            (scale_x * size[0] / width, scale_y * size[1] / height),
        )

    def halved_towards(self, scale: float) -> "Region":
        """Halve it as often as leaves at least that scale, which is far quicker than reducing."""
        region = self
        while 2 * scale <= region.scale_xy[0]:
            if min(region.size_xy) == 1:
                return region.reduced(scale)
            width, height = (side // 2 * 2 for side in region.size_xy)
            even = Region(region.pixels[:height, :width], region.origin_xy, region.scale_xy)
            region = even.reduced(region.scale_xy[0] / 2)
        return region


def fit_within(pixels: Array, shape: tuple[int, int]) -> Array:
    """Give the pixels at `shape` (height, width).

    The middle is cut out, so nothing is stretched.
    """
    from PIL import ImageOps

    if pixels.shape[:2] == shape:
        return pixels
    return np.asarray(ImageOps.fit(Image.fromarray(pixels), shape[::-1]))


def encode(pixels: Array, file_format: str = "PNG") -> bytes:
    import cv2

    bgr = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels
    quality = [cv2.IMWRITE_JPEG_QUALITY, 88] if file_format == "JPEG" else []
    return cv2.imencode(f".{file_format.lower()}", bgr, quality)[1].tobytes()
