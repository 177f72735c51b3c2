"""Give freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress


def return_free_memory() -> None:
    """Ask glibc for the memory that threads have freed, which it would otherwise keep."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
