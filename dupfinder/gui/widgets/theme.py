"""Colours, icons and the style sheet, in light and dark."""

import functools
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from .assets import RESOURCES


@dataclass(frozen=True)
class Colours:
    """Differences are orange and blue, which the common kinds of colour blindness keep apart."""

    window: str
    base: str
    text: str
    muted: str
    faint: str
    line: str
    edge: str
    hover: str
    selection: str
    accent: str
    on_accent: str
    good: str
    warning: str
    left: str
    right: str
    found: str


LIGHT = Colours(
    window="#f5f6f8",
    base="#ffffff",
    text="#1c2330",
    muted="#5b6472",
    faint="#9aa2ae",
    line="#e1e4e9",
    edge="#c6ccd5",
    hover="#e9ecf1",
    selection="#dce8fd",
    accent="#2361d8",
    on_accent="#ffffff",
    good="#16733e",
    warning="#a34a00",
    left="#ffd6a1",
    right="#b8dcff",
    found="#fff06a",
)
DARK = Colours(
    window="#22262d",
    base="#191c21",
    text="#e6e9ee",
    muted="#a3abb8",
    faint="#69727f",
    line="#323842",
    edge="#48505c",
    hover="#2e343d",
    selection="#23395e",
    accent="#6ea8ff",
    on_accent="#0d1b33",
    good="#63cf8f",
    warning="#ffb066",
    left="#73450f",
    right="#1b4d85",
    found="#6e6400",
)

colours = LIGHT


def apply(name: str) -> None:
    """Style the application. `name` is "light", "dark" or "system"."""
    global colours
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(colours), arrows=(RESOURCES / "arrows").as_posix())
    if sheet != application.styleSheet():
        application.setStyle("Fusion")
        application.setPalette(_palette())
        application.setStyleSheet(sheet)


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def icon(name: str) -> QIcon:
    return _icon(name, colours.text, colours.faint)


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "dupfinder.svg"))


@functools.cache
def _icon(name: str, normal: str, disabled: str) -> QIcon:
    drawing, made = (RESOURCES / "icons" / f"{name}.svg").read_bytes(), QIcon()
    size = round(18 * max(screen.devicePixelRatio() for screen in QApplication.screens()))
    for colour, modes in (
        (normal, [QIcon.Mode.Normal, QIcon.Mode.Selected]),
        (disabled, [QIcon.Mode.Disabled]),
    ):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(painter)
        for mode in modes:
            made.addPixmap(pixmap, mode)
    return made


def _palette() -> QPalette:
    palette, role = QPalette(QColor(colours.window)), QPalette.ColorRole
    texts = role.Text, role.WindowText, role.ButtonText
    for colour, roles in {
        colours.base: [role.Base, role.AlternateBase, role.ToolTipBase],
        colours.text: [*texts, role.HighlightedText, role.ToolTipText],
        colours.muted: [role.PlaceholderText],
        colours.selection: [role.Highlight],
        colours.accent: [role.Link, role.Accent],
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.faint))
    return palette
