"""The comparison of two files: who they are, the exact figures, and the panes."""

from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from ...engine import MAX_DIFF_CHARACTERS, Diff, Match, NoText, diff_files, prepare_diffs, printable
from ..app.diff_actions import DiffActions
from ..app.lanes import ProcessLane
from ..widgets.basic import column, label, row, tool_button
from ..widgets.elide import ElidedLabel
from ..widgets.labels import (
    counted,
    differences_text,
    match_meaning,
    short_path,
    tooltip,
    words_text,
)
from .find_bar import FindBar
from .panes import Panes
from .preview import Preview, read_picture

# For this long the last comparison stays, so that stepping through files does not flicker.
_PATIENCE_MILLISECONDS = 120


@dataclass(frozen=True)
class Pair:
    paths: tuple[str, str]
    digests: tuple[str, str]
    match: Match | None  # None if they have nothing to be compared by
    are_the_same: bool
    differs: tuple[str, ...]
    roots: tuple[str, ...]


class DiffView(QWidget):
    def __init__(self, actions: DiffActions, *extra: QAction, prefix: str = "") -> None:
        super().__init__()
        self.lane = ProcessLane(self, "diff")
        self.pair: Pair | None = None
        self.panes, self.preview = Panes(prefix), Preview()
        self.find_bar = FindBar(self.panes)
        self.summary, self.place = ElidedLabel("strong"), label(role="muted")
        self.note = label(role="warning", wrap=True)
        self._names = ElidedLabel("muted"), ElidedLabel("muted")
        self._actions, self._stack = actions, QStackedWidget()
        self._stack.addWidget(self.preview)
        self._stack.addWidget(self.panes)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(lambda: self._blank(self.tr("Comparing…")))

        tools = row(
            self.summary, 8, self.place, 8, *map(tool_button, (*actions.all, *extra)), spacing=0
        )
        tools.setStretch(0, 1)
        names = row(self._names[0], 36, self._names[1], 18, spacing=0)
        header = column(tools, self.note, names, margins=(8, 3), spacing=0)
        layout = column(header, self._stack, self.find_bar, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        actions.previous.triggered.connect(lambda: self.panes.step(-1))
        actions.next.triggered.connect(lambda: self.panes.step(1))
        actions.find.triggered.connect(self._find)
        actions.fold.toggled.connect(self.panes.set_folding)
        self.find_bar.closed.connect(self.panes.sides[1].setFocus)
        self.panes.stepped.connect(self._show_place)
        self.compare(None)

    def warm_up(self) -> None:
        """Start the worker now, so that the first comparison does not wait for it."""
        if not self.pair:
            self.lane.ask(prepare_diffs, (), lambda outcome: None)

    def compare(self, pair: Pair | None) -> None:
        before, self.pair = self.pair, pair
        if pair and pair == before:
            return
        paths = [short_path(path, pair.roots) for path in pair.paths] if pair else ["", ""]
        for side, name in enumerate(self._names):
            name.unlike = paths
            name.setText(paths[side])
            name.setToolTip(tooltip(printable(pair.paths[side])) if pair else "")
        if pair:
            is_reload = bool(before and before.paths == pair.paths)
            self._patience.start()
            self.lane.ask(diff_files, pair.paths, lambda diff: self._show(pair, diff, is_reload))
        else:
            if before:
                self.lane.drop()
            self._blank(
                self.tr("Select a file to see it beside its closest relation, or select any two.")
            )

    def restyle(self) -> None:
        self._actions.restyle()
        for pane in self.panes.sides:
            pane.highlight()

    def _show(self, pair: Pair, diff: Diff | NoText, is_reload: bool) -> None:
        identical = self.tr("These files are identical, byte for byte")
        if isinstance(diff, NoText):
            text = self.tr("There is no text to show: {}.").format(diff.status.reason)
            self._blank(text)
            if pair.match == Match.IDENTICAL and not diff.status.skipped:
                self.summary.setText(identical)
                self.lane.submit(
                    lambda: read_picture(pair.paths[0]),
                    lambda picture: (
                        self.preview.present(text, picture) if pair == self.pair else None
                    ),
                )
            return
        self._set(diff, is_reload)
        is_identical = pair.match == Match.IDENTICAL and not diff.change_count
        self.summary.setText(identical if is_identical else self._figures(pair, diff))
        notes = [match_meaning(pair.match)] if pair.match == Match.NUMBERS_DIFFER else []
        if pair.differs and any(diff.words_only):
            notes.append(differences_text(pair.differs, has_same_words=False) + ".")
        if diff.is_cut or diff.lines_before:
            cut = self.tr(
                "Too long to show whole: this is up to {:,} characters from line {:,} on."
            )
            notes.append(cut.format(MAX_DIFF_CHARACTERS, diff.lines_before + 1))
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))

    def _figures(self, pair: Pair, diff: Diff) -> str:
        if pair.are_the_same:
            return self.tr("The same; only the encoding, the wrapping or the properties differ")
        if pair.differs and not any(diff.words_only):
            return differences_text(pair.differs, has_same_words=True)
        if not diff.change_count:
            if diff.is_cut:
                return self.tr("No differences in this part")
            return self.tr("Same words; the format, layout or pictures may differ")
        if not any(diff.words_only):
            return self.tr("Same words; punctuation or spacing differs")
        return self.tr("{}% the same; {} only on the left, {:,} only on the right").format(
            diff.percent_same, words_text(diff.words_only[0]), diff.words_only[1]
        )

    def _blank(self, text: str) -> None:
        self._set(None, False)
        self.summary.clear()
        self.note.hide()
        self.preview.present(text)

    def _set(self, diff: Diff | None, keep_place: bool) -> None:
        self._patience.stop()
        self._stack.setCurrentWidget(self.panes if diff else self.preview)
        self.panes.show_diff(diff, keep_place)
        actions = self._actions
        actions.find.setEnabled(bool(diff))
        for action in (actions.previous, actions.next, actions.fold):
            action.setEnabled(bool(diff and diff.change_count))
        self._show_place()

    def _show_place(self) -> None:
        count = self.panes.diff.change_count if self.panes.diff else 0
        text = counted(count, self.tr("{} change"), self.tr("{} changes"))
        if count > 1 and self.panes.current_change >= 0:
            text = self.tr("{:,} of {}").format(self.panes.current_change + 1, text)
        self.place.setText(text if count else "")

    def _find(self) -> None:
        self._actions.fold.setChecked(False)  # what is folded could not be found
        self.find_bar.begin()
