"""The table of files: a column of records from each stage."""

import functools
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Array, joined
from .indexes import Column, FileId, FileIds, Slot
from .outcomes import Status
from .paths import below
from .records import COMPARISON, CONTENT, ITEM, OPENING

NO_SLOT = -1


@dataclass(frozen=True, eq=False)
class Files:
    """Sorted by path. A stage returns a new table with its own column filled in."""

    paths: list[str]
    items: Array
    openings: Array
    contents: Array
    slots: Column[FileId, Slot]
    comparisons: Array

    @classmethod
    def listed(cls, paths: list[str], items: Array) -> Self:
        """As the walk leaves them."""
        openings, contents, comparisons = (
            np.zeros(len(paths), record) for record in (OPENING, CONTENT, COMPARISON)
        )
        slots = np.full(len(paths), NO_SLOT, np.int32)
        return cls(paths, items, openings, contents, Column(slots), comparisons)

    @classmethod
    def none(cls) -> Self:
        return cls.listed([], np.zeros(0, ITEM))

    def __len__(self) -> int:
        return len(self.paths)

    def __eq__(self, other: object) -> bool:
        # An item's key stands for its path.
        return isinstance(other, Files) and all(
            np.array_equal(own.view(np.uint32), theirs.view(np.uint32))
            for own, theirs in zip(self._columns, other._columns, strict=True)
        )

    @functools.cached_property
    def status(self) -> Array:
        """That of the first stage that settled it."""
        status = np.full(len(self), Status.BINARY, np.uint8)
        for records in (self.contents, self.openings, self.comparisons, self.items):
            own = records["status"].astype(np.uint8)
            np.copyto(status, own, where=own != Status.UNREAD)
        return status

    def error(self, file: FileId) -> int:
        stages = self.items, self.openings, self.comparisons
        return max(int(records["error"][file]) for records in stages)

    @functools.cached_property
    def short_digests(self) -> Array:
        """The low half of each digest, or 0 for a file that has not been read whole."""
        return self._half("digest", slice(None))

    def digest(self, file: FileId) -> str:
        record = self.openings[file] if self.openings["digest"][file] else self.comparisons[file]
        return f"{record['digest_high']:016x}{record['digest']:016x}"

    def digests(self, files: FileIds) -> list[str]:
        halves = np.column_stack([self._half(half, files) for half in ("digest_high", "digest")])
        return halves.astype(">u8").tobytes().hex(" ", 16).split()

    def paths_of(self, files: Array) -> list[str]:
        return list(map(self.paths.__getitem__, files.tolist()))

    def find(self, path: str) -> FileId | None:
        at = bisect_left(self.paths, path)
        return FileId(at) if at < len(self.paths) and self.paths[at] == path else None

    def below(self, folder: str) -> slice:
        return slice(*(bisect_left(self.paths, end) for end in below(folder)))

    def within(self, paths: Iterable[str]) -> Array:
        """Which files are one of these paths, or lie below one."""
        inside = np.zeros(len(self.paths), bool)
        for path in paths:
            inside[self.below(path)] = True
            if (file := self.find(path)) is not None:
                inside[file] = True
        return inside

    def replacing(self, gone: Array, new: Self) -> Self:
        """The table without the files flagged in `gone`, and with `new` in their places."""
        if gone.all():
            return new
        edits = [(file, 1, 0) for file in np.flatnonzero(gone).tolist()]
        edits += [(bisect_left(self.paths, path), 0, at) for at, path in enumerate(new.paths)]
        parts, start = [], 0
        for file, removed, at in sorted(edits):
            if start < file:
                parts.append((self, slice(start, file)))
            if not removed:
                parts.append((new, slice(at, at + 1)))
            start = file + removed
        return self._joined([*parts, (self, slice(start, None))])

    @functools.cached_property
    def _columns(self) -> tuple[Array, ...]:
        return self.items, self.openings, self.contents, self.slots, self.comparisons

    def _joined(self, parts: Sequence[tuple[Self, slice]]) -> Self:
        paths: list[str] = []
        for table, some in parts:
            paths += table.paths[some]
        items, openings, contents, slots, comparisons = (
            joined((table._columns[at][some] for table, some in parts), column.dtype)
            for at, column in enumerate(self._columns)
        )
        return type(self)(paths, items, openings, contents, Column(slots), comparisons)

    def _half(self, half: str, files: FileIds | slice) -> Array:
        is_opened = self.openings["digest"][files] != 0
        return np.where(is_opened, self.openings[half][files], self.comparisons[half][files])
