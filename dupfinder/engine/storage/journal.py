"""Marks and decisions, stored in the order in which they were made, so each can be undone."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ..paths import below
from .ledger import select, transaction

REMEMBERED_EDITS = 100

_MARK = "path, digest, kept, kept_digest, loosest, rule, stays"


class Action(StrEnum):
    MARK = "mark"
    UNMARK = "unmark"
    MARK_FOLDERS = "mark folders"
    UNMARK_FOLDERS = "unmark folders"
    KEEP = "keep"
    DECIDE = "decide"
    RECONSIDER = "reconsider"
    CLEAN_UP = "clean-up"


@dataclass(frozen=True)
class Entry:
    """One thing that the user did. `author` tells one window from another, and from a command."""

    id: int
    action: Action
    files: int
    author: str


class Mark(NamedTuple):
    """`kept` is the file that it relies on, or empty while no file of its group stays.

    A mark on a folder or an archive as a whole has a separator at the end of its path.
    """

    digest: str
    kept: str = ""
    kept_digest: str = ""
    loosest: int = 0  # a mark from format 1 names no file, and accepts any with this Match
    rule: int = 0  # the Match of the bulk command that made it, or 0 if the user chose the file
    stays: bool = False  # the opposite of a mark: the user has chosen to keep this one


class Decided(NamedTuple):
    path: str
    digest: str
    is_apart: bool


@dataclass(frozen=True)
class Decision:
    """Each file that is apart is no duplicate of any other here. The rest are still a group."""

    id: int
    time: float
    files: list[Decided]

    def sets_apart(self, path: str, other: str) -> bool:
        is_apart = [file.is_apart for file in self.files if file.path in (path, other)]
        return len(is_apart) == 2 and any(is_apart)


@dataclass(frozen=True)
class Edit:
    """All that one action changes."""

    action: Action
    files: int
    marks: Mapping[str, Mark | None] = field(default_factory=dict)  # None takes a mark off
    decided: Iterable[list[Decided]] = ()
    reconsidered: Iterable[int] = ()


def marks() -> dict[str, Mark]:
    name = os.fsdecode
    return {
        name(path): Mark(digest, name(kept), *rest)
        for path, digest, kept, *rest in select(f"SELECT {_MARK} FROM marks")
    }


def decisions(other_than: Iterable[int] = ()) -> list[Decision]:
    """The latest first."""
    rows = select(
        "SELECT id, time, files FROM decisions WHERE ended_by IS NULL "
        "AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
        json.dumps([*other_than]),
    )
    return [
        Decision(id, at, [Decided(*one) for one in json.loads(files)]) for id, at, files in rows
    ]


def entries() -> list[Entry]:
    """The latest first."""
    rows = select("SELECT id, action, files, author FROM journal ORDER BY id DESC")
    return [Entry(id, Action(action), files, author) for id, action, files, author in rows]


def add_entry(db: sqlite3.Connection, action: Action, files: int, author: str) -> int:
    row = action, files, author
    return db.execute("INSERT INTO journal VALUES (NULL, ?, ?, ?)", row).lastrowid or 0


def record(edit: Edit, author: str) -> None:
    marks = [(os.fsencode(path), mark) for path, mark in edit.marks.items()]
    with transaction() as db:
        entry = add_entry(db, edit.action, edit.files, author)
        db.executemany(
            f"INSERT INTO former_marks ({_MARK}, made_by, ended_by) "
            f"SELECT {_MARK}, made_by, ? FROM marks WHERE path = ?",
            ((entry, path) for path, _ in marks),
        )
        db.executemany("DELETE FROM marks WHERE path = ?", ([at] for at, mark in marks if not mark))
        db.executemany(
            f"INSERT OR REPLACE INTO marks ({_MARK}, made_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (path, mark.digest, os.fsencode(mark.kept), *mark[2:], entry)
                for path, mark in marks
                if mark
            ),
        )
        db.executemany(
            "INSERT INTO decisions VALUES (NULL, ?, ?, NULL, ?)",
            ((time.time(), entry, json.dumps(files)) for files in edit.decided),
        )
        db.executemany(
            "UPDATE decisions SET ended_by = ? WHERE id = ?",
            ((entry, id) for id in edit.reconsidered),
        )
        _forget_old_edits(db)


def revert(entry: int) -> None:
    """Undo an edit. No later edit may stand."""
    with transaction() as db:
        for statement in (
            "DELETE FROM marks WHERE made_by = ?",
            f"INSERT OR REPLACE INTO marks ({_MARK}, made_by) "
            f"SELECT {_MARK}, made_by FROM former_marks WHERE ended_by = ?",
            "DELETE FROM former_marks WHERE ended_by = ?",
            "DELETE FROM decisions WHERE made_by = ?",
            "UPDATE decisions SET ended_by = NULL WHERE ended_by = ?",
            "DELETE FROM journal WHERE id = ?",
        ):
            db.execute(statement, [entry])


def has_effect(entry: int) -> bool:
    """False for an edit of marks whose files have all been moved or changed since."""
    return bool(
        select(
            "SELECT 1 FROM decisions WHERE ? IN (made_by, ended_by) "
            "UNION ALL SELECT 1 FROM marks WHERE made_by = ? "
            "UNION ALL SELECT 1 FROM former_marks WHERE ended_by = ? LIMIT 1",
            *[entry] * 3,
        )
    )


def forget_marks(db: sqlite3.Connection, files: Iterable[tuple[str, str]]) -> None:
    """Drop the marks on these paths and digests, so that no undo brings them back."""
    rows = [(os.fsencode(path), digest) for path, digest in files]
    for table in ("marks", "former_marks"):
        db.executemany(f"DELETE FROM {table} WHERE path = ? AND digest = ?", rows)


def forget_marks_below(db: sqlite3.Connection, folders: Iterable[str]) -> None:
    """Those on these folders or archives as a whole, and on the files in them."""
    ranges = [list(map(os.fsencode, below(folder))) for folder in folders]
    for table in ("marks", "former_marks"):
        db.executemany(f"DELETE FROM {table} WHERE path >= ? AND path < ?", ranges)


def _forget_old_edits(db: sqlite3.Connection) -> None:
    """Some at a time, since it takes a look at every former mark."""
    edits = db.execute("SELECT id FROM journal WHERE action != ? ORDER BY id", [Action.CLEAN_UP])
    old = edits.fetchall()[:-REMEMBERED_EDITS]
    if len(old) >= REMEMBERED_EDITS:
        db.executemany("DELETE FROM journal WHERE id = ?", old)
        for table in ("former_marks", "decisions"):
            db.execute(f"DELETE FROM {table} WHERE ended_by <= ?", old[-1])
