"""Draw seeded faces with known landmarks. Nobody in them is real."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from facerec._support.arrays import Array
from facerec.photos.pictures.region import encode

NAMES = (
    *("Alder", "Birch", "Cedar", "Elm", "Fern", "Hazel", "Ivy", "Juniper"),
    *("Laurel", "Maple", "Olive", "Poplar", "Rowan", "Sage", "Willow", "Yew"),
)
WIDTH, HEIGHT = 200, 250
_OVERSAMPLING = 2
_SKINS = np.array([[250, 219, 192], [226, 178, 138], [176, 123, 84], [122, 82, 58]])
_HAIRS = [(32, 27, 26), (74, 48, 32), (133, 84, 44), (208, 168, 92), (158, 66, 34), (176, 176, 180)]
_IRISES = [(70, 44, 26), (66, 108, 150), (76, 112, 70), (40, 30, 26)]

Colour = tuple[int, ...]


@dataclass(frozen=True)
class _Person:
    """This is one face's shape, in half-widths of a typical head, with y down from the eyes."""

    skin: Array
    hair: Colour
    iris: Colour
    width: float
    chin: float
    jaw: float
    eye_gap: float
    eye_size: float
    brow_height: float
    brow_weight: float
    brow_slant: float
    nose_length: float
    nose_width: float
    mouth_drop: float
    mouth_width: float
    lips: float
    fringe: float
    parting: float
    hair_length: float
    glasses: bool
    beard: bool

    @classmethod
    def random(cls, random: np.random.Generator) -> "_Person":
        tone, between = random.uniform(0, 3), random.uniform
        hair_length = float(random.choice([0.1, 0.3, 1.1, 1.8]))
        return cls(
            skin=np.array([np.interp(tone, range(4), channel) for channel in _SKINS.T]),
            hair=_HAIRS[random.integers(len(_HAIRS))],
            iris=_IRISES[random.integers(len(_IRISES))],
            width=between(0.9, 1.06),
            chin=between(1.32, 1.52),
            jaw=between(0.65, 1.05),
            eye_gap=between(0.38, 0.46),
            eye_size=between(0.15, 0.2),
            brow_height=between(0.19, 0.3),
            brow_weight=between(0.035, 0.085),
            brow_slant=between(-0.04, 0.05),
            nose_length=between(0.42, 0.55),
            nose_width=between(0.13, 0.21),
            mouth_drop=between(0.8, 0.92),
            mouth_width=between(0.27, 0.37),
            lips=between(0.045, 0.09),
            fringe=between(0.5, 0.85),
            parting=between(-0.6, 0.6),
            hair_length=hair_length,
            glasses=bool(random.random() < 0.25),
            beard=bool(hair_length < 1 and random.random() < 0.4),
        )


class _Easel:
    """This draws on a turned head. Each point has a depth, so near parts swing further."""

    def __init__(self, random: np.random.Generator) -> None:
        self.yaw, self.pitch = random.uniform(-0.42, 0.42), random.normal(0, 0.06)
        self._turn = random.uniform(50, 60) * np.exp(1j * random.normal(0, 0.09))
        self._centre = complex(WIDTH / 2 + random.normal(0, 5), 112 + random.normal(0, 5))
        backdrop = tuple(random.integers(165, 215) + random.integers(-14, 14, 3))
        self.image = Image.new("RGB", (WIDTH * _OVERSAMPLING, HEIGHT * _OVERSAMPLING), backdrop)
        self._draw = ImageDraw.Draw(self.image)

    def place(self, x: Array, y: Array, depth: float | Array) -> Array:
        """Take head coordinates to photo pixels, (m, 2)."""
        across = x * np.cos(self.yaw * np.sign(depth)) + depth * np.sin(self.yaw)
        placed = self._centre + self._turn * (across + 1j * (y + depth * self.pitch))
        return np.column_stack([placed.real, placed.imag])

    def shape(self, x: Array, y: Array, depth: float | Array, colour: Array | Colour) -> None:
        self._draw.polygon(self._path(x, y, depth), fill=tuple(map(int, colour)))

    def line(
        self, x: Array, y: Array, depth: float | Array, colour: Array | Colour, weight: float
    ) -> None:
        width = round(weight * abs(self._turn) * _OVERSAMPLING)
        self._draw.line(self._path(x, y, depth), tuple(map(int, colour)), width, joint="curve")

    def _path(self, x: Array, y: Array, depth: float | Array) -> list[float]:
        return ((self.place(x, y, depth) + 0.5) * _OVERSAMPLING - 0.5).ravel().tolist()


