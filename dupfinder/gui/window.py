"""The main window: puts the parts together."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from ..engine import Match, Preferences, Step, printable
from .app import desktop
from .app.actions import Actions
from .app.config import Config
from .app.folders import Folders
from .app.reviewer import Reviewer
from .app.scanner import Scanner
from .app.situation import Situation
from .controllers.cleaner import Cleaner
from .controllers.commands import Commands
from .controllers.marker import Marker
from .controllers.notifier import Notifier
from .controllers.tabs import Tabs
from .controllers.undoer import Undoer
from .diff.view import DiffView, Pair
from .results.folder_list import FolderList
from .results.folders_tab import FoldersTab
from .results.notice import Notice
from .results.only_here_tab import OnlyHereTab
from .results.sidebar import Sidebar
from .results.status_bar import StatusBar
from .results.threshold_bar import ThresholdBar
from .results.tree import GroupTree
from .widgets import theme
from .widgets.activity import ActivityStrip
from .widgets.basic import STRETCH, column, holding, row
from .widgets.labels import literal
from .widgets.welcome import Welcome

_FIRST_SIZE = QSize(1280, 820)
_FRAME = QMargins(4, 40, 4, 8)  # room for the title bar, whose size is not known before it shows


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.config = config = Config(self)
        theme.apply(config.now.theme)
        self.scanner, self.reviewer = scanner, reviewer = Scanner(config), Reviewer(config)
        self.acts = acts = Actions(self)
        self.cleaner = Cleaner(self, scanner, reviewer)
        self.notifier = Notifier(self, config, reviewer)

        self.tree, self.diff = GroupTree(reviewer), DiffView(acts.diff, acts.why)
        self.folders = FolderList(config, scanner, reviewer)
        self.sidebar = Sidebar(config, reviewer, self.folders, acts)
        self.threshold, self.notice = ThresholdBar(config, reviewer), Notice(config, acts)
        self.scan_strip, self.messages = ActivityStrip(), ActivityStrip()
        self.marker, self.matches = (
            Marker(self, reviewer, self.tree, self.messages),
            Folders(reviewer),
        )
        self._review = _splitter(Qt.Orientation.Vertical, {self.tree: 270, self.diff: 290})
        self._results = _stack(self.notice, self._review)
        files = column(self.threshold, self._results, spacing=0)
        files.setStretchFactor(self._results, 1)
        others = FoldersTab(self.matches, reviewer, acts.merge), OnlyHereTab(reviewer)
        self.tabs = Tabs(holding(files), self.tree, self.marker, *others)
        self.commands = Commands(self, config, reviewer, self.tree, self.tabs, self.messages)
        self.undoer = Undoer(acts.undo, reviewer, self.cleaner, self.messages)
        self.welcome = Welcome(self.commands.choose_folder)
        self.filter = QLineEdit(placeholderText=self.tr("Filter by name or folder"))
        self.status = StatusBar(scanner, reviewer, acts)
        self._lay_out()
        self._connect_actions()
        self._connect_parts()
        self._follow_config(config.now)

    def start(self, folders: tuple[str, ...] = ()) -> None:
        """Scan these folders, or else the last ones."""
        if self.config.problem:
            self.commands.show_error(self.config.problem)
        if folders and folders != self.config.now.folders:
            self.config.use_folders(folders)
        else:
            self.scanner.scan()

    def take_over(self, folders: tuple[str, ...]) -> None:
        """From a later launch."""
        self._come_forward()
        if folders:
            self.commands.add_folders(folders)

    def _lay_out(self) -> None:
        self.setWindowTitle("dupfinder")
        self.setWindowIcon(theme.application_icon())
        self.setAcceptDrops(True)
        self.setStatusBar(self.status)
        self.acts.fill_menu_bar()
        self.filter.setAccessibleName(self.filter.placeholderText())
        self.filter.setClearButtonEnabled(True)
        self.filter.setFixedWidth(30 * self.fontMetrics().averageCharWidth())
        self.acts.make_toolbar().addWidget(holding(row(STRETCH, self.filter)))

        strips = self.scan_strip, self.cleaner.strip, self.messages
        main = column(self.tabs, *strips, spacing=0)
        main.setStretchFactor(self.tabs, 1)
        self._body = _splitter(Qt.Orientation.Horizontal, {self.sidebar: 210, holding(main): 1000})
        self._body.setStretchFactor(1, 1)
        self._pages = _stack(self.welcome, self._body)
        self.setCentralWidget(self._pages)
        order = self.filter, self.threshold.slider, self.tree, *self.diff.panes.sides
        for first, second in pairwise(order):
            self.setTabOrder(first, second)

        self.resize(self.screen().availableSize().shrunkBy(_FRAME).boundedTo(_FIRST_SIZE))
        saved = {
            name: QByteArray.fromBase64(text.encode()) for name, text in self.config.now.layout
        }
        self.restoreGeometry(saved.get("window", QByteArray()))
        for name, part in self._remembered().items():
            if name in saved:
                part.restoreState(saved[name])
        self.tree.place_advice()

    def _remembered(self) -> dict[str, QSplitter | QHeaderView]:
        return {"sidebar": self._body, "diff": self._review, "columns": self.tree.header()}

    def _connect_actions(self) -> None:
        acts, commands, tree, tabs = self.acts, self.commands, self.tree, self.tabs
        handlers: dict[QAction, Callable[[], object]] = {
            acts.add_folder: commands.choose_folder,
            acts.remove_folder: self.folders.remove_current,
            acts.protect_folder: self.folders.toggle_protection,
            acts.protect_other: commands.protect_other,
            acts.scan: self.scanner.scan,
            acts.stop: self.scanner.stop,
            acts.export: commands.export,
            acts.settings: commands.settings,
            acts.quit: self.close,
            acts.toggle_mark: tabs.toggle_marks,
            acts.mark_identical: partial(self.marker.mark_spare, Match.IDENTICAL),
            acts.mark: tabs.mark_spare,
            acts.mark_spare: tabs.mark_spare,
            acts.mark_older: self.marker.mark_older,
            acts.keep: tabs.keep,
            acts.versions: self.marker.show_versions,
            acts.unmark: self.reviewer.unmark_all,
            acts.dismiss: commands.set_apart,
            acts.decisions: commands.review_decisions,
            acts.trash: self.cleaner.to_trash,
            acts.move: self.cleaner.to_folder,
            acts.merge: self._merge,
            **{action: partial(tabs.go_to, at) for at, action in enumerate(acts.tabs)},
            acts.undo: self.undoer.undo,
            acts.history: self.cleaner.show_history,
            acts.open: commands.open_file,
            acts.show_in_folder: commands.show_in_folder,
            acts.copy_path: commands.copy_path,
            acts.filter: self.filter.setFocus,
            acts.clear_filters: self.sidebar.clear_filters,
            acts.next_group: partial(tree.step_group, 1),
            acts.previous_group: partial(tree.step_group, -1),
            acts.expand: partial(tree.open_all, True),
            acts.collapse: partial(tree.open_all, False),
            acts.skipped: commands.skipped,
            acts.why: commands.why,
            acts.about: commands.about,
        }
        for action, handler in handlers.items():
            action.triggered.connect(lambda _=False, handler=handler: handler())
        acts.clear_filters.triggered.connect(self.filter.clear)
        acts.watch.toggled.connect(lambda on: self.config.change(watch=on))
        acts.recent.aboutToShow.connect(self._list_recent)

    def _connect_parts(self) -> None:
        scanner, reviewer, tree = self.scanner, self.reviewer, self.tree
        for part in (
            self.config,
            scanner,
            reviewer,
            self.matches,
            self.cleaner,
            self.commands,
            self.undoer,
        ):
            part.lane.failed.connect(self.commands.show_error)
        self.config.changed.connect(self._follow_config)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        scanner.found.connect(reviewer.show)
        scanner.stepped.connect(self._show_step)
        scanner.changed.connect(self._follow_scanner)
        for signal in (reviewer.regrouped, reviewer.marks_changed, self.cleaner.changed):
            signal.connect(self._update)
        self.cleaner.changed.connect(lambda: scanner.hold(self.cleaner.busy))
        self.undoer.changed.connect(self._update)
        self.cleaner.changed.connect(self.messages.hide)
        reviewer.edited.connect(self.cleaner.forget_offer)
        self.folders.currentRowChanged.connect(self._update)
        self.filter.textChanged.connect(lambda text: reviewer.arrange(text=text.strip()))
        self.filter.returnPressed.connect(tree.setFocus)
        self.notifier.clicked.connect(self._come_forward)
        self.tabs.picked.connect(self._update)
        self.tabs.folders.said.connect(self.messages.say)
        tree.picked.connect(self._compare)
        tree.activated.connect(
            lambda at: self.commands.open_file() if at.parent().isValid() else None
        )
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(
            lambda at: self.acts.file_menu.popup(tree.viewport().mapToGlobal(at))
        )

    def _follow_config(self, before: Preferences) -> None:
        if before.theme != self.config.now.theme:
            self._restyle()
        self.acts.watch.setChecked(self.config.now.watch)
        self._update()

    def _restyle(self) -> None:
        theme.apply(self.config.now.theme)
        self.acts.restyle()
        self.folders.refresh()
        self.diff.restyle()

    def _follow_scanner(self) -> None:
        if self.scanner.busy:
            self.scan_strip.begin(self.scanner.stop)
            self.diff.warm_up()
        else:
            self.scan_strip.hide()
        self._update()

    def _show_step(self, step: Step) -> None:
        if self.scanner.busy:
            self.scan_strip.step(step)

    def _compare(self) -> None:
        view, pair = self.reviewer.view, self.tree.pair()
        if view and pair:
            left, right = map(view.snapshot.file, pair)
            relation = view.snapshot.relation(*pair)
            match, differs = (relation.match, relation.differs) if relation else (None, ())
            is_same = bool(relation and relation.are_the_same)
            paths, digests = (left.path, right.path), (left.digest, right.digest)
            self.diff.compare(Pair(paths, digests, match, is_same, differs, view.snapshot.roots))
        else:
            self.diff.compare(None)
        self._update()

    def _update(self) -> None:
        acts, now, view = self.acts, self.config.now, self.reviewer.view
        scanning = self.scanner.busy or (self.reviewer.is_behind and not view)
        idle = not self.cleaner.busy
        grouped = bool(view and len(view.groups))
        Situation(
            view=view,
            has_folders=bool(now.folders),
            is_scanning=scanning,
            can_stop=self.scanner.busy,
            is_idle=idle,
            can_undo=bool(self.undoer.last) and not self.undoer.busy,
            shows_groups=grouped and self.tabs.shows_files,
            shows_folders=self.tabs.shows_folders and bool(self.matches.view),
            has_selection=self.tree.selectionModel().hasSelection(),
            has_file_selected=self.tree.has_file_selected(),
        ).enable(acts)
        acts.protect_folder.setChecked(self.folders.current in now.protected)
        self.filter.setEnabled(bool(now.folders))
        self._pages.setCurrentWidget(self._body if now.folders else self.welcome)
        for part in (self._review, self.tabs.folders):
            part.setEnabled(idle)
        if not grouped:
            self.notice.describe(view, scanning)
        elif (
            self._results.currentWidget() is self.notice
            and self.tabs.shows_files
            and not self._is_steering()
        ):
            self.tree.setFocus()
        self._results.setCurrentWidget(self._review if grouped else self.notice)

    def _is_steering(self) -> bool:
        """Whether the user is at a control that made the groups appear, and should stay there."""
        focus = self.focusWidget()
        return self.reviewer.arrangement.filters or focus is self.threshold.slider

    def _merge(self) -> None:
        now = self.config.now
        self.cleaner.merge(*self.tabs.to_merge(now.folders), now.protected)

    def _list_recent(self) -> None:
        self.acts.recent.clear()
        for folder in self.config.now.recent:
            action = self.acts.recent.addAction(literal(printable(folder)))
            action.triggered.connect(lambda _=False, at=folder: self.commands.add_folders([at]))

    def _come_forward(self, path: str = "") -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        if path:
            self.tabs.go_to(0)
        self.tree.reveal(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(desktop.dropped_folders(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        # Never a move, after which the file manager would delete the folder.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.commands.add_folders(desktop.dropped_folders(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.close()
        states = {name: part.saveState() for name, part in self._remembered().items()}
        states["window"] = self.saveGeometry()
        layout = tuple((name, state.toBase64().toStdString()) for name, state in states.items())
        self.config.change(layout=layout)
        self.hide()
        for part in (self.scanner, self.matches, self.cleaner, self.notifier, self.config):
            part.close()
        for lane in (
            self.diff.lane,
            self.undoer.lane,
            self.tabs.folders.sides.lane,
            self.tabs.only_here.lane,
        ):
            lane.close(1)
        for lane in (self.reviewer.lane, self.commands.lane):
            lane.close(30)


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in sizes:
        splitter.addWidget(part)
    splitter.setSizes(list(sizes.values()))
    return splitter


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack
