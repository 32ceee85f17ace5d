"""The tree of groups and files: how it looks, and what clicks and keys do in it."""

import numpy as np
from PySide6.QtCore import (
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from ...engine import Array, FileId, GroupIds, Row, Rows
from ..app.reviewer import Reviewer
from ..widgets import theme
from .cells import Column
from .model import Index
from .row_painter import BOX_WIDTH, INDENT, paint_file, paint_group
from .steady_tree import SteadyTree

_NO_ROWS = Rows(np.empty(0, np.int64))
_WIDTHS = {  # in characters; the name and the folder share what is left
    Column.ADVICE: 30,
    Column.MATCH: 18,
    Column.SIMILARITY: 12,
    Column.DISTANCE: 11,
    Column.MODIFIED: 16,
    Column.SIZE: 9,
    Column.WORDS: 9,
}


class _Roomy(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        # Not by its text, which would have to be worked out for a line that is not on screen.
        return QSize(30 * option.fontMetrics.averageCharWidth(), option.fontMetrics.height() + 8)


class GroupTree(SteadyTree):
    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__(reviewer)
        self.setObjectName("groupTree")
        self.setAccessibleName(self.tr("Groups of duplicates"))
        self.setItemDelegate(_Roomy(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setIndentation(INDENT)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSortIndicator(Column.FOLDER, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        for column, width in _WIDTHS.items():
            self.setColumnWidth(column, width * self.fontMetrics().averageCharWidth())
        reviewer.marks_changed.connect(self._repaint_marks)

    def place_advice(self) -> None:
        """Beside the name. A layout that was saved without this column puts it last."""
        if self.header().visualIndex(Column.ADVICE) == Column.ADVICE:
            self.header().moveSection(Column.ADVICE, 1)
            self.setColumnWidth(
                Column.ADVICE, _WIDTHS[Column.ADVICE] * self.fontMetrics().averageCharWidth()
            )

    def has_file_selected(self) -> bool:
        return any(span.parent().isValid() for span in self.selectionModel().selection().toList())

    def current_row(self) -> Row | None:
        """A heading stands for the file that it is named after."""
        view, current = self.groups.view, self.currentIndex()
        if not view or not current.isValid():
            return None
        if (row := self.groups.row_of(current)) is None:
            group = self.groups.group_of(current)
            row = view.row_of(view.group(group).title)
            return view.reference(group) if row is None else row
        return row

    def selected_rows(self) -> Rows:
        """The selected files."""
        if not (view := self.groups.view):
            return _NO_ROWS
        chosen = np.zeros(view.row_count, bool)
        for span in self.selectionModel().selection().toList():
            if span.parent().isValid():
                group = self.groups.group_of(span.parent())
                chosen[view.rows_at(group, span.top(), span.bottom() + 1)] = True
        # Rows that are not fetched yet lie within the selection all the same.
        unfetched = self._selected_headings() & ~self.groups.fetched
        chosen[view.rows_in(GroupIds(np.flatnonzero(unfetched)))] = True
        return Rows(np.flatnonzero(chosen))

    def rows_picked(self) -> Rows:
        """The selected files. A heading that is selected alone stands for all of its group."""
        if not (view := self.groups.view):
            return _NO_ROWS
        rows, alone = self.selected_rows(), self._selected_headings()
        alone[view.groups_of(rows)] = False
        return self._matching(Rows(np.union1d(rows, view.rows_in(GroupIds(np.flatnonzero(alone))))))

    def pair(self) -> tuple[FileId, FileId] | None:
        """The files to compare: two that are selected, or else one and its counterpart."""
        view, rows = self.groups.view, self.selected_rows().tolist()
        if not view or not self.selectionModel().hasSelection():
            return None
        if len(rows) == 2:
            first, second = sorted(rows, key=lambda row: (view.group_of(row), view.place_of(row)))
            return view.file_at(first), view.file_at(second)
        row = rows[0] if len(rows) == 1 else self.current_row()
        return None if row is None else view.to_compare(row)

    def toggle_marks(self) -> None:
        if (view := self.groups.view) and len(rows := self._matching(self.selected_rows())):
            self._reviewer.set_marks(rows, len(view.markable(rows)) > 0)

    def step_group(self, step: int) -> None:
        if (view := self.groups.view) and len(view.groups):
            self.reveal(self._first_duplicate(self.groups.group_of(self.currentIndex()) + step))

    def _selected_headings(self) -> Array:
        """A flag for each group."""
        flags = np.zeros(self.groups.rowCount(), bool)
        for span in self.selectionModel().selection().toList():
            if not span.parent().isValid():
                flags[span.top() : span.bottom() + 1] = True
        return flags

    def _matching(self, rows: Rows) -> Rows:
        """Those that match the filter. A dimmed row counts only if it was picked for itself."""
        view = self.groups.view
        return matching if view and len(matching := view.matching_among(rows)) else rows

    def _repaint_marks(self) -> None:
        self.groups.view = self._reviewer.view
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.modifiers():
            self.toggle_marks()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Not by typing: Qt would ask for the text of every line. The filter finds files."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._click_box(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._click_box(event):
            super().mouseDoubleClickEvent(event)

    def _click_box(self, event: QMouseEvent) -> bool:
        at, view = event.position().toPoint(), self.groups.view
        row = self.groups.row_of(self.indexAt(at))
        in_box = 0 <= at.x() - self.columnViewportPosition(Column.NAME) - INDENT + 4 < BOX_WIDTH
        if not view or row is None or not in_box or event.button() != Qt.MouseButton.LeftButton:
            return False
        self._reviewer.set_marks(Rows(np.array([row])), not view.file(row).is_marked)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        name, folder = self.columnWidth(Column.NAME), self.columnWidth(Column.FOLDER)
        room = max(self.viewport().width() - self.header().length() + name + folder, 260)
        self.setColumnWidth(Column.NAME, round(room * name / (name + folder)))
        self.setColumnWidth(Column.FOLDER, room - self.columnWidth(Column.NAME))

    def paintEvent(self, event: QPaintEvent) -> None:
        # Going through Python once keeps the GIL for the whole painting.
        super().paintEvent(event)

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (view := self.groups.view):
            return
        colours, row, fresh = theme.colours, self.groups.row_of(index), self._reviewer.fresh
        line = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        painter.save()
        if self.selectionModel().isSelected(index):
            painter.fillRect(line, QColor(colours.selection))
        elif row is None:
            painter.fillRect(line, QColor(colours.window))
        if self.hasFocus() and self.currentIndex().siblingAtColumn(0) == index:
            painter.fillRect(QRect(0, line.top(), 3, line.height()), QColor(colours.accent))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row is None:
            group, is_open = self.groups.group_of(index), self.isExpanded(index)
            is_fresh = (
                bool(fresh) and not is_open and not fresh.keys().isdisjoint(view.paths(group))
            )
            paint_group(painter, line, view, group, is_open, is_fresh)
        else:
            areas = {
                column: QRect(self.columnViewportPosition(column), line.top(), width, line.height())
                for column in Column
                if (width := self.columnWidth(column))
            }
            paint_file(painter, areas, view, row, view.path(row) in fresh)
        painter.restore()
