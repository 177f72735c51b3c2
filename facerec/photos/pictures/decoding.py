"""Decode a picture file, upright and in 8 bits, at no more detail than is asked for."""

import hashlib
import io
import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import chain

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile

from facerec._support.arrays import Array
from facerec._support.memory import return_free_memory
from facerec.errors import FacerecError
from facerec.limits import OWNER_LIMITS
from facerec.photos.pictures.region import Region

pillow_heif.register_heif_opener(thumbnails=False)

# Photo formats only: some of Pillow's others, such as EPS, start outside programs.
FORMATS = ("JPEG", "PNG", "PPM", "WEBP", "BMP", "GIF", "TIFF", "HEIF", "AVIF", "JPEG2000")
FIRST_LOOK_SIDE = 800  # enough to find a face in, and most often to align it
_TURNED, _FLIPPED_X, _FLIPPED_Y = {5, 6, 7, 8}, {2, 3, 6, 7}, {3, 4, 7, 8}  # EXIF orientations
_STRIP_PIXELS = 4_000_000
_LARGE_PIXELS = 25_000_000
_large_picture_turn = threading.RLock()


class NotAPicture(FacerecError):
    """This says that the bytes are in no known picture format, as opposed to a damaged picture."""


def trust_own_pixel_limit() -> None:
    """Raise Pillow's limit to ours, in facerec's own programs, so that it does not warn."""
    Image.MAX_IMAGE_PIXELS = OWNER_LIMITS.pixels


class DecodedPhoto:
    """This holds a photo's pixels, from a file's content, a Pillow image or an array.

    A large JPEG is decoded at 1/2, 1/4 or 1/8 size when that is enough. The size depends on
    nothing but the scale that is asked for, so the same request always gives the same pixels.

    in_use: open for as long as the pixels are needed, so that very large ones come one at a time.
    """

    def __init__(
        self,
        source: bytes | Image.Image | Array,
        max_pixels: int = OWNER_LIMITS.pixels,
        in_use: ExitStack | None = None,
    ) -> None:
        self._content = source if isinstance(source, bytes) else b""
        self._max_pixels = max_pixels
        self._jpeg_scan: tuple[int, str] | None = None  # a large one's start, and how it is read
        self._finer: dict[float, Region] = {}  # by their scale
        if isinstance(source, bytes):
            self.width = self.height = 0
            self.first_look = self._decode(None, in_use)
        else:
            self.first_look = Region(_in_memory(source))
            self.width, self.height = self.first_look.size_xy

    @property
    def long_side(self) -> int:
        return max(self.width, self.height)

    def at(self, scale: float) -> Region:
        """Give the whole picture with at least `scale` pixels per photo pixel, if it can."""
        scale = min(scale, 1.0)
        if scale <= self.first_look.scale_xy[0]:
            return self.first_look
        scale = 2 ** math.ceil(math.log2(scale))
        if scale not in self._finer:
            self._finer[scale] = self._decode(scale)
        return self._finer[scale]

    def overview(self, side: int) -> Region:
        """Give the whole picture, with its long side at most `side`."""
        scale = side / self.long_side
        return self.at(scale).reduced(scale)

    def pixel_digest(self) -> str:
        """Give a digest that is equal for files of the same picture, whatever their metadata."""
        digest = hashlib.sha256(f"{self.width}x{self.height}".encode())
        if self._jpeg_scan:
            # The compressed data stands for the pixels, folded first as hashing it all is slow.
            start, reading = self._jpeg_scan
            scan = memoryview(self._content)[start:]
            whole = len(scan) // 4096 * 4096
            digest.update(np.frombuffer(scan[:whole], "<u8").reshape(-1, 512).sum(axis=0).data)
            digest.update(bytes(scan[whole:]) + f"{len(scan)} {reading}".encode())
        else:
            digest.update(np.ascontiguousarray(self.at(1).in_colour(False).pixels).data)
        return digest.hexdigest()

    def _decode(self, scale: float | None, in_use: ExitStack | None = None) -> Region:
        turn = ExitStack() if in_use is None else nullcontext(in_use)
        with turn as stack, _opened(self._content, self._max_pixels) as image:
            if image.width * image.height > _LARGE_PIXELS:
                stack.enter_context(_large_picture_turn)
                stack.callback(return_free_memory)
            return self._upright(image, scale or FIRST_LOOK_SIDE / max(image.size))

    def _deep_colour(self, image: ImageFile) -> Array | None:
        """Give RGB of 16 bits, of which Pillow would keep only the upper eight."""
        if image.format not in ("PNG", "TIFF") or image.mode != "RGB":
            return None
        if not any(";16" in str(tile.args) for tile in image.tile) or _orientation(image) != 1:
            return None
        import cv2

        bgr = cv2.imdecode(np.frombuffer(self._content, np.uint8), cv2.IMREAD_UNCHANGED)
        return None if bgr is None else bgr[..., 2::-1]

    def _upright(self, image: ImageFile, scale: float) -> Region:
        width, height = image.size
        least_size = max(1, int(width * scale)), max(1, int(height * scale))
        drafted = image.draft(None, least_size) if scale < 1 else None
        reduction = round(width / drafted[1][2]) if drafted else 1
        scan_start = image.fp.tell() if image.fp else 0
        deep = self._deep_colour(image)
        image.load()
        orientation = _orientation(image)
        if isinstance(image, JpegImageFile) and max(width, height) >= 2 * FIRST_LOOK_SIDE:
            self._jpeg_scan = scan_start, f"{orientation} {image.quantization}"
        pixels = _turned(_eight_bit(image) if deep is None else _from_numbers(deep), orientation)
        if reduction == 1:
            height, width = pixels.shape[:2]
        elif orientation in _TURNED:
            width, height = height, width
        self.width, self.height = width, height
        # A reduced JPEG overhangs its far edges, and a flip brings the overhang to the front.
        origin = (
            width - pixels.shape[1] * reduction if orientation in _FLIPPED_X else 0,
            height - pixels.shape[0] * reduction if orientation in _FLIPPED_Y else 0,
        )
        return Region(pixels, origin, (1 / reduction, 1 / reduction))


