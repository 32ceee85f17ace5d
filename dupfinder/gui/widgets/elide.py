"""Shortening a path so that what sets it apart from another stays in view."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

_BEFORE, _AFTER = 8, 6


def shared_start(text: str, other: str) -> int:
    """How many characters the two begin with alike."""
    pairs = enumerate(zip(text, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(text), len(other)))


def elide(metrics: QFontMetrics, text: str, others: Iterable[str], width: int) -> str:
    if metrics.horizontalAdvance(text) <= width:
        return text
    differs = max((shared_start(text, o) for o in others if o != text), default=None)
    if differs is None:
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)
    start = max(0, differs - _BEFORE)
    tail = "…" * bool(start) + text[start:]
    if metrics.horizontalAdvance(tail) <= width:
        return metrics.elidedText(text, Qt.TextElideMode.ElideLeft, width)
    head, rest = tail[: _BEFORE + _AFTER], tail[_BEFORE + _AFTER :]
    room = width - metrics.horizontalAdvance(head)
    return head + metrics.elidedText(rest, Qt.TextElideMode.ElideLeft, room)


class ElidedLabel(QLabel):
    """One line of plain text that gives way when there is no room."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.unlike: list[str] = []

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics = self.contentsRect(), self.fontMetrics()
        text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        if self.unlike:
            text = elide(metrics, self.text(), self.unlike, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)
