"""A view's groups, sorted into documents and advised on a page at a time as they are shown."""

import functools
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array, most_in
from ..indexes import FileIds, GroupId, GroupIds, Row, Rows
from ..relate.closest import closest_rows
from ..relate.documents import USES, Documents, documents_of
from ..relate.groups import Groups
from ..relate.relations import Relations

GROUPS_ON_A_PAGE = 32


@dataclass(frozen=True, eq=False)
class Page:
    """Some groups with all their files, also those that a filter hides. Marks play no part."""

    groups: Groups
    first_row: Row  # of the view
    shown: Rows  # for each of the view's rows from there on, its row here
    is_sorted: bool  # by a column, and so not by document

    @functools.cached_property
    def documents(self) -> Documents:
        return documents_of(self.groups)

    @functools.cached_property
    def closest(self) -> Rows:
        return closest_rows(self.groups)

    @functools.cached_property
    def relations(self) -> Relations:
        files = self.groups.files
        return self.groups.snapshot.compare(FileIds(files), files[self.closest])

    @functools.cached_property
    def lines(self) -> Rows:
        """The view's rows, by document and version, with a source before its exports."""
        groups, (document, version, _) = self.groups, self.documents
        first_path, use = (
            -most_in(document, -groups.files),
            USES[groups.snapshot.proofs.formats[groups.files]],
        )
        keys = [
            key[self.shown] for key in (-use, version, first_path, np.asarray(groups.group_of_row))
        ]
        order = np.arange(len(self.shown)) if self.is_sorted else np.lexsort(keys)
        return Rows(self.first_row + order)

    @functools.cached_property
    def line_of_row(self) -> Array:
        return self.first_row + np.argsort(self.lines)

    def own(self, row: Row) -> Row:
        """A row of the view, as it is numbered here."""
        return self.shown[row - self.first_row]


@dataclass(frozen=True, eq=False)
class Pages:
    shown: Groups
    unfiltered: Groups
    is_sorted: bool
    _made: dict[int, Page] = field(default_factory=dict)

    def of(self, group: GroupId) -> Page:
        number = group // GROUPS_ON_A_PAGE
        if number not in self._made:
            self._made[number] = self._page(number)
        return self._made[number]

    def larger_than(self, rows: int) -> list[GroupId]:
        """The first group of each page that has more rows."""
        whole, firsts = self.unfiltered, np.arange(0, len(self.shown), GROUPS_ON_A_PAGE)
        sizes = whole.sizes
        if self.shown is not whole:
            references = self.shown.files[Rows(self.shown.bounds[:-1])]
            sizes = sizes[whole.group_of_row[whole.row_of_file[references]]]
        return GroupIds(firsts[np.add.reduceat(sizes, firsts) > rows]).tolist()

    def _page(self, number: int) -> Page:
        shown, whole = self.shown, self.unfiltered
        bounds = shown.bounds[number * GROUPS_ON_A_PAGE :][: GROUPS_ON_A_PAGE + 1]
        rows = whole.row_of_file[shown.files[bounds[0] : bounds[-1]]]
        chosen, sizes = whole.group_of_row[rows[bounds[:-1] - bounds[0]]], np.diff(bounds)
        groups = whole.take(chosen)
        moved_by = np.repeat(groups.bounds[:-1] - whole.bounds[chosen], sizes)
        return Page(groups, Row(int(bounds[0])), Rows(rows + moved_by), self.is_sorted)
