"""The tables of review.sqlite, and bringing earlier formats up to date.

Paths are stored as the system's bytes, since a name need not be text.
"""

import contextlib
import json
import os
import sqlite3
from pathlib import Path

FORMAT_VERSION = 3

_TABLES = """
    -- What the user did, in order. Other tables name the entry that made or ended a row.
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        action TEXT NOT NULL, files INTEGER NOT NULL, author TEXT NOT NULL
    );
    CREATE TABLE marks (
        path BLOB PRIMARY KEY, digest TEXT NOT NULL,
        kept BLOB NOT NULL, kept_digest TEXT NOT NULL, loosest INTEGER NOT NULL,
        made_by INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE former_marks (
        path BLOB NOT NULL, digest TEXT NOT NULL,
        kept BLOB NOT NULL, kept_digest TEXT NOT NULL, loosest INTEGER NOT NULL,
        made_by INTEGER NOT NULL, ended_by INTEGER NOT NULL,
        PRIMARY KEY (path, ended_by)
    ) WITHOUT ROWID;
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL,
        made_by INTEGER NOT NULL, ended_by INTEGER, files TEXT NOT NULL
    );
    CREATE TABLE protected (path BLOB NOT NULL, inode TEXT NOT NULL, birth TEXT NOT NULL);
    CREATE TABLE cleanups (
        id INTEGER PRIMARY KEY, time REAL NOT NULL, folder BLOB NOT NULL, made_by INTEGER NOT NULL
    );
    CREATE TABLE moves (
        id INTEGER PRIMARY KEY, cleanup INTEGER NOT NULL, state TEXT NOT NULL,
        source BLOB NOT NULL, target BLOB NOT NULL, note BLOB NOT NULL,
        digest TEXT NOT NULL, size INTEGER NOT NULL, token TEXT NOT NULL, origin TEXT NOT NULL
    );
    CREATE INDEX moves_by_cleanup ON moves (cleanup);
    CREATE INDEX moves_by_state ON moves (state, target)
"""
_FROM_FORMAT_2 = """
    ALTER TABLE marks ADD COLUMN rule INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE marks ADD COLUMN stays INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE former_marks ADD COLUMN rule INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE former_marks ADD COLUMN stays INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE cleanups ADD COLUMN is_merge INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE moves ADD COLUMN files INTEGER NOT NULL DEFAULT 1
"""


def upgrade(db: sqlite3.Connection, version: int, path: Path) -> None:
    """Runs within one transaction, so a failure leaves the file as it was."""
    if version >= FORMAT_VERSION:
        return
    if version == 1:
        _from_format_1(db, path.stat().st_mtime)
    elif not version:
        _create(db)
    _run(db, _FROM_FORMAT_2)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _create(db: sqlite3.Connection) -> None:
    _run(db, _TABLES)


def _run(db: sqlite3.Connection, statements: str) -> None:
    # Not executescript, which would commit first.
    for statement in statements.split(";"):
        db.execute(statement)


def _from_format_1(db: sqlite3.Connection, last_written: float) -> None:
    marks = db.execute("SELECT path, digest, closest FROM marks").fetchall()
    decisions = db.execute("SELECT time, paths, digests FROM decisions ORDER BY id").fetchall()
    moves = db.execute("SELECT cleanup, source, target, note, digest FROM moves ORDER BY id")
    cleanups: dict[int, list[tuple[bytes, bytes, bytes, str]]] = {}
    for cleanup, source, target, note, digest in moves:
        cleanups.setdefault(cleanup, []).append((source, target, note, digest))
    for table in ("marks", "decisions", "moves"):
        db.execute(f"DROP TABLE {table}")
    _create(db)

    # These marks name no kept file, only how close a match their file had.
    db.executemany("INSERT INTO marks VALUES (?, ?, x'', '', ?, 0)", marks)
    for time, paths, digests in decisions:
        files = [(*file, True) for file in zip(json.loads(paths), digests.split(), strict=True)]
        db.execute("INSERT INTO decisions VALUES (NULL, ?, 0, NULL, ?)", [time, json.dumps(files)])
    for moved in cleanups.values():
        _adopt_cleanup(db, moved, last_written)


def _adopt_cleanup(
    db: sqlite3.Connection, moves: list[tuple[bytes, bytes, bytes, str]], time: float
) -> None:
    """Format 1 has no dates, sizes or states. The moved files tell what can still be told."""
    rows = []
    for source, target, note, digest in moves:
        state, size = "leaving" if os.path.lexists(source) else "away", 0
        with contextlib.suppress(OSError):
            info = os.lstat(target)
            state, size, time = "away", info.st_size, min(time, info.st_ctime)
        rows.append((state, source, target, note, digest, size))
    _, target, note, _ = moves[0]
    folder = b""
    if (
        target
        and not note
        and b".trash" not in target.lower()
        and b"$recycle" not in target.lower()
    ):
        folder = os.path.commonpath([os.path.dirname(move[1]) for move in moves])
    entry = db.execute("INSERT INTO journal VALUES (NULL, 'clean-up', ?, '')", [len(moves)])
    made = db.execute(
        "INSERT INTO cleanups VALUES (NULL, ?, ?, ?)", [time, folder, entry.lastrowid]
    )
    db.executemany(
        "INSERT INTO moves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '', '')",
        ((made.lastrowid, *row) for row in rows),
    )
