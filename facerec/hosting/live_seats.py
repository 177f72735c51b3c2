"""Limit how many visitors use the live view, and how much of the processor they get."""

import threading
from dataclasses import dataclass

_GONE_SECONDS = 10
_TURN_SECONDS = 120
_SHARE_OF_A_CORE = 0.5  # for all visitors' frames together


@dataclass
class _Seat:
    since: float
    last_seen: float
    next_frame: float = 0


class LiveSeats:
    """These are the places in the live view. While someone waits, a turn lasts two minutes."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._seats: dict[str, _Seat] = {}  # the longest held first
        self._lock = threading.Lock()

    def take(self, viewer: str, now: float) -> bool:
        """Tell whether this viewer has a seat, after giving them one if that can be done."""
        with self._lock:
            seats = {v: s for v, s in self._seats.items() if now - s.last_seen < _GONE_SECONDS}
            if viewer not in seats and seats and len(seats) >= self.count:
                longest = next(iter(seats))
                if now - seats[longest].since > _TURN_SECONDS:
                    del seats[longest]
            if viewer in seats or len(seats) < self.count:
                seats.setdefault(viewer, _Seat(now, now)).last_seen = now
            self._seats = seats
            return viewer in seats

    def pause(self, viewer: str, now: float) -> float:
        """Give the seconds until this viewer's next frame will be looked at."""
        seat = self._seats.get(viewer)
        return max(0, seat.next_frame - now) if seat else 0

    def charge(self, viewer: str, started: float, now: float) -> None:
        """Note the time that a frame took, which decides how soon the next may come."""
        if seat := self._seats.get(viewer):
            seat.next_frame = started + (now - started) * len(self._seats) / _SHARE_OF_A_CORE
