"""Drawing the tree's lines. One call a line costs a tenth of asking the model for each cell."""

import functools

from PySide6.QtCore import QCoreApplication, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from ...engine import GroupId, Match, Row, Verdict, View
from ..widgets import theme
from ..widgets.elide import elide
from ..widgets.labels import differences_text, name_of
from . import cells
from .cells import Column

INDENT = 24
BOX_WIDTH = 24
_PAD = 6
_FILTERED_OUT = 0.55
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def paint_group(
    painter: QPainter, line: QRect, view: View, group: GroupId, is_open: bool, is_fresh: bool
) -> None:
    colours = theme.colours
    theme.icon("down" if is_open else "right").paint(
        painter, QRect(line.left() + _PAD, line.center().y() - 6, 14, 14)
    )
    area = line.adjusted(INDENT, 0, -_PAD, 0)
    title, size, advice = cells.group_cells(view, group)
    bold = QFont(painter.font())
    bold.setWeight(QFont.Weight.DemiBold)
    advice_colour = colours.muted if view.group(group).keep else colours.warning
    if is_fresh:
        _badge(painter, area, QCoreApplication.translate("Tree", "New"), colours.accent)
    for text, font, colour, share in (
        (title, bold, colours.text, 0.5),
        (size, painter.font(), colours.muted, 1),
        (advice, painter.font(), advice_colour, 1),
    ):
        metrics = QFontMetrics(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(area.width() * share))
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(area, _LEFT, text)
        area.setLeft(area.left() + metrics.horizontalAdvance(text) + 3 * _PAD)


def paint_file(
    painter: QPainter, areas: dict[Column, QRect], view: View, row: Row, is_fresh: bool
) -> None:
    colours, metrics, line = theme.colours, painter.fontMetrics(), view.file(row)
    place, last = view.place_of(row), view.files_in(line.group) - 1
    beside = {0, max(place - 1, 0), min(place + 1, last)}
    neighbours = [view.path(view.row_at(line.group, other)) for other in beside]
    if place and view.begins_a_document(row):
        whole = functools.reduce(QRect.united, areas.values())
        painter.fillRect(whole.left() + INDENT, whole.top(), whole.width(), 1, QColor(colours.edge))
    texts = cells.file_cells(view, line)
    painter.setOpacity(1 if line.is_matching else _FILTERED_OUT)
    for column, whole in areas.items():
        area, text, colour = whole.adjusted(_PAD, 0, -_PAD, 0), texts[column], colours.muted
        others: list[str] = []
        if column == Column.NAME:
            area.setLeft(whole.left() + INDENT)
            _check_box(painter, area, line.is_marked, line.is_protected)
            area.setLeft(area.left() + BOX_WIDTH)
            if is_fresh:
                _badge(painter, area, QCoreApplication.translate("Tree", "New"), colours.accent)
            if version := cells.version_badge(line):
                _badge(painter, area, version, colours.muted)
            colour = colours.muted if line.is_marked else colours.text
            others = list(map(name_of, neighbours))
        elif column == Column.FOLDER:
            others = [cells.folder_cell(view, other) for other in neighbours]
        elif column == Column.ADVICE:
            verdicts = {Verdict.KEEP: colours.good, Verdict.SPARE: colours.accent}
            colour = verdicts.get(line.standing.verdict, colours.muted)
        elif column == Column.MATCH:
            colour = _match_colour(line.match)
            if line.differs and line.has_same_words:
                colour = colours.warning
                if metrics.horizontalAdvance(text) > area.width():
                    # What differs matters more than what does not.
                    text = differences_text(line.differs, has_same_words=False)
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        font = painter.font()
        font.setStrikeOut(column == Column.NAME and line.is_marked)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        text = elide(metrics, text, others, area.width())
        painter.drawText(area, _RIGHT if column.is_number else _LEFT, text)


def _match_colour(match: Match) -> str:
    colours = theme.colours
    return (colours.muted, colours.good, colours.good, colours.warning, colours.accent)[match]


def _badge(painter: QPainter, area: QRect, text: str, colour: str) -> None:
    """Draw it at the right end of `area`, which shrinks to what is left."""
    width, height = (
        painter.fontMetrics().horizontalAdvance(text) + 14,
        painter.fontMetrics().height(),
    )
    badge = QRectF(area.right() - width, area.top() + (area.height() - height) / 2, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint(colour, 0.15))
    painter.drawRoundedRect(badge, height / 2, height / 2)
    painter.setPen(QColor(colour))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
    area.setRight(area.right() - width - _PAD)


def _check_box(painter: QPainter, area: QRect, marked: bool, protected: bool) -> None:
    colours, box = theme.colours, QRectF(area.left() + 1.5, area.center().y() - 5.5, 13, 13)
    if protected:
        theme.icon("lock").paint(painter, box.adjusted(-1, -1, 1, 1).toRect())
        return
    painter.setPen(QColor(colours.accent if marked else colours.faint))
    painter.setBrush(QColor(colours.accent if marked else colours.base))
    painter.drawRoundedRect(box, 3, 3)
    if marked:
        painter.setPen(QPen(QColor(colours.on_accent), 1.8))
        painter.drawPolyline([box.topLeft() + QPointF(*at) for at in ((3, 7), (5.5, 9.5), (10, 4))])
