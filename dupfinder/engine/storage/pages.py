"""Records by key, in SQLite.

They are stored some hundreds to a row (a page), packed, because a row for each would take longer to
load than the folders take to list. A shelf is the pages of one kind of record, made in one way.
Whatever goes wrong here, such as a lock, damage or a full disk, only makes records seem missing.
"""

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from .. import locations
from ..arrays import Array, bounds_of, joined, lookup
from ..paths import Region

_PAGE_RECORDS = 512
_COMMIT_SECONDS = 0.5
_SHELVES_OF_A_KIND = 4
_KEY = np.dtype(np.uint64)

_SCHEMA = """
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    PRAGMA foreign_keys = ON;
    CREATE TABLE IF NOT EXISTS shelves (name TEXT PRIMARY KEY, kind TEXT, used REAL, dropped INT);
    CREATE TABLE IF NOT EXISTS pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        shelf TEXT REFERENCES shelves ON DELETE CASCADE,
        first BLOB, last BLOB, keys BLOB, checksum BLOB, records BLOB, paths BLOB
    );
    CREATE INDEX IF NOT EXISTS pages_by_shelf ON pages (shelf, first, last);
"""


class Shelf(NamedTuple):
    name: str
    kind: str
    record: np.dtype[Any]


class Page(NamedTuple):
    keys: Array
    records: Array
    paths: list[str]  # of the files that the records are about, or empty

    def take(self, places: Array) -> Page:
        paths = [self.paths[at] for at in places.tolist()] if self.paths else []
        return Page(self.keys[places], self.records.take(places), paths)