_ROUND = np.linspace(0, 2 * np.pi, 41)
_COS, _SIN = np.cos(_ROUND), np.sin(_ROUND)
_ALONG = np.linspace(-1, 1, 13)
_ARCH = 1 - _ALONG**2
_EYE_DEPTH, _NOSE_DEPTH, _MOUTH_DEPTH = 0.62, 0.98, 0.68


def _draw_head(easel: _Easel, who: _Person, shirt: Colour) -> None:
    below = _SIN > 0
    hair_y = np.where(below, who.hair_length * np.abs(_SIN) ** 0.5, 1.42 * _SIN)
    easel.shape((who.width + 0.16) * _COS, hair_y, 0, who.hair)
    easel.shape(1.9 * _COS, 2.9 + 1.15 * _SIN, 0, shirt)
    easel.shape(0.46 * np.sign(_COS) * np.abs(_COS) ** 0.4, 1.4 + 0.65 * _SIN, 0, who.skin * 0.84)
    for side in (-1, 1):
        easel.shape(side * who.width + 0.13 * _COS, 0.2 + 0.25 * _SIN, 0, who.skin * 0.9)
    x = who.width * np.sign(_COS) * np.abs(_COS) ** np.where(below, who.jaw, 0.9)
    y = np.where(below, who.chin, 1.2) * _SIN
    depth = 0.45 * np.clip(_SIN, 0, 1) ** 2
    easel.shape(x, y, depth, who.skin)
    if who.beard:
        low = y > 0.5
        outline = np.r_[x[low], 0.6 * _ALONG], np.r_[y[low], 0.8 - 0.14 * _ARCH]
        easel.shape(
            *outline, np.r_[depth[low], 0.6 * _ARCH], (who.skin + 2 * np.array(who.hair)) / 3
        )
    hairline = (
        -0.1 - who.fringe * _ARCH**0.4 * (1 - 0.3 * np.abs(_ALONG - who.parting)) - 0.1 * _ARCH
    )
    half_width = who.width + 0.05
    cap = np.r_[half_width * _COS[20:], -half_width * _ALONG], np.r_[1.34 * _SIN[20:], hairline]
    easel.shape(*cap, np.r_[np.zeros(21), 0.45 * _ARCH], who.hair)


