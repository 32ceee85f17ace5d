"""Hearing of later launches, whose folders this window takes."""

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from ...engine import Instance

_POLL_MILLISECONDS = 2000


class Launches(QObject):
    came = Signal(object)  # the folders

    def __init__(self, parent: QObject, instance: Instance) -> None:
        super().__init__(parent)
        self._instance = instance
        QFileSystemWatcher([str(instance.mailbox)], self).directoryChanged.connect(self.collect)
        # For when the system has no watch left to give.
        timer = QTimer(self, interval=_POLL_MILLISECONDS)
        timer.timeout.connect(self.collect)
        timer.start()

    def collect(self) -> None:
        for folders in self._instance.collect():
            self.came.emit(folders)