class Pages:
    """For use by one thread. With no file it holds nothing."""

    def __init__(self, file: Path | None) -> None:
        self._file, self._committed = file, time.monotonic()
        self._waiting: dict[Shelf, list[Page]] = {}
        self._db: sqlite3.Connection | None = None
        # The second try finds a damaged file gone.
        for _ in range(2):
            with self._forgiving():
                if file and not self._db:
                    self._db = sqlite3.connect(locations.private_file(file), timeout=0.2)
                    self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._flush()
        self._disconnect()

    def keys(self, shelf: Shelf) -> Array:
        with self._forgiving():
            return self._index(shelf.name, None)[1]
        return np.empty(0, _KEY)

    def get(
        self, shelf: Shelf, wanted: Array, region: Region | None = None
    ) -> Iterator[tuple[Array, Array]]:
        """Places in `wanted`, which has no key twice, and their records. The newest come last.

        `region` says where the files lie, if the records are about files.
        """
        with self._forgiving():
            pages, keys = self._index(shelf.name, region) if len(wanted) else ({}, wanted)
            places = lookup(wanted, keys)
            for page, own in pages.items():
                found = np.flatnonzero(places[own] >= 0)
                if len(found) and (stored := self._read(shelf.name, page, with_paths=False)):
                    yield places[own][found], stored.records.view(shelf.record).take(found)

    def put(self, shelf: Shelf, page: Page) -> None:
        """It is written within a moment, or at the latest by `close`."""
        if self._db and len(page.keys):
            self._waiting.setdefault(shelf, []).append(page)
            if time.monotonic() - self._committed > _COMMIT_SECONDS:
                self._flush()

    def drop_others(
        self, shelf: Shelf, keys: Array, region: Region, is_gone: Callable[[str], bool]
    ) -> None:
        """Of the records about files in `region`, drop those without such a key that are gone."""
        self._flush()
        with self._forgiving():
            dropped = self._drop_others(shelf.name, keys, region, is_gone)
            if dropped:
                note = "UPDATE shelves SET dropped = dropped + ? WHERE name = ?"
                self._run(note, dropped, shelf.name)
                self._commit()

    def has_lost(self, shelf: Shelf, share: float) -> bool:
        """Whether more than this share of it was dropped since the last `sweep`."""
        with self._forgiving():
            count = "SELECT total(length(keys)) / 8 FROM pages WHERE shelf = name"
            query = f"SELECT 1 FROM shelves WHERE name = ? AND dropped AND dropped > ? * ({count})"
            return bool(self._run(query, shelf.name, share))
        return False

    def sweep(
        self, shelf: Shelf, keys_of: Callable[[Array], Array], kinds: tuple[str, ...]
    ) -> None:
        """On all shelves of these kinds, keep only the keys that this shelf's records lead to."""
        with self._forgiving():
            pages = (
                self._read(shelf.name, page, False) for page in self._index(shelf.name, None)[0]
            )
            keys = joined((keys_of(p.records.view(shelf.record)) for p in pages if p), _KEY)
            for name, kind in self._run("SELECT name, kind FROM shelves"):
                if kind in kinds:
                    self._drop_others(name, keys, None, None)
            self._run("UPDATE shelves SET dropped = 0 WHERE name = ?", shelf.name)
            self._commit()

    def _index(self, shelf: str, region: Region | None) -> tuple[dict[int, slice], Array]:
        """The keys of the pages that matter, and which of them each page has."""
        pages = {}
        listed = self._run("SELECT id, first, last FROM pages WHERE shelf = ?", shelf)
        for page, first, last in sorted(listed):
            if not region or region.touches(_decoded(first), _decoded(last)):
                for (keys,) in self._run("SELECT keys FROM pages WHERE id = ?", page):
                    pages[page] = np.frombuffer(keys, _KEY)
        bounds = pairwise(bounds_of(map(len, pages.values())).tolist())
        places = {page: slice(*ends) for page, ends in zip(pages, bounds, strict=True)}
        return places, joined(pages.values(), _KEY)

    def _drop_others(
        self, shelf: str, keys: Array, region: Region | None, is_gone: Callable[[str], bool] | None
    ) -> int:
        pages, stored = self._index(shelf, region)
        is_other, dropped = lookup(keys, stored) < 0, 0
        for page, own in pages.items():
            if is_other[own].any() and (old := self._read(shelf, page, with_paths=True)):
                goes = is_other[own]
                if is_gone:
                    goes[goes] = list(map(is_gone, compress(old.paths, goes.tolist())))
                if goes.any():
                    self._run("DELETE FROM pages WHERE id = ?", page)
                    self._write(shelf, old.take(np.flatnonzero(~goes)))
                    dropped += int(goes.sum())
        return dropped

    def _read(self, shelf: str, page: int, with_paths: bool) -> Page | None:
        """None if another process has just replaced it. The records come as plain bytes."""
        columns = "keys, checksum, records, " + ("paths" if with_paths else "x''")
        for keys, checksum, records, paths in self._run(
            f"SELECT {columns} FROM pages WHERE id = ?", page
        ):
            names = _decoded(paths).split("\0") if paths else []
            count = len(keys) // _KEY.itemsize
            if checksum != _checksum(shelf, keys, records) or len(names) not in (0, count):
                raise sqlite3.DatabaseError("a page is damaged")
            record = f"V{len(records) // count}"
            return Page(np.frombuffer(keys, _KEY), np.frombuffer(records, record), names)
        return None

    def _write(self, shelf: str, page: Page) -> None:
        if len(page.keys):
            keys, records = page.keys.tobytes(), page.records.tobytes()
            ends = (_encoded(end(page.paths, default="")) for end in (min, max))
            row = shelf, *ends, keys, _checksum(shelf, keys, records), records
            paths = _encoded("\0".join(page.paths))
            self._run("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row, paths)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, {}
        with self._forgiving():
            for shelf, parts in waiting.items():
                self._note_use(shelf)
                parts = [*self._take_unfilled(shelf.name), *parts]
                keys = joined((part.keys for part in parts), _KEY)
                records = joined((part.records for part in parts), shelf.record)
                whole = Page(keys, records, [path for part in parts for path in part.paths])
                # Neighbours share a page, so that a folder's records are in few.
                order = np.arange(len(keys))
                if whole.paths:
                    order = np.array(sorted(range(len(keys)), key=whole.paths.__getitem__))
                for start in range(0, len(order), _PAGE_RECORDS):
                    self._write(shelf.name, whole.take(order[start : start + _PAGE_RECORDS]))
            self._commit()
        self._committed = time.monotonic()

    def _take_unfilled(self, shelf: str) -> list[Page]:
        """The last page, if it is small. Otherwise a watcher would leave a page for each change."""
        last = "SELECT max(id) FROM pages WHERE shelf = ?"
        query = f"SELECT id FROM pages WHERE id = ({last}) AND length(keys) / 8 < ?"
        for (page,) in self._run(query, shelf, _PAGE_RECORDS // 4):
            found = self._read(shelf, page, with_paths=True)
            self._run("DELETE FROM pages WHERE id = ?", page)
            return [found] if found else []
        return []

    def _note_use(self, shelf: Shelf) -> None:
        self._run("INSERT OR IGNORE INTO shelves VALUES (?, ?, 0, 0)", shelf.name, shelf.kind)
        self._run("UPDATE shelves SET used = ? WHERE name = ?", time.time(), shelf.name)
        latest = "SELECT name FROM shelves WHERE kind = ? ORDER BY name = ? DESC, used DESC LIMIT ?"
        evict = f"DELETE FROM shelves WHERE kind = ? AND name NOT IN ({latest})"
        self._run(evict, shelf.kind, shelf.kind, shelf.name, _SHELVES_OF_A_KIND)

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self._db.execute(statement, values).fetchall() if self._db else []

    def _commit(self) -> None:
        if self._db:
            self._db.commit()

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        # Damage can also give a column another type or length.
        except (sqlite3.Error, OSError, TypeError, ValueError) as error:
            self._disconnect()
            if self._file and not _is_passing(error):
                with contextlib.suppress(OSError):
                    os.unlink(self._file)

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


def _is_passing(error: Exception) -> bool:
    """As a lock or a full disk is. A table that lacks a column is not."""
    if isinstance(error, sqlite3.OperationalError):
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR
    return isinstance(error, OSError)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(data: bytes) -> str:
    return str(data, errors="surrogatepass")


def _checksum(shelf: str, keys: bytes, records: bytes) -> bytes:
    return xxhash.xxh3_64_digest(records, seed=xxhash.xxh3_64_intdigest(shelf.encode() + keys))
