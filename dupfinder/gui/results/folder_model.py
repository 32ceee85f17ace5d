"""The folders that match, as a Qt model."""

import functools
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from ...engine import FolderLine, FolderRelation, FolderView, printable, size_text
from ..widgets import theme
from ..widgets.labels import short_path, tooltip
from .model import Index, Role

_PAGE = 500  # a view asks about every row that it is given
_ROOT = QModelIndex()


class FolderColumn(IntEnum):
    FOLDER = 0
    RELATION = 1
    OTHER = 2
    ADVICE = 3
    FILES = 4
    SAVING = 5


class FolderModel(QAbstractTableModel):
    ticked = Signal(object, bool)  # a line

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view: FolderView | None = None
        self._count = 0
        self.line = functools.cache(self._line)

    def show(self, view: FolderView | None) -> None:
        self.beginResetModel()
        self.view, self._count = view, min(len(view or ()), max(self._count, _PAGE))
        self.line.cache_clear()
        self.endResetModel()

    def reach(self, row: int) -> QModelIndex:
        if self._count <= row:
            count = min(len(self.view or ()), row + _PAGE)
            self.beginInsertRows(_ROOT, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        return self.index(row, 0)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(FolderColumn)

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and self._count < len(self.view or ())

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            self.reach(self._count)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = (
            Qt.ItemFlag.ItemIsEnabled
            | Qt.ItemFlag.ItemIsSelectable
            | Qt.ItemFlag.ItemNeverHasChildren
        )
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        titles = self.tr("Folder or archive"), self.tr("Match"), self.tr("Other")
        titles_after = self.tr("Advice"), self.tr("Files in both"), self.tr("Saving")
        return (*titles, *titles_after)[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, column = self.line(index.row()), FolderColumn(index.column())
        paths = {FolderColumn.FOLDER: line.match.folder, FolderColumn.OTHER: line.match.other}
        match role:
            case Role.DisplayRole:
                return self._cells(line)[column]
            case Role.ToolTipRole:
                return tooltip(printable(paths.get(column) or self._cells(line)[column]))
            case Role.TextAlignmentRole:
                return _alignment(column)
            case Role.ForegroundRole if column not in paths:
                return QColor(self._colour(line, column))
            case Role.FontRole if column == FolderColumn.FOLDER and line.is_marked:
                (font := QFont()).setStrikeOut(True)
                return font
            case Role.CheckStateRole if not column and (line.can_be_marked or line.is_marked):
                return Qt.CheckState.Checked if line.is_marked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self.ticked.emit(self.line(index.row()), Qt.CheckState(value) == Qt.CheckState.Checked)
        return role == Role.CheckStateRole

    def _line(self, row: int) -> FolderLine:
        assert self.view
        return self.view.line(row)

    def _cells(self, line: FolderLine) -> list[str]:
        assert self.view
        match, roots = line.match, self.view.holdings.snapshot.roots
        relations = {
            FolderRelation.SAME: self.tr("Same as"),
            FolderRelation.INSIDE: self.tr("Inside"),
            FolderRelation.OVERLAPS: self.tr("Overlaps"),
        }
        return [
            *(
                short_path(match.folder, roots),
                relations[match.relation],
                short_path(match.other, roots),
            ),
            *(
                line.advice,
                self.tr("{:,} of {:,}").format(match.shared, match.files),
                size_text(line.saving),
            ),
        ]

    def _colour(self, line: FolderLine, column: FolderColumn) -> str:
        colours = theme.colours
        if column == FolderColumn.RELATION:
            return (
                colours.warning if line.match.relation == FolderRelation.OVERLAPS else colours.good
            )
        return colours.accent if column == FolderColumn.ADVICE and line.is_spare else colours.muted


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = (
        Qt.AlignmentFlag.AlignRight if column >= FolderColumn.FILES else Qt.AlignmentFlag.AlignLeft
    )
    return side | Qt.AlignmentFlag.AlignVCenter
