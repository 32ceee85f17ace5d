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
    *("#f5f6f8", "#ffffff", "#1c2330", "#5b6472", "#9aa2ae", "#e1e4e9", "#c6ccd5", "#e9ecf1"),
    *("#dce8fd", "#2361d8", "#ffffff", "#16733e", "#a34a00", "#ffd6a1", "#b8dcff", "#fff06a"),
)
DARK = Colours(
    *("#22262d", "#191c21", "#e6e9ee", "#a3abb8", "#69727f", "#323842", "#48505c", "#2e343d"),
    *("#23395e", "#6ea8ff", "#0d1b33", "#63cf8f", "#ffb066", "#73450f", "#1b4d85", "#6e6400"),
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
