"""The records that the stages hand to each other."""

import datetime
from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from .arrays import Array
from .indexes import FileId
from .outcomes import Extra, Status

# Pairs and sort keys pack a file's number into this many bits.
FILE_BITS = 24
MAX_FILES = 1 << FILE_BITS


def are_skipped(statuses: Array) -> Array:
    return np.array([status.skipped for status in Status])[statuses]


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


class FolderState(StrEnum):
    WATCHING = "watching"
    POLLING = "polling"
    OFFLINE = "offline"


# Each record below has one writer, which is named. All zeros means that it has not been written.
# They are stored and compared as bytes, so none has padding.

# sources/walk.py
ITEM = np.dtype(
    [
        ("size", "i8"),
        ("modified", "f8"),
        ("changed", "f8"),
        ("inode", "u8"),
        ("device", "u8"),
        ("key", "u8"),  # equal for one path in one state
        ("error", "u4"),  # errno, if it is unreadable
        ("status", "u4"),
    ]
)

# reading/opening.py
OPENING = np.dtype(
    [
        ("digest", "u8"),  # the low half of XXH3-128, or 0 if the file was not read whole
        ("digest_high", "u8"),
        ("error", "u4"),
        ("family", "u2"),
        ("status", "u2"),
    ]
)

# reading/parsing.py
CONTENT = np.dtype(
    [
        ("created", "f8"),  # the document's own dates, or 0
        ("edited", "f8"),
        ("body", "u8"),  # equal for documents that differ only in a stamp on every page, or 0
        ("members", "u2"),
        ("extras", "u2"),
        ("format", "u2"),  # its row in FORMATS
        ("is_passing", "?"),  # the failure may not be the file's fault, so it is tried again
        ("status", "u1"),
    ]
)

# sources/same_size.py
COMPARISON = np.dtype(
    [
        ("ends", "u8"),  # a digest of the first and last bytes, or 0
        ("digest", "u8"),
        ("digest_high", "u8"),
        ("error", "u4"),
        ("status", "u4"),
    ]
)


# proving.py
NAMED_PAGES = 32  # the last of these stands for all the rest
PROOF = np.dtype(
    [
        ("whole", "u8"),  # equal only for files that are the same
        ("things", "u4", (len(Extra),)),  # a digest for each kind of Extra, or 0 if it has none
        ("pages", "u4", (NAMED_PAGES,)),
        ("status", "u4"),  # TEXT, or why the proof could not be finished
        ("is_passing", "u2"),
        ("as_code", "u2"),  # by its name, so that its lines were not taken for prose
    ]
)


def set_digests(records: Array, rows: Array | slice, digests: list[int]) -> None:
    halves = np.frombuffer(b"".join([digest.to_bytes(16) for digest in digests]), ">u8")
    records["digest_high"][rows], records["digest"][rows] = halves[::2], halves[1::2]


def content_keys(openings: Array) -> Array:
    """Equal for equal bytes that are read the same way."""
    return np.asarray(openings["digest"] ^ openings["family"])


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
    created: datetime.datetime | None  # as the document itself says
    edited: datetime.datetime | None
    extras: Extra
    members: int
