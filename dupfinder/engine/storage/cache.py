"""Digests and fingerprints from earlier scans, in SQLite. It never holds text.

Files are stored some hundreds to a row (a page), as packed columns, because a row for each file
would take longer to load than the folders take to list. The cache only ever saves time: if it is
locked, damaged or full, the scan goes on without it.
"""

import contextlib
import os
import sqlite3
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import xxhash

from .. import locations
from ..arrays import Array, run_starts
from ..formats.table import READERS_VERSION, Family
from ..records import CONTENT, STAT, Files, Status, below
from ..settings import ScanSettings
from ..sketch.minhash import PERMUTATIONS
from ..sketch.store import FingerprintStore

_PAGE_FILES = 512
_COMMIT_SECONDS = 0.5
_KEPT_SETTINGS = 4

# Another layout gets another file name, so versions never read each other's.
_FILE = "fingerprints-1.sqlite"
_SCHEMA = """
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    PRAGMA foreign_keys = ON;
    CREATE TABLE IF NOT EXISTS settings (key BLOB PRIMARY KEY, used REAL);
    CREATE TABLE IF NOT EXISTS pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key BLOB REFERENCES settings ON DELETE CASCADE,
        first BLOB, last BLOB, has_documents INTEGER, files INTEGER, checksum BLOB, data BLOB
    );
    CREATE INDEX IF NOT EXISTS pages_by_path ON pages (key, first, last, has_documents);
"""


def cache_file() -> Path:
    return locations.cache_folder() / _FILE


def cache_size() -> int:
    try:
        return cache_file().stat().st_size
    except OSError:
        return 0


def clear_cache() -> None:
    for path in cache_file().parent.glob("fingerprints-*"):
        path.unlink(missing_ok=True)


