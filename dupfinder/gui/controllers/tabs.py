"""The three views, and what the commands that they share mean in each."""

import os
from functools import partial
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from ...engine import Match, View, Writer, write_folders, write_report, write_unique
from ..results.folders_tab import FoldersTab
from ..results.only_here_tab import OnlyHereTab
from ..results.tree import GroupTree
from ..widgets.labels import files_text, folders_text
from .marker import Marker

_OFFERED = 50  # rows that are searched for more folders to merge


class Tabs(QTabWidget):
    picked = Signal()

    def __init__(
        self,
        files: QWidget,
        tree: GroupTree,
        marker: Marker,
        folders: FoldersTab,
        only_here: OnlyHereTab,
    ) -> None:
        super().__init__(documentMode=True)
        self.setObjectName("viewTabs")
        self.tabBar().setAccessibleName(self.tr("Views"))
        self.tabBar().setDrawBase(False)
        self._tree, self._marker, self.folders, self.only_here = tree, marker, folders, only_here
        self.addTab(files, self.tr("Files"))
        self.addTab(folders, self.tr("Folders"))
        self.addTab(only_here, self.tr("Only Here"))
        self.currentChanged.connect(self.picked)
        folders.picked.connect(self.picked)

    @property
    def shows_files(self) -> bool:
        return self.currentIndex() == 0

    @property
    def shows_folders(self) -> bool:
        return self.currentWidget() is self.folders

    def go_to(self, tab: int) -> None:
        self.setCurrentIndex(tab)
        (self._tree, self.folders.tree, self.only_here.tree)[tab].setFocus()

    def mark_spare(self) -> None:
        self.folders.mark_spare() if self.shows_folders else self._marker.mark_spare(
            Match.SAME_TEXT
        )

    def toggle_marks(self) -> None:
        (self.folders if self.shows_folders else self._tree).toggle_marks()

    def keep(self) -> None:
        self.folders.keep_this_one() if self.shows_folders else self._marker.keep()

    def current_path(self) -> str | None:
        if self.shows_files:
            return self._tree.current_path()
        line = self.folders.current() if self.shows_folders else None
        return line.match.folder if line else None

    def to_merge(self, chosen: tuple[str, ...]) -> tuple[list[str], set[str]]:
        """The folders to offer, the likeliest to keep first, and those of them to leave unticked.

        They are the selected pairs and the folders that match those, or else the chosen folders.
        """
        lines = self.folders.selected() if self.shows_folders or len(chosen) == 1 else []
        picked = [*(line.match.other for line in lines), *(line.match.folder for line in lines)]
        picked = list(dict.fromkeys(filter(os.path.isdir, picked)))
        if {*picked} <= {*chosen}:
            return list(dict.fromkeys([*picked, *chosen])), set()
        pairs = (
            {line.match.folder, line.match.other}
            for line in islice(self.folders.model.view or (), _OFFERED)
        )
        more = {
            path for pair in pairs if pair & {*picked} for path in pair if os.path.isdir(path)
        } - {*picked}
        return [*picked, *sorted(more)], more

    def report(self, view: View, separator: str) -> tuple[Writer, str]:
        """What writes the report of the view that is shown, and what that holds, in words."""
        if self.shows_files:
            marked = view.marked.copy()
            return lambda out: write_report(out, view.reported(), marked, separator), files_text(
                view.row_count
            )
        if self.shows_folders:
            lines = self.folders.model.view or ()
            matches = (line.match for line in lines)
            return partial(write_folders, matches=matches, separator=separator), folders_text(
                len(lines)
            )
        files = self.only_here.files
        return partial(write_unique, files=files, separator=separator), files_text(len(files))
