"""What the window's actions do, where that is more than calling one part."""

import os
from collections.abc import Iterable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from ... import __version__
from ...engine import (
    SEPARATORS,
    DupfinderError,
    printable,
    resolve_folders,
    save_report,
)
from ..app import desktop
from ..app.config import Config
from ..app.lanes import Lane
from ..app.reviewer import Reviewer
from ..dialogs.decisions import DecisionsDialog
from ..dialogs.message import show_message
from ..dialogs.settings import SettingsDialog
from ..dialogs.skipped import SkippedDialog
from ..dialogs.why import WhyDialog
from ..results.tree import GroupTree
from ..widgets.activity import ActivityStrip
from ..widgets.labels import files_text, name_of
from .tabs import Tabs


class Commands(QObject):
    def __init__(
        self,
        window: QWidget,
        config: Config,
        reviewer: Reviewer,
        tree: GroupTree,
        tabs: Tabs,
        strip: ActivityStrip,
    ) -> None:
        super().__init__(window)
        self.lane = Lane(self, "export")
        self._window, self._config, self._reviewer = window, config, reviewer
        self._tree, self._tabs, self._strip = tree, tabs, strip

    def show_error(self, error: DupfinderError) -> None:
        text = printable(str(error))
        # A store that cannot be used fails in every part that asks it.
        if not any(box.isVisible() for box in self._window.findChildren(QMessageBox, text)):
            show_message(self._window, self.tr("That did not work"), text).setObjectName(text)

    def choose_folder(self) -> None:
        if folder := desktop.choose_folder(self._window, self.tr("Choose a folder to scan")):
            self.add_folders([folder])

    def add_folders(self, folders: Iterable[str]) -> None:
        try:
            self._config.use_folders((*self._config.now.folders, *resolve_folders(folders)))
        except DupfinderError as error:
            self.show_error(error)

    def protect_other(self) -> None:
        if folder := desktop.choose_folder(self._window, self.tr("Choose a folder to protect")):
            self._config.change(protected=tuple(sorted({*self._config.now.protected, folder})))

    def set_apart(self) -> None:
        view, rows = self._reviewer.view, self._tree.rows_picked()
        if view and len(rows):
            self._reviewer.set_apart(rows)
            names = files_text(len(rows)) if len(rows) > 1 else name_of(view.path(rows[0]))
            text = self.tr("Set apart as not duplicates: {}.").format(names)
            self._strip.say(text, self.tr("Review…"), self.review_decisions)

    def review_decisions(self) -> None:
        self._reviewer.ask(
            lambda review: review.decisions,
            lambda found: DecisionsDialog(self._window, found, self._reviewer.reconsider).open(),
        )

    def open_file(self) -> None:
        if (path := self._tabs.current_path()) and not desktop.open_path(path):
            self._strip.say(self.tr("No program was found to open {}.").format(name_of(path)))

    def show_in_folder(self) -> None:
        if (path := self._tabs.current_path()) and not desktop.show_in_folder(path):
            self._strip.say(self.tr("No file manager was found."))

    def copy_path(self) -> None:
        if view := self._reviewer.view:
            rows = self._tree.selected_rows().tolist() if self._tabs.shows_files else []
            paths = [view.path(row) for row in rows] or [self._tabs.current_path() or ""]
            QApplication.clipboard().setText("\n".join(map(printable, paths)))

    def export(self) -> None:
        names = (
            self.tr("CSV with commas (*.csv)"),
            self.tr("CSV with semicolons (*.csv)"),
            self.tr("CSV with tabs (*.csv *.tsv)"),
        )
        kinds = dict(zip(SEPARATORS, names, strict=True))
        usual = kinds.get(self._config.now.separator, names[0])
        path, kind = QFileDialog.getSaveFileName(
            self._window, self.tr("Export CSV"), "duplicates.csv", ";;".join(names), usual
        )
        if not path or not (view := self._reviewer.view):
            return
        # The dialog has asked about overwriting only for the name as it was typed.
        if not os.path.splitext(path)[1] and not any(map(os.path.lexists, (path, f"{path}.csv"))):
            path += ".csv"
        separator = SEPARATORS[names.index(kind if kind in names else usual)]
        self._config.change(separator=separator)
        write, what = self._tabs.report(view, separator)
        text = self.tr("Exported {} to {}.").format(what, name_of(path))
        self.lane.submit(
            lambda: save_report(path, write),
            lambda _: self._strip.say(text, self.tr("Open"), lambda: desktop.open_path(path)),
        )

    def settings(self) -> None:
        SettingsDialog(self._window, self._config).open()

    def skipped(self) -> None:
        if view := self._reviewer.view:
            SkippedDialog(self._window, view.snapshot, self.edit_exclusions).open()

    def edit_exclusions(self) -> None:
        SettingsDialog(self._window, self._config, at_files=True).open()

    def why(self) -> None:
        if (view := self._reviewer.view) and (pair := self._tree.pair()):
            WhyDialog(self._window, view, *pair).open()

    def about(self) -> None:
        text = self.tr(
            "Finds identical files and near-duplicate documents.\n\n"
            "Free software under the MIT licence. It uses Qt, under the LGPL."
        )
        show_message(self._window, f"dupfinder {__version__}", text, is_problem=False)
