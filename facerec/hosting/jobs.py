"""Let only a few long jobs run at once."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from facerec.errors import FacerecError

_PATIENCE_SECONDS = 120


class JobQueue:
    """This is the queue of long jobs. Light work never waits in it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._places = threading.BoundedSemaphore(at_once)
        self._this_thread = threading.local()

    @contextmanager
    def turn(self, while_waiting: Callable[[], None] | None = None) -> Iterator[None]:
        """Wait for a turn: two minutes at most or, given `while_waiting`, until that raises."""
        if getattr(self._this_thread, "has_turn", False):
            yield
            return
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._places.acquire(timeout=0.2):
            if while_waiting:
                while_waiting()
            elif time.monotonic() > deadline:
                raise FacerecError(
                    f"The server is busy: it runs {self._at_once} long jobs at a time. "
                    "Please try again in a minute."
                )
        self._this_thread.has_turn = True
        try:
            yield
        finally:
            self._this_thread.has_turn = False
            self._places.release()
