"""What the dialogs have in common."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ..widgets.basic import STRETCH, Part, button, column, row
from ..widgets.elide import elide
from ..widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() * 0.92))
        self.finished.connect(self.deleteLater)

    def fill(self, *parts: Part, left: tuple[Part, ...] = (), right: tuple[Part, ...] = ()) -> None:
        """Lay out the parts, over a row of buttons. Without any on the right, there is Close."""
        buttons = row(
            *left, STRETCH, *(right or [self.default_button(self.tr("Close"), self.reject)])
        )
        self.setLayout(column(*parts, 4, buttons, margins=(18, 16)))

    def default_button(
        self, text: str, clicked: Callable[[], object], look: str = ""
    ) -> QPushButton:
        made = button(text, clicked, look)
        made.setDefault(True)
        return made


class Table(QTableView):
    """Rows of plain text, each made by `cells` only when it is shown."""

    def __init__(self, titles: list[str], count: int, cells: Callable[[int], list[str]]) -> None:
        super().__init__()
        self.rows = _Rows(self, titles, count, cells)
        self.setModel(self.rows)
        self.setItemDelegate(_Contrasting(self))
        self.setAccessibleName(titles[0])
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def fix_widths(self, characters: dict[int, int]) -> None:
        """Of these columns. The others share what is left."""
        for at, width in characters.items():
            self.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            title = self.horizontalHeader().sectionSizeHint(at)
            self.setColumnWidth(at, max(title, width * self.fontMetrics().averageCharWidth()))

    def offer_ticks(self) -> None:
        """Give each row a check box, which Space also ticks."""
        self.rows.has_ticks = True

    @property
    def ticked(self) -> set[int]:
        return self.rows.ticked

    def keyPressEvent(self, event: QKeyEvent) -> None:
        first = self.currentIndex().siblingAtColumn(0)
        if self.rows.has_ticks and event.key() == Qt.Key.Key_Space and first.isValid():
            self.rows.tick(first, first.row() not in self.ticked)
        else:
            super().keyPressEvent(event)

    def reload(self, count: int) -> None:
        self.rows.beginResetModel()
        self.rows.count = count
        self.rows.endResetModel()


class _Rows(QAbstractTableModel):
    def __init__(
        self, parent: QWidget, titles: list[str], count: int, cells: Callable[[int], list[str]]
    ) -> None:
        super().__init__(parent)
        self._titles, self.count, self.cells = titles, count, cells
        self.has_ticks = False
        self.ticked: set[int] = set()

    def tick(self, index: Index, is_ticked: bool) -> None:
        (self.ticked.add if is_ticked else self.ticked.discard)(index.row())
        self.dataChanged.emit(index, index)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        has_box = self.has_ticks and not index.column()
        return flags | Qt.ItemFlag.ItemIsUserCheckable if has_box else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role == Qt.ItemDataRole.CheckStateRole:
            self.tick(index, Qt.CheckState(value) == Qt.CheckState.Checked)
        return role == Qt.ItemDataRole.CheckStateRole

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cells(index.row())[index.column()]
        if role == Qt.ItemDataRole.CheckStateRole and self.has_ticks and not index.column():
            return Qt.CheckState.Checked if index.row() in self.ticked else Qt.CheckState.Unchecked
        return tooltip(self.data(index)) if role == Qt.ItemDataRole.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._titles[section] if is_title else None


class _Contrasting(QStyledItemDelegate):
    """Shortens a path so that it still differs from those beside, above and below it."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        rows = index.model()
        assert isinstance(rows, _Rows)
        near = range(max(index.row() - 1, 0), min(index.row() + 2, rows.count))
        others = [cell for at in near for cell in rows.cells(at) if cell[:1] == option.text[:1]]
        if set(others) != {option.text}:
            option.text = elide(option.fontMetrics, option.text, others, option.rect.width() - 12)
