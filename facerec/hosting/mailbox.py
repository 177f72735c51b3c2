"""Keep messages for browsers that may be offline, until their next visit."""

import threading
from contextlib import suppress
from pathlib import Path

_KEPT_SECONDS = 30 * 24 * 3600


class Mailbox:
    """This keeps each browser's messages as the lines of a file that is named by its id."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def leave(self, browser: str, message: str) -> None:
        with self._lock, suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with (self._folder / browser).open("a", encoding="utf-8") as file:
                print(message, file=file)

    def take(self, browser: str) -> list[str]:
        with self._lock, suppress(OSError):
            messages = (self._folder / browser).read_text("utf-8").splitlines()
            (self._folder / browser).unlink()
            return messages
        return []

    def sweep(self, now: float) -> None:
        with self._lock:
            for file in self._folder.glob("*"):
                with suppress(OSError):
                    if now - file.stat().st_mtime > _KEPT_SECONDS:
                        file.unlink()
