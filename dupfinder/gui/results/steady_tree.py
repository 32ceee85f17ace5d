"""A tree that keeps the user's place while its groups are replaced, or fetched page by page."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    Signal,
)
from PySide6.QtWidgets import QTreeView

from ...engine import GroupId
from ..app.reviewer import Reviewer
from .model import GroupModel, Index

_PAGE = 16  # groups are given their rows a page at a time, as they come near the screen
_FEW_GROUPS = 150  # or all at once, up to here
_MOST_RESELECTED = 2000
_ROWS = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


@dataclass(frozen=True)
class _Line:
    """A line of the tree, in terms that outlast a regrouping. A group goes by its first file."""

    path: str
    is_group: bool


class SteadyTree(QTreeView):
    picked = Signal()  # the selection, or the files behind it, may have changed

    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__()
        self._reviewer, self.groups = reviewer, GroupModel(reviewer, self)
        self._open_by_default, self._restoring = True, False
        self._toggled: set[str] = set()  # a file of each group that is not as by default
        self._lost: _Line | None = None  # the current line, while the slider hides it
        self.setModel(self.groups)
        self.setUniformRowHeights(True)
        self.setVerticalScrollMode(QTreeView.ScrollMode.ScrollPerItem)
        reviewer.regrouped.connect(self._regroup)
        self.verticalScrollBar().valueChanged.connect(self._fetch_around_screen)
        self.expanded.connect(self._note_toggle)
        self.collapsed.connect(self._note_toggle)

    def current_path(self) -> str | None:
        line = self._line(self.currentIndex())
        return line.path if line else None

    def reveal(self, path: str) -> None:
        if (index := self._index(_Line(path, False))).isValid():
            self.expand(index.parent())
            self.setCurrentIndex(index)
            self.scrollTo(index, QTreeView.ScrollHint.PositionAtCenter)

    def open_all(self, is_open: bool) -> None:
        self._open_by_default = is_open
        self._toggled.clear()
        self._regroup()

    def _regroup(self) -> None:
        before, view = self.groups.view, self._reviewer.view
        current = self._line(self.currentIndex()) or self._lost
        selected = [line for line in map(self._line, self._selected_lines()) if line]
        anchors = on_screen = self._anchors()
        was_at = self.groups.group_of(self.currentIndex())
        following = self._line(self.indexBelow(self.currentIndex()))
        is_update = before and view and before.snapshot is not view.snapshot
        moves_on = (
            was_at >= 0 and before and view and (is_update or view.dismissed > before.dismissed)
        )
        if current and not is_update:
            # The slider, a filter or sorting: the current file is what must stay in view.
            anchors = [(current, dict(anchors).get(current, len(anchors) // 2))]
        self._restoring = True
        try:
            self.groups.show(view)
            index = self._index(current) if current else QModelIndex()
            if moves_on and not (is_update or index.isValid()) and following:
                # One file was set apart, and its group is still there: go on with its next file.
                index = self._index(following) if not following.is_group else index
                selected, anchors = [], on_screen
            self._open_near(self.groups.group_of(index))
            self._lost = None if index.isValid() or not view else current
            if view and len(view.groups) and not index.isValid() and (not before or moves_on):
                # The first results, or the group under review is settled: go on with the next.
                index, self._lost = self._index(_Line(self._first_duplicate(was_at), False)), None
                selected, anchors = [], on_screen
            self._select(index, [*map(self._index, selected)] or [index])
            self._scroll_to(anchors if current or is_update else [])
        finally:
            self._restoring = False
        self._fetch_around_screen()
        self.picked.emit()

    def _first_duplicate(self, near: int) -> str:
        """The second path in the group that is nearest to this place."""
        view = self.groups.view
        assert view
        return view.path(view.row_at(GroupId(min(max(near, 0), len(view.groups) - 1)), 1))

    def _selected_lines(self) -> list[QModelIndex]:
        lines = (
            self.groups.index(row, 0, span.parent())
            for span in self.selectionModel().selection().toList()
            for row in range(span.top(), span.bottom() + 1)
        )
        return list(islice(lines, _MOST_RESELECTED))

    def _select(self, current: QModelIndex, selected: list[QModelIndex]) -> None:
        selection = QItemSelection()
        for index in filter(QModelIndex.isValid, selected):
            selection.select(index, index)
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, _ROWS)
        self.setAutoScroll(True)

    def _anchors(self) -> list[tuple[_Line, int]]:
        """The lines on screen, each with how many are above it."""
        anchors: list[tuple[_Line, int]] = []
        index = self.indexAt(QPoint(0, 0))
        while (line := self._line(index)) and self.visualRect(
            index
        ).top() < self.viewport().height():
            anchors.append((line, len(anchors)))
            index = self.indexBelow(index)
        return anchors

    def _scroll_to(self, anchors: list[tuple[_Line, int]]) -> None:
        """Put the first of these lines that still exists back where it was."""
        for line, above in anchors:
            if (index := self._index(line)).isValid():
                if index.parent().isValid() and not self.isExpanded(index.parent()):
                    index = index.parent()
                for _ in range(above):
                    index = higher if (higher := self.indexAbove(index)).isValid() else index
                self.scrollTo(index, QTreeView.ScrollHint.PositionAtTop)
                return

    def _line(self, index: Index) -> _Line | None:
        if not (view := self.groups.view) or not index.isValid():
            return None
        row = self.groups.row_of(index)
        first = view.reference(self.groups.group_of(index))
        return _Line(view.path(first if row is None else row), row is None)

    def _index(self, line: _Line) -> QModelIndex:
        view = self.groups.view
        if not view or (row := view.row_of(line.path)) is None:
            return QModelIndex()
        self._open_near(view.group_of(row))
        index = self.groups.index_of(row)
        return index.parent() if line.is_group else index

    def _open_near(self, group: GroupId) -> bool:
        """Fetch the pages around a group. Returns whether that added any rows."""
        start, view = max(group // _PAGE - 1, 0) * _PAGE, self.groups.view
        near = (
            slice(0, None)
            if len(self.groups.fetched) <= _FEW_GROUPS
            else slice(start, start + 4 * _PAGE)
        )
        missing = near.start + np.flatnonzero(~self.groups.fetched[near])
        if not view or not len(missing):
            return False
        rows = (view.row_of(path) for path in self._toggled)
        toggled = {view.group_of(row) for row in rows if row is not None}
        was_restoring, self._restoring = self._restoring, True
        # With a layout pending, expanding only takes a note, and all are laid out once.
        self.scheduleDelayedItemsLayout()
        for one in missing.tolist():
            self.groups.fetch(GroupId(one))
            if self._open_by_default != (one in toggled):
                self.expand(self.groups.index(one, 0))
        self._restoring = was_restoring
        return True

    def _fetch_around_screen(self) -> None:
        top = self.indexAt(QPoint(0, 0))
        if top.isValid() and not self._restoring:
            at_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum() > 0
            if self._open_near(self.groups.group_of(top)):
                self._restoring = True
                if at_end:
                    self.scrollToBottom()
                else:
                    self.scrollTo(top, self.ScrollHint.PositionAtTop)
                self._restoring = False

    def _note_toggle(self, index: QModelIndex) -> None:
        if (view := self.groups.view) and not self._restoring:
            paths = view.paths(self.groups.group_of(index))
            self._toggled.difference_update(paths)
            if self.isExpanded(index) != self._open_by_default:
                self._toggled.add(paths[0])

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._restoring:
            self._lost = None
            self._reviewer.fresh.pop(self.current_path() or "", None)
            self.picked.emit()
