"""The bands between the panes, which join each change to its place on the other side."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ..widgets import theme
from .pane import Pane


class Connector(QWidget):
    def __init__(self, panes: tuple[Pane, Pane]) -> None:
        super().__init__()
        self._panes = panes
        self.setFixedWidth(36)
        for pane in panes:
            pane.updateRequest.connect(lambda *_: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = theme.colours, self.width()
        fill = QLinearGradient(0, 0, width, 0)
        fill.setStops([(0, QColor(colours.left)), (1, QColor(colours.right))])
        seen = [pane.on_screen(pane.page.changes) for pane in self._panes]
        bands = {
            (
                *(self._extent(*side, change) for side in zip(self._panes, seen, strict=True)),
                change == self._panes[0].current_change,
            )
            for change in {*seen[0], *seen[1]}
        }
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(fill)
            for left, right, is_current in sorted(bands, key=lambda band: band[-1]):
                band = QPainterPath(QPointF(0, left[0]))
                band.cubicTo(width / 2, left[0], width / 2, right[0], width, right[0])
                band.lineTo(width, right[1])
                band.cubicTo(width / 2, right[1], width / 2, left[1], 0, left[1])
                band.closeSubpath()
                painter.setPen(QPen(QColor(colours.accent) if is_current else fill, 1.2))
                painter.drawPath(band)

    def _extent(self, pane: Pane, seen: range, change: int) -> tuple[int, int]:
        if change not in seen:
            beyond = -20 if change < seen.start else self.height() + 20
            return beyond, beyond
        start, stop = pane.page.changes[change]
        first, last = pane.cursorRect(pane.cursor_at(start)), pane.cursorRect(pane.cursor_at(stop))
        # Where a side has nothing, the band narrows to a point.
        return (first.top(), last.bottom()) if stop > start else (first.center().y(),) * 2
