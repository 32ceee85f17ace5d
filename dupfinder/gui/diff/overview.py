"""A strip that shows where the changes are in the whole text. Clicking it goes there."""

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..widgets import theme
from .pane import Pane


class Overview(QWidget):
    def __init__(self, panes: tuple[Pane, Pane]) -> None:
        super().__init__()
        self._panes = panes
        self.setFixedWidth(18)
        self.setToolTip(self.tr("Where the changes are. Click to go there."))
        panes[1].updateRequest.connect(lambda *_: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, height, half = theme.colours, self.height(), self.width() // 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.window))
            for side, colour in enumerate((colours.warning, colours.accent)):
                pane = self._panes[side]
                changes = pane.page.changes[np.diff(pane.page.changes).ravel() > 0]
                pixels = changes * (height - 2) // max(len(pane.page.text), 1)
                for top, bottom in np.unique(pixels, axis=0).tolist():
                    area = QRect(side * half + 2 - side, top, half - 3, bottom - top + 2)
                    painter.fillRect(area, QColor(colour))
            pane = self._panes[1]
            if pane.verticalScrollBar().maximum():
                scale = height / pane.document().characterCount()
                top, bottom = (int(pane.position_at(y) * scale) for y in (0, height))
                seen = QRect(0, top, self.width(), max(bottom - top, 4))
                painter.fillRect(seen, theme.tint(colours.text, 0.14))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pane = self._panes[int(event.position().x() >= self.width() / 2)]
        share = min(max(event.position().y() / self.height(), 0), 1)
        pane.bring(int(share * pane.document().characterCount()), self.height() // 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
