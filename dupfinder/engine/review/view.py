"""The groups as they are shown, line by line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cleanup.safety import Copy
from ..indexes import FileIds, GroupId, GroupIds, Row, Rows
from ..records import File, Match
from ..relate.groups import Groups
from ..relate.relations import Relation
from ..relate.snapshot import Snapshot
from ..settings import KeepRule
from .arrange import Arrangement
from .keep import Keeper, Merit, advised

_LARGE_GROUP = 300


@dataclass(frozen=True)
class Viewpoint:
    threshold: int | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    protected: tuple[str, ...] = ()
    keep_rule: KeepRule = KeepRule.BEST
    preferred_folder: str = ""


@dataclass(frozen=True, slots=True)
class FileLine:
    """One row. From `match` to `differs`, it goes by its group's reference."""

    file: File
    group: GroupId
    match: Match
    distance: int
    similarity: int
    has_same_words: bool
    differs: tuple[str, ...]
    is_marked: bool
    is_protected: bool
    is_matching: bool  # or else it is shown only to compare


@dataclass(frozen=True, slots=True)
class GroupLine:
    files: int
    size: int
    keep: Row
    why: Merit
    are_different_documents: bool  # the same words around other numbers


class BriefLine(NamedTuple):
    """As much of a row as can be had quickly for all of them."""

    group: GroupId
    path: str
    size: int
    match: Match
    similarity: int
    is_protected: bool
    differs: tuple[str, ...]


class MarkTotals(NamedTuple):
    files: int  # that a clean-up would move
    size: int
    others: int  # hidden or filtered out


@dataclass(frozen=True, eq=False)
class View:
    """What is shown. Only this is exported, and only its matching rows are acted on.

    The fields are columns, for the engine. The front ends use the methods, which give records.
    """

    groups: Groups
    matching: Array  # for each row, whether it passes the filters itself
    keeper: Keeper
    unfiltered: Groups
    dismissed: int  # how many files the decisions leave without a group
    decisions: frozenset[int]  # their ids
    protecting: frozenset[str]  # the protected folders that hold some file of the snapshot
    _group_lines: dict[GroupId, GroupLine] = field(default_factory=dict, init=False)

    @property
    def snapshot(self) -> Snapshot:
        return self.groups.snapshot

    @property
    def row_count(self) -> int:
        return len(self.groups.files)

    def file(self, row: Row) -> FileLine:
        groups, file = self.groups, self.groups.files[row]
        reference, classes = groups.files[self.row_at(self.group_of(row), 0)], self.snapshot.classes
        return FileLine(
            file=self.snapshot.file(file),
            group=self.group_of(row),
            match=Match(groups.match[row]),
            distance=int(groups.distance[row]),
            similarity=int(groups.similarity[row]),
            has_same_words=bool(classes.of_file[file] == classes.of_file[reference]),
            differs=self.snapshot.differences(file, reference),
            is_marked=bool(self.marked[file]),
            is_protected=bool(self.keeper.protected[file]),
            is_matching=bool(self.matching[row]),
        )

    def group(self, group: GroupId) -> GroupLine:
        if group not in self._group_lines:
            rows = self.groups.rows(group)
            sizes = self.snapshot.files.items["size"][self.groups.files[rows]]
            keep, why = self.keeper.suggest(self.groups, group)
            differ = bool((self.groups.match[rows][1:] == Match.NUMBERS_DIFFER).all())
            self._group_lines[group] = GroupLine(len(sizes), int(sizes.sum()), keep, why, differ)
        return self._group_lines[group]

    def brief_lines(self) -> Iterator[BriefLine]:
        groups, table = self.groups, self.snapshot.files
        return map(
            BriefLine,
            groups.group_of_row.tolist(),
            table.paths_of(groups.files),
            table.items["size"][groups.files].tolist(),
            map(list(Match).__getitem__, groups.match.tolist()),
            groups.similarity.tolist(),
            self.keeper.protected[groups.files].tolist(),
            groups.differences(),
            strict=True,
        )

    def reported(self) -> Groups:
        """The groups for a report, with what is spare among all their files."""
        whole = advised(self.unfiltered, self.keeper)
        return replace(self.groups, kept=whole.kept[whole.row_of_file[self.groups.files]])

    def relation(self, first: Row, second: Row) -> Relation | None:
        return self.snapshot.relation(self.groups.files[first], self.groups.files[second])

    def prepare(self) -> None:
        """Work out now what would take too long while the window paints."""
        _ = self.snapshot.histogram, self.snapshot.counts, self.groups.row_of_file
        for group in np.flatnonzero(self.groups.sizes > _LARGE_GROUP).tolist():
            self.group(GroupId(group))

    # Finding one's way among the rows.

    def path(self, row: Row) -> str:
        return self.groups.path(row)

    def paths(self, group: GroupId) -> list[str]:
        return self.snapshot.files.paths_of(self.groups.files[self.groups.rows(group)])

    def row_of(self, path: str) -> Row | None:
        return self.groups.row_of(path)

    def row_at(self, group: GroupId, place: int) -> Row:
        """The reference is at place 0."""
        return Row(self.groups.rows(group).start + place)

    def files_in(self, group: GroupId) -> int:
        return int(self.groups.sizes[group])

    def group_of(self, row: Row) -> GroupId:
        return GroupId(int(self.groups.group_of_row[row]))

    def groups_of(self, rows: Rows) -> GroupIds:
        return self.groups.group_of_row[rows]

    def rows_in(self, groups: GroupIds) -> Rows:
        return self.groups.rows_in(groups)

    def matching_among(self, rows: Rows) -> Rows:
        return rows[self.matching[rows]]

    # Marks.

    @property
    def marked(self) -> Array:
        """A flag for each file of the snapshot, shown or not."""
        return self.keeper.marked

    @property
    def rows_to_move(self) -> Rows:
        """The marked rows that pass the filters."""
        return Rows(np.flatnonzero(self.marked[self.groups.files] & self.matching))

    @property
    def shows_marks(self) -> bool:
        return bool(self.marked[self.groups.files].any())

    @property
    def has_marks(self) -> bool:
        return bool(self.marked.any())

    def mark_totals(self) -> MarkTotals:
        files = self.groups.files[self.rows_to_move]
        size = int(self.snapshot.files.items["size"][files].sum())
        return MarkTotals(len(files), size, int(self.marked.sum()) - len(files))

    def markable(self, rows: Rows) -> Rows:
        """Those that are neither marked nor protected."""
        return rows[~(self.marked | self.keeper.protected)[self.groups.files[rows]]]

    def show_marks(self, rows: Rows, marked: bool) -> None:
        """Only for the look of it, until the review has made the change and gives a new view."""
        files = self.groups.files[rows]
        self.marked[files] = marked & ~self.keeper.protected[files]

    def flags_for(self, paths: Iterable[str]) -> Array:
        """What `marked` would be if just these files were."""
        return self.snapshot.files.within(paths)

    def copies(self, files: FileIds) -> list[Copy]:
        table = self.snapshot.files
        return list(map(Copy, table.paths_of(files), table.digests(files), strict=True))