def _draw_features(easel: _Easel, who: _Person, random: np.random.Generator) -> Array:
    """Draw the eyes, the nose and the mouth, and give the five points."""
    smile, openness = random.uniform(-0.2, 1), random.uniform(0.65, 1.1)
    raised, gaze = random.normal(0, 0.02), random.normal(0, 0.02)
    dark, size = who.skin * 0.3, who.eye_size
    for side in (-1, 1):
        centre, lid = side * who.eye_gap, 0.52 * size * openness
        easel.shape(
            centre + 1.3 * size * _COS, 0.9 * size * _SIN - 0.02, _EYE_DEPTH, who.skin * 0.9
        )
        easel.shape(centre + size * _COS, lid * _SIN, _EYE_DEPTH, (245, 243, 238))
        for radius, colour in ((0.48 * size, who.iris), (0.22 * size, (15, 12, 12))):
            pupil = centre + gaze + radius * _COS, np.clip(radius * _SIN, -lid, lid)
            easel.shape(*pupil, _EYE_DEPTH, colour)
        easel.line(centre + size * _COS[20:], lid * _SIN[20:], _EYE_DEPTH, dark, 0.03)
        brow = -who.brow_height - raised - 0.05 * _ARCH + side * who.brow_slant * _ALONG
        brow_colour = np.array(who.hair) * 0.7
        easel.line(centre + 0.22 * _ALONG, brow, _EYE_DEPTH + 0.04, brow_colour, who.brow_weight)
        if who.glasses:
            easel.line(centre + 0.3 * _COS, 0.22 * _SIN + 0.02, 0.72, (40, 38, 44), 0.035)
    if who.glasses:
        easel.line((who.eye_gap - 0.3) * _ALONG, -0.03 * _ARCH, 0.74, (40, 38, 44), 0.035)

    nose = who.nose_length
    sides = (
        np.array([-0.05, -who.nose_width, 0, who.nose_width, 0.05]),
        np.array([0.05, nose, nose + 0.07, nose, 0.05]),
    )
    easel.shape(*sides, np.array([0.72, 0.76, _NOSE_DEPTH, 0.76, 0.72]), who.skin * 0.9)
    easel.line(
        who.nose_width * _ALONG,
        nose + 0.01 + 0.06 * _ARCH,
        0.76 + 0.15 * _ARCH,
        who.skin * 0.6,
        0.035,
    )

    half, corner = who.mouth_width * (1 + 0.18 * smile), who.mouth_drop - 0.05 * smile
    upper = corner + 0.06 * smile * _ARCH
    lower = upper + max(0.0, smile - 0.35) * 0.2 * _ARCH
    x, depth = half * np.r_[_ALONG, -_ALONG], _MOUTH_DEPTH + 0.1 * np.r_[_ARCH, _ARCH]
    lips = np.r_[upper - who.lips * _ARCH**0.6, lower + 1.3 * who.lips * _ARCH**0.6]
    easel.shape(x, lips, depth, who.skin * (0.84, 0.55, 0.58))
    if smile > 0.5:
        easel.shape(x, np.r_[upper, lower], depth, (244, 240, 232))
    easel.line(half * _ALONG, upper, depth[:13], dark, 0.02)
    return easel.place(
        np.array([-who.eye_gap, who.eye_gap, 0, -half, half]),
        np.array([0, 0, nose, corner, corner]),
        np.array([_EYE_DEPTH, _EYE_DEPTH, _NOSE_DEPTH, _MOUTH_DEPTH, _MOUTH_DEPTH]),
    )


def _photograph(who: _Person, random: np.random.Generator) -> tuple[Array, Array]:
    easel = _Easel(random)
    _draw_head(easel, who, shirt=tuple(random.integers(50, 170, 3)))
    points_xy = _draw_features(easel, who, random)
    pixels = np.asarray(easel.image.reduce(_OVERSAMPLING), dtype=np.float32)
    across = (np.arange(WIDTH, dtype=np.float32) - points_xy[2, 0]) / 45
    light = random.uniform(0.82, 1.02) * (1 + random.uniform(-0.22, 0.22) * np.tanh(across))
    grain = 2 * random.standard_normal((HEIGHT, WIDTH, 1), dtype=np.float32)
    pixels *= light.astype(np.float32).repeat(3).reshape(WIDTH, 3)  # broadcasting over 3 is slow
    pixels += grain.repeat(3, axis=2)
    return pixels.clip(0, 255, out=pixels).astype(np.uint8), points_xy.round(1)


def drawn_photos(
    people: int = len(NAMES), photos_each: int = 8, seed: int = 0
) -> Iterator[tuple[str, Array, Array]]:
    """Give each photo as its path, its RGB pixels and its five points."""
    for number in range(people):
        random = np.random.default_rng([seed, number])
        who = _Person.random(random)
        series, place = divmod(number, len(NAMES))
        name = f"{NAMES[place]} {series + 1}" if series else NAMES[place]
        for shot in range(1, photos_each + 1):
            yield f"{name}/{shot}.jpg", *_photograph(who, random)


def sample_files(people: int = len(NAMES), photos_each: int = 8, seed: int = 0) -> dict[str, bytes]:
    """Give the drawn photos as a user would have them: JPEGs, each with a landmark file."""
    files = {}
    for path, pixels, points_xy in drawn_photos(people, photos_each, seed):
        files[path] = encode(pixels, "JPEG")
        files[path.replace(".jpg", ".txt")] = "".join(f"{x} {y}\n" for x, y in points_xy).encode()
    return files
