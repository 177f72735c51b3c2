"""Keep what is stored about a class besides its photos: its name, its end and who is in it."""

import dataclasses
import hmac
import json
import secrets
import sqlite3
from dataclasses import dataclass, field

from facerec.errors import DamagedError, FacerecError
from facerec.workspace import rows

FORMAT = 2


def new_key() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class Roster:
    """This says who is in a class, and when it ends.

    Times are as `time.time` counts them. A member's id is that of their first browser.

    lecturers: browsers' ids.  members: a member's id -> name.
    other_browsers: a browser's id -> the member whose private link it has opened.
    lapses: when it ends if nobody has joined by then.
    relay_port: where the owner's computer has been opened to the network for it.
    """

    name: str
    ends: float
    lecturers: list[str]
    members: dict[str, str] = field(default_factory=dict)
    join_key: str = field(default_factory=new_key)
    lecturer_key: str = field(default_factory=new_key)
    joining: bool = True
    other_browsers: dict[str, str] = field(default_factory=dict)
    lapses: float | None = None
    relay_port: int | None = None

    @classmethod
    def read(cls, db: sqlite3.Connection) -> "Roster":
        """Read it in any format. Format 1 lacks the last three fields."""
        try:
            fields = dict(json.loads(rows.read_meta(db, "class")))
            is_newer = fields.pop("format") > FORMAT
            if not is_newer:
                return cls(**fields)
        except (KeyError, TypeError, ValueError) as error:
            raise DamagedError("its list of members cannot be read") from error
        raise FacerecError("This class was saved by a newer facerec.")

    def write(self, db: sqlite3.Connection) -> None:
        rows.write_meta(db, **{"class": json.dumps(dataclasses.asdict(self) | {"format": FORMAT})})

    def is_over(self, now: float) -> bool:
        return min(self.ends, self.lapses or self.ends) <= now

    def member_of(self, browser: str) -> str | None:
        return browser if browser in self.members else self.other_browsers.get(browser)

    def browsers_of(self, member: str) -> list[str]:
        return [member, *(other for other, own in self.other_browsers.items() if own == member)]

    def member_key(self, member: str) -> str:
        """Give the key in a member's private link."""
        return hmac.new(self.lecturer_key.encode(), member.encode(), "sha256").hexdigest()[:32]
