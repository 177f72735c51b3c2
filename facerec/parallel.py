"""Work through many photos on every core, with progress."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[str, int, int], None]  # what is being done, how many, of how many
Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)  # each may hold a decoded photo


def no_progress(task: str, done: int, total: int) -> None:
    pass


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], task: str, progress: Progress
) -> Iterator[Result]:
    """Results in order. Only a few items run ahead, so stopping early wastes little."""
    if len(items) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        ahead = 2 * WORKERS
        running: deque[Future[Result]] = deque(pool.submit(work, item) for item in items[:ahead])
        for done in range(len(items)):
            if done + ahead < len(items):
                running.append(pool.submit(work, items[done + ahead]))
            yield running.popleft().result()
            progress(task, done + 1, len(items))
