"""The chosen folders, each with its state."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ...engine import FolderState, printable
from ..app.config import Config
from ..app.reviewer import Reviewer
from ..app.scanner import Scanner
from ..widgets import theme
from ..widgets.labels import name_of, tooltip
from .model import Index


class _NameAndNotes(QStyledItemDelegate):
    """Paints an item's second line muted, so that it is not read as part of the name."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item = QStyleOptionViewItem(option)
        self.initStyleOption(item, index)
        style, height = item.widget.style(), item.fontMetrics.height()
        area = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, item, item.widget)
        lines, item.text = index.data().split("\n"), ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, item, painter, item.widget)
        line = QRect(area.x() + 4, area.center().y() + 1 - height * len(lines) // 2, 0, height)
        line.setRight(area.right())
        for text, colour in zip(lines, (theme.colours.text, theme.colours.muted), strict=False):
            painter.setPen(QColor(colour))
            painter.drawText(
                line, item.fontMetrics.elidedText(text, item.textElideMode, line.width())
            )
            line.translate(0, height)


class FolderList(QListWidget):
    def __init__(self, config: Config, scanner: Scanner, reviewer: Reviewer) -> None:
        super().__init__()
        self.setObjectName("folderList")
        self.setAccessibleName(self.tr("Folders"))
        self.setItemDelegate(_NameAndNotes(self))
        self.setIconSize(QSize(18, 18))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._config, self._scanner, self._reviewer = config, scanner, reviewer
        self._folders: list[str] = []
        self._lines: object = None
        for signal in (config.changed, scanner.changed, reviewer.regrouped, reviewer.marks_changed):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def current(self) -> str | None:
        return self._folders[self.currentRow()] if self.currentRow() >= 0 else None

    def toggle_protection(self) -> None:
        if folder := self.current:
            self._config.change(protected=tuple(sorted({*self._config.now.protected} ^ {folder})))

    def remove_current(self) -> None:
        now = self._config.now
        if self.current in now.folders:
            # Its protection stays: it may lie within another folder of the scan.
            self._config.change(folders=tuple(f for f in now.folders if f != self.current))
        else:
            self.toggle_protection()

    def refresh(self) -> None:
        now, current = self._config.now, self.current
        view = self._reviewer.view
        # A protected folder may be reached by another path, and must still be there to unprotect.
        elsewhere = [one for one in now.protected if view and one in view.protecting]
        folders = list(dict.fromkeys([*now.shown_folders, *elsewhere]))
        lines = [(folder, folder in now.protected, self._state(folder)) for folder in folders]
        if (lines, theme.colours) == self._lines:
            return
        self._lines = lines, theme.colours
        self.clear()
        self._folders = folders
        for folder, is_protected, (state, meaning) in lines:
            notes = ", ".join(filter(None, [state, self.tr("protected") if is_protected else ""]))
            text = f"{name_of(folder)}\n{notes}" if notes else name_of(folder)
            item = QListWidgetItem(theme.icon("lock" if is_protected else "folder"), text, self)
            item.setToolTip(tooltip(f"{printable(folder)}\n{meaning}".strip()))
        self.setCurrentRow(folders.index(current) if current in folders else 0)

    def _state(self, folder: str) -> tuple[str, str]:
        state, view = self._scanner.states.get(folder), self._reviewer.view
        if not state and view and folder in view.snapshot.offline:
            state = FolderState.OFFLINE
        return {
            None: ("", ""),
            FolderState.WATCHING: (self.tr("watching"), self.tr("Changes show as they happen.")),
            FolderState.POLLING: (
                self.tr("polling"),
                self.tr(
                    "It is looked at from time to time, because it is on a network or the "
                    "system's limit on watched folders is reached."
                ),
            ),
            FolderState.OFFLINE: (
                self.tr("offline"),
                self.tr("It cannot be reached. Nothing in it is shown or acted on."),
            ),
        }[state]
