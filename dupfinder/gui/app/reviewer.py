"""The view that is on screen. Regrouping, marking and planning take turns on one thread."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...engine import (
    Arrangement,
    Entry,
    FolderFinder,
    FolderLine,
    FolderView,
    Match,
    Plan,
    Preferences,
    Review,
    Rows,
    Snapshot,
    View,
    Viewpoint,
    make_plan,
    new_duplicates,
)
from .config import Config
from .lanes import Lane

_MOST_FRESH = 5000


class Reviewer(QObject):
    regrouped = Signal()
    marks_changed = Signal()
    edited = Signal()  # an edit was asked for; a job that is submitted now comes after it
    rule_changed = Signal()  # and the view follows the new keep rule
    appeared = Signal(object)  # the paths of duplicates that the watcher has just found

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.lane = Lane(self, "review")
        self.view: View | None = None
        self.arrangement = Arrangement()
        self.fresh: dict[str, None] = {}  # new duplicates not yet looked at, the oldest first
        self._config, self._review = config, Review()
        self.finder = FolderFinder()  # the folders' own thread asks it for their view
        self.author = self._review.author
        self._snapshot: Snapshot | None = None
        self._generation = 0
        self._last: tuple[int, Snapshot] | None = None  # the last that the thread has grouped
        self.lane.submit(self._review.load)
        self._remember_protected()
        config.changed.connect(self._follow)

    @property
    def is_behind(self) -> bool:
        """Whether a snapshot has come that is not on screen yet."""
        return self._snapshot is not (self.view.snapshot if self.view else None)

    def show(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        if snapshot:
            self._regroup()
        else:
            self._generation += 1
            self.view, self.fresh = None, {}
            self.regrouped.emit()

    def arrange(self, **changes: Any) -> None:
        if (arrangement := replace(self.arrangement, **changes)) != self.arrangement:
            self.arrangement = arrangement
            self._regroup()

    def set_marks(self, rows: Rows, marked: bool) -> None:
        if view := self.view:
            view.show_marks(rows, marked)
            self.marks_changed.emit()
            change = self._review.mark if marked else self._review.unmark
            self._edit(lambda: change(view, rows))

    def mark_surplus(self, loosest: Match, done: Callable[[int], object]) -> None:
        if view := self.view:
            self._edit(lambda: self._review.mark_surplus(view, loosest), done)

    def keep(self, rows: Rows, done: Callable[[int], object]) -> None:
        if view := self.view:
            self._edit(lambda: self._review.keep(view, rows), done)

    def mark_older(self, view: View, rows: Rows, done: Callable[[int], object]) -> None:
        """The rows are those of `view`, which a dialog may have outlived."""
        self._edit(lambda: self._review.mark_older(view, rows), done)

    def redo_marks(self, done: Callable[[int], object]) -> None:
        if view := self.view:
            self._edit(lambda: self._review.redo_marks(view), done)

    def mark_folders(
        self, folders: FolderView, lines: Iterable[FolderLine], done: Callable[[int], object] = bool
    ) -> None:
        self._edit(lambda: self._review.mark_folders(folders, lines), done)

    def unmark_folders(self, folders: list[str]) -> None:
        self._edit(lambda: self._review.unmark_folders(folders))

    def reload(self) -> None:
        """Catch up with a clean-up, which takes the marks off the files that it moves."""
        self._edit(self._review.load)

    def unmark_all(self) -> None:
        """With a filter on, only the rows that match it."""
        if self.view and self.arrangement.filters:
            if folders := list(self.view.folders_to_move):
                self.unmark_folders(folders)
            self.set_marks(self.view.rows_to_move, False)
        else:
            self._edit(self._review.unmark_all)

    def set_apart(self, rows: Rows) -> None:
        if view := self.view:
            self._edit(lambda: self._review.set_apart(view, rows))

    def reconsider(self, ids: list[int]) -> None:
        self._edit(lambda: self._review.reconsider(ids))

    def revert(self, entry: Entry) -> None:
        self._edit(lambda: self._review.revert(entry))

    def ask[Outcome](
        self, question: Callable[[Review], Outcome], done: Callable[[Outcome], object]
    ) -> None:
        self.lane.submit(lambda: question(self._review), done)

    def plan(self, done: Callable[[Plan], object]) -> None:
        if view := self.view:
            self.ask(
                lambda review: make_plan(review.current(view), review.marks, self.finder.reader),
                done,
            )

    def _edit[Outcome](
        self, edit: Callable[[], Outcome], done: Callable[[Outcome], object] = lambda _: None
    ) -> None:
        self.lane.submit(edit, done)
        # The groups are remembered, so this costs only the marks.
        self._regroup()
        self.edited.emit()

    def _viewpoint(self, now: Preferences) -> Viewpoint:
        return Viewpoint(
            now.threshold, self.arrangement, now.protected, now.keep_rule, now.preferred_folder
        )

    def _remember_protected(self) -> None:
        folders = self._config.now.protected
        if not self._config.problem:
            self.lane.submit(lambda: self._review.remember_protected(folders))

    def _follow(self, before: Preferences) -> None:
        if before.protected != self._config.now.protected:
            self._remember_protected()
        if self._viewpoint(before) != self._viewpoint(self._config.now):
            self._regroup()
        rules = [(one.keep_rule, one.preferred_folder) for one in (before, self._config.now)]
        if rules[0] != rules[1]:
            self.lane.submit(list, lambda _: self.rule_changed.emit())

    def _regroup(self) -> None:
        snapshot, viewpoint = self._snapshot, self._viewpoint(self._config.now)
        if not snapshot or snapshot.settings != self._config.now.scan:
            return
        generation = self._generation

        def job() -> tuple[View, list[str]]:
            view = self._review.view(snapshot, viewpoint)
            view.prepare()
            before, self._last = self._last, (generation, snapshot)
            is_update = before and before[0] == generation and before[1] is not snapshot
            return view, new_duplicates(before[1], view.groups) if before and is_update else []

        self.lane.submit(job, lambda made: self._adopt(generation, *made), topic="view")

    def _adopt(self, generation: int, view: View, appeared: list[str]) -> None:
        if generation != self._generation:
            return
        before, self.view = self.view, view
        self.fresh = (
            dict.fromkeys([*self.fresh, *appeared][-_MOST_FRESH:]) if appeared else self.fresh
        )
        (self.marks_changed if before and before.groups is view.groups else self.regrouped).emit()
        if appeared:
            self.appeared.emit(appeared)
