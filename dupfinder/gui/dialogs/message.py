"""Message boxes, which show plain text and do not block their caller."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from ..widgets import theme
from ..widgets.labels import sentence, tooltip

_without_parent: list[QMessageBox] = []


def show_message(
    parent: QWidget | None, title: str, text: str, details: str = "", is_problem: bool = True
) -> QMessageBox:
    box = _box(parent, title, sentence(text))
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    if is_problem:
        box.setIcon(QMessageBox.Icon.Warning)
    if not parent:
        _without_parent[:] = [box]  # or Python would free it
    box.open()
    return box


def ask(parent: QWidget, title: str, text: str, verb: str, agreed: Callable[[], object]) -> None:
    box = _box(parent, title, text)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    agree.clicked.connect(lambda: agreed())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def _box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("dupfinder")
    box.setIconPixmap(theme.application_icon().pixmap(48))
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setText(f"<b>{tooltip(title)}</b>")
    box.setInformativeText(tooltip(text))
    return box
