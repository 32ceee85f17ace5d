"""The Undo action: it names the last thing done, and takes that back."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from ...engine import Action, CleanUp, Entry, last_done
from ..app.lanes import Lane
from ..app.reviewer import Reviewer
from ..widgets.activity import ActivityStrip
from ..widgets.labels import files_text, folders_text
from .cleaner import Cleaner

Done = Entry | CleanUp | None


class Undoer(QObject):
    changed = Signal()

    def __init__(
        self, action: QAction, reviewer: Reviewer, cleaner: Cleaner, strip: ActivityStrip
    ) -> None:
        super().__init__(action)
        # Of its own, since looking for a clean-up's files may have to wait for a drive.
        self.lane = Lane(self, "undo")
        self.last: Done = None
        self.busy = False
        self._action, self._reviewer, self._cleaner, self._strip = action, reviewer, cleaner, strip
        action.setAutoRepeat(False)
        reviewer.edited.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._look(self._name)

    def undo(self) -> None:
        if not self.busy:
            self.busy = True
            self.changed.emit()
            self._look(self._take_back, always=self._ended)

    def _look(self, done: Callable[[Done], object], always: Callable[[], object] = bool) -> None:
        """After every edit that was asked for so far."""
        self._reviewer.ask(
            lambda review: (review.author, review.opened_at),
            lambda who: self.lane.submit(lambda: last_done(*who), done, always=always),
        )

    def _take_back(self, done: Done) -> None:
        if done is None or done != self.last:
            # Its files have changed since, and something older must not be undone in its place.
            self._strip.say(self.tr("Nothing is left to undo of {}.").format(self._text(self.last)))
            self._name(done)
        elif isinstance(done, CleanUp):
            self._cleaner.undo(done)
        else:
            self._reviewer.revert(done)
            self._strip.say(self.tr("Undid {}.").format(self._text(done)))

    def _ended(self) -> None:
        self.busy = False
        self.changed.emit()

    def _name(self, done: Done) -> None:
        self.last, action = done, self._action
        action.setText(self.tr("&Undo {}").format(self._text(done)).strip())
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.text().replace('&', '')} ({keys})")
        self.changed.emit()

    def _text(self, done: Done) -> str:
        if done is None:
            return ""
        texts = {
            Action.MARK: self.tr("marking {}"),
            Action.UNMARK: self.tr("unmarking {}"),
            Action.KEEP: self.tr("keeping {}"),
            Action.DECIDE: self.tr("“not duplicates” for {}"),
            Action.RECONSIDER: self.tr("showing {} as duplicates again"),
            Action.CLEAN_UP: self.tr("the clean-up of {}"),
        }
        if isinstance(done, CleanUp) and done.is_merge:
            return self.tr("the merge of {}").format(files_text(done.files))
        if isinstance(done, Entry) and done.action in (Action.MARK_FOLDERS, Action.UNMARK_FOLDERS):
            is_marking = done.action == Action.MARK_FOLDERS
            return texts[Action.MARK if is_marking else Action.UNMARK].format(
                folders_text(done.files)
            )
        action = done.action if isinstance(done, Entry) else Action.CLEAN_UP
        return texts[action].format(files_text(done.files))
