"""Show the progress of work that a page waits for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from facerec._support.threads import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a bar that appears once the work has taken a moment."""
    place, drawn = st.empty(), time.monotonic()

    def report(task: str, done: int, total: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > 0.2:
            drawn = time.monotonic()
            counted = f": {done:,} of {total:,}" if total else "…"
            place.progress(done / max(total, 1), task + counted)

    try:
        yield report
    finally:
        place.empty()
