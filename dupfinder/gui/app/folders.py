"""The folders' view that is on screen. It follows the files' view, on a thread of its own."""

from PySide6.QtCore import QObject, Signal

from ...engine import FolderView, Progress
from .lanes import Lane
from .reviewer import Reviewer


class Folders(QObject):
    changed = Signal()
    stepped = Signal(object)

    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__(reviewer)
        self.lane = Lane(self, "folders")
        self.view: FolderView | None = None
        self._reviewer, self._progress = reviewer, Progress()
        reviewer.regrouped.connect(self._follow)
        reviewer.marks_changed.connect(self._follow)

    def close(self) -> None:
        self._progress.cancel()
        self.lane.close(1)

    def _follow(self) -> None:
        view, progress = self._reviewer.view, self._progress

        def job() -> FolderView:
            assert view
            # A failure cancels it, and must not end all later jobs.
            own = Progress(lambda step: self.lane.post(self.stepped.emit, step))
            with progress.interrupting(own.cancel):
                folders = self._reviewer.finder.view(view, own)
            folders.prepare()
            return folders

        if view:
            self.lane.submit(
                job, lambda made: None if progress.cancelled else self._adopt(made), topic="view"
            )
        else:
            progress.cancel()
            self._progress = Progress()
            self._adopt(None)

    def _adopt(self, view: FolderView | None) -> None:
        if view is not self.view:
            self.view = view
            self.changed.emit()
