"""One side's text. Only the changes on screen are highlighted, so their number does not matter."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QWidget

from ...engine import Array
from ..widgets import theme
from .layout import Page

_SLICE = 80_000  # characters put in at a time, between which the window runs
_NOTHING = np.empty((0, 2), np.int64)
_EMPTY = Page("", _NOTHING, _NOTHING, [], np.zeros(1, np.int64))


class _Gutter(QWidget):
    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self._pane = pane

    def paintEvent(self, event: QPaintEvent) -> None:
        pane, block = self._pane, self._pane.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.base))
            painter.setFont(pane.font())
            painter.setPen(QColor(theme.colours.faint))
            for number in pane.page.line_numbers[block.blockNumber() :]:
                top = round(pane.blockBoundingGeometry(block).top() + pane.contentOffset().y())
                if not block.isValid() or top > self.height():
                    break
                area = QRect(0, top, self.width() - 4, pane.fontMetrics().height())
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(number or ""))
                block = block.next()


class Pane(QPlainTextEdit):
    loaded = Signal()
    unfold = Signal(int)

    def __init__(self, side: int, name: str, accessible_name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(8)
        self.page, self.current_change = _EMPTY, -1
        self.found: list[QTextCursor] = []
        self._side, self._put = side, 0
        self._gutter = _Gutter(self)
        self._loader = QTimer(self, interval=0)
        self._loader.timeout.connect(self._put_slice)
        self.verticalScrollBar().valueChanged.connect(self.highlight)

    @property
    def is_loading(self) -> bool:
        return self._loader.isActive()

    def show_page(self, page: Page = _EMPTY, is_code: bool = False) -> None:
        self.page, self.current_change, self.found, self._put = page, -1, [], 0
        self._loader.start()
        self.setExtraSelections([])
        self.clear()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if is_code else QFont()
        font.setPointSizeF(QFont().pointSizeF())
        self.setFont(font)
        self.setTabStopDistance(8 * self.fontMetrics().horizontalAdvance(" "))
        gutter = self.fontMetrics().horizontalAdvance(f"0{page.line_numbers.max()}") + 8
        self.setViewportMargins(gutter * is_code, 0, 0, 0)
        self._gutter.setGeometry(0, 0, gutter * is_code, self.height())

    def position_at(self, y: int) -> int:
        return self.cursorForPosition(QPoint(0, y)).position()

    def cursor_at(self, start: int, stop: int | None = None) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(
            min(start if stop is None else stop, last), QTextCursor.MoveMode.KeepAnchor
        )
        return cursor

    def on_screen(self, spans: Array) -> range:
        """Which of these sorted stretches of the text can be seen."""
        last = self.cursorForPosition(self.viewport().rect().bottomRight()).position()
        first = np.searchsorted(spans[:, 1], self.position_at(0))
        return range(first, np.searchsorted(spans[:, 0], last, "right"))

    def bring(self, position: int, y: int) -> None:
        """Scroll so that this position is about `y` pixels down."""
        cursor = self.cursor_at(position)
        block = cursor.block()
        self._lines(block)
        line = block.layout().lineForTextPosition(cursor.positionInBlock()).lineNumber()
        line -= y // self.fontMetrics().lineSpacing()
        while line < 0 and block.previous().isValid():
            block = block.previous()
            line += self._lines(block)
        self.verticalScrollBar().setValue(block.firstLineNumber() + max(line, 0))

    def highlight(self) -> None:
        colours, page, marks = theme.colours, self.page, []
        for at in self.on_screen(page.changes):
            mark = _mark(
                self.cursor_at(*page.changes[at]), (colours.left, colours.right)[self._side]
            )
            mark.format.setFontUnderline(at == self.current_change)
            marks.append(mark)
        for at in self.on_screen(page.folds):
            mark = _mark(self.cursor_at(*page.folds[at]), colours.hover)
            mark.format.setForeground(QColor(colours.accent))
            marks.append(mark)
        self.setExtraSelections(marks + [_mark(cursor, colours.found) for cursor in self.found])
        self._gutter.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.resize(self._gutter.width(), self.height())
        self.highlight()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position, folds = (
            self.cursorForPosition(event.position().toPoint()).position(),
            self.page.folds,
        )
        hit = np.flatnonzero((folds[:, 0] <= position) & (position <= folds[:, 1]))
        if len(hit) and not self.textCursor().hasSelection():
            self.unfold.emit(self.page.fold_ids[hit[0]])

    def _lines(self, block: QTextBlock) -> int:
        self.blockBoundingRect(block)  # lays it out
        return block.layout().lineCount()

    def _put_slice(self) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(self.page.text[self._put : self._put + _SLICE])
        if not self._put:
            self.moveCursor(QTextCursor.MoveOperation.Start)
        self._put += _SLICE
        self.highlight()
        if self._put >= len(self.page.text):
            self._loader.stop()
            self.loaded.emit()


def _mark(cursor: QTextCursor, colour: str) -> QTextEdit.ExtraSelection:
    mark = QTextEdit.ExtraSelection()
    mark.cursor = cursor
    mark.format.setBackground(QColor(colour))
    return mark
