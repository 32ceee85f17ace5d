"""The window before any folder is chosen: one large drop target."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from . import theme
from .basic import STRETCH, button, column, label, row


class Welcome(QWidget):
    def __init__(self, choose: Callable[[], object]) -> None:
        super().__init__()
        picture = label()
        picture.setPixmap(theme.application_icon().pixmap(96))
        lines = [
            picture,
            label(self.tr("Drop a folder here"), "title"),
            label(
                self.tr(
                    "dupfinder finds identical files, and documents that are nearly the same:\n"
                    "the drafts, the PDF of the Word file, the copy with one paragraph changed."
                ),
                "muted",
            ),
        ]
        promise = label(
            self.tr("Nothing is deleted for good, and nothing leaves this computer."), "muted"
        )
        for line in (*lines, promise):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose = button(self.tr("Choose a folder"), choose, "primary")
        self.choose.setMinimumSize(180, 38)
        target = QFrame()
        target.setObjectName("dropTarget")
        offer = row(STRETCH, self.choose, STRETCH)
        target.setLayout(
            column(STRETCH, *lines, 8, offer, STRETCH, promise, margins=(20, 20), spacing=12)
        )
        self.setLayout(column(target, margins=(28, 28)))
