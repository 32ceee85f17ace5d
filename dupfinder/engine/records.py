"""The records that the stages hand to each other."""

import datetime
import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag, StrEnum, auto
from typing import Self

import numpy as np

from .arrays import Array
from .indexes import FileId, FileIds

# Pairs and sort keys pack a file's number into this many bits.
FILE_BITS = 24
MAX_FILES = 1 << FILE_BITS


class Status(IntEnum):
    """What became of a file."""

    TEXT = 0
    # Compared by bytes only:
    BINARY = 1
    NO_TEXT = 2
    PROTECTED = 3
    DAMAGED = 4
    TOO_LARGE = 5
    # Skipped:
    UNREADABLE = 6
    EXCLUDED = 7
    LINK = 8
    EMPTY = 9
    ONLINE_ONLY = 10
    SPECIAL = 11
    # Only while a refresh is under way:
    UNREAD = 12

    @property
    def skipped(self) -> bool:
        return self >= Status.UNREADABLE

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Status.TEXT: "compared as text",
    Status.BINARY: "not read as a document",
    Status.NO_TEXT: "no text (a scan or pictures)",
    Status.PROTECTED: "password-protected",
    Status.DAMAGED: "damaged",
    Status.TOO_LARGE: "too large",
    Status.UNREADABLE: "unreadable",
    Status.EXCLUDED: "excluded",
    Status.LINK: "link",
    Status.EMPTY: "empty",
    Status.ONLINE_ONLY: "online-only",
    Status.SPECIAL: "not a regular file",
}


class NoText(Exception):
    """A file's text cannot be had. `status` says why."""

    def __init__(self, status: Status, detail: str = "") -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return f"{self.status.reason}: {self.detail}" if self.detail else self.status.reason


class Match(IntEnum):
    """How a file relates to another, closest first."""

    REFERENCE = 0
    IDENTICAL = 1
    SAME_TEXT = 2
    NUMBERS_DIFFER = 3
    SIMILAR = 4

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-") if self else ""


class Extra(IntFlag):
    """What a document holds besides words. A flag that is not set proves nothing."""

    NONE = 0
    PICTURES = auto()
    CHARTS = auto()
    FORMULAS = auto()
    COMMENTS = auto()
    FORM = auto()
    MACROS = auto()
    SIGNATURE = auto()


class FolderState(StrEnum):
    WATCHING = "watching"
    POLLING = "polling"
    OFFLINE = "offline"


STAT = np.dtype(
    [("size", "i8"), ("modified", "f8"), ("changed", "f8"), ("inode", "u8"), ("device", "u8")]
)

CONTENT = np.dtype(
    [
        ("digest", "u8"),  # the low half of XXH3-128, or 0 if the file was not read whole
        ("digest_high", "u8"),
        ("ends", "u8"),  # a digest of the first and last bytes, or 0
        ("text", "u8"),  # equal for the same text
        ("skeleton", "u8"),  # equal for the same words, numbers aside
        ("numbers", "u8"),  # equal for the same numbers
        ("corpus", "u8"),  # names the document counts behind TF-IDF weights
        ("page", "i8"),  # where the cache holds this file, or 0
        ("words", "u4"),
        ("shingles", "u4"),
        ("slot", "i4"),  # the row of a text's fingerprints
        ("error", "u2"),  # errno, for an unreadable file
        ("format", "u1"),
        ("status", "u1"),
    ]
)


@dataclass(frozen=True, slots=True)
class File:
    """All that is known of one file, for the front ends."""

    id: FileId
    path: str
    status: Status
    error: str  # the system's reason, if it is unreadable
    size: int
    modified: datetime.datetime
    digest: str
    words: int


def set_digests(contents: Array, rows: Array | slice, digests: list[int]) -> None:
    halves = np.frombuffer(b"".join([digest.to_bytes(16) for digest in digests]), ">u8")
    contents["digest_high"][rows], contents["digest"][rows] = halves[::2], halves[1::2]


def below(folder: str) -> tuple[str, str]:
    """The range, in sorted order, of the paths inside a folder."""
    prefix = os.path.join(folder, "")
    return prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


@dataclass(frozen=True, eq=False)
class Files:
    """A table of files, in columns. A file's number is its row."""

    paths: list[str]
    stats: Array
    contents: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        paths: list[str] = []
        for part in parts:
            paths += part.paths
        # Joined as raw bytes, because NumPy compares record types afresh for each part.
        return cls(
            paths,
            np.frombuffer(bytearray().join(part.stats.data for part in parts), STAT),
            np.frombuffer(bytearray().join(part.contents.data for part in parts), CONTENT),
        )

    def __len__(self) -> int:
        return len(self.paths)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Files)
            and self.paths == other.paths
            and self.stats.tobytes() == other.stats.tobytes()
            and self.contents.tobytes() == other.contents.tobytes()
        )

    def take(self, rows: Array) -> Self:
        paths = list(map(self.paths.__getitem__, rows.tolist()))
        return type(self)(paths, self.stats.take(rows), self.contents.take(rows))

    def part(self, start: int, stop: int) -> Self:
        return type(self)(self.paths[start:stop], self.stats[start:stop], self.contents[start:stop])

    def digest(self, file: FileId) -> str:
        content = self.contents[file]
        return f"{content['digest_high']:016x}{content['digest']:016x}"

    def digests(self, files: FileIds) -> list[str]:
        halves = np.column_stack([self.contents[half][files] for half in ("digest_high", "digest")])
        return halves.astype(">u8").tobytes().hex(" ", 16).split()

    # The methods below need the paths in sorted order.

    def find(self, path: str) -> FileId | None:
        row = bisect_left(self.paths, path)
        return FileId(row) if row < len(self.paths) and self.paths[row] == path else None

    def within(self, paths: Iterable[str]) -> Array:
        """Which files are one of these paths, or lie below one."""
        inside = np.zeros(len(self.paths), bool)
        for path in paths:
            start, stop = (bisect_left(self.paths, end) for end in below(path))
            inside[start:stop] = True
            if (row := self.find(path)) is not None:
                inside[row] = True
        return inside

    def replacing(self, gone: Array, new: Self) -> Self:
        """The table without the rows flagged in `gone`, and with `new` in their places."""
        if gone.all():
            return new
        edits = [(row, 1, 0) for row in np.flatnonzero(gone).tolist()]
        edits += [(bisect_left(self.paths, path), 0, at) for at, path in enumerate(new.paths)]
        parts, start = [], 0
        for row, removed, at in sorted(edits):
            if start < row:
                parts.append(self.part(start, row))
            if not removed:
                parts.append(new.part(at, at + 1))
            start = row + removed
        return self.joined([*parts, self.part(start, len(self))])
