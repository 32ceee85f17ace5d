"""Filtering and sorting groups."""

import functools
import os
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array
from ..indexes import FileIds, GroupIds, Rows
from ..records import Match
from ..relate.closest import closest_rows
from ..relate.groups import Groups
from ..relate.relations import Relations
from ..relate.snapshot import Snapshot

_NAME_BYTES = 96


class SortKey(StrEnum):
    NAME = "name"
    MATCH = "match"
    SIMILARITY = "similarity"
    DISTANCE = "distance"
    FOLDER = "folder"
    MODIFIED = "modified"
    SIZE = "size"
    WORDS = "words"


@dataclass(frozen=True)
class Arrangement:
    text: str = ""  # in the path of some file of the group
    match: Match | None = None
    spanning: tuple[str, ...] = ()  # the group has a file in each of these folders
    sort: SortKey = SortKey.FOLDER
    descending: bool = False

    @property
    def filters(self) -> bool:
        return bool(self.text or self.match or self.spanning)

    @property
    def sorts(self) -> bool:
        """Otherwise the groups go by their references' paths, and their files by document."""
        return (self.sort, self.descending) != (SortKey.FOLDER, False)


def arrange(groups: Groups, how: Arrangement) -> Groups:
    snapshot = groups.snapshot
    if how.match:
        groups = _of_kind(groups, how.match)
    wanted = [_containing(snapshot, how.text.casefold())] if how.text else []
    for folder in how.spanning:
        # Of two nested folders, the outer one means what is not in the inner one.
        inner = [other for other in how.spanning if len(other) > len(folder)]
        wanted.append(snapshot.files.within([folder]) & ~snapshot.files.within(inner))
    for flags in wanted:
        groups = groups.take(
            GroupIds(np.flatnonzero(groups.each(np.logical_or, flags[groups.files])))
        )
    if not how.sorts:
        return groups
    return _sorted(groups, how.sort, -1 if how.descending else 1)


def matching_rows(groups: Groups, how: Arrangement) -> Array:
    """Which rows of the arranged groups pass the filters. The others are shown for comparison."""
    snapshot, matching = groups.snapshot, np.ones(len(groups.files), bool)
    if how.text:
        matching &= _containing(snapshot, how.text.casefold())[groups.files]
    if how.spanning:
        matching &= snapshot.files.within(how.spanning)[groups.files]
    if how.match:
        matching &= _relations(groups).match == how.match
    return matching


def _of_kind(groups: Groups, match: Match) -> Groups:
    """The rows whose closest relation is of this kind, with that relation and the reference."""
    shown = _relations(groups).match == match
    has_one = groups.each(np.logical_or, shown)[groups.group_of_row]
    shown[closest_rows(groups)[shown]] = True
    shown |= has_one & (groups.match == Match.REFERENCE)
    sizes = groups.each(np.add, shown.astype(np.int64))
    return groups.with_rows(Rows(np.flatnonzero(shown)), sizes[sizes > 1])


def _sorted(groups: Groups, key: SortKey, direction: int) -> Groups:
    """A reference stays first in its group."""
    values = direction * _values(groups, key).astype(float)
    is_reference = groups.match == Match.REFERENCE
    if key == SortKey.SIZE:
        of_group = groups.each(np.add, values)
    elif key in (SortKey.NAME, SortKey.FOLDER):
        of_group = values[is_reference]
    else:
        of_group = groups.each(np.minimum, values)
    rows = Rows(np.lexsort([values, ~is_reference, groups.group_of_row]))
    return groups.with_rows(rows, groups.sizes).take(GroupIds(np.argsort(of_group, kind="stable")))


def _values(groups: Groups, key: SortKey) -> Array:
    table = groups.snapshot.files
    match key:
        case SortKey.NAME:
            return np.asarray(_name_ranks(groups.snapshot)[groups.files])
        case SortKey.FOLDER:
            return groups.files
        case SortKey.MODIFIED | SortKey.SIZE:
            return np.asarray(table.items[key.value][groups.files])
        case SortKey.WORDS:
            return groups.snapshot.words(groups.files)
    return np.asarray(getattr(_relations(groups), key))


def _relations(groups: Groups) -> Relations:
    return groups.snapshot.compare(FileIds(groups.files), groups.files[closest_rows(groups)])


@functools.lru_cache(maxsize=1)
def _containing(snapshot: Snapshot, text: str) -> Array:
    return np.fromiter((text in path.casefold() for path in snapshot.files.paths), bool)


@functools.lru_cache(maxsize=1)
def _name_ranks(snapshot: Snapshot) -> Array:
    # NumPy sorts fixed-width strings without holding the GIL.
    paths = snapshot.files.paths
    names = (path.rpartition(os.sep)[2].casefold().encode(errors="replace") for path in paths)
    return np.argsort(np.argsort(np.fromiter(names, f"S{_NAME_BYTES}", len(paths)), kind="stable"))
