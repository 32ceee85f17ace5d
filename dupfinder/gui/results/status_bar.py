"""The totals: files, groups, marks, and whether the folders are watched."""

from PySide6.QtWidgets import QStatusBar

from ...engine import FolderState, size_text
from ..app.actions import Actions
from ..app.reviewer import Reviewer
from ..app.scanner import Scanner
from ..widgets.basic import button, label
from ..widgets.elide import ElidedLabel
from ..widgets.labels import counted, files_text


class StatusBar(QStatusBar):
    def __init__(self, scanner: Scanner, reviewer: Reviewer, actions: Actions) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._scanner, self._reviewer = scanner, reviewer
        self.files = button("", actions.skipped.trigger, "link")
        self.files.setToolTip(self.tr("List the files that were not compared as text, by reason"))
        self.groups, self.marks, self.watching = label(), label(), label(role="muted")
        self.addWidget(self.files)
        self.addWidget(ElidedLabel(), 1)
        for total in (self.groups, self.marks, self.watching):
            self.addPermanentWidget(total)
        for signal in (scanner.changed, reviewer.regrouped, reviewer.marks_changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        states = set(self._scanner.states.values())
        self.watching.setText(
            self.tr("A folder is offline")
            if FolderState.OFFLINE in states
            else self.tr("Polling")
            if FolderState.POLLING in states
            else self.tr("Watching")
            if states
            else self.tr("Not watching")
        )
        view = self._reviewer.view
        for total in (self.files, self.groups, self.marks, self.watching):
            total.setVisible(view is not None)
        if not view:
            return
        totals = view.snapshot.totals
        self.files.setText(
            self.tr("{}: {:,} compared as text, {:,} by bytes only, {:,} skipped").format(
                files_text(sum(totals)), *totals
            )
        )
        groups = counted(len(view.unfiltered), self.tr("{} group"), self.tr("{} groups"))
        if len(view.groups) != len(view.unfiltered):
            groups = self.tr("{:,} of {}").format(len(view.groups), groups)
        self.groups.setText(groups)
        marked = view.mark_totals()
        marks = self.tr("{:,} marked, {}").format(marked.files, size_text(marked.size))
        if marked.others:
            marks = self.tr("{} ({:,} more hidden or filtered out)").format(marks, marked.others)
        self.marks.setText(marks if view.has_marks else self.tr("Nothing marked"))
