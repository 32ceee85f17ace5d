"""The one rule that says whether a file may go.

Bulk commands and the plan ask it about the files as they were scanned. The last check before a move
asks it about the files as they are on the disk.
"""

from enum import StrEnum
from typing import NamedTuple, Protocol


class Copy(NamedTuple):
    """A file, with the content that the user was shown."""

    path: str
    digest: str


class Fault(StrEnum):
    """Why a file is no longer the copy that it was."""

    GONE = "is gone"
    CHANGED = "has changed since the scan"
    REPLACED = "was replaced by a link or a folder"
    UNREADABLE = "cannot be read"


class Refusal(StrEnum):
    PROTECTED = "it is in a protected folder"
    ALL_MARKED = "every file of its group is marked"
    KEPT_MARKED = "the copy to keep is marked too"
    ONE_FILE = "it and the copy to keep are now one file"
    APART = "it is no longer grouped with the copy to keep"


class Facts(Protocol):
    def is_protected(self, path: str) -> bool: ...

    def is_leaving(self, path: str) -> bool: ...

    def fault(self, copy: Copy) -> Fault | None: ...

    def are_one_file(self, item: Copy, kept: Copy) -> bool:
        """Asked only of files without a fault, as is `are_apart`."""

    def are_apart(self, item: Copy, kept: Copy) -> bool: ...


def objection(item: Copy, kept: Copy | None, facts: Facts) -> str | None:
    """Why `item` must stay, or None if it may go because `kept` stays."""
    if facts.is_protected(item.path):
        return Refusal.PROTECTED
    if kept is None:
        return Refusal.ALL_MARKED
    if facts.is_leaving(kept.path):
        return Refusal.KEPT_MARKED
    if fault := facts.fault(kept):
        return f"the copy to keep {fault}"
    if fault := facts.fault(item):
        return f"it {fault}"
    if facts.are_one_file(item, kept):
        return Refusal.ONE_FILE
    if facts.are_apart(item, kept):
        return Refusal.APART
    return None
