"""Every command of the window, and the menus and toolbar that hold them, as data."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from ..widgets.action_set import ActionSet, Key
from .diff_actions import DiffActions


class Actions(ActionSet):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.diff = DiffActions(window)
        new = self.new

        self.add_folder = new(
            "addFolder",
            self.tr("&Add Folder…"),
            Key.Open,
            "add-folder",
            self.tr("Add a folder to the scan"),
        )
        self.remove_folder = new(
            "removeFolder", self.tr("Re&move Folder from the Scan"), "", "remove"
        )
        self.protect_folder = new(
            "protectFolder",
            self.tr("&Protect Folder"),
            "Ctrl+L",
            "lock",
            self.tr("Compare this folder's files, but never let them be marked"),
        )
        self.protect_other = new("protectOther", self.tr("Protect a S&ubfolder…"))
        self.scan = new(
            "scan", self.tr("&Scan"), "F5", "scan", self.tr("Look at the folders again")
        )
        self.stop = new("stop", self.tr("S&top"), "Ctrl+.", "stop")
        self.watch = new(
            "watch",
            self.tr("&Watch"),
            "",
            "watch",
            self.tr("Keep the results up to date as files change"),
        )
        self.export = new(
            "export",
            self.tr("&Export CSV…"),
            "Ctrl+E",
            "export",
            self.tr("Save the groups that are shown, for a spreadsheet"),
        )
        self.settings = new("settings", self.tr("Settin&gs…"), "Ctrl+,", "settings")
        self.quit = new("quit", self.tr("&Quit"), "Ctrl+Q")

        tip = self.tr("Mark the spare files: those that a kept copy provably equals")
        self.mark = new("mark", self.tr("Mark"), "", "mark", tip)
        self.mark_spare = new("markSpare", self.tr("Mark S&pare Copies"), "Ctrl+M")
        self.toggle_mark = new("toggleMark", self.tr("Mark or Unmark &Selected\tSpace"))
        self.mark_identical = new("markIdentical", self.tr("Mark &Identical Copies"))
        self.mark_older = new("markOlder", self.tr("Mark &Older Versions…"), "Ctrl+Shift+O")
        self.keep = new("keepThis", self.tr("&Keep This One"), "Ctrl+Shift+Space")
        self.versions = new("versions", self.tr("&Version History…"), "Ctrl+Shift+V")
        self.unmark = new("unmarkAll", self.tr("U&nmark All"), "Ctrl+Shift+M")
        self.dismiss = new("notDuplicates", self.tr("Not &Duplicates"), "Ctrl+D")
        self.decisions = new("decisions", self.tr("&Review “Not Duplicates”…"))
        self.trash = new(
            "trash",
            self.tr("Move to Tr&ash…"),
            Key.Delete,
            "trash",
            self.tr("Review the marked files, then move them to the trash"),
        )
        self.move = new("move", self.tr("Move to a &Folder…"))
        tip = self.tr("Bring into one folder what only the others have")
        self.merge = new("merge", self.tr("Mer&ge Folders…"), "Ctrl+Shift+G", tip=tip)
        self.tabs = [
            new("filesTab", self.tr("F&iles"), "Ctrl+1"),
            new("foldersTab", self.tr("F&olders"), "Ctrl+2"),
            new("onlyHereTab", self.tr("Only &Here"), "Ctrl+3"),
        ]
        self.undo = new("undo", self.tr("&Undo"), Key.Undo, "undo")
        self.history = new("history", self.tr("&History of Clean-ups…"), "Ctrl+Shift+H")

        self.open = new("open", self.tr("&Open"), "Ctrl+Return")
        self.show_in_folder = new(
            "showInFolder", self.tr("Show in File &Manager"), "Ctrl+Shift+Return"
        )
        self.copy_path = new("copyPath", self.tr("&Copy Path"), "Ctrl+Shift+C")
        self.filter = new("filter", self.tr("Fi&lter by Name"), "Ctrl+K")
        self.clear_filters = new("clearFilters", self.tr("Cl&ear Filters"), "Ctrl+Shift+K")
        self.next_group = new("nextGroup", self.tr("Next &Group"), "Ctrl+]")
        self.previous_group = new("previousGroup", self.tr("Previous G&roup"), "Ctrl+[")
        self.expand = new("expandAll", self.tr("E&xpand All"))
        self.collapse = new("collapseAll", self.tr("Collapse &All"))
        self.skipped = new("skipped", self.tr("Files Not Compared as &Text…"))

        self.why = new("why", self.tr("&Why Do These Match?"), "Ctrl+I", "why")
        self.about = new("about", self.tr("&About dupfinder"))

        for action in (self.watch, self.protect_folder):
            action.setCheckable(True)
        self.recent = QMenu(self.tr("Recent &Folders"), window)
        self.mark_menu = self._menu("", self._marking())
        deciding = self.keep, self.toggle_mark, self.mark_older, self.dismiss
        self.file_menu = self._menu(
            "", [*deciding, None, *self._on_a_file(), None, self.versions, self.why]
        )

    def fill_menu_bar(self) -> None:
        folders = self.add_folder, self.recent.menuAction(), self.remove_folder
        protection = self.protect_folder, self.protect_other
        running = self.scan, self.stop, self.watch
        removal = self.trash, self.move, self.merge, self.history
        tree = self.next_group, self.previous_group, self.expand, self.collapse
        menus: dict[str, list[QAction | None]] = {
            self.tr("&File"): [
                *(*folders, *protection, None, *running, None, *self._on_a_file(), None),
                *(self.export, self.settings, None, self.quit),
            ],
            self.tr("&Edit"): [
                self.undo,
                None,
                *self._marking(),
                None,
                self.dismiss,
                self.decisions,
                None,
                *removal,
            ],
            self.tr("&View"): [
                *self.tabs,
                None,
                self.filter,
                self.clear_filters,
                None,
                *tree,
                None,
                *self.diff.all,
                None,
                self.versions,
                self.skipped,
            ],
            self.tr("&Help"): [self.why, self.about],
        }
        for title, entries in menus.items():
            self._window.menuBar().addMenu(self._menu(title, entries))

    def make_toolbar(self) -> QToolBar:
        bar = self._window.addToolBar(self.tr("Toolbar"))
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for action in (
            self.add_folder,
            self.scan,
            self.watch,
            None,
            self.mark,
            self.trash,
            self.undo,
        ):
            bar.addAction(action) if action else bar.addSeparator()
        bar.addSeparator()
        bar.addActions([self.export, self.settings])
        marking = bar.widgetForAction(self.mark)
        assert isinstance(marking, QToolButton)
        marking.setMenu(self.mark_menu)
        marking.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        return bar

    def _marking(self) -> list[QAction | None]:
        rules = self.mark_spare, self.mark_identical, self.mark_older
        return [*rules, None, self.keep, self.toggle_mark, self.unmark]

    def _on_a_file(self) -> list[QAction]:
        return [self.open, self.show_in_folder, self.copy_path]

    def _menu(self, title: str, entries: list[QAction | None]) -> QMenu:
        menu = QMenu(title, self._window)
        for action in entries:
            menu.addAction(action) if action else menu.addSeparator()
        return menu
