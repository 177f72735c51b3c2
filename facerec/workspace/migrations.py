"""List each format of a workspace's file, as the statements that lead to it from the one before.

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

_FORMAT_2 = (
    # Tags are JSON objects. A run's settings and results are JSON too, and its `photos` is the
    # content key that the collection had.
    "ALTER TABLE photos ADD COLUMN tags TEXT NOT NULL DEFAULT '{}'",
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        created TEXT NOT NULL,
        photos TEXT NOT NULL,
        settings TEXT NOT NULL,
        results TEXT NOT NULL
    )""",
    # A patch's key now gives its crop's size and colour. Unaligned ones are quick to cut again.
    "ALTER TABLE cutouts RENAME TO patches",
    "DELETE FROM patches WHERE key LIKE '1:plain:%'",
    """UPDATE patches SET key = replace(replace(replace(key,
        ':patch:', ':template 64x64 grey:'),
        ':head:', ':head 104x104 grey:'),
        ':thumbnail:', ':thumbnail 160x160 rgb:')""",
)

_FORMAT_3 = (
    "ALTER TABLE photos ADD COLUMN searched INTEGER NOT NULL DEFAULT 0",
    # These are dlib's embeddings, from when it was the default.
    "DELETE FROM patches WHERE key LIKE '%:network %'",
)

STEPS = _FORMAT_1, _FORMAT_2, _FORMAT_3
FORMAT = len(STEPS)
