"""Short ways to make the standard widgets and layouts. Labels always show plain text."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | int | None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    """`look` is "primary" or "link"."""
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    if look:
        made.setProperty(look, True)
    return made


def tool_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    return made


class Choice(QComboBox):
    """A list of values. They stay in Python, since Qt would alter a name that is not UTF-8."""

    def __init__(self, name: str, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.offer(options)

    def offer(self, options: Mapping[Any, str]) -> None:
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    @value.setter
    def value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


def row(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 8) -> QBoxLayout:
    """A number is a gap."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, spacing)


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], margins: tuple[int, int], spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*margins, *margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch()
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box
