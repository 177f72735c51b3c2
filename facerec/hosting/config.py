"""Read the host's settings, from the environment."""

import os
from dataclasses import dataclass

from facerec.errors import FacerecError
from facerec.limits import MB, Limits


@dataclass(frozen=True)
class HostConfig:
    """These are the host's settings.

    hosted: stored workspaces are switched off.  gallery: what visitors start with.
    """

    hosted: bool
    gallery: str | None
    idle_minutes: float
    visitors: int
    heavy_jobs: int
    live_viewers: int
    cache_bytes: int
    classes: int
    class_members: int
    class_bytes: int
    visitor_limits: Limits

    @classmethod
    def from_environment(cls) -> "HostConfig":
        switch = os.environ.get("FACEREC_HOSTED", "").strip().lower()
        gallery = os.environ.get("FACEREC_GALLERY", "").strip()
        visitor_bytes = int(_number("VISITOR_MB", 200) * MB)
        hosted = switch not in ("", "0", "false", "no", "off") or "SPACE_ID" in os.environ
        return cls(
            hosted=hosted,
            gallery=gallery.lower() if gallery.lower() in ("sample", "orl") else gallery or None,
            idle_minutes=_number("IDLE_MINUTES", 60),
            visitors=int(_number("MAX_VISITORS", 100)),
            heavy_jobs=max(1, int(_number("HEAVY_JOBS", 2))),
            live_viewers=int(_number("LIVE_VIEWERS", 2, may_be_zero=True)),
            cache_bytes=int(
                _number("CACHE_MB", 200 if hosted else 800) * MB
            ),  # free hosts are small
            classes=int(_number("MAX_CLASSES", 10, may_be_zero=True)),
            class_members=int(_number("CLASS_MEMBERS", 80)),
            class_bytes=int(_number("CLASS_MB", 200) * MB),
            visitor_limits=Limits(
                photos=int(_number("VISITOR_PHOTOS", 1000)),
                total_bytes=visitor_bytes,
                file_bytes=visitor_bytes,
                pixels=int(_number("VISITOR_MEGAPIXELS", 50) * 1e6),
            ),
        )


def _number(name: str, default: float, may_be_zero: bool = False) -> float:
    written = os.environ.get(f"FACEREC_{name}", "").strip()
    try:
        value = float(written or default)
    except ValueError:
        value = -1
    if not 0 < value < 1e12 and not (may_be_zero and value == 0):
        raise FacerecError(f"FACEREC_{name} must be a number above 0, got {written!r}.")
    return value
