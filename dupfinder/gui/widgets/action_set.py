"""Declaring actions, whose icons follow the theme."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from . import theme

Key = QKeySequence.StandardKey


class ActionSet(QObject):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._icons: dict[QAction, str] = {}

    def new(
        self, name: str, text: str, keys: str | Key = "", icon: str = "", tip: str = ""
    ) -> QAction:
        action = QAction(text, self._owner)
        action.setObjectName(f"{name}Action")
        action.setShortcut(QKeySequence(keys))
        action.setIconText(action.iconText().rstrip("…"))
        action.setIconVisibleInMenu(False)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((tip or action.iconText()) + (f" ({shortcut})" if shortcut else ""))
        if icon:
            self._icons[action] = icon
            action.setIcon(theme.icon(icon))
        return action

    def restyle(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(theme.icon(name))
