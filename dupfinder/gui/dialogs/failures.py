"""The files that a clean-up or an undo left alone, each with the reason."""

from PySide6.QtWidgets import QWidget

from ...engine import printable
from ..widgets.basic import label
from ..widgets.labels import sentence
from .base import Dialog, Table


class FailuresDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, failures: list[tuple[str, str]]) -> None:
        super().__init__(parent, title, 820, 360)

        def cells(row: int) -> list[str]:
            path, reason = failures[row]
            return [printable(path), sentence(printable(reason))]

        self.table = Table([self.tr("File"), self.tr("Why")], len(failures), cells)
        self.fill(label(title, "title"), self.table)
