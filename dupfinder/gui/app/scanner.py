"""Keeps a snapshot of the chosen folders: scans in the background, then watches."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from ...engine import FolderState, Library, Preferences, Progress, Snapshot, snapshots
from .config import Config
from .lanes import Lane


class Scanner(QObject):
    changed = Signal()  # busy or states
    stepped = Signal(object)
    found = Signal(object)  # a snapshot, or None when the folders or settings have changed

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.lane = Lane(self, "scan")
        self.busy = False
        self.states: dict[str, FolderState] = {}
        self._config = config
        self._library: Library | None = None
        self._progress = Progress()
        self._may_follow = threading.Event()
        self._may_follow.set()
        config.changed.connect(self._follow)

    def scan(self) -> None:
        now = self._config.now
        if now.folders and not self._library:
            self._library = Library(now.folders, now.scan)
        library, progress = self._library, self._restart(busy=bool(self._library))

        def run() -> None:
            assert library
            progress.check()
            on_states = self._while_current(progress, self._set_states)
            for snapshot in snapshots(library, progress, now.watch, on_states):
                self._while_current(progress, self._publish)(snapshot)
                self._may_follow.wait()

        if library:
            self.lane.submit(run, always=lambda: self._ended(progress))

    def look_at(self, paths: list[str]) -> None:
        """Catch up with files that dupfinder itself has moved."""
        library = self._library
        if not library or set(self.states.values()) == {FolderState.WATCHING}:
            return
        if self.states or self.busy:
            self.scan()
        else:
            progress = self._restart(busy=False)
            publish = self._while_current(progress, self._publish)
            self.lane.submit(lambda: publish(library.refresh(paths, progress)))

    def hold(self, is_held: bool) -> None:
        """Let changes wait. To follow a clean-up file by file would take half its speed."""
        self._may_follow.clear() if is_held else self._may_follow.set()

    def stop(self) -> None:
        self._restart(busy=False)

    def close(self) -> None:
        self._progress.cancel()
        self.hold(False)
        self.lane.close(1)

    def _follow(self, before: Preferences) -> None:
        now = self._config.now
        if (now.folders, now.scan) != (before.folders, before.scan):
            self._library = None
            self.found.emit(None)
            self.scan()
        elif now.watch != before.watch:
            (self.scan if now.watch or self.busy else self.stop)()

    def _restart(self, busy: bool) -> Progress:
        self._progress.cancel()
        progress = Progress(lambda step: self._while_current(progress, self.stepped.emit)(step))
        self._progress, self.busy, self.states = progress, busy, {}
        self.changed.emit()
        return progress

    def _while_current(
        self, progress: Progress, function: Callable[..., object]
    ) -> Callable[[object], None]:
        """`function`, for the scan's thread to call. A scan that was replaced is not heard."""
        return lambda value: self.lane.post(lambda: progress is self._progress and function(value))

    def _publish(self, snapshot: Snapshot) -> None:
        self.busy = False
        self.found.emit(snapshot)
        self.changed.emit()

    def _set_states(self, states: dict[str, FolderState]) -> None:
        self.states = states
        self.changed.emit()

    def _ended(self, progress: Progress) -> None:
        if progress is self._progress:
            self.busy, self.states = False, {}
            self.changed.emit()
