"""The preferences in force, saved shortly after each change."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...engine import DupfinderError, Preferences, load_preferences, save_preferences, with_changes
from .lanes import Lane

_RECENT_FOLDERS = 8


class Config(QObject):
    changed = Signal(object)  # the preferences before

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.now = Preferences()
        self.problem: DupfinderError | None = None
        try:
            self.now = load_preferences()
        except DupfinderError as error:
            self.problem = error
        self._written = self.now  # used by the lane's thread alone
        self.lane = Lane(self, "settings")
        self._timer = QTimer(self, singleShot=True, interval=400)
        self._timer.timeout.connect(self._save)

    def change(self, **values: Any) -> None:
        before, self.now = self.now, replace(self.now, **values)
        if self.now != before:
            if self.now.protected != before.protected:
                self._save()  # at once, since a clean-up in another process must heed it
            else:
                self._timer.start()
            self.changed.emit(before)

    def use_folders(self, folders: tuple[str, ...]) -> None:
        recent = tuple(dict.fromkeys((*reversed(folders), *self.now.recent)))
        self.change(folders=tuple(dict.fromkeys(folders)), recent=recent[:_RECENT_FOLDERS])

    def close(self) -> None:
        if self._timer.isActive():
            self._save()
        self.lane.close(5)

    def _save(self) -> None:
        self._timer.stop()
        now = self.now
        self.lane.submit(lambda: self._write(now), topic="save")

    def _write(self, now: Preferences) -> None:
        try:
            stored = save_preferences(now, self._written)
        except DupfinderError as error:
            # Once is enough to hear of it.
            known, self.problem = self.problem, error
            if str(known) != str(error):
                raise
        else:
            self._written = now
            if {*stored.protected} != {*now.protected}:
                self.lane.post(self._adopt_protection, stored, now)

    def _adopt_protection(self, stored: Preferences, written: Preferences) -> None:
        """Something else has protected a folder, or ceased to."""
        self.change(protected=with_changes(stored, self.now, written).protected)
