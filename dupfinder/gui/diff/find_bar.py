"""Finding a phrase in both texts."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextDocument
from PySide6.QtWidgets import QLineEdit, QWidget

from ..widgets.basic import STRETCH, button, label, row
from .panes import Panes


class FindBar(QWidget):
    closed = Signal()

    def __init__(self, panes: Panes) -> None:
        super().__init__()
        self._panes = panes
        self.phrase = QLineEdit(placeholderText=self.tr("Find in both texts"))
        self.phrase.setAccessibleName(self.phrase.placeholderText())
        self.outcome = label(role="warning")
        self._side = 0
        self.setLayout(
            row(
                self.phrase,
                button(self.tr("Next"), lambda: self.search(1)),
                button(self.tr("Previous"), lambda: self.search(-1)),
                *(self.outcome, STRETCH, button(self.tr("Close"), self.finish)),
                margins=(10, 4),
            )
        )
        self.phrase.textChanged.connect(lambda: self.search(0))
        panes.loaded.connect(lambda: self.search(0))
        self.hide()

    def begin(self) -> None:
        self.show()
        self.phrase.setFocus()
        self.phrase.selectAll()

    def finish(self) -> None:
        self.hide()
        self.phrase.clear()
        self.closed.emit()

    def search(self, direction: int) -> None:
        """Go to the next or previous place, through one text and then the other. 0 starts anew."""
        sides, phrase = self._panes.sides, self.phrase.text()
        flags = QTextDocument.FindFlag.FindBackward if direction < 0 else QTextDocument.FindFlag(0)
        side = self._side if direction else 0
        start = sides[side].found[0] if direction and sides[side].found else None
        for pane in sides:
            pane.found = []
        for _ in range(3 if phrase else 0):
            pane = sides[side]
            edge = pane.cursor_at(pane.document().characterCount() if direction < 0 else 0)
            if not (found := pane.document().find(phrase, start or edge, flags)).isNull():
                pane.found, self._side = [found], side
                pane.bring(found.selectionStart(), pane.height() // 3)
                break
            side, start = 1 - side, None
        is_missing = phrase and not any(pane.found for pane in sides)
        self.outcome.setText(self.tr("Not found") if is_missing else "")
        for pane in sides:
            pane.highlight()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.search(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
