"""Opening review.sqlite, which holds marks, decisions and clean-ups apart from the cache."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import locations
from ..errors import DupfinderError
from .schema import FORMAT_VERSION, upgrade
from .stored import set_aside, too_new


def ledger_file() -> Path:
    return locations.data_folder() / "review.sqlite"


def select(query: str, *values: object) -> list[Any]:
    """The rows of a query. Only reading does not create the file."""
    if not os.path.exists(ledger_file()):
        return []
    with connection() as db:
        return db.execute(query, values).fetchall()


@contextlib.contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    with connection() as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield db


@contextlib.contextmanager
def connection() -> Iterator[sqlite3.Connection]:
    path = ledger_file()
    try:
        with contextlib.closing(sqlite3.connect(locations.private_file(path), timeout=30)) as db:
            if _version(db) < FORMAT_VERSION:
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    # Asked again, since another process may have been first.
                    upgrade(db, _version(db), path)
            if _version(db) > FORMAT_VERSION:
                raise too_new(path)
            yield db
    except (sqlite3.Error, OSError) as error:
        if type(error) is sqlite3.DatabaseError:
            raise set_aside(path) from None
        raise DupfinderError(f"cannot use {path}: {error}") from None


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
