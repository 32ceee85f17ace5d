"""What was found in archives, and the digests of the files that were read for their sake."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any

import xxhash

from .. import locations
from ..paths import below

_FILE = "fingerprints-archives-1.sqlite"
_TABLE = "CREATE TABLE IF NOT EXISTS found (path BLOB PRIMARY KEY, key TEXT, facts TEXT, sum TEXT)"


def recall(roots: tuple[str, ...], keys: Mapping[str, int]) -> dict[int, Any]:
    """The facts of the files below these folders, by their keys. Forgets those not in `keys`."""
    found = {}
    with _opened() as db:
        for root in roots:
            query = "SELECT * FROM found WHERE path > ? AND path < ?"
            for path, key, facts, checksum in db.execute(
                query, [*map(os.fsencode, below(root))]
            ).fetchall():
                if str(keys.get(os.fsdecode(path))) == key and _checksum(key, facts) == checksum:
                    found[int(key)] = json.loads(facts)
                else:
                    db.execute("DELETE FROM found WHERE path = ?", [path])
    return found


def remember(facts: Mapping[tuple[str, int], Any]) -> None:
    """By path and key."""
    texts = [(os.fsencode(path), str(key), json.dumps(one)) for (path, key), one in facts.items()]
    with _opened() as db:
        rows = ((*row, _checksum(*row[1:])) for row in texts)
        db.executemany("INSERT OR REPLACE INTO found VALUES (?, ?, ?, ?)", rows)


def _checksum(key: str, facts: str) -> str:
    return xxhash.xxh3_64_hexdigest(f"{key} {facts}".encode())


@contextlib.contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """It only saves time, so a failure is passed over, and a damaged file is begun again."""
    path = locations.cache_folder() / _FILE
    try:
        db = sqlite3.connect(locations.private_file(path), timeout=2)
    except sqlite3.Error, OSError:
        db = sqlite3.connect(":memory:")
    is_damaged = False
    try:
        with db:
            with contextlib.suppress(sqlite3.Error):
                db.execute(_TABLE)
            yield db
    except (sqlite3.Error, TypeError) as error:
        is_damaged = "locked" not in str(error)
    finally:
        db.close()
    with contextlib.suppress(OSError):
        if is_damaged:
            path.unlink()