@contextmanager
def _opened(content: bytes, max_pixels: int) -> Iterator[ImageFile]:
    if not content:
        raise NotAPicture("the file is empty")
    limit = min(max_pixels, 2 * (Image.MAX_IMAGE_PIXELS or max_pixels))  # the caller's counts too
    too_large = f"the picture is over the limit of {limit / 1e6:g} megapixels"
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise FacerecError(too_large)
            yield image
    except FacerecError:
        raise
    except UnidentifiedImageError:
        raise NotAPicture("it is not a picture in any known format") from None
    except Image.DecompressionBombError:
        raise FacerecError(too_large) from None
    except Exception as error:  # each decoder has its own errors for damaged files
        cause = " ".join(str(error).split())
        raise FacerecError(f"the picture is damaged or cut short ({cause})") from error


def _in_memory(source: Image.Image | Array) -> Array:
    if isinstance(source, Image.Image):
        return _turned(_eight_bit(source), _orientation(source))
    channels = source.shape[2:]
    if (
        source.ndim < 2
        or channels not in ((), (1,), (3,), (4,))
        or not source.size
        or source.dtype.kind not in "uif"
    ):
        raise FacerecError(
            "A photo as an array must be numbers of shape (height, width) or (height, width, 3), "
            f"got {source.dtype} {source.shape}."
        )
    return _from_numbers(source[..., 0] if channels == (1,) else source)


def _from_numbers(values: Array) -> Array:
    if values.dtype != np.uint8:  # all channels side by side, so that they share one scale
        side_by_side = Image.fromarray(values.reshape(len(values), -1).astype(np.float32))
        values = _eight_bit(side_by_side).reshape(values.shape)
    return _eight_bit(Image.fromarray(values))


def _orientation(image: Image.Image) -> int:
    """Read the one EXIF tag. Pillow's own turning writes all tags back, and fails on odd ones."""
    with suppress(Exception):  # EXIF data can be wrong in any way, and the picture still sound
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _turned(pixels: Array, orientation: int) -> Array:
    if orientation == 1:
        return pixels
    import cv2

    upright = cv2.transpose(pixels) if orientation in _TURNED else pixels
    for axis, flipped in enumerate((_FLIPPED_Y, _FLIPPED_X)):
        upright = cv2.flip(upright, axis) if orientation in flipped else upright
    return upright


def _eight_bit(image: Image.Image) -> Array:
    """Convert a picture to 8 bits, in strips, as each step would otherwise copy all of it."""
    rows = max(1, _STRIP_PIXELS // image.width)

    def strips() -> Iterator[Image.Image]:
        for top in range(0, image.height, rows):
            box = 0, top, image.width, min(top + rows, image.height)
            yield image if rows >= image.height else image.crop(box)

    if image.mode.startswith(("I", "F")):  # Pillow's convert() would clip these at 255
        peak = max(float(_floats(strip).max()) for strip in strips())
        # Cameras with 10, 12 or 14 bits write them into 16.
        scales = [2**bits - 1 for bits in (8, 10, 12, 14, 16)]
        if image.mode == "F":
            scales.insert(0, 1)
        gain = 255 / next((full for full in scales if peak <= full), peak)
        converted = (np.rint(_floats(strip) * gain).clip(0, 255) for strip in strips())
    elif rows >= image.height:
        return _on_white(image)
    else:
        converted = (_on_white(strip) for strip in strips())
    first = next(converted)
    pixels = np.empty((image.height, *first.shape[1:]), np.uint8)
    for number, strip in enumerate(chain([first], converted)):
        pixels[number * rows : (number + 1) * rows] = strip
    return pixels


def _floats(image: Image.Image) -> Array:
    return np.nan_to_num(np.asarray(image, dtype=np.float32))


def _on_white(image: Image.Image) -> Array:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
