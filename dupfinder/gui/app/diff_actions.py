"""The actions of a diff."""

from PySide6.QtWidgets import QWidget

from ..widgets.action_set import ActionSet, Key


class DiffActions(ActionSet):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.previous = self.new("previousChange", self.tr("&Previous Change"), "Alt+Up", "up")
        self.next = self.new("nextChange", self.tr("&Next Change"), "Alt+Down", "down")
        self.find = self.new("find", self.tr("&Find in the Texts"), Key.Find, "scan")
        self.fold = self.new("fold", self.tr("Fold &Unchanged Stretches"), "", "fold")
        self.fold.setCheckable(True)
        self.fold.setChecked(True)
        self.all = self.previous, self.next, self.find, self.fold
