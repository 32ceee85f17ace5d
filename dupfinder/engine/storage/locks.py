"""Locks among dupfinder's processes and threads. The system frees one when its holder dies."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator

from .. import locations
from ..errors import DupfinderError

_TRY_SECONDS = 0.1


class Lock:
    """An empty SQLite file in an open transaction, which locks alike on every system."""

    def __init__(self, name: str) -> None:
        self._path = locations.data_folder() / f"{name}.lock"
        self._db: sqlite3.Connection | None = None

    def acquire(self, seconds: float = 0) -> bool:
        """False if another still holds it after this long."""
        try:
            self._db = sqlite3.connect(locations.private_file(self._path), timeout=seconds)
            self._db.execute("PRAGMA journal_mode = OFF")
            self._db.execute("BEGIN IMMEDIATE")
        except (sqlite3.Error, OSError) as error:
            self.release()
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                return False
            raise DupfinderError(f"cannot use {self._path}: {error}") from None
        return True

    def release(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


@contextlib.contextmanager
def holding(name: str, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Wait for a lock. `waiting` is called meanwhile, and may raise to give up."""
    lock = Lock(name)
    while not lock.acquire(_TRY_SECONDS):
        waiting()
    try:
        yield
    finally:
        lock.release()
