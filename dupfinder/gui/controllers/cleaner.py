"""A clean-up as the user meets it: confirm, wait, hear how it went, undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...engine import (
    CleanUp,
    Destination,
    Folder,
    Outcome,
    Plan,
    Progress,
    clean_up,
    local_time,
    recover,
    system_trash,
    undo,
)
from ...qt_trash import hand_over
from ..app import desktop
from ..app.lanes import Lane
from ..app.reviewer import Reviewer
from ..app.scanner import Scanner
from ..dialogs.confirm import ConfirmDialog
from ..dialogs.failures import FailuresDialog
from ..dialogs.history import HistoryDialog
from ..widgets.activity import ActivityStrip
from ..widgets.labels import files_text, name_of
lazy from ...engine import merge_folders
lazy from ..dialogs.merge import MergeDialog


class Cleaner(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, scanner: Scanner, reviewer: Reviewer) -> None:
        super().__init__(window)
        self.lane, self.strip = Lane(self, "clean-up"), ActivityStrip()
        self.busy = False
        self._window, self._scanner, self._reviewer = window, scanner, reviewer
        self._progress = Progress()
        self.lane.submit(lambda: recover(Progress()), lambda _: reviewer.reload())

    def to_trash(self) -> None:
        verb, report = self.tr("Move {} to the trash"), self.tr("Moved {} to the trash.")
        self._reviewer.plan(lambda plan: self._confirm(plan, system_trash(hand_over), verb, report))

    def to_folder(self) -> None:
        if folder := desktop.choose_folder(self._window, self.tr("Move the marked files into")):
            name = name_of(folder).replace("{", "{{").replace("}", "}}")
            verb = self.tr("Move {} to “{}”").format("{}", name)
            report = self.tr("Moved {} to “{}”.").format("{}", name)
            self._reviewer.plan(
                lambda plan: self._confirm(plan, Folder(folder, plan.roots), verb, report)
            )

    def merge(self, folders: list[str], left_out: set[str], protected: tuple[str, ...]) -> None:
        def run() -> None:
            if not (plan := dialog.plan):
                return
            name = name_of(plan.target).replace("{", "{{").replace("}", "}}")
            job = partial(
                merge_folders, plan, system_trash(hand_over), author=self._reviewer.author
            )
            report = self.tr("Merged {} into “{}”.").format("{}", name)
            self._run(job, report, self.tr("{} stayed in place"), True)

        dialog = MergeDialog(self._window, folders, left_out, protected)
        dialog.accepted.connect(run)
        dialog.open()

    def undo(self, cleanup: CleanUp, only: list[int] | None = None) -> None:
        when = f"{local_time(cleanup.time):%Y-%m-%d %H:%M}"
        texts = (
            self.tr("Put back {} from the clean-up of {}."),
            self.tr("Put back {} from the merge of {}."),
        )
        report = texts[cleanup.is_merge].format("{}", when)
        failure = self.tr("{} could not be put back")
        self._run(lambda progress: undo(cleanup, progress, only), report, failure, False)

    def show_history(self) -> None:
        HistoryDialog(self._window, self.undo).open()

    def forget_offer(self) -> None:
        """Once something else is done, Undo no longer means this clean-up."""
        if not self.busy:
            self.strip.hide()

    def close(self) -> None:
        self._progress.cancel()
        self.lane.close(10)

    def _confirm(self, plan: Plan, destination: Destination, verb: str, report: str) -> None:
        def run() -> None:
            job = partial(clean_up, plan, destination, author=self._reviewer.author)
            self._run(job, report, self.tr("{} stayed in place"), True)

        dialog = ConfirmDialog(
            self._window, plan, verb.format(files_text(sum(one.files for one in plan.removals)))
        )
        if plan.removals:
            dialog.accepted.connect(run)
        dialog.open()

    def _run(
        self, job: Callable[[Progress], Outcome], report: str, failure: str, undoable: bool
    ) -> None:
        def finish(outcome: Outcome) -> None:
            paths, made = [move.source for move in outcome.done], outcome.cleanup
            self._reviewer.reload()
            targets = [move.target for move in outcome.done if move.target and not move.note]
            self._scanner.look_at([*paths, *targets, *(path for path, _ in outcome.failed)])
            text = report.format(files_text(outcome.files))
            text = self.tr("Stopped. {}").format(text) if outcome.stopped else text
            offer = (
                (self.tr("Undo"), partial(self.undo, made)) if undoable and paths and made else ()
            )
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
