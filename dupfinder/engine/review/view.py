"""The groups as they are shown, and what the safety rule makes of them."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..cleanup.safety import Copy, Fault, objection
from ..records import Match
from ..relate.groups import Groups
from ..settings import KeepRule
from .arrange import Arrangement
from .keep import Keeper, Merit


@dataclass(frozen=True)
class Viewpoint:
    threshold: int | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    protected: tuple[str, ...] = ()
    keep_rule: KeepRule = KeepRule.BEST
    preferred_folder: str = ""


@dataclass(frozen=True, eq=False)
class View:
    """What is shown. Only this is exported, and only its matching rows are acted on."""

    groups: Groups
    matching: Array  # for each row, whether it passes the filters itself
    keeper: Keeper
    unfiltered: Groups
    dismissed: int  # how many files the decisions leave without a group
    decisions: frozenset[int]  # their ids
    protecting: frozenset[str]  # the protected folders that hold some file of the snapshot
    _suggestions: dict[int, tuple[int, Merit]] = field(default_factory=dict, init=False)

    def suggestion(self, group: int) -> tuple[int, Merit]:
        """The row to keep, and why."""
        if group not in self._suggestions:
            self._suggestions[group] = self.keeper.suggest(self.groups, group)
        return self._suggestions[group]

    @property
    def marked(self) -> Array:
        """A flag for each file of the snapshot, shown or not."""
        return self.keeper.marked

    @property
    def rows_to_move(self) -> Array:
        """The marked rows that pass the filters."""
        return np.flatnonzero(self.marked[self.groups.files] & self.matching)

    def copies(self, files: Array) -> list[Copy]:
        table = self.groups.snapshot.files
        return list(map(Copy, map(table.paths.__getitem__, files.tolist()), table.digests(files)))

    def spare(self, loosest: Match) -> tuple[Array, Array]:
        """What a bulk rule may mark: the rows, and the file that each relies on."""
        rows, kept = self.keeper.surplus(self.groups, loosest, self.matching)
        facts = Scanned(self, rows)
        pairs = zip(self.copies(self.groups.files[rows]), self.copies(kept), strict=True)
        allowed = np.array([objection(item, other, facts) is None for item, other in pairs], bool)
        return rows[allowed], kept[allowed]


class Scanned:
    """The safety rule's facts for the groups of some rows. They leave, as the marked ones do."""

    def __init__(self, view: View, rows: Array) -> None:
        groups, self._table = view.groups, view.groups.snapshot.files
        leaving = view.marked.copy()
        leaving[groups.files[rows]] = True
        around = groups.rows_beside(rows)
        files = groups.files[around]
        paths = self._table.take(files).paths
        self._digests = dict(zip(paths, self._table.digests(files), strict=True))
        self._groups: dict[str, int] = dict(
            zip(paths, groups.group_of_row[around].tolist(), strict=True)
        )
        self._protected = set(self._table.take(files[view.keeper.protected[files]]).paths)
        self._leaving = set(self._table.take(np.flatnonzero(leaving)).paths)

    def is_protected(self, path: str) -> bool:
        return path in self._protected

    def is_leaving(self, path: str) -> bool:
        return path in self._leaving

    def fault(self, copy: Copy) -> Fault | None:
        if self._digests.get(copy.path) == copy.digest:
            return None
        if (file := self._table.find(copy.path)) is None:
            return Fault.GONE
        return None if self._table.digest(file) == copy.digest else Fault.CHANGED

    def are_one_file(self, item: Copy, kept: Copy) -> bool:
        # A scan groups only the first name of a file.
        return item.path == kept.path

    def are_apart(self, item: Copy, kept: Copy) -> bool:
        return self._groups[item.path] != self._groups.get(kept.path)
