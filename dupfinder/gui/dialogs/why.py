"""Why two files match: their fingerprints bit by bit, and the phrases that they share."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from ...engine import Array, Explanation, FileId, Match, NoText, View, explain
from ..app.lanes import ProcessLane
from ..widgets import theme
from ..widgets.basic import STRETCH, column, label, row
from ..widgets.elide import ElidedLabel
from ..widgets.labels import match_name, relation_text, short_path
from .base import Dialog, Table

_COLUMNS, _CELL = 32, 11


class _BitGrid(QWidget):
    """A 1 is filled and a 0 hollow. Bits that differ from the other grid's are coloured."""

    def __init__(self, bits: Array, differing: Array) -> None:
        super().__init__()
        self._bits, self._differing = bits, differing
        self.setAccessibleName(self.tr("Fingerprint"))
        self.setFixedSize(_COLUMNS * _CELL, len(bits) // _COLUMNS * _CELL)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (bit, differs) in enumerate(zip(self._bits, self._differing, strict=True)):
                colour = QColor(theme.colours.warning if differs else theme.colours.edge)
                painter.setPen(colour)
                painter.setBrush(colour if bit else Qt.GlobalColor.transparent)
                x, y = at % _COLUMNS * _CELL, at // _COLUMNS * _CELL
                painter.drawRoundedRect(QRectF(x + 1.5, y + 1.5, _CELL - 3, _CELL - 3), 2, 2)


class WhyDialog(Dialog):
    def __init__(self, parent: QWidget, view: View, left: FileId, right: FileId) -> None:
        super().__init__(parent, self.tr("Why do these match?"), 780, 600)
        snapshot, threshold = view.snapshot, view.groups.threshold
        files, relation = (
            (snapshot.file(left), snapshot.file(right)),
            snapshot.relation(left, right),
        )
        prints = [found for file in files if (found := snapshot.fingerprint(file.id))]
        match = relation.match if relation else None
        title = label(match_name(match) if match else self.tr("No match"), "title")
        meaning = label(relation_text(relation) if relation else "", "muted", wrap=True)
        if not relation or len(prints) < 2:
            note = self.tr("There is no text, or too little, for fingerprints to be compared.")
            self.fill(title, meaning, label(note, wrap=True), STRETCH)
            self.adjustSize()
            return

        bits = [np.unpackbits(np.frombuffer(own, np.uint8)) for own in prints]
        paths = [file.path for file in files]
        grids, names = [], [short_path(path, snapshot.roots) for path in paths]
        for own, text in zip(bits, names, strict=True):
            name = ElidedLabel("strong")
            name.unlike = names
            name.setText(text)
            grids.append(column(name, _BitGrid(own, bits[0] != bits[1]), spacing=4))
        if match and match >= Match.NUMBERS_DIFFER and relation.distance > threshold:
            title.setText(self.tr("Further apart than the slider allows"))
        self.distance = label(wrap=True)
        self.distance.setText(
            self.tr(
                "A fingerprint sums up a text's phrases, so like texts have like fingerprints. "
                "These differ in {} of {} bits (their Hamming distance), and the slider allows {}."
            ).format(relation.distance, len(bits[0]), threshold)
        )
        self._estimate = self.tr("Overlap of phrases: {}% estimated").format(relation.similarity)
        self.overlap = label(self.tr("{}; counting…").format(self._estimate), "strong", wrap=True)
        self._heaviest: list[tuple[str, float, int]] = []
        titles = [
            self.tr("Heaviest shared phrases (shingles)"),
            self.tr("Weight"),
            self.tr("Times"),
        ]
        self.table = Table(titles, 0, self._cells)
        for narrow in (1, 2):
            self.table.horizontalHeader().setSectionResizeMode(narrow, QHeaderView.ResizeMode.Fixed)
        self.fill(title, meaning, row(*grids, spacing=24), self.distance, self.overlap, self.table)

        lane = ProcessLane(self, "why")
        self.finished.connect(lambda: lane.close(1))
        lane.ask(explain, (*paths, snapshot.settings.fingerprint), self._show)

    def _show(self, found: Explanation | NoText) -> None:
        if isinstance(found, NoText):
            text = self.tr("{}; it cannot be counted: {}")
            self.overlap.setText(text.format(self._estimate, found.status.reason))
            return
        text = self.tr("{}, {:.1%} exactly. They share {:,} of their {:,} and {:,} phrases.")
        self.overlap.setText(
            text.format(self._estimate, found.overlap, found.shared, *found.shingles)
        )
        self._heaviest = found.heaviest
        self.table.reload(len(found.heaviest))

    def _cells(self, at: int) -> list[str]:
        phrase, weight, times = self._heaviest[at]
        return [phrase, f"{weight:.3g}", f"{times:,}"]
