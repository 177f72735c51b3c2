"""Work through many photos on every core, with progress."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeAlias, TypeVar

from threadpoolctl import threadpool_limits

Progress: TypeAlias = Callable[[str, int, int], None]  # what is being done, how many, of how many
Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)  # each may hold a decoded photo
_BYTES_WORTH_A_THREAD = 12_000  # on smaller files, threads mostly wait for the interpreter
_pools, _counting, _limits = 0, threading.Lock(), ExitStack()


def no_progress(task: str, done: int, total: int) -> None:
    pass


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    task: str,
    progress: Progress,
    total_bytes: float = math.inf,
    ahead: int = 16,
) -> Iterator[Result]:
    """Give the results of the work, in the items' order.

    total_bytes: the size of the items' files, where the work grows with them.
    ahead: how many results a worker may pile up while another is busy with an earlier item.
    """
    threaded = len(items) > 1 and total_bytes > len(items) * _BYTES_WORTH_A_THREAD
    results = _on_threads(work, items, ahead * WORKERS) if threaded else map(work, items)
    for done, result in enumerate(results, 1):
        yield result
        progress(task, done, len(items))


@contextmanager
def _no_helper_threads() -> Iterator[None]:
    """Hold BLAS and OpenCV to one thread, or theirs would spin on cores that the workers need."""
    import cv2

    global _pools
    with _counting:
        if (_pools := _pools + 1) == 1:
            _limits.enter_context(threadpool_limits(1, "blas"))
            _limits.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
    try:
        yield
    finally:
        with _counting:
            if (_pools := _pools - 1) == 0:
                _limits.close()


def _on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], ahead: int
) -> Iterator[Result]:
    with _no_helper_threads(), ThreadPoolExecutor(WORKERS) as pool:
        running: deque[Future[Result]] = deque(pool.submit(work, item) for item in items[:ahead])
        try:
            for done in range(len(items)):
                if done + ahead < len(items):
                    running.append(pool.submit(work, items[done + ahead]))
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
