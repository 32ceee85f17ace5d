"""The threshold slider, with the histogram of match distances along it."""

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSlider, QWidget

from ...engine import Array
from ..app.config import Config
from ..app.reviewer import Reviewer
from ..widgets import theme
from ..widgets.basic import STRETCH, column, label
from ..widgets.elide import ElidedLabel

_HANDLE = 16


class _Histogram(QWidget):
    def __init__(self, slider: QSlider) -> None:
        super().__init__()
        self.counts: Array = np.zeros(0)
        self._slider = slider
        self.setFixedHeight(28)
        self.setToolTip(self.tr("How many files have their closest match at each distance"))

    def paintEvent(self, event: QPaintEvent) -> None:
        # Exact copies are often most of the files. The root keeps the other bars visible.
        heights = np.sqrt(self.counts / self.counts.max(initial=1)) * self.height()
        step, colours = (self.width() - _HANDLE) / self._slider.maximum(), theme.colours
        with QPainter(self) as painter:
            for distance in np.flatnonzero(heights).tolist():
                height, width = max(2.0, heights[distance]), min(max(step - 2, 1), 12)
                bar = QRectF(
                    _HANDLE / 2 + distance * step - width / 2, self.height(), width, -height
                )
                within = distance <= self._slider.value()
                painter.fillRect(
                    bar, theme.tint(colours.accent, 0.6) if within else QColor(colours.edge)
                )


class ThresholdBar(QFrame):
    def __init__(self, config: Config, reviewer: Reviewer) -> None:
        super().__init__()
        self.setObjectName("thresholdBar")
        self._config, self._reviewer = config, reviewer
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setObjectName("thresholdSlider")
        self.slider.setAccessibleName(self.tr("How different two files may be"))
        self.slider.setToolTip(
            self.tr("The largest Hamming distance between fingerprints that counts as a match")
        )
        self.slider.setMinimumHeight(18)
        self._histogram = _Histogram(self.slider)
        self._reading, self._figures = ElidedLabel("strong"), ElidedLabel("muted")

        grid = QGridLayout(self)
        grid.setContentsMargins(12, 6, 12, 6)
        grid.setVerticalSpacing(0)
        grid.addWidget(self._histogram, 0, 1)
        grid.addWidget(label(self.tr("Same"), "muted"), 1, 0)
        grid.addWidget(self.slider, 1, 1)
        grid.addWidget(label(self.tr("Loose"), "muted"), 1, 2)
        grid.setColumnMinimumWidth(3, 12)
        grid.addLayout(column(STRETCH, self._reading, self._figures, spacing=1), 0, 4, 2, 1)
        grid.setColumnMinimumWidth(4, 46 * self.fontMetrics().averageCharWidth())
        grid.setColumnStretch(1, 1)

        self.slider.valueChanged.connect(lambda bits: config.change(threshold=bits))
        config.changed.connect(self._follow)
        reviewer.regrouped.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        now, view = self._config.now, self._reviewer.view
        settings, bits = now.scan.fingerprint, now.threshold
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, settings.max_threshold)
            self.slider.setPageStep(settings.bits // 32)
            self.slider.setValue(bits)
        self.setEnabled(not now.scan.exact_only)
        overlap = settings.overlap_at(bits)
        reading = next(text for least, text in self._readings() if overlap >= least)
        figures = self.tr("{} of {} bits may differ: about {:.0%} overlap")
        self._reading.setText(self.tr("Identical files only") if now.scan.exact_only else reading)
        self._figures.setText(figures.format(bits, settings.bits, overlap))
        self.slider.setAccessibleDescription(f"{reading}. {self._figures.text()}")
        self._histogram.counts = np.array(view.snapshot.histogram if view else [])
        self._histogram.update()

    def _readings(self) -> list[tuple[float, str]]:
        return [
            (0.99, self.tr("The same text, or all but")),
            (0.88, self.tr("Copies with a few words changed")),
            (0.70, self.tr("Copies with some sentences changed")),
            (0.50, self.tr("Drafts and revisions of one document")),
            (0.00, self.tr("Heavy rewrites, and some false matches")),
        ]
