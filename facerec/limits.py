"""Say how much input is accepted."""

from dataclasses import dataclass

MB = 1024**2
GB = 1024**3


@dataclass(frozen=True)
class Limits:
    photos: int = 20_000
    total_bytes: int = 100 * GB
    file_bytes: int = 1 * GB
    pixels: int = 120_000_000

    @property
    def files(self) -> int:
        """Give the most files, as each photo may bring a landmark file and a companion or two."""
        return 4 * self.photos


OWNER_LIMITS = Limits()


def byte_size(count: float) -> str:
    return f"{count / GB:,.1f} GB" if count >= GB else f"{count / MB:,.0f} MB"
