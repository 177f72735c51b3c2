"""Give freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress


def return_free_memory() -> None:
    """glibc keeps what each thread has freed until it is asked for it."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
