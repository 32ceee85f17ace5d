"""Choosing which older versions to mark, once each has been compared with the latest."""

import os

import numpy as np
from PySide6.QtWidgets import QWidget

from ...engine import File, NoText, OlderVersion, Rows
from ..widgets.basic import button, label
from ..widgets.labels import files_text, name_of, short_path, translate
from .revisions import RevisionsDialog


class OlderVersionsDialog(RevisionsDialog):
    def __init__(self, parent: QWidget, older: list[OlderVersion], roots: tuple[str, ...]) -> None:
        titles = [
            translate("Versions", "Older version"),
            translate("Versions", "Version that stays"),
            translate("Versions", "Words added"),
        ]
        titles += [translate("Versions", "Words removed"), translate("Versions", "Note")]
        pairs: list[tuple[File | None, File]] = [(one.file, one.latest) for one in older]
        super().__init__(parent, translate("Versions", "Mark older versions"), titles, pairs, roots)
        self.setObjectName("olderVersionsDialog")
        self._older, self._different = older, 0
        self.table.fix_widths({1: 32, 2: 14, 3: 16, 4: 38})
        self.table.offer_ticks()
        self.table.rows.dataChanged.connect(self._update)
        self.table.selectRow(0)
        self.warning = label(role="warning", wrap=True)
        self.confirm = button("", self.accept, "primary")
        note = self.tr(
            "An older version is never spare: the words that were removed since are only in it. "
            "Nothing is moved until you confirm it."
        )
        self.fill(
            label(self.tr("Mark these older versions?"), "title"),
            *(label(note, "muted", wrap=True), self.warning, self.table),
            left=(self.differences,),
            right=(self.default_button(self.tr("Cancel"), self.reject), self.confirm),
        )
        self._update()

    def ticked_rows(self) -> Rows:
        return Rows(np.array([self._older[at].row for at in sorted(self.table.ticked)], np.int64))

    def _compared(self, row: int) -> None:
        found = self.revisions[row]
        self._different += not isinstance(found, NoText) and found.differs_in_particulars
        if not self._doubt(row):
            self.table.ticked.add(row)
        super()._compared(row)
        self._update()

    def _doubt(self, row: int) -> str:
        """Why it is left unticked."""
        if row >= len(self.revisions):
            return self.tr("Comparing…")
        if isinstance(found := self.revisions[row], NoText):
            return self.tr("They could not be compared")
        if found.differs_in_particulars:
            return self.tr("They look like different documents")
        if self._older[row].is_source:
            return self.tr("The later one cannot be edited")
        return self.tr("It may be the later one") if self._older[row].may_be_later else ""

    def _cells(self, row: int) -> list[str]:
        own, latest = self._older[row].file.path, self._older[row].latest.path
        is_beside = os.path.dirname(own) == os.path.dirname(latest)
        stays = name_of(latest) if is_beside else short_path(latest, self._roots)
        return [short_path(own, self._roots), stays, *self._counts(row), self._doubt(row)]

    def _update(self) -> None:
        text = self.tr(
            "Left unticked: {}. Only names and numbers differ from the version that stays, "
            "so they look like different documents."
        )
        self.warning.setText(text.format(files_text(self._different)))
        self.warning.setVisible(bool(self._different))
        self.confirm.setText(self.tr("Mark {}").format(files_text(len(self.table.ticked))))
        self.confirm.setEnabled(bool(self.table.ticked))
