"""The Folders view: which are copies of which, and the selected two side by side."""

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QSplitter, QTreeView, QWidget

from ...engine import FolderLine, FolderRelation, Step
from ..app.folders import Folders
from ..app.reviewer import Reviewer
from ..dialogs.failures import FailuresDialog
from ..widgets.basic import button, column, row
from ..widgets.elide import ElidedLabel
from ..widgets.labels import counted, folders_text, name_of
from .folder_model import FolderColumn, FolderModel
from .two_trees import TwoTrees

_WIDTHS = {FolderColumn.RELATION: 12, FolderColumn.FILES: 18, FolderColumn.SAVING: 11}


class _Tree(QTreeView):
    space_pressed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.modifiers():
            self.space_pressed.emit()
        else:
            super().keyPressEvent(event)


class FoldersTab(QWidget):
    picked = Signal()
    said = Signal(str)

    def __init__(self, folders: Folders, reviewer: Reviewer, merge: QAction) -> None:
        super().__init__()
        self._folders, self._reviewer = folders, reviewer
        self.model, self.tree, self.sides = FolderModel(self), _Tree(), TwoTrees()
        self.summary, self.notes = ElidedLabel("muted"), button("", self._list_notes, "link")
        tree = self.tree
        tree.setObjectName("foldersTree")
        tree.setAccessibleName(self.tr("Folders that match"))
        tree.setProperty("role", "lines")
        tree.setModel(self.model)
        tree.setRootIsDecorated(False)
        tree.setUniformRowHeights(True)
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at, width in _WIDTHS.items():
            tree.header().setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            tree.setColumnWidth(at, width * self.fontMetrics().averageCharWidth())

        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        for part in (tree, self.sides):
            splitter.addWidget(part)
        splitter.setSizes([250, 300])
        top = row(
            self.summary, self.notes, button(self.tr("Merge…"), merge.trigger), margins=(8, 6)
        )
        top.setStretch(0, 1)
        layout = column(top, splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        folders.changed.connect(self._follow)
        folders.stepped.connect(self._show_step)
        self.model.ticked.connect(lambda line, is_ticked: self._mark([line], is_ticked))
        tree.space_pressed.connect(self.toggle_marks)
        tree.selectionModel().selectionChanged.connect(self._compare)
        self._follow()

    def selected(self) -> list[FolderLine]:
        return list(map(self.model.line, self._selected_rows()))

    def current(self) -> FolderLine | None:
        at = self.tree.currentIndex()
        return self.model.line(at.row()) if at.isValid() else None

    def toggle_marks(self) -> None:
        lines = self.selected()
        self._mark(
            lines,
            any(not line.is_marked for line in lines if line.can_be_marked)
            or not any(line.is_marked for line in lines),
        )

    def mark_spare(self) -> None:
        def report(count: int) -> None:
            text = self.tr("Marked {}. Nothing is moved until you confirm it.")
            self.said.emit(
                text.format(folders_text(count)) if count else self.tr("No other folder is spare.")
            )

        if view := self.model.view:
            self._reviewer.mark_folders(view, (line for line in view if line.is_spare), report)

    def keep_this_one(self) -> None:
        """Of two that are the same, mark the other."""
        if view := self.model.view:
            same = [
                at
                for at in self._selected_rows()
                if self.model.line(at).match.relation == FolderRelation.SAME
            ]
            self._mark([view.line(at, turned=True) for at in same], True)
            if not same:
                self.said.emit(self.tr("Only of two that are the same can either one be kept."))

    def showEvent(self, event: object) -> None:
        self._compare()

    def _mark(self, lines: list[FolderLine], is_marked: bool) -> None:
        if not is_marked:
            self._reviewer.unmark_folders([line.match.folder for line in lines])
        elif self.model.view and any(line.can_be_marked for line in lines):
            self._reviewer.mark_folders(self.model.view, lines)
        elif lines:
            text = self.tr("{} cannot be marked. {}.")
            self.said.emit(text.format(name_of(lines[0].match.folder), lines[0].advice))

    def _selected_rows(self) -> list[int]:
        spans = self.tree.selectionModel().selection().toList()
        return sorted({at for span in spans for at in range(span.top(), span.bottom() + 1)})

    def _follow(self) -> None:
        view, current = self._folders.view, self.current()
        place, top = max(self.tree.currentIndex().row(), 0), self.tree.verticalScrollBar().value()
        self.model.show(view)
        if view:
            found = view.row_of(current.match.folder) if current else None
            at = min(place, len(view) - 1) if found is None else found
            flags = QItemSelectionModel.SelectionFlag
            self.tree.selectionModel().setCurrentIndex(
                self.model.reach(at), flags.ClearAndSelect | flags.Rows
            )
            self.tree.doItemsLayout()
            self.tree.verticalScrollBar().setValue(top + at - place)
        if view is None:
            self.summary.setText(self.tr("Comparing folders…"))
        elif len(view):
            text = counted(len(view), self.tr("{} match"), self.tr("{} matches"))
            self.summary.setText(
                self.tr("{}, by the bytes of their files, whatever their names").format(text)
            )
        else:
            self.summary.setText(self.tr("No folder or archive has half of its files in another."))
        notes = 0 if view is None else len(view.notes)
        text = counted(notes, self.tr("{} archive"), self.tr("{} archives"))
        self.notes.setText(self.tr("{} not compared in full").format(text))
        self.notes.setVisible(bool(notes))
        self._compare()

    def _show_step(self, step: Step) -> None:
        self.summary.setText(self.tr("{}: {:,} of {:,}").format(step.stage, step.done, step.total))

    def _compare(self) -> None:
        line = self.current() if self.isVisible() else None
        self.sides.compare(self.model.view, line.match if line else None)
        self.picked.emit()

    def _list_notes(self) -> None:
        if (view := self.model.view) is not None:
            FailuresDialog(self, self.tr("Archives not compared in full"), view.notes).open()
