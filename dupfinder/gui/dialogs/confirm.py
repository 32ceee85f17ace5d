"""The last look before a clean-up: each file, the copy that stays, and what would be lost."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from ...engine import Loss, Match, NoText, Plan, Removal, loss_of, printable, size_text
from ..app.lanes import ProcessLane
from ..diff.view import Pair
from ..widgets import theme
from ..widgets.basic import button, label
from ..widgets.elide import shared_start
from ..widgets.labels import (
    differences_text,
    files_text,
    literal,
    match_name,
    sentence,
    short_path,
    words_text,
)
from .base import Dialog, Table
from .differences import DifferencesDialog


class ConfirmDialog(Dialog):
    def __init__(self, parent: QWidget, plan: Plan, verb: str) -> None:
        super().__init__(parent, self.tr("Confirm the clean-up"), 1040, 540)
        self.setObjectName("confirmDialog")
        self._plan = plan
        # The files that need a look come first.
        self._removals = sorted(
            plan.removals, key=lambda one: (one.are_the_same, one.is_spare, -one.match)
        )
        self._unsure = sum(not removal.is_spare for removal in plan.removals)
        self._differing = sum(not removal.are_the_same for removal in plan.removals)
        self._losses: list[Loss | NoText] = []
        self._lane = ProcessLane(self, "losses")
        self.finished.connect(lambda: self._lane.close(1))

        titles = [self.tr("File or folder"), self.tr("Copy that stays"), self.tr("Match")]
        rows = len(plan.refused) + len(plan.removals)
        self.table = Table([*titles, self.tr("What would be lost")], rows, self._cells)
        self.table.fix_widths({2: 21})
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.selectionModel().currentRowChanged.connect(self._describe)
        self.table.doubleClicked.connect(self._show_differences)
        self.detail = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.warning = label(self._warnings(), "warning", wrap=True)
        self.warning.setVisible(bool(self.warning.text()))
        self.differences = button(self.tr("Show the differences"), self._show_differences)
        confirm = button(literal(verb), self.accept, "primary")
        confirm.setVisible(bool(plan.removals))
        promise = self.tr(
            "{} in all. Each file and its copy are read again just before the move, "
            "and Undo puts everything back."
        ).format(size_text(sum(removal.size for removal in plan.removals)))
        self.fill(
            label(f"{verb}?" if plan.removals else self.tr("Nothing can be moved"), "title"),
            label(promise if plan.removals else "", "muted", wrap=True),
            *(self.warning, self.table, self.detail),
            left=(self.differences,),
            right=(self.default_button(self.tr("Cancel"), self.reject), confirm),
        )
        self.table.selectRow(0)
        self._check_next()

    def _warnings(self) -> str:
        plan = self._plan
        counts = {
            self.tr("Not spare, so something may be lost: {}."): self._unsure,
            self.tr("Marked but staying, for the reason given: {}."): len(plan.refused),
            self.tr("Marked but hidden or filtered out, so staying: {}."): plan.out_of_view,
        }
        return " ".join(text.format(files_text(count)) for text, count in counts.items() if count)

    def _check_next(self, loss: Loss | NoText | None = None) -> None:
        if loss is not None:
            self._losses.append(loss)
            self.table.viewport().update()
            self._describe()
        if len(self._losses) < self._differing:
            removal = self._removals[len(self._losses)]
            self._lane.ask(loss_of, (removal.item.path, removal.kept.path), self._check_next)

    def _cells(self, row: int) -> list[str]:
        plan = self._plan
        if row < len(plan.refused):
            path, why = plan.refused[row]
            reason = self.tr("It stays: {}").format(why)
            return [short_path(path, plan.roots), reason, "", ""]
        at = row - len(plan.refused)
        removal = self._removals[at]
        share = f", {removal.similarity}%" * (removal.match == Match.SIMILAR)
        paths = (short_path(path, plan.roots) for path, _ in (removal.item, removal.kept))
        match = match_name(removal.match) + share
        if removal.parts is not None:
            whole = self.tr("Folder, {}").format(files_text(removal.files))
            match = whole if removal.is_folder else self.tr("Unpacked archive")
        return [*paths, match, self._loss(at)]

    def _loss(self, at: int) -> str:
        removal = self._removals[at]
        broken = self.tr("It is part of {}, which may no longer work").format(
            printable(removal.unit)
        )
        if removal.are_the_same:
            return broken if removal.unit else self.tr("Nothing")
        return f"{broken}. {self._lost_content(at)}" if removal.unit else self._lost_content(at)

    def _lost_content(self, at: int) -> str:
        if at >= len(self._losses):
            return self.tr("It differs. Checking…")
        removal, loss = self._removals[at], self._losses[at]
        if isinstance(loss, NoText):
            return self.tr("Not known: {}").format(loss.status.reason)
        lost = [*loss.things, *self._lost_words(loss)]
        if loss.unchecked:
            lost.append(self.tr("perhaps more ({})").format(loss.unchecked.reason))
        elif removal.match == Match.SAME_TEXT:
            lost.append(self.tr("its format and layout"))
        elif removal.differs and not lost:
            return differences_text(removal.differs, has_same_words=not loss.excerpt)
        return sentence(", ".join(lost)) or self.tr("No words, but perhaps formatting")

    def _lost_words(self, loss: Loss) -> list[str]:
        if loss.words:
            least = self.tr("at least {}, including “{}”")
            text = least if loss.is_cut else self.tr("{}, including “{}”")
            return [text.format(words_text(loss.words), printable(loss.excerpt))]
        if loss.is_cut:
            return [self.tr("perhaps words (too long to compare whole)")]
        return [self.tr("some punctuation")] if loss.excerpt else []

    def _current(self) -> Removal | None:
        at = self.table.currentIndex().row() - len(self._plan.refused)
        return self._removals[at] if at >= 0 else None

    def _describe(self) -> None:
        removal, row = self._current(), self.table.currentIndex().row()
        self.differences.setEnabled(removal is not None and removal.parts is None)
        if removal:
            goes, stays = printable(removal.item.path), printable(removal.kept.path)
            lines = {
                self.tr("Goes"): _contrasted(goes, stays, theme.colours.left),
                self.tr("Stays"): _contrasted(stays, goes, theme.colours.right),
                self.tr("Lost"): html.escape(self._cells(row)[3]),
            }
        else:
            lines = (
                {self.tr("Stays"): html.escape(". ".join(self._cells(row)[:2]))} if row >= 0 else {}
            )
        cells = (
            f"<tr><td><b>{name}&nbsp;</b></td><td>{text}</td></tr>" for name, text in lines.items()
        )
        self.detail.setText(f"<table>{''.join(cells)}</table>")

    def _show_differences(self) -> None:
        if (one := self._current()) and one.parts is None:
            paths, digests = (one.item.path, one.kept.path), (one.item.digest, one.kept.digest)
            pair = Pair(paths, digests, one.match, one.are_the_same, one.differs, self._plan.roots)
            DifferencesDialog(
                self, self.tr("The file that goes, and the copy that stays"), pair
            ).open()


def _contrasted(text: str, other: str, colour: str) -> str:
    """HTML of a path that can wrap anywhere, with what `other` does not share marked."""
    start = shared_start(text, other)
    stop = len(text) - shared_start(text[start:][::-1], other[start:][::-1])
    before, own, after = (
        "".join(html.escape(letter) + "\u200b" for letter in part)
        for part in (text[:start], text[start:stop], text[stop:])
    )
    return f'{before}<b style="background:{colour}">{own}</b>{after}'
