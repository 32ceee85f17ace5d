"""The folders that hold a table's files."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np

from ..arrays import Array, varies
from ..indexes import Column, FileId, FolderId, FolderIds
from ..paths import below

TOP = FolderId(0)  # above every drive


@dataclass(frozen=True, eq=False)
class Tree:
    """Each folder is followed by those below it. All their files are one stretch of the table."""

    paths: list[str]  # each ends in a separator
    names: list[str]
    parents: Column[FolderId, FolderId]  # TOP is its own
    starts: Array  # of the files below it
    stops: Array
    of_file: Column[FileId, FolderId]
    file_names: list[str]

    @classmethod
    def of(cls, files: list[str]) -> Self:
        """`files` are sorted."""
        own = [path[: path.rfind(os.sep) + 1] for path in files]
        parents = {"": ""}
        for folder in set(own):
            while folder not in parents:
                parents[folder] = parent = folder[: folder.rfind(os.sep, 0, -1) + 1]
                folder = parent
        paths = sorted(parents)
        numbers = dict(zip(paths, range(len(paths)), strict=True))
        ends = [below(path)[1] for path in paths[1:]]
        return cls(
            paths,
            [path[len(parents[path]) : -1] for path in paths],
            Column(np.array([numbers[parents[path]] for path in paths])),
            np.fromiter(map(bisect_left, repeat(files), paths), np.int64),
            np.array([len(files), *map(bisect_left, repeat(files), ends)]),
            Column(np.fromiter(map(numbers.__getitem__, own), np.int64, len(own))),
            list(map(str.removeprefix, files, own, strict=True)),
        )

    def __len__(self) -> int:
        return len(self.paths)

    def path(self, folder: FolderId) -> str:
        return os.path.dirname(self.paths[folder])

    def find(self, path: str) -> FolderId | None:
        at = bisect_left(self.paths, prefix := os.path.join(path, ""))
        return FolderId(at) if at < len(self) and self.paths[at] == prefix else None

    def names_of(self, files: Array) -> list[str]:
        return list(map(self.file_names.__getitem__, files.tolist()))

    def names_vary(self, files: Array, sets: Array) -> Array:
        """For each of the files, whether its set has more than one name."""
        return varies(sets, np.fromiter(map(hash, self.names_of(files)), np.int64, len(files)))

    def totals(self, values: Array) -> Array:
        """For each folder, the sum of a value over all the files below it."""
        sums = np.concatenate([np.zeros(1, values.dtype), values]).cumsum()
        return np.asarray(sums[self.stops] - sums[self.starts])

    def holds(self, folders: Array, files: Array) -> Array:
        return np.asarray((self.starts[folders] <= files) & (files < self.stops[folders]))

    def upwards(self, folders: FolderIds) -> Iterator[tuple[Array, FolderIds]]:
        """Step by step to the top: places in `folders`, and the folder that each has come to."""
        places = np.arange(len(folders))
        while len(places := places[folders != TOP]):
            folders = folders[folders != TOP]
            yield places, folders
            folders = self.parents[folders]

    def apart(self, files: Array, *others: Array) -> Iterator[tuple[Array, FolderIds]]:
        """As `upwards` from files, while a folder does not hold all of a file's `others`."""
        places, folders = np.arange(len(files)), FolderIds(np.asarray(self.of_file)[files])
        while len(places):
            together = np.all([self.holds(folders, other[places]) for other in others], axis=0)
            places, folders = places[~together], folders[~together]
            yield places, folders
            folders = self.parents[folders]

    def count_apart(self, files: Array, *others: Array) -> Array:
        """For each folder, how many of the files it holds without all their `others`."""
        counts = np.zeros(len(self), np.int64)
        for _, folders in self.apart(files, *others):
            np.add.at(counts, folders, 1)
        return counts

    def inherited(self, values: Array) -> Array:
        """For each folder, the sum of its own value and those of all above it."""
        sums = np.zeros_like(values)
        for places, folders in self.upwards(FolderIds(np.arange(len(self)))):
            sums[places] += values[folders]
        return sums
