"""The groups as a Qt model."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from ...engine import GroupId, Row, Rows, View
from ..app.reviewer import Reviewer
from ..widgets.labels import tooltip
from . import cells
from .cells import Column

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_FILE_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable
)
# Items only carry the flag that tells assistive tools of the check box, so a few will do.
_ITEMS_IN_A_GROUP = 200


class GroupModel(QStandardItemModel):
    """Qt keeps only the shape of the tree, and a group gets its rows when it is fetched.

    A view asks a model several questions for each row whenever it lays itself out. Answered in
    Python, that takes seconds for the groups of a large library.
    """

    def __init__(self, reviewer: Reviewer, parent: QObject) -> None:
        super().__init__(0, len(Column), parent)
        self._reviewer = reviewer
        self.view: View | None = None
        self.fetched = np.zeros(0, bool)
        for column, (title, meaning) in zip(Column, cells.headings(), strict=True):
            heading = QStandardItem(title)
            heading.setToolTip(meaning)
            side = Qt.AlignmentFlag.AlignRight if column.is_number else Qt.AlignmentFlag.AlignLeft
            heading.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            self.setHorizontalHeaderItem(column, heading)

    def show(self, view: View | None) -> None:
        self.setRowCount(0)
        self.view, self.fetched = view, np.zeros(len(view.groups) if view else 0, bool)
        self.setRowCount(len(self.fetched))

    def row_of(self, index: Index) -> Row | None:
        """The index's row of the view, or None for a group's own line."""
        if not self.view or not index.parent().isValid():
            return None
        return self.view.row_at(self.group_of(index), index.row())

    def group_of(self, index: Index) -> GroupId:
        return GroupId(index.parent().row() if index.parent().isValid() else index.row())

    def index_of(self, row: Row) -> QModelIndex:
        assert self.view
        group = self.view.group_of(row)
        self.fetch(group)
        return self.index(self.view.place_of(row), 0, self.index(group, 0))

    def fetch(self, group: GroupId) -> None:
        if self.view and not self.fetched[group]:
            self.fetched[group] = True
            size, item = self.view.files_in(group), QStandardItem()
            files = [QStandardItem() for _ in range(min(size, _ITEMS_IN_A_GROUP))]
            for file in files:
                file.setFlags(_FILE_FLAGS)
            item.setColumnCount(len(Column))
            item.appendRows(files)
            item.setRowCount(size)
            self.setItem(group, item)

    def canFetchMore(self, parent: Index) -> bool:
        return parent.isValid() and not parent.parent().isValid() and not self.fetched[parent.row()]

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            self.fetch(self.group_of(parent))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        view = self.view
        if not view or not index.isValid():
            return None
        row, column = self.row_of(index), index.column()
        if row is None:
            if role == Role.ToolTipRole:
                return tooltip("\n".join(cells.group_cells(view, self.group_of(index))))
            if role == Role.DisplayRole and column == Column.NAME:
                return "{}: {}. {}".format(*cells.group_cells(view, self.group_of(index)))
        elif role == Role.DisplayRole:
            return cells.file_cells(view, view.file(row))[column]
        elif role == Role.ToolTipRole:
            return tooltip(cells.file_tip(view, row, column))
        elif role == Role.CheckStateRole and column == Column.NAME:
            line = view.file(row)
            if not line.is_protected:
                return Qt.CheckState.Checked if line.is_marked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row = self.row_of(index)
        if row is None or role != Role.CheckStateRole:
            return False
        self._reviewer.set_marks(
            Rows(np.array([row])), Qt.CheckState(value) == Qt.CheckState.Checked
        )
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            descending = order == Qt.SortOrder.DescendingOrder
            self._reviewer.arrange(sort=Column(column).sort_key, descending=descending)