class Cache:
    """Open for the length of one refresh, on its thread."""

    def __init__(self, settings: ScanSettings, store: FingerprintStore, enabled: bool) -> None:
        reading = None if settings.exact_only else settings.fingerprint
        versions = READERS_VERSION, unicodedata.unidata_version, sys.byteorder
        self._key = xxhash.xxh3_64_digest(ascii((reading, versions)).encode())
        self._store = store
        self._waiting: list[tuple[Files, Array]] = []
        self._committed = time.monotonic()
        self._db: sqlite3.Connection | None = None
        # The second try finds a damaged file gone.
        for _ in range(2 if enabled else 0):
            with self._forgiving():
                self._db = sqlite3.connect(locations.private_file(cache_file()), timeout=0.2)
                self._db.executescript(_SCHEMA)
                break

    def __enter__(self) -> "Cache":
        return self

    def __exit__(self, *error: object) -> None:
        self._flush()
        self._close()

    def load(self, roots: Iterable[str]) -> Files:
        """Every page that may hold a file below these folders."""
        ranges = [tuple(map(_encode, below(root))) for root in roots]
        condition = " OR ".join(["(last >= ? AND first < ?)"] * len(ranges)) or "0"
        return self._load(condition, [end for ends in ranges for end in ends])

    def load_documents(self) -> Files:
        """Every page with a parsed document, wherever that was."""
        return self._load("has_documents", [])

    def save(self, files: Files, rows: Array) -> None:
        """Store finished rows. Their `page` is set when they are written, at the latest on exit."""
        contents = files.contents
        rows = rows[(contents["status"][rows] < Status.UNREADABLE) & (contents["page"][rows] == 0)]
        if self._db and len(rows):
            self._waiting.append((files, rows))
            if time.monotonic() - self._committed > _COMMIT_SECONDS:
                self._flush()

    def update(self, files: Files, rows: Array) -> None:
        """Store rows in place of what was stored of them before."""
        self.drop(files, rows)
        self.save(files, rows)
        self._flush()

    def drop(self, files: Files, rows: Array) -> None:
        """Forget these rows."""
        self._flush()
        pages = files.contents["page"]
        rows = rows[pages[rows] > 0]
        rows = rows[np.argsort(pages[rows])]
        with self._forgiving():
            for some in np.split(rows, np.flatnonzero(run_starts(pages[rows])))[1:]:
                self._rewrite(int(pages[some[0]]), {files.paths[row] for row in some.tolist()})
            if self._db:
                self._db.commit()
        pages[rows] = 0

    def _load(self, condition: str, values: list[bytes]) -> Files:
        parts = []
        with self._forgiving():
            if self._db:
                which = f"id IN (SELECT id FROM pages WHERE key = ? AND ({condition}))"
                query = f"SELECT total(files) FROM pages WHERE {which}"
                self._store.reserve(
                    int(self._db.execute(query, [self._key, *values]).fetchone()[0])
                )
                for page, files, *prints in self._pages(which, [self._key, *values]):
                    is_text = files.contents["status"] == Status.TEXT
                    files.contents["slot"][is_text] = self._store.add(*prints)
                    files.contents["page"] = page
                    parts.append(files)
        return Files.joined(parts)

    def _pages(
        self, which: str, values: list[bytes] | list[int]
    ) -> Iterator[tuple[int, Files, Array, Array]]:
        assert self._db
        query = f"SELECT id, files, checksum, data FROM pages WHERE {which}"
        words = self._store.simhash.shape[1]
        for page, count, checksum, data in self._db.execute(query, values):
            if not isinstance(data, bytes) or checksum != _checksum(data, count):
                raise sqlite3.DatabaseError("a page is damaged")
            stats = np.frombuffer(data, STAT, count)
            contents = np.frombuffer(data, CONTENT, count, at := stats.nbytes).view("u1").copy()
            texts = int(np.count_nonzero(contents.view(CONTENT)["status"] == Status.TEXT))
            simhash = np.frombuffer(data, "u8", texts * words, at := at + contents.nbytes)
            minhash = np.frombuffer(data, "u2", texts * PERMUTATIONS, at := at + simhash.nbytes)
            paths = data[at + minhash.nbytes :].decode(errors="surrogatepass").split("\0")
            files = Files(paths, stats.view("u1").copy().view(STAT), contents.view(CONTENT))
            yield page, files, simhash.reshape(-1, words), minhash.reshape(-1, PERMUTATIONS)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        with self._forgiving():
            if self._db and waiting:
                self._note_use(self._db)
                files, rows = (
                    waiting[0][0],
                    np.unique(np.concatenate([rows for _, rows in waiting])),
                )
                for start in range(0, len(rows), _PAGE_FILES):
                    page = files.take(some := rows[start : start + _PAGE_FILES])
                    slots = page.contents["slot"][page.contents["status"] == Status.TEXT]
                    prints = self._store.simhash.take(slots, 0), self._store.minhash.take(slots, 0)
                    files.contents["page"][some] = self._write(None, page, *prints)
                self._db.commit()
        self._committed = time.monotonic()

    def _note_use(self, db: sqlite3.Connection) -> None:
        note = "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET used = excluded.used"
        db.execute(note, (self._key, time.time()))
        db.execute(
            "DELETE FROM settings WHERE key NOT IN "
            "(SELECT key FROM settings ORDER BY key = ? DESC, used DESC LIMIT ?)",
            (self._key, _KEPT_SETTINGS),
        )

    def _rewrite(self, page: int, without: set[str]) -> None:
        if not self._db:
            return
        for _, files, simhash, minhash in list(self._pages("id = ?", [page])):
            kept = np.array([path not in without for path in files.paths])
            texts = kept[files.contents["status"] == Status.TEXT]
            self._db.execute("DELETE FROM pages WHERE id = ?", [page])
            if kept.any():
                self._write(page, files.take(np.flatnonzero(kept)), simhash[texts], minhash[texts])

    def _write(self, page: int | None, files: Files, simhash: Array, minhash: Array) -> int:
        assert self._db
        columns = files.stats, files.contents, simhash, minhash
        data = b"".join(
            [*(column.tobytes() for column in columns), _encode("\0".join(files.paths))]
        )
        ends = _encode(files.paths[0]), _encode(files.paths[-1])
        has_documents = bool((files.contents["format"] > Family.PLAIN).any())
        row = page, self._key, *ends, has_documents, len(files), _checksum(data, len(files)), data
        return self._db.execute("INSERT INTO pages VALUES (?,?,?,?,?,?,?,?)", row).lastrowid or 0

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._close()
            # Locks and full disks are OperationalErrors, and pass. Damage does not.
            if type(error) is sqlite3.DatabaseError:
                with contextlib.suppress(OSError):
                    os.unlink(cache_file())

    def _close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


def _encode(path: str) -> bytes:
    """Bytes that sort as the strings do, whatever the file system's encoding."""
    return path.encode(errors="surrogatepass")


def _checksum(data: bytes, files: object) -> bytes:
    return xxhash.xxh3_64_digest(data) + str(files).encode()
