"""A clean-up as the user meets it: confirm, wait, hear how it went, undo."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ..engine import Destination, Folder, Outcome, Plan, Progress, clean_up, latest_standing, undo
from ..system_trash import system_trash
from . import desktop
from .activity import ActivityStrip
from .dialogs.confirm import ConfirmDialog
from .dialogs.failures import FailuresDialog
from .labels import files_text, name_of
from .reviewer import Reviewer
from .scanner import Scanner
from .worker import Lane


def _undo_latest(progress: Progress) -> Outcome:
    cleanup = latest_standing()
    return undo(cleanup, progress) if cleanup else Outcome()


def can_undo() -> bool:
    return latest_standing() is not None


class Cleaner(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, scanner: Scanner, reviewer: Reviewer) -> None:
        super().__init__(window)
        self.lane, self.strip = Lane(self, "clean-up"), ActivityStrip()
        self.busy = self.can_undo = False
        self._window, self._scanner, self._reviewer = window, scanner, reviewer
        self._progress = Progress()
        self.lane.submit(can_undo, self._settle)

    def to_trash(self) -> None:
        verb, report = self.tr("Move {} to the trash"), self.tr("Moved {} to the trash.")
        self._reviewer.plan(lambda plan: self._confirm(plan, system_trash(), verb, report))

    def to_folder(self) -> None:
        if folder := desktop.choose_folder(self._window, self.tr("Move the marked files into")):
            name = name_of(folder).replace("{", "{{").replace("}", "}}")
            verb = self.tr("Move {} to “{}”").format("{}", name)
            report = self.tr("Moved {} to “{}”.").format("{}", name)
            self._reviewer.plan(
                lambda plan: self._confirm(plan, Folder(folder, plan.roots), verb, report)
            )

    def undo(self) -> None:
        self._run(_undo_latest, self.tr("Put back {}."), self.tr("{} could not be put back"), False)

    def close(self) -> None:
        self._progress.cancel()
        self.lane.close(10)

    def _confirm(self, plan: Plan, destination: Destination, verb: str, report: str) -> None:
        def run() -> None:
            failure = self.tr("{} stayed in place")
            self._run(lambda progress: clean_up(plan, destination, progress), report, failure, True)

        dialog = ConfirmDialog(self._window, plan, verb.format(files_text(len(plan.removals))))
        if plan.removals:
            dialog.accepted.connect(run)
        dialog.open()

    def _run(
        self, job: Callable[[Progress], Outcome], report: str, failure: str, undoable: bool
    ) -> None:
        def finish(outcome: Outcome) -> None:
            paths = [move.source for move in outcome.done]
            self._reviewer.reload()
            self._scanner.look_at([*paths, *(path for path, _ in outcome.failed)])
            text = report.format(files_text(len(paths)))
            text = self.tr("Stopped. {}").format(text) if outcome.stopped else text
            offer = (self.tr("Undo"), self.undo) if undoable and paths else ()
            self.strip.say(text, *offer)
            if outcome.failed:
                title = failure.format(files_text(len(outcome.failed)))
                FailuresDialog(self._window, title, outcome.failed).open()

        if self.busy:
            return
        progress = self._progress = Progress(lambda step: self.lane.post(self.strip.step, step))
        self.busy = True
        self.strip.begin(progress.cancel)
        self.changed.emit()
        self.lane.submit(lambda: job(progress), finish, always=self._ended)

    def _ended(self) -> None:
        self.busy = False
        self.strip.end()
        self.changed.emit()
        self.lane.submit(can_undo, self._settle)

    def _settle(self, possible: bool) -> None:
        self.can_undo = possible
        self.changed.emit()
