"""A diff in a dialog of its own."""

from PySide6.QtWidgets import QWidget

from ..app.diff_actions import DiffActions
from ..diff.view import DiffView, Pair
from .base import Dialog


class DifferencesDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, pair: Pair) -> None:
        super().__init__(parent, title, 1100, 620)
        self.view = DiffView(DiffActions(self), prefix="dialog_")
        self.finished.connect(lambda: self.view.lane.close(1))
        self.fill(self.view)
        self.view.compare(pair)
