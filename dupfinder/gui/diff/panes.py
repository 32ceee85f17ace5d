"""The two panes of a diff, which scroll together and step through its changes."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ...engine import Diff
from ..widgets.basic import row
from .connector import Connector
from .layout import lay_out
from .overview import Overview
from .pane import Pane


class Panes(QWidget):
    stepped = Signal()
    loaded = Signal()

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self.sides = left, right = (
            Pane(0, f"{prefix}leftPane", self.tr("Left text")),
            Pane(1, f"{prefix}rightPane", self.tr("Right text")),
        )
        self.diff: Diff | None = None
        self._folding, self._following = True, False
        self._opened: set[int] = set()
        self._wanted = 0  # the change to show once the texts are in
        left.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(row(left, Connector(self.sides), right, Overview(self.sides), spacing=0))
        for side, pane in enumerate(self.sides):
            pane.verticalScrollBar().valueChanged.connect(lambda _, side=side: self._follow(side))
            pane.loaded.connect(self._arrive)
            pane.unfold.connect(self._unfold)

    @property
    def current_change(self) -> int:
        return self.sides[0].current_change

    @property
    def is_loading(self) -> bool:
        return any(pane.is_loading for pane in self.sides)

    def show_diff(self, diff: Diff | None, keep_place: bool = False) -> None:
        self.diff, self._opened = diff, set()
        self._fill(self.current_change if keep_place else 0)

    def set_folding(self, folding: bool) -> None:
        self._folding, self._opened = folding, set()
        if folding or len(self.sides[0].page.folds):
            self._fill(self.current_change)

    def step(self, by: int) -> None:
        left = self.sides[0]
        seen, change = left.on_screen(left.page.changes), self.current_change + by
        if self.current_change not in seen:  # the user has scrolled away
            change = seen.start if by > 0 else seen.stop - 1
        if count := len(left.page.changes):
            self._go(change % count)

    def _go(self, change: int) -> None:
        starts = {pane: int(pane.page.changes[change, 0]) for pane in self.sides}
        in_view = all(
            change in pane.on_screen(pane.page.changes)
            and 0 <= pane.cursorRect(pane.cursor_at(start)).top() < 0.7 * pane.height()
            for pane, start in starts.items()
        )
        self._following = True
        for pane, start in starts.items():
            pane.current_change = change
            if not in_view:
                pane.bring(start, pane.height() // 3)
            pane.highlight()
        self._following = False
        self.stepped.emit()

    def _fill(self, change: int) -> None:
        self._wanted = change
        if self.diff is None:
            for pane in self.sides:
                pane.show_page()
            return
        caption = self.tr("  ⋯ {:,} unchanged lines. Click to show them. ⋯  ").format
        pages = lay_out(self.diff, self._opened if self._folding else None, caption)
        for pane, page in zip(self.sides, pages, strict=True):
            pane.show_page(page, self.diff.is_code)

    def _arrive(self) -> None:
        if not self.is_loading:
            if count := len(self.sides[0].page.changes):
                self._go(min(max(self._wanted, 0), count - 1))
            self.loaded.emit()

    def _unfold(self, gap: int) -> None:
        self._opened.add(gap)
        self._fill(gap - 1)

    def _follow(self, side: int) -> None:
        if self._following or self.is_loading:
            return
        leader, follower = self.sides[side], self.sides[1 - side]
        bar, other_bar = leader.verticalScrollBar(), follower.verticalScrollBar()
        # The line that is kept level slides down as the text does, so that both reach their ends.
        y = leader.viewport().height() * bar.value() // (bar.maximum() + 1)
        here, there = (
            np.sort(np.concatenate([[0, len(page.text)], page.changes.ravel(), page.folds.ravel()]))
            for page in (leader.page, follower.page)
        )
        self._following = True
        position = leader.position_at(y)
        y = leader.cursorRect(leader.cursor_at(position)).top()
        follower.bring(round(float(np.interp(position, here, there))), y)
        if bar.value() in (0, bar.maximum()):
            other_bar.setValue(other_bar.maximum() if bar.value() else 0)
        self._following = False
