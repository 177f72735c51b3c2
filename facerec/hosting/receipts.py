"""Remember which of the browsers' commands have been carried out, even across a restart.

A page sends a command again until it hears that it has arrived. The receipts make sure that it
takes effect once. They hold random ids and numbers, and nothing about anyone.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_KEPT_SECONDS = 60 * 24 * 3600
_MOST_KEPT = 200_000
_TABLE = (
    "CREATE TABLE IF NOT EXISTS receipts "
    "(sender TEXT PRIMARY KEY, done INTEGER, failed INTEGER, time REAL)"
)


class Receipt(NamedTuple):
    """These are the numbers of a sender's last command, and of its last one that was refused."""

    done: int = 0
    failed: int = 0


class Receipts:
    """This remembers which commands have taken effect.

    A full or damaged disk must not stop commands, so the latest receipts are in memory too.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._recent: dict[str, Receipt] = {}
        self._lock = threading.RLock()

    def of(self, sender: str) -> Receipt:
        with self._lock:
            if sender not in self._recent:
                with suppress(sqlite3.Error), self._connected() as db:
                    query = "SELECT done, failed FROM receipts WHERE sender = ?"
                    for row in db.execute(query, [sender]):
                        return Receipt(*row)
            return self._recent.get(sender, Receipt())

    def claim(self, sender: str, number: int) -> bool:
        """Tell whether this command is new. From now on it is not, for any other thread."""
        with self._lock:
            receipt = self.of(sender)
            if number <= receipt.done:
                return False
            self._recent[sender] = receipt._replace(done=number)
            return True

    def record(self, sender: str, number: int, succeeded: bool) -> None:
        """Write down that a claimed command has been dealt with."""
        with self._lock:
            receipt = self.of(sender)
            if not succeeded:
                receipt = self._recent[sender] = receipt._replace(failed=number)
            with suppress(sqlite3.Error), self._connected() as db:
                row = sender, number, receipt.failed, time.time()
                db.execute("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?)", row)
                if receipt.done == number:
                    self._recent.pop(sender, None)

    def sweep(self, now: float) -> None:
        with self._lock, suppress(sqlite3.Error), self._connected() as db:
            newest = "SELECT sender FROM receipts WHERE time > ? ORDER BY time DESC LIMIT ?"
            limits = now - _KEPT_SECONDS, _MOST_KEPT
            db.execute(f"DELETE FROM receipts WHERE sender NOT IN ({newest})", limits)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")  # no click should wait for the disk
            db.execute(_TABLE)
            yield db
