"""What stands in the panes' place when there is no text: a picture, or a sentence."""

import os

from PySide6.QtCore import QBuffer, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from ..widgets import theme

_MOST_BYTES = 100 << 20
_MOST_PIXELS = QSize(1600, 1600)


def read_picture(path: str) -> QImage:
    """A null image if the file is none. Safe off the window's thread."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return QImage()
        buffer = QBuffer()
        with open(path, "rb") as file:
            buffer.setData(file.read())
    except OSError:
        return QImage()
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    if (size := reader.size()) != size.boundedTo(_MOST_PIXELS):
        reader.setScaledSize(size.scaled(_MOST_PIXELS, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()


class Preview(QLabel):
    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "muted")
        self.image = QImage()

    def present(self, text: str, picture: QImage | None = None) -> None:
        self.image = QImage() if picture is None else picture
        self.setText(text if self.image.isNull() else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.base))
            room = (self.size() - QSize(20, 20)).boundedTo(self.image.size())
            area = QRect()
            area.setSize(self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(self.rect().center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)
        super().paintEvent(event)
