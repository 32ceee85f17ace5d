"""The files that were not compared as text, by reason."""

from collections.abc import Callable

from PySide6.QtWidgets import QListWidget, QWidget

from ...engine import FileId, Snapshot, Status
from ..widgets.basic import button, column, label, row
from ..widgets.labels import short_path, status_text
from .base import Dialog, Table


class SkippedDialog(Dialog):
    def __init__(
        self, parent: QWidget, snapshot: Snapshot, edit_exclusions: Callable[[], object]
    ) -> None:
        super().__init__(parent, self.tr("Files not compared as text"), 860, 460)
        self._snapshot = snapshot
        self._statuses = [status for status in snapshot.counts if status != Status.TEXT]
        self._files: list[FileId] = []
        self.reasons = QListWidget()
        self.reasons.setSpacing(2)
        self.reasons.setAccessibleName(self.tr("Reasons"))
        self.reasons.setFixedWidth(38 * self.fontMetrics().averageCharWidth())
        self.reasons.addItems([f"{status_text(s)}: {snapshot.counts[s]:,}" for s in self._statuses])
        self.meaning = label(self.tr("Every file was compared as text."), "muted", wrap=True)
        self.table = Table([self.tr("File")], 0, self._cells)
        totals = self.tr("{:,} compared as text, {:,} by bytes only, {:,} skipped")
        edit = button(self.tr("Edit the exclusions…"), self.reject)
        edit.clicked.connect(lambda: edit_exclusions())
        self.fill(
            label(totals.format(*snapshot.totals), "title"),
            row(self.reasons, column(self.meaning, self.table), spacing=12),
            left=(edit,),
        )
        self.reasons.currentRowChanged.connect(self._list)
        self.reasons.setCurrentRow(0)

    def _list(self, at: int) -> None:
        status = self._statuses[at]
        self._files = self._snapshot.with_status(status)
        self.table.reload(len(self._files))
        outcome = (
            self.tr("Skipped.") if status.skipped else self.tr("They still match identical copies.")
        )
        self.meaning.setText(f"{self._meanings()[status]} {outcome}")

    def _cells(self, at: int) -> list[str]:
        file = self._snapshot.file(self._files[at])
        path = short_path(file.path, self._snapshot.roots)
        return [f"{path} ({file.error})" if file.error else path]

    def _meanings(self) -> dict[Status, str]:
        return {
            Status.BINARY: self.tr("Pictures, sound, archives, programs and the like."),
            Status.NO_TEXT: self.tr("Scans, and documents that are blank or nearly all pictures."),
            Status.PROTECTED: self.tr("Their text cannot be read without the password."),
            Status.DAMAGED: self.tr(
                "They are cut short or malformed, or crashed or hung their reader."
            ),
            Status.TOO_LARGE: self.tr(
                "They are past the limits on size or memory for reading text."
            ),
            Status.UNREADABLE: self.tr(
                "The system refused to read them, or they changed meanwhile."
            ),
            Status.EXCLUDED: self.tr(
                "Left out by the exclusions or filters. A folder counts as one."
            ),
            Status.LINK: self.tr("Links, and further names of one file, are not copies."),
            Status.EMPTY: self.tr("They hold nothing to compare."),
            Status.ONLINE_ONLY: self.tr("Reading them would download them."),
            Status.SPECIAL: self.tr("Pipes, sockets and devices."),
        }
