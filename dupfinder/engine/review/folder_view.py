"""The folders that match, as they are shown."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..folders.holdings import Holdings
from ..folders.matches import FolderMatch, FolderRelation, Matches
from ..folders.side_by_side import Beside, side_by_side
from .keep import Keeper
from .obstacles import Obstacle, Obstacles


class FolderLine(NamedTuple):
    match: FolderMatch
    saving: int
    is_archive: bool
    obstacle: Obstacle | None
    is_marked: bool

    @property
    def can_be_marked(self) -> bool:
        is_stopped = self.obstacle is not None and self.obstacle.stops_a_tick
        return self.match.relation != FolderRelation.OVERLAPS and not is_stopped

    @property
    def is_spare(self) -> bool:
        return self.can_be_marked and not self.obstacle

    @property
    def advice(self) -> str:
        """Whether it is spare, and if it is not, why."""
        if only_here := self.match.files - self.match.shared:
            return f"The other lacks {only_here:,} file{'s' * (only_here > 1)}"
        if self.match.relation == FolderRelation.OVERLAPS and self.obstacle != Obstacle.UNCOMPARED:
            return "A unit in it has its files at other paths there"
        return self.obstacle or "Spare"


@dataclass(frozen=True, eq=False)
class FolderView:
    matches: Matches
    keeper: Keeper
    marks: Mapping[str, str]  # each marked folder, with the one that it relies on
    text: str = ""  # only matches with this in either path are shown

    @property
    def holdings(self) -> Holdings:
        return self.matches.holdings

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[FolderLine]:
        return map(self.line, range(len(self)))

    def line(self, row: int, turned: bool = False) -> FolderLine:
        """Two that are the same can be `turned` round, and are if the other is marked."""
        at = self._rows[row]
        match, (holder, other) = self.matches[at], self._holders(row)
        if match.relation == FolderRelation.SAME and turned != self._is_turned(match):
            holder, other, files = other, holder, int(self.matches.files[other])
            size = int(self.matches.sizes[holder])
            match = FolderMatch(match.other, match.relation, match.folder, files, files, size)
        is_archive, obstacle = (
            self.holdings.archive(holder) is not None,
            self.obstacles.of(holder, other),
        )
        saving = int(self.matches.savings[at])
        return FolderLine(match, saving, is_archive, obstacle, match.folder in self.marks)

    def side_by_side(self, match: FolderMatch) -> list[Beside]:
        holder, other = map(self.holdings.find, (match.folder, match.other))
        assert holder is not None and other is not None
        return side_by_side(self.holdings, holder, other)

    def row_of(self, path: str) -> int | None:
        """That of a folder, or else one where it is the other."""
        holder = self.holdings.find(path)
        for holders in (self.matches.holders, self.matches.others):
            if len(rows := np.flatnonzero(holders[self._rows] == holder)):
                return int(rows[0])
        return None

    @functools.cached_property
    def notes(self) -> list[tuple[str, str]]:
        """The archives that were not compared in full, and why."""
        paths = self.holdings.snapshot.files.paths
        return [(paths[file], why) for file, why in self.holdings.archives.notes()]

    def prepare(self) -> None:
        """Work out now what would take too long while the window paints."""
        _ = self._rows, self.notes
        self.obstacles.prepare()

    @functools.cached_property
    def obstacles(self) -> Obstacles:
        return Obstacles(self.holdings, self.keeper)

    def _holders(self, row: int) -> tuple[int, int]:
        return int(self.matches.holders[self._rows[row]]), int(self.matches.others[self._rows[row]])

    def _is_turned(self, match: FolderMatch) -> bool:
        return match.folder not in self.marks and self.marks.get(match.other) == match.folder

    @functools.cached_property
    def _rows(self) -> Array:
        if not self.text:
            return np.arange(len(self.matches))
        text, path = self.text.casefold(), self.holdings.holder_path
        pairs = zip(self.matches.holders.tolist(), self.matches.others.tolist(), strict=True)
        return np.flatnonzero([any(text in path(one).casefold() for one in pair) for pair in pairs])
