"""The groups as they are shown, line by line."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cleanup.safety import Copy
from ..indexes import FileId, FileIds, GroupId, GroupIds, Row, Rows
from ..paths import Region
from ..records import File, Match
from ..relate.documents import documents_of
from ..relate.groups import Groups
from ..relate.snapshot import Snapshot
from ..settings import KeepRule
from .advice import Advice, advised
from .arrange import Arrangement
from .keep import Keeper
from .lines import BriefLine, Choice, FileLine, GroupLine, choice_in, standings
from .pages import GROUPS_ON_A_PAGE, Page, Pages

_LARGE_PAGE = 2000  # rows


@dataclass(frozen=True)
class Viewpoint:
    threshold: int | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    protected: tuple[str, ...] = ()
    keep_rule: KeepRule = KeepRule.BEST
    preferred_folder: str = ""


class MarkTotals(NamedTuple):
    files: int  # that a clean-up would move
    size: int
    others: int  # hidden or filtered out


@dataclass(frozen=True, eq=False)
class View:
    """What is shown. Only this is exported, and only its matching rows are acted on.

    The fields are columns, for the engine. The front ends use the methods, which give records.
    """

    pages: Pages
    matching: Array  # for each row, whether it passes the filters itself
    keeper: Keeper
    dismissed: int  # how many files the decisions leave without a group
    decisions: frozenset[int]  # their ids
    protecting: frozenset[str]  # the protected folders that hold some file of the snapshot
    marked_folders: Mapping[str, str]  # and archives, each with the folder that it relies on
    arrangement: Arrangement
    _advice: dict[Page, Advice] = field(default_factory=dict, init=False)
    _group_lines: dict[GroupId, GroupLine] = field(default_factory=dict, init=False)

    @property
    def groups(self) -> Groups:
        return self.pages.shown

    @property
    def unfiltered(self) -> Groups:
        return self.pages.unfiltered

    @property
    def snapshot(self) -> Snapshot:
        return self.groups.snapshot

    @property
    def row_count(self) -> int:
        return len(self.groups.files)

    def file(self, row: Row) -> FileLine:
        page, advice, own = self._advice_on(row)
        snapshot, file, closest = (
            self.snapshot,
            page.groups.files[own],
            page.groups.files[page.closest[own]],
        )
        match, distance, similarity = (int(column[own]) for column in page.relations)
        return FileLine(
            file=snapshot.file(file),
            group=self.group_of(row),
            closest=snapshot.file(closest),
            match=Match(match),
            distance=distance,
            similarity=similarity,
            has_same_words=bool(
                snapshot.classes.of_file[file] == snapshot.classes.of_file[closest]
            ),
            differs=snapshot.differences(file, closest),
            standing=next(standings(advice, Rows(np.array([own])))),
            kept=snapshot.files.paths[advice.kept[own]] if advice.kept[own] >= 0 else "",
            is_marked=bool(self.marked[file]),
            is_protected=bool(self.keeper.protected[file]),
            is_matching=bool(self.matching[row]),
        )

    def group(self, group: GroupId) -> GroupLine:
        if group not in self._group_lines:
            page, advice, first = self._advice_on(self.reference(group))
            documents = advice.documents.document[page.groups.rows(page.groups.group_of_row[first])]
            count = int(documents.max() - documents.min()) + 1
            title = page.groups.path(advice.best_of_document[first])
            sizes = self.snapshot.files.items["size"][self.groups.files[self.groups.rows(group)]]
            keep = choice_in(advice, first) if count == 1 else None
            self._group_lines[group] = GroupLine(title, len(sizes), int(sizes.sum()), count, keep)
        return self._group_lines[group]

    def choice(self, row: Row) -> Choice:
        """What to keep of this row's document."""
        return choice_in(*self._advice_on(row)[1:])

    def to_compare(self, row: Row) -> tuple[FileId, FileId]:
        """A version and the one before it, or else a file and the closest to it."""
        page, advice, own = self._advice_on(row)
        same, files, best = (
            self.snapshot.proofs.same,
            page.groups.files,
            advice.best_of_version[own],
        )
        if same[files[own]] != same[files[best]]:
            closest = files[page.closest[own]]
            is_of_its_kin = self.snapshot.kin[closest] == self.snapshot.kin[files[own]]
            tells_more = is_of_its_kin and same[closest] != same[files[own]]
            return closest if tells_more else files[best], files[own]
        if advice.versions[own] == 1:
            first, second = sorted([own, page.closest[own]])
            return files[first], files[second]
        versions, version = advice.history(own), advice.documents.version[own]
        if version == 1:
            return files[own], files[versions[1]]
        return files[versions[version - 2]], files[own]

    def history(self, row: Row) -> list[File]:
        """The file to keep of each version of its document, the oldest first."""
        page, advice, own = self._advice_on(row)
        return list(map(self.snapshot.file, page.groups.files[advice.history(own)].tolist()))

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
            standings(self.advice_on_all(), self.unfiltered.row_of_file[groups.files]),
            strict=True,
        )

    def advice_on_all(self) -> Advice:
        return Advice(self.unfiltered, self.keeper, documents_of(self.unfiltered))

    def reported(self) -> Groups:
        """The groups for a report, with what is spare among all their files."""
        whole = advised(self.unfiltered, self.keeper)
        return replace(self.groups, advice=whole.advised[whole.row_of_file[self.groups.files]])

    def prepare(self) -> None:
        """Work out now what would take too long while the window paints."""
        snapshot = self.snapshot
        _ = snapshot.histogram, snapshot.counts, snapshot.nearest, snapshot.places.subjects
        _ = self.groups.row_of_file, self.keeper.ranking.keeps_a_folder_whole
        _ = self._in_marked_folders, self._in_folders_to_move
        for first in self.pages.larger_than(_LARGE_PAGE):
            self.file(self.row_at(first, 0))
            self.place_of(self.reference(first))
            sizes = self.groups.sizes[first : first + GROUPS_ON_A_PAGE]
            for group in GroupIds(first + np.flatnonzero(sizes > _LARGE_PAGE)).tolist():
                self.group(group)

    def _advice_on(self, row: Row) -> tuple[Page, Advice, Row]:
        """And the row's number in those two."""
        page = self.pages.of(self.group_of(row))
        if page not in self._advice:
            self._advice[page] = Advice(page.groups, self.keeper, page.documents)
        return page, self._advice[page], page.own(row)

    # Finding one's way among the rows.

    def path(self, row: Row) -> str:
        return self.groups.path(row)

    def paths(self, group: GroupId) -> list[str]:
        return self.snapshot.files.paths_of(self.groups.files[self.groups.rows(group)])

    def row_of(self, path: str) -> Row | None:
        return self.groups.row_of(path)

    def reference(self, group: GroupId) -> Row:
        return Row(self.groups.rows(group).start)

    def row_at(self, group: GroupId, place: int) -> Row:
        """A group's files stand by document, and each document's by version."""
        return Row(int(self.rows_at(group, place, place + 1)[0]))

    def rows_at(self, group: GroupId, start: int, stop: int) -> Rows:
        if stop - start == self.files_in(group):
            return Rows(self.reference(group) + np.arange(stop))  # in any order
        page = self.pages.of(group)
        return page.lines[self.reference(group) - page.first_row :][start:stop]

    def place_of(self, row: Row) -> int:
        page = self.pages.of(group := self.group_of(row))
        return int(page.line_of_row[row - page.first_row]) - self.reference(group)

    def begins_a_document(self, row: Row) -> bool:
        """Whether the line above it is of another document, while they stand by document."""
        page = self.pages.of(self.group_of(row))
        above = page.lines[max(int(page.line_of_row[row - page.first_row]) - page.first_row - 1, 0)]
        document = page.documents.document
        return not page.is_sorted and bool(document[page.own(row)] != document[page.own(above)])

    def file_at(self, row: Row) -> FileId:
        return self.groups.files[row]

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
        """The marked rows that pass the filters, and do not go with a folder."""
        singly = self.marked & ~self._in_marked_folders
        return Rows(np.flatnonzero(singly[self.groups.files] & self.matching))

    @functools.cached_property
    def folders_to_move(self) -> dict[str, str]:
        """The topmost marked ones whose paths pass the filters."""
        how, text = self.arrangement, self.arrangement.text.casefold()
        if how.match or how.spanning:
            return {}
        shown = {
            path: other for path, other in self.marked_folders.items() if text in path.casefold()
        }
        covered = Region(shown)
        return {
            path: other for path, other in shown.items() if os.path.dirname(path) not in covered
        }

    @functools.cached_property
    def _in_folders_to_move(self) -> Array:
        return self.snapshot.files.within(self.folders_to_move)

    @functools.cached_property
    def _in_marked_folders(self) -> Array:
        return self.snapshot.files.within(self.marked_folders)

    @property
    def shows_marks(self) -> bool:
        return bool(self.marked_folders or self.marked[self.groups.files].any())

    @property
    def has_marks(self) -> bool:
        return bool(self.marked.any())

    def mark_totals(self) -> MarkTotals:
        goes = self._in_folders_to_move.copy()
        goes[self.groups.files[self.rows_to_move]] = True
        size = int(self.snapshot.files.items["size"][goes].sum())
        return MarkTotals(int(goes.sum()), size, int((self.marked & ~goes).sum()))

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
