"""A snapshot's files in groups, at one threshold."""

import datetime
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from ..arrays import Array, bounds_of, lookup, run_starts, sort_key, stretches
from ..indexes import ClassIds, Column, FileId, FileIds, GroupId, GroupIds, Row, Rows
from ..records import FILE_BITS, MAX_FILES, Match
from ..runtime.bits import mix
from ..wording import local_time
from .centres import find_centres
from .snapshot import Snapshot

# Written by review/advice.py. `kept` is the file that makes a row spare, or -1.
ADVICE = np.dtype([("kept", "i4"), ("document", "i4"), ("version", "i4")])


@dataclass(frozen=True)
class Member:
    """One file of a group. `match`, `distance`, `similarity` and `differs` go by the reference."""

    path: str
    match: str
    distance: int
    similarity: int
    size: int
    modified: datetime.datetime
    digest: str
    kept: str  # the path of the file that makes it spare, or empty
    differs: tuple[str, ...]
    document: int
    version: int  # 1 is its document's oldest

    @property
    def spare(self) -> bool:
        return bool(self.kept)

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


@dataclass(frozen=True, eq=False)
class Groups:
    """A row for each grouped file, group after group. A group's first row is its reference."""

    snapshot: Snapshot
    threshold: int
    bounds: Array
    files: Column[Row, FileId]
    match: Array
    distance: Array
    similarity: Array
    advice: Array | None = None  # only in the groups of a report

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[Member]]:
        return (self.members(slice(*ends)) for ends in pairwise(self.bounds.tolist()))

    def __getitem__(self, group: int) -> list[Member]:
        return self.members(self.rows(GroupId(range(len(self))[group])))

    def members(self, rows: slice) -> list[Member]:
        table = self.snapshot.files
        columns = self.files, self.match, self.distance, self.similarity, self.advised
        reference = self.files[Row(rows.start)]
        return [
            Member(
                table.paths[file],
                Match(match).label,
                distance,
                similarity,
                int(table.items["size"][file]),
                local_time(table.items["modified"][file]),
                table.digest(file),
                table.paths[kept] if kept >= 0 else "",
                self.snapshot.differences(file, reference),
                document,
                version,
            )
            for file, match, distance, similarity, (kept, document, version) in zip(
                *(column[rows].tolist() for column in columns), strict=True
            )
        ]

    @functools.cached_property
    def advised(self) -> Array:
        """Without advice nothing is spare, and no document has a number."""
        return (
            np.full(len(self.files), np.array((-1, 0, 0), ADVICE))
            if self.advice is None
            else self.advice
        )

    def differences(self) -> list[tuple[str, ...]]:
        """For each row, what besides words differs from its reference."""
        references = self.files[Rows(self.bounds[self.group_of_row])]
        return self.snapshot.differences_of_each(FileIds(self.files), references)

    def rows(self, group: GroupId) -> slice:
        return slice(int(self.bounds[group]), int(self.bounds[group + 1]))

    @functools.cached_property
    def sizes(self) -> Array:
        return np.diff(self.bounds)

    @functools.cached_property
    def group_of_row(self) -> Column[Row, GroupId]:
        return Column(np.repeat(np.arange(len(self)), self.sizes))

    @functools.cached_property
    def row_of_file(self) -> Column[FileId, Row]:
        """-1 for a file that is in no group."""
        rows = np.full(len(self.snapshot.files), -1)
        rows[self.files] = np.arange(len(self.files))
        return Column(rows)

    def rows_beside(self, rows: Rows) -> Rows:
        """Every row of the groups that these rows are in."""
        return self.rows_in(self.group_of_row[rows])

    def rows_in(self, groups: GroupIds) -> Rows:
        touched = np.zeros(len(self), bool)
        touched[groups] = True
        return Rows(np.flatnonzero(touched[self.group_of_row]))

    def row_of(self, path: str) -> Row | None:
        file = self.snapshot.files.find(path)
        return (
            None if file is None or self.row_of_file[file] < 0 else Row(int(self.row_of_file[file]))
        )

    def path(self, row: Row) -> str:
        return self.snapshot.files.paths[self.files[row]]

    def each(self, reduce: np.ufunc, values: Array) -> Array:
        """Reduce a value for each row to one for each group."""
        return np.asarray(reduce.reduceat(values, self.bounds[:-1]))

    def take(self, groups: GroupIds) -> Self:
        """These groups, in this order."""
        sizes = self.sizes[groups]
        return self.with_rows(Rows(stretches(self.bounds[groups], sizes)), sizes)

    def with_rows(self, rows: Rows, sizes: Array) -> Self:
        return replace(
            self,
            bounds=bounds_of(sizes),
            files=Column(self.files[rows]),
            match=self.match[rows],
            distance=self.distance[rows],
            similarity=self.similarity[rows],
            advice=None if self.advice is None else self.advice[rows],
        )


def make_groups(snapshot: Snapshot, threshold: int | None = None) -> Groups:
    """Groups in the order of their references' paths, with the closest members first."""
    threshold = snapshot.settings.fingerprint.checked_threshold(threshold)
    classes, texts = snapshot.classes, len(snapshot.pairs.texts)
    copies, rank = classes.copies[:texts], classes.ranks
    centres = np.arange(len(classes.lead))
    centres[:texts] = find_centres(snapshot.pairs, snapshot.families, threshold, copies, rank)

    files = classes.comparable
    centres = centres[classes.of_file[files]]
    grouped = np.bincount(centres)[centres] > 1
    files, references = files[grouped], classes.lead[ClassIds(centres[grouped])]
    match, distance, similarity = snapshot.compare(files, references)
    match[files == references] = Match.REFERENCE
    closeness = distance.astype(np.int64) + match.clip(max=Match.NUMBERS_DIFFER)
    # Sorting keys that end in their own position is several times quicker than argsort.
    keys = sort_key((references, FILE_BITS), (closeness, 12), (np.arange(len(files)), FILE_BITS))
    order = np.sort(keys) % MAX_FILES
    bounds = np.append(np.flatnonzero(run_starts(references[order])), len(order))
    columns = match[order], distance[order], similarity[order]
    return Groups(snapshot, threshold, bounds, Column(files[order]), *columns)


def new_duplicates(before: Snapshot, groups: Groups) -> list[str]:
    """The grouped files that are new or edited since an earlier snapshot, and not merely moved."""
    old, new = before.files, groups.snapshot.files
    inodes = old.items["inode"] + mix(old.short_digests)
    digests, stats = new.short_digests[groups.files], new.items.take(groups.files)
    files = groups.files[lookup(inodes, stats["inode"] + mix(digests)) < 0]

    def is_as_before(file: FileId) -> bool:
        # A file without text gets a digest only once there is another of its size.
        row = old.find(new.paths[file])
        return row is not None and (
            old.items[row] == new.items[file] or old.digest(row) == new.digest(file)
        )

    return [new.paths[file] for file in files.tolist() if not is_as_before(file)]
