"""Each format of a workspace's file, as the statements that lead to it from the one before.

A new file runs them all. Released steps never change.
"""

_FORMAT_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE people (name TEXT PRIMARY KEY)",
    "CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
    """CREATE TABLE photos (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL,
        person TEXT NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        digest TEXT NOT NULL REFERENCES files,
        pixel_digest TEXT NOT NULL,
        size_bytes INTEGER NOT NULL,
        given TEXT,
        given_by TEXT,
        detected TEXT,
        face INTEGER,
        split TEXT,
        reviewed INTEGER NOT NULL
    )""",
    "CREATE INDEX photos_by_digest ON photos (digest)",
    """CREATE TABLE cutouts (
        digest TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
        key TEXT NOT NULL,
        content BLOB NOT NULL,
        PRIMARY KEY (digest, key)
    )""",
)

STEPS = (_FORMAT_1,)
FORMAT = len(STEPS)
