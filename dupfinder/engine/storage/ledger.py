"""The user's marks, "not duplicates" decisions and undo record, in SQLite, apart from the cache."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .. import locations
from ..errors import DupfinderError
from .stored import set_aside, too_new

FORMAT_VERSION = 1

_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS marks (
        path BLOB PRIMARY KEY, digest TEXT NOT NULL, closest INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS decisions (
        id INTEGER PRIMARY KEY, time REAL NOT NULL, digests TEXT NOT NULL, paths TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS moves (
        id INTEGER PRIMARY KEY, cleanup INTEGER NOT NULL,
        source BLOB NOT NULL, target BLOB NOT NULL, note BLOB NOT NULL, digest TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS moves_by_cleanup ON moves (cleanup);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class Mark(NamedTuple):
    digest: str
    closest: int  # the Match of the closest other file of its group, when it was marked


@dataclass(frozen=True)
class Decision:
    """These contents are not duplicates of each other. The paths only remind the user."""

    id: int
    time: float
    digests: list[str]
    paths: list[str]


@dataclass(frozen=True)
class Moved:
    """`note` is the trash's own record of the file, if it keeps one."""

    source: str
    target: str
    note: str
    digest: str
    id: int = 0


def ledger_file() -> Path:
    return locations.data_folder() / "review.sqlite"


def marks() -> dict[str, Mark]:
    rows = _select("SELECT path, digest, closest FROM marks")
    return {os.fsdecode(path): Mark(digest, closest) for path, digest, closest in rows}


def add_marks(added: Mapping[str, Mark]) -> None:
    with _transaction() as db:
        rows = ((os.fsencode(path), *mark) for path, mark in added.items())
        db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", rows)


def remove_marks(paths: Iterable[str]) -> None:
    with _transaction() as db:
        db.executemany("DELETE FROM marks WHERE path = ?", ([os.fsencode(path)] for path in paths))


def decisions() -> list[Decision]:
    rows = _select("SELECT id, time, digests, paths FROM decisions ORDER BY id DESC")
    return [Decision(id, at, digests.split(), json.loads(paths)) for id, at, digests, paths in rows]


def add_decisions(groups: Iterable[tuple[list[str], list[str]]]) -> None:
    """Takes the digests and the paths of each group."""
    with _transaction() as db:
        rows = ((time.time(), " ".join(digests), json.dumps(paths)) for digests, paths in groups)
        db.executemany("INSERT INTO decisions VALUES (NULL, ?, ?, ?)", rows)


def remove_decisions(ids: Iterable[int]) -> None:
    with _transaction() as db:
        db.executemany("DELETE FROM decisions WHERE id = ?", ([id] for id in ids))


def last_cleanup() -> list[Moved]:
    rows = _select(
        "SELECT source, target, note, digest, id FROM moves "
        "WHERE cleanup = (SELECT max(cleanup) FROM moves) ORDER BY id"
    )
    name = os.fsdecode
    return [Moved(name(source), name(to), name(note), *rest) for source, to, note, *rest in rows]


def next_cleanup() -> int:
    rows = _select("SELECT max(cleanup) FROM moves")
    return 1 + ((rows and rows[0][0]) or 0)


def add_move(cleanup: int, move: Moved) -> int:
    with _transaction() as db:
        row = cleanup, *map(os.fsencode, (move.source, move.target, move.note)), move.digest
        return db.execute("INSERT INTO moves VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0


def remove_moves(ids: Iterable[int]) -> None:
    with _transaction() as db:
        db.executemany("DELETE FROM moves WHERE id = ?", ([id] for id in ids))


def forget_cleanups_before(cleanup: int) -> None:
    with _transaction() as db:
        db.execute("DELETE FROM moves WHERE cleanup < ?", [cleanup])


def _select(query: str) -> list[Any]:
    if not os.path.exists(ledger_file()):
        return []
    with _transaction() as db:
        return list(db.execute(query))


@contextlib.contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    path = ledger_file()
    try:
        with contextlib.closing(sqlite3.connect(locations.private_file(path), timeout=30)) as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise too_new(path)
            if not version:
                db.executescript(_SCHEMA)
            with db:
                yield db
    except (sqlite3.Error, OSError) as error:
        if type(error) is sqlite3.DatabaseError:
            raise set_aside(path) from None
        raise DupfinderError(f"cannot use {path}: {error}") from None
