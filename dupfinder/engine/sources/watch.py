"""Noticing changes below the chosen folders. An event only means "look at this path again"."""

import contextlib
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from watchdog import events
from watchdog.observers import Observer

from ..paths import is_within
from ..records import FolderState
from ..runtime.progress import Progress
from .mounts import Mounts
from .scope import Scope, identity_of

SETTLE_SECONDS = 0.25
CHECK_SECONDS = 2.0
POLL_SECONDS = 5.0
# Linux says when a writer closes a file. Until then a pause need not mean that it has finished.
_OPEN_FILE_SECONDS = 3.0 if sys.platform == "linux" else 0.6
_MOST_DELAY_SECONDS = 30.0
# Past this many paths, one walk of their folders is cheaper than looking at each.
_MANY_PATHS = 5000

# Without a filter, dupfinder's own reads would raise events.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileClosedEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.FileAttribEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.DirAttribEvent),
    events.EventsLostEvent,
]


@dataclass
class _Folder:
    state: FolderState = FolderState.OFFLINE
    identity: tuple[int, int] | None = None
    observer: Any = None
    next_poll: float = 0.0


class Watcher(events.FileSystemEventHandler):
    """Enter it before the first scan, so that no change during the scan is lost."""

    def __init__(
        self, scope: Scope, on_states: Callable[[dict[str, FolderState]], None] = lambda _: None
    ) -> None:
        self._scope, self._on_states = scope, on_states
        self._folders = {root: _Folder() for root in scope.roots}
        self._reported: dict[str, FolderState] = {}
        self._wake = threading.Condition()
        self._due: dict[str, tuple[float, float]] = {}  # path: when to look, and the latest time
        self._returned = self._next_check = time.monotonic()
        self._polled: list[_Folder] = []
        self._limit = _WatchLimit()

    def __enter__(self) -> Watcher:
        logging.getLogger("watchdog").addHandler(self._limit)
        self._check_folders()
        return self

    def __exit__(self, *error: object) -> None:
        logging.getLogger("watchdog").removeHandler(self._limit)
        for folder in self._folders.values():
            _stop(folder)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        is_open = isinstance(event, events.FileModifiedEvent)
        for path in filter(None, map(os.fsdecode, (event.src_path, event.dest_path))):
            # An excluded folder that comes or goes, such as .git, changes what its parent is.
            is_own = self._scope.is_own(path)
            telling = os.path.dirname(path) if event.is_directory and not is_own else path
            is_noise = self._scope.is_noise(path) and self._scope.is_noise(telling)
            if path in self._due or not is_noise:
                self.look_at([path], _OPEN_FILE_SECONDS if is_open else SETTLE_SECONDS)

    def on_events_lost(self, event: events.EventsLostEvent) -> None:
        self.look_at([os.fsdecode(event.src_path)], SETTLE_SECONDS)

    def look_at(self, paths: list[str], delay: float = 0.0) -> None:
        """Have `changes` return these paths, once they have been quiet for `delay`."""
        now = time.monotonic()
        with self._wake:
            for path in paths:
                before, latest = self._due.get(path, (float("inf"), now + _MOST_DELAY_SECONDS))
                self._due[path] = min(now + delay, latest), latest
                if now + delay < before and len(self._due) < 100:
                    self._wake.notify()

    def changes(self, progress: Progress) -> list[str]:
        """Wait until changed paths have settled, and return them. Raises Cancelled."""
        now = time.monotonic()
        for folder in self._polled:
            # Polling takes no more than a twentieth of the time, however slow the share.
            folder.next_poll = now + max(POLL_SECONDS, 20 * (now - self._returned))
        with progress.interrupting(self._interrupt):
            while not (paths := self._settled(progress)):
                pass
        self._returned = time.monotonic()
        if len(paths) > _MANY_PATHS:
            return list({root for root in map(self._scope.root_of, paths) if root})
        return paths

    def _settled(self, progress: Progress) -> list[str]:
        if time.monotonic() >= self._next_check:
            self.look_at(self._check_folders(), SETTLE_SECONDS)
        with self._wake:
            progress.check()
            now = time.monotonic()
            polling = {
                root: folder
                for root, folder in self._folders.items()
                if folder.state == FolderState.POLLING and folder.next_poll <= now
            }
            self._polled = list(polling.values())
            soonest = min((due for due, _ in self._due.values()), default=self._next_check)
            if soonest > now and not polling:
                self._wake.wait(min(soonest, self._next_check) - now)
                return []
            # Both ends of a rename, and the files of one burst, make one update.
            paths = [
                path for path, (due, _) in self._due.items() if due <= now + SETTLE_SECONDS / 2
            ]
            for path in paths:
                del self._due[path]
        return [*paths, *polling]

    def _interrupt(self) -> None:
        with self._wake:
            self._wake.notify()

    def _check_folders(self) -> list[str]:
        """No event tells that a root was renamed, unplugged or is back. Returns those that were."""
        changed, at_limit = [], self._limit.take()
        for root, folder in self._folders.items():
            identity = identity_of(root)
            is_dead = folder.observer and not all(e.is_alive() for e in folder.observer.emitters)
            if identity != folder.identity or is_dead:
                _stop(folder)
                folder.identity, folder.state = identity, FolderState.OFFLINE
                if identity:
                    self._start(root, folder)
                changed.append(root)
            elif folder.observer and any(is_within(path, root) for path in at_limit):
                _stop(folder)
                folder.state = FolderState.POLLING
        self._next_check = time.monotonic() + CHECK_SECONDS
        states = {root: folder.state for root, folder in self._folders.items()}
        if states != self._reported:
            self._reported = states
            self._on_states(states)
        return changed

    def _start(self, root: str, folder: _Folder) -> None:
        folder.state, folder.next_poll = FolderState.POLLING, time.monotonic() + POLL_SECONDS
        if not is_remote(root):
            observer = Observer()
            with contextlib.suppress(OSError):  # the watch limit
                observer.schedule(self, root, recursive=True, event_filter=_EVENTS)
                observer.start()
                folder.observer, folder.state = observer, FolderState.WATCHING


class _WatchLimit(logging.Handler):
    """Once it runs, watchdog tells of a folder that it cannot watch only in its log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._paths: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Unable to") and isinstance(record.args, tuple):
            self._paths += [os.fsdecode(arg) for arg in record.args if isinstance(arg, str | bytes)]

    def take(self) -> list[str]:
        paths, self._paths = self._paths, []
        return paths


def is_remote(folder: str) -> bool:
    """Whether other computers can change it, which raises no event here."""
    return Mounts().of(folder).is_remote


def _stop(folder: _Folder) -> None:
    if folder.observer:
        folder.observer.stop()
        folder.observer.join()
        folder.observer = None
