"""The files that the user has called "not duplicates", and taking that back."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtWidgets import QWidget

from ...engine import Decision, local_time
from ..widgets.basic import button, label
from ..widgets.labels import name_of
from .base import Dialog, Table

_NAMED = 20


class DecisionsDialog(Dialog):
    def __init__(
        self, parent: QWidget, decisions: list[Decision], reconsider: Callable[[list[int]], object]
    ) -> None:
        super().__init__(parent, self.tr("Not duplicates"), 760, 420)
        self._decisions, self._reconsider = decisions, reconsider
        titles = [self.tr("Files"), self.tr("Not duplicates of"), self.tr("Decided")]
        self.table = Table(titles, len(decisions), self._cells)
        self.table.fix_widths({2: 14})
        self.restore = button(self.tr("Show as duplicates again"), self._restore)
        text = self.tr(
            "These files stay apart even if they are moved, renamed or edited, "
            "and no bulk command marks them."
        )
        self.fill(label(text, "muted", wrap=True), self.table, left=(self.restore,))
        self._reload()

    def _cells(self, row: int) -> list[str]:
        decision = self._decisions[row]
        apart, rest = (
            ", ".join(
                islice((name_of(f.path) for f in decision.files if f.is_apart == is_apart), _NAMED)
            )
            for is_apart in (True, False)
        )
        return [apart, rest or self.tr("Each other"), local_time(decision.time).date().isoformat()]

    def _restore(self) -> None:
        ids = [self._decisions[at.row()].id for at in self.table.selectionModel().selectedRows()]
        self._reconsider(ids)
        self._decisions = [decision for decision in self._decisions if decision.id not in ids]
        self._reload()

    def _reload(self) -> None:
        self.table.reload(len(self._decisions))
        self.table.selectRow(0)
        self.restore.setEnabled(bool(self._decisions))
