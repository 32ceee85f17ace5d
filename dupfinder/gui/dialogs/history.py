"""Every clean-up, its files and where they went, and putting them back."""

import os
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ...engine import (
    CleanUp,
    Move,
    Whereabouts,
    cleanups,
    files_of,
    local_time,
    printable,
    size_text,
    standing_files,
)
from ..app.lanes import Lane
from ..widgets.basic import button, label
from ..widgets.labels import files_text
from .base import Dialog, Table


class HistoryDialog(Dialog):
    def __init__(
        self, parent: QWidget, undo: Callable[[CleanUp, list[int] | None], object]
    ) -> None:
        super().__init__(parent, self.tr("History of clean-ups"), 1040, 620)
        self.setObjectName("historyDialog")
        self._undo = undo
        self._cleanups: list[CleanUp] = []
        self._standing: dict[CleanUp, int] = {}
        self._files: list[tuple[Move, Whereabouts]] = []
        self.lane = Lane(self, "history")
        self.finished.connect(lambda: self.lane.close(0))

        titles = self.tr("When"), self.tr("Files"), self.tr("Went to"), self.tr("Can be put back")
        self.cleanups = Table([*titles], 0, self._cleanup_cells)
        self.cleanups.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.cleanups.selectionModel().currentRowChanged.connect(self._list_files)
        self.cleanups.fix_widths({0: 20, 1: 24, 3: 20})
        self.files = Table([self.tr("File"), self.tr("Went to"), self.tr("Now")], 0, self._cells)
        self.files.selectionModel().selectionChanged.connect(self._update)
        self.files.fix_widths({2: 28})
        self.put_back_some = button(self.tr("Put back the selected files"), self._put_back_some)
        self.put_back_all = button(self.tr("Put back all"), lambda: self._put_back(None), "primary")
        self._note = label(role="muted", wrap=True)
        close = self.default_button(self.tr("Close"), self.reject)
        self.fill(
            *(self._note, self.cleanups, label(self.tr("Its files"), "heading"), self.files),
            left=(self.put_back_some,),
            right=(close, self.put_back_all),
        )
        self.cleanups.setMaximumHeight(7 * self.cleanups.verticalHeader().defaultSectionSize())
        self._update()
        self.lane.failed.connect(lambda error: self._note.setText(printable(str(error))))
        self.lane.submit(cleanups, self._list)

    def _list(self, found: list[CleanUp]) -> None:
        self._cleanups = found
        self._note.setText(
            self.tr("A file can be put back for as long as it is where it went.")
            if found
            else self.tr("There has been no clean-up yet.")
        )
        self.cleanups.reload(len(found))
        self.cleanups.selectRow(0)
        self._count_next()

    def _count_next(self) -> None:
        """One at a time, so that the files of a selected one need not wait for all."""

        def show(count: int) -> None:
            self._standing[cleanup] = count
            self.cleanups.viewport().update()
            self._update()
            self._count_next()

        if len(self._standing) < len(self._cleanups):
            cleanup = self._cleanups[len(self._standing)]
            self.lane.submit(lambda: standing_files(cleanup), show)

    def _current(self) -> CleanUp:
        return self._cleanups[self.cleanups.currentIndex().row()]

    def _list_files(self) -> None:
        def show(files: list[tuple[Move, Whereabouts]]) -> None:
            if cleanup == self._current():
                self._files = files
                self.files.reload(len(files))
                self._update()

        cleanup = self._current()
        show([])
        self.lane.submit(lambda: list(files_of(cleanup)), show, topic="files")

    def _cleanup_cells(self, row: int) -> list[str]:
        cleanup = self._cleanups[row]
        counts = {None: "…", 0: self.tr("None"), cleanup.files: self.tr("All")}
        standing, folder = self._standing.get(cleanup), printable(cleanup.folder)
        return [
            f"{local_time(cleanup.time):%Y-%m-%d %H:%M}",
            f"{files_text(cleanup.files)}, {size_text(cleanup.size)}",
            self.tr("Merged into {}").format(folder)
            if cleanup.is_merge
            else folder or self.tr("The trash"),
            counts.get(standing) or files_text(standing or 0),
        ]

    def _cells(self, row: int) -> list[str]:
        move, where = self._files[row]
        now = {
            Whereabouts.THERE: self.tr("Can be put back"),
            Whereabouts.OFFLINE: self.tr("Its drive is not connected"),
            Whereabouts.CHANGED: self.tr("Was changed there"),
            Whereabouts.GONE: self.tr("No longer there"),
            Whereabouts.BACK: self.tr("Back in its place"),
        }
        return [printable(move.source), printable(os.path.dirname(move.target)), now[where]]

    def _selected(self) -> list[int]:
        spans = self.files.selectionModel().selection().toList()
        files = (file for span in spans for file in self._files[span.top() : span.bottom() + 1])
        return [move.id for move, where in files if where.stands or where == Whereabouts.CHANGED]

    def _update(self) -> None:
        self.put_back_all.setEnabled(any(where.stands for _, where in self._files))
        self.put_back_some.setEnabled(bool(self._selected()))

    def _put_back_some(self) -> None:
        self._put_back(self._selected())

    def _put_back(self, ids: list[int] | None) -> None:
        self._undo(self._current(), ids)
        self.accept()
