"""The record of clean-ups. Each move is written down before it is made."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PurePath
from typing import NamedTuple

from .journal import Action, add_entry, forget_marks, forget_marks_below
from .ledger import select, transaction

_MOVE = "source, target, note, digest, size, token, origin, state, id"


class State(StrEnum):
    LEAVING = "leaving"  # it may or may not have gone
    AWAY = "away"
    RETURNING = "returning"  # it may or may not be back
    BACK = "back"
    CHANGED = "changed"  # undo found something else in its place
    GONE = "gone"  # a later clean-up found its place free, and took it


class Access(NamedTuple):
    mode: int
    owner: int
    group: int


class Drive(NamedTuple):
    """Where a drive is mounted, and what tells it from another, if anything does."""

    point: str
    identity: str


@dataclass(frozen=True)
class Origin:
    """What undo needs in order to leave a file as it was found."""

    access: Access
    modified_ns: int
    folders: tuple[Access, ...]  # of its own folder, and of each above that
    drive: Drive
    target_drive: Drive
    files: int | None = None  # in it, if it is a folder
    is_copy: bool = False  # the source stayed where it was
    new_folders: int = 0  # how many of those above the target had to be made
    # The access and date of all in a folder that goes to another drive, which may lose them.
    inside: Mapping[str, tuple[Access, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Move:
    source: str
    target: str  # empty while the system has not said where in its trash the file is
    note: str  # the trash's own record of the file, if it keeps one
    digest: str
    size: int = 0
    token: str = ""  # in the names of its temporary files
    origin: Origin | None = None
    state: State = State.LEAVING
    id: int = 0

    @property
    def is_folder(self) -> bool:
        return self.origin is not None and self.origin.files is not None

    @property
    def is_copy(self) -> bool:
        return self.origin is not None and self.origin.is_copy

    @property
    def files(self) -> int:
        return 1 if self.origin is None or self.origin.files is None else self.origin.files

    @property
    def new_folders(self) -> list[str]:
        count = self.origin.new_folders if self.origin else 0
        return list(map(str, PurePath(self.target).parents[:count]))

    @property
    def drives(self) -> tuple[Drive | None, Drive | None]:
        """Of the source and the target. Format 1 has no record of them."""
        return (self.origin.drive, self.origin.target_drive) if self.origin else (None, None)


@dataclass(frozen=True)
class CleanUp:
    number: int
    time: float
    folder: str  # empty for the trash
    entry: int  # in the journal
    files: int
    size: int
    is_merge: bool = False  # into `folder`; what that had already went to the trash


def cleanups() -> list[CleanUp]:
    """The latest first."""
    rows = select(
        "SELECT cleanups.id, time, folder, made_by, sum(files), sum(size), is_merge "
        "FROM cleanups JOIN moves ON cleanup = cleanups.id GROUP BY 1 ORDER BY 1 DESC"
    )
    return [CleanUp(number, at, os.fsdecode(folder), *rest) for number, at, folder, *rest in rows]


def moves_of(cleanup: int) -> Iterator[Move]:
    return _moves("cleanup = ?", cleanup)


def unfinished() -> list[Move]:
    return list(_moves("state IN (?, ?)", State.LEAVING, State.RETURNING))


def begin(folder: str, files: int, author: str, is_merge: bool = False) -> CleanUp:
    """Open a clean-up, which has moved nothing yet."""
    with transaction() as db:
        # Those that moved nothing give up their numbers.
        empty = "FROM cleanups WHERE id NOT IN (SELECT cleanup FROM moves)"
        db.execute(f"DELETE FROM journal WHERE id IN (SELECT made_by {empty})")
        db.execute(f"DELETE {empty}")
        now, entry = time.time(), add_entry(db, Action.CLEAN_UP, files, author)
        row = now, os.fsencode(folder), entry, is_merge
        number = db.execute("INSERT INTO cleanups VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0
    return CleanUp(number, now, folder, entry, 0, 0, is_merge)


def announce(cleanup: int, moves: Iterable[Move]) -> list[Move]:
    """Write down moves that are about to be made. Returns them with their ids."""
    with transaction() as db:
        return [replace(move, id=_insert(db, cleanup, move)) for move in moves]


def settle(moves: Iterable[Move], unmade: Iterable[Move] = ()) -> None:
    """Store where these files are now, and strike out the moves that were never made."""
    moves = list(moves)
    rows = [{"id": m.id, "state": m.state, "target": os.fsencode(m.target)} for m in moves]
    with transaction() as db:
        db.executemany("DELETE FROM moves WHERE id = ?", ([move.id] for move in unmade))
        db.executemany("UPDATE moves SET state = :state, target = :target WHERE id = :id", rows)
        # A place holds one file, so whatever went there before has left it.
        db.executemany(
            f"UPDATE moves SET state = '{State.GONE}' "
            f"WHERE state IN ('{State.AWAY}', '{State.CHANGED}') AND target = :target AND id < :id",
            (row for row in rows if row["state"] == State.AWAY and row["target"]),
        )
        gone = [move for move in moves if move.state == State.AWAY and not move.is_copy]
        forget_marks(db, ((move.source, move.digest) for move in gone))
        forget_marks_below(db, (move.source for move in gone))


def _insert(db: sqlite3.Connection, cleanup: int, move: Move) -> int:
    paths = map(os.fsencode, (move.source, move.target, move.note))
    origin = json.dumps(vars(move.origin)) if move.origin else ""
    row = cleanup, move.state, *paths, move.digest, move.size, move.token, origin, move.files
    return (
        db.execute("INSERT INTO moves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        or 0
    )


def _moves(condition: str, *values: object) -> Iterator[Move]:
    rows = select(f"SELECT {_MOVE} FROM moves WHERE {condition} ORDER BY id", *values)
    name = os.fsdecode
    return (
        Move(
            name(source), name(to), name(note), digest, size, token, _origin(origin), State(at), id
        )
        for source, to, note, digest, size, token, origin, at, id in rows
    )


def _origin(stored: str) -> Origin | None:
    if not stored:
        return None
    facts = json.loads(stored)
    return Origin(
        Access(*facts["access"]),
        facts["modified_ns"],
        tuple(Access(*folder) for folder in facts["folders"]),
        Drive(*facts["drive"]),
        Drive(*facts["target_drive"]),
        **{name: facts[name] for name in ("files", "is_copy", "new_folders") if name in facts},
        inside={
            path: (Access(*one), date) for path, (one, date) in facts.get("inside", {}).items()
        },
    )
