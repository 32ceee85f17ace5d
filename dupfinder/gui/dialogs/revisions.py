"""What the dialogs about versions share: a table of files, each compared with another."""

from PySide6.QtWidgets import QWidget

from ...engine import File, NoText, Revision, revision_of
from ..app.lanes import ProcessLane
from ..diff.view import Pair
from ..widgets.basic import button
from .base import Dialog, Table
from .differences import DifferencesDialog


class RevisionsDialog(Dialog):
    """`pairs` has an earlier and a later file for each row. They are compared one by one."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        titles: list[str],
        pairs: list[tuple[File | None, File]],
        roots: tuple[str, ...],
    ) -> None:
        super().__init__(parent, title, 1040, 440)
        self.revisions: list[Revision | NoText] = []
        self._pairs, self._roots = pairs, roots
        self._lane = ProcessLane(self, "revisions")
        self.finished.connect(lambda: self._lane.close(1))
        self.table = Table(titles, len(pairs), self._cells)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.differences = button(self.tr("Show the changes"), self._show_differences)
        self.table.doubleClicked.connect(self._show_differences)
        self.table.selectionModel().currentRowChanged.connect(
            lambda at: self.differences.setEnabled(at.isValid() and bool(pairs[at.row()][0]))
        )
        self._compare_next()

    def _cells(self, row: int) -> list[str]:
        raise NotImplementedError

    def _compared(self, row: int) -> None:
        self.table.viewport().update()

    def _counts(self, row: int) -> list[str]:
        """The words added and removed."""
        if row >= len(self.revisions):
            return ["…", "…"]
        if isinstance(found := self.revisions[row], NoText):
            return [self.tr("Not known"), found.status.reason]
        more = self.tr(" or more") * found.is_cut
        return [f"+{found.words_added:,}{more}", f"−{found.words_removed:,}{more}"]

    def _compare_next(self, found: Revision | NoText | None = None) -> None:
        if found is not None:
            self.revisions.append(found)
            self._compared(len(self.revisions) - 1)
        if len(self.revisions) < len(self._pairs):
            earlier, later = self._pairs[len(self.revisions)]
            self._lane.ask(revision_of, (earlier and earlier.path, later.path), self._compare_next)

    def _show_differences(self) -> None:
        earlier, later = self._pairs[self.table.currentIndex().row()]
        if earlier:
            paths, digests = (earlier.path, later.path), (earlier.digest, later.digest)
            pair = Pair(paths, digests, None, False, (), self._roots)
            DifferencesDialog(self, self.tr("The earlier version, and the later"), pair).open()
