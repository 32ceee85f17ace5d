"""Starts the app as the command does, and works it by the script that is named first."""

import sys
import time

from dupfinder.__main__ import prepare_process


class Probe:
    """Scripts are generators. They yield a condition to wait for, while the window runs."""

    def __init__(self, window):
        self.window, self.stall, self._ticked = window, 0, time.perf_counter()
        self._script, self._condition = getattr(self, sys.argv[1])(), lambda: True

    def tick(self):
        now = time.perf_counter()
        self.stall, self._ticked = max(self.stall, now - self._ticked), now
        if self._condition():
            self._condition = next(self._script, None) or self.window.close

    def settled(self):
        done = []
        self.window.reviewer.ask(lambda review: None, done.append)
        yield lambda: done
        self.window.repaint()

    def timed(self, what, action, finished=lambda: True):
        began, self.stall = time.perf_counter(), 0
        action()
        yield finished
        yield from self.settled()
        took = time.perf_counter() - began
        yield lambda: True
        print(f"{what}\t{took:.2f} s; longest stall {1000 * self.stall:.0f} ms")

    def scan(self, what="first scan"):
        window = self.window
        yield from self.timed(
            what, lambda: window.commands.add_folders(sys.argv[3:]), lambda: window.reviewer.view
        )

    def launch(self):
        self.window.repaint()
        print(f"shown\t{time.time() - float(sys.argv[2])}")
        yield lambda: True

    def first_launch(self):
        yield from self.scan("very first scan of 20 files, compiling")

    def review(self):
        from PySide6.QtWidgets import QFileDialog

        from dupfinder.engine import log_folder

        window = self.window
        yield from self.scan()
        groups = window.reviewer.view.groups
        window.tree.reveal(groups.path(len(groups.files) // 2))
        steps, self.stall = [], 0
        for bits in (*range(63, 53, -1), *range(70, 81), 0, 64):
            began = time.perf_counter()
            window.threshold.slider.setValue(bits)
            yield from self.settled()
            steps.append(1000 * (time.perf_counter() - began))
            yield lambda: True
        steps.sort()
        print(
            f"slider step to painted tree\tmedian {steps[len(steps) // 2]:.0f} ms, "
            f"worst {steps[-1]:.0f} ms; longest stall {1000 * self.stall:.0f} ms"
        )
        yield from self.timed(
            "sort by name",
            lambda: window.tree.header().setSortIndicator(
                0, window.tree.header().sortIndicatorOrder()
            ),
        )
        yield from self.timed("filter", lambda: window.filter.setText("net"))
        window.filter.clear()
        yield from self.timed("mark identical copies", window.acts.mark_identical.trigger)
        (target := log_folder() / "export.csv").parent.mkdir(parents=True)
        QFileDialog.getSaveFileName = lambda *_: (str(target), "")
        yield from self.timed("export", window.acts.export.trigger, target.exists)
        yield from self.timed("rescan", window.acts.scan.trigger, window.acts.scan.isEnabled)

    def diffs(self):
        window, panes = self.window, self.window.diff.panes
        window.commands.add_folders(sys.argv[3:])
        yield lambda: panes.diff and not panes.is_loading
        groups = window.reviewer.view.groups
        for path in reversed([groups.path(row + 1) for row in groups.bounds[:-1]]):
            before, name = panes.diff, path.rpartition("/")[2][:-2]
            yield from self.timed(
                f"diff of {name}",
                lambda path=path: window.tree.reveal(path),
                lambda before=before: panes.diff not in (None, before) and not panes.is_loading,
            )

    def folders(self):
        window, tab = self.window, self.window.tabs.folders
        yield from self.scan()
        yield from self.timed("then the folders are compared", lambda: None, lambda: tab.model.view)
        yield from self.timed(
            f"open the view of {len(tab.model.view):,} rows", window.acts.tabs[1].trigger
        )
        yield from self.timed(
            "mark the spare ones", window.acts.mark.trigger, lambda: tab.model.view.marks
        )

    def mark(self):
        self.window.commands.add_folders(sys.argv[3:])
        yield self.window.acts.mark_identical.isEnabled
        count = len(self.window.reviewer.view.groups.files) - 1
        yield from self.timed(f"mark {count:,} files", self.window.acts.mark_identical.trigger)

    def trash(self):
        from PySide6.QtWidgets import QApplication

        window = self.window
        yield from self.mark()
        yield from self.timed(
            "confirmation of those", window.acts.trash.trigger, QApplication.activeModalWidget
        )
        yield from self.timed(
            "trash those", QApplication.activeModalWidget().accept, lambda: not window.cleaner.busy
        )
        yield lambda: "clean-up" in window.acts.undo.text()
        yield from self.timed(
            "undo that",
            window.acts.undo.trigger,
            lambda: not (window.undoer.busy or window.cleaner.busy),
        )


def start(window, folders):
    from PySide6.QtCore import Qt, QTimer

    timer = QTimer(window, interval=1, timerType=Qt.TimerType.PreciseTimer)
    window.probe = Probe(window)
    timer.timeout.connect(window.probe.tick)
    timer.start()


def main():
    # The window's module has to be loaded here, to be probed.
    prepare_process()
    from dupfinder import cli
    from dupfinder.gui.window import MainWindow

    MainWindow.start = start
    cli.main([])


if __name__ == "__main__":
    main()
