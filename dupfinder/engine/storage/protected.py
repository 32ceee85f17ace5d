"""Which folder each protected path has named, so that it is still known after a rename."""

import contextlib
import os
from collections.abc import Collection

from ..sources.identity import birth_of
from .ledger import select, transaction


def remembered() -> set[tuple[str, int, str]]:
    """Each is a path, an inode and a time of birth."""
    rows = select("SELECT path, inode, birth FROM protected")
    return {(os.fsdecode(path), int(inode), birth) for path, inode, birth in rows}


def remember_protected(folders: Collection[str]) -> None:
    """Note what these paths name now, and forget all other paths."""
    before = remembered()
    now = {known for known in before if known[0] in folders}
    for folder in folders:
        with contextlib.suppress(OSError):
            if (inode := os.stat(folder).st_ino) and (birth := birth_of(folder)):
                now.add((folder, inode, birth))
    if now != before:
        with transaction() as db:
            db.execute("DELETE FROM protected")
            rows = [(os.fsencode(path), str(inode), birth) for path, inode, birth in now]
            db.executemany("INSERT INTO protected VALUES (?, ?, ?)", rows)
