"""Driving the window as a user would."""

import os

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QSlider, QTreeView

from dupfinder.gui.window import MainWindow


class Driver:
    """Files go by their paths below the root."""

    def __init__(self, qtbot, root, folders):
        self.qtbot, self.root, self.window = qtbot, root, MainWindow()
        self.window.resize(1280, 720)
        self.window.show()
        self.window.start(tuple(map(str, folders)))
        self.tree = self.window.findChild(QTreeView, "groupTree")
        self.slider = self.window.findChild(QSlider, "thresholdSlider")
        self.panes = [self.window.findChild(QPlainTextEdit, n) for n in ("leftPane", "rightPane")]

    def close(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            self.window = None

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        """Wait for the scan, and for all that was asked of the review's thread."""
        window = self.window
        for lane in (window.reviewer.lane, window.matches.lane, window.undoer.lane) * 2:
            self.until(
                lambda: not (window.scanner.busy or window.cleaner.busy or window.undoer.busy)
            )
            done = []
            lane.submit(list, done.append)
            self.until(done.__len__)
        return self

    def action(self, name):
        return self.window.findChild(QAction, f"{name}Action")

    def do(self, name):
        assert self.action(name).isEnabled(), name
        self.action(name).trigger()
        return self.settle()

    def dialog(self, kind=QDialog):
        def shown():
            return [one for one in self.window.findChildren(kind) if one.isVisible()]

        self.until(shown)
        return shown()[-1]

    def name(self, path):
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def shown(self):
        """The names in each group, as the model gives them."""
        model = self.tree.model()
        groups = [model.index(row, 0) for row in range(model.rowCount())]
        for group in groups:
            model.fetchMore(group)
        return [[model.index(at, 0, g).data() for at in range(model.rowCount(g))] for g in groups]

    def index(self, name):
        return self.tree.model().index_of(self.window.reviewer.view.row_of(str(self.root / name)))

    def click(self, name, modifier=Qt.KeyboardModifier.NoModifier, x=150):
        self.tree.scrollTo(self.index(name))
        at = QPoint(x, self.tree.visualRect(self.index(name)).center().y())
        self.qtbot.mouseClick(self.tree.viewport(), Qt.MouseButton.LeftButton, modifier, at)

    def tick(self, name):
        self.click(name, x=32)
        return self.settle()

    def marked(self):
        view = self.window.reviewer.view
        return [self.name(view.snapshot.files.paths[at]) for at in view.marked.nonzero()[0]]

    def current(self):
        return self.name(self.tree.current_path())

    def height_of_current(self):
        return self.tree.visualRect(self.tree.currentIndex()).top()

    def diff_shows(self, left, right):
        """Wait until the panes hold these phrases."""
        self.until(
            lambda: (
                left in self.panes[0].toPlainText()
                and right in self.panes[1].toPlainText()
                and not self.window.diff.panes.is_loading
            )
        )

    def highlighted(self, side):
        return [mark.cursor.selectedText() for mark in self.panes[side].extraSelections()]


def cells(table):
    return [table.rows.cells(row) for row in range(table.rows.count)]
