"""The user's marks and decisions: changing them, and showing the groups with them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cleanup.protection import Protection
from ..indexes import Rows
from ..records import Match
from ..relate.groups import Groups, make_groups
from ..relate.snapshot import Snapshot
from ..storage import journal, ledger
from ..storage.journal import Action, Decided, Decision, Edit, Entry, Mark
from ..storage.protected import remember_protected, remembered
from .arrange import arrange, matching_rows
from .decisions import Sides, split_groups
from .keep import Keeper
from .marks import MISSING, NOBODY, PlacedMarks, changed_marks
from .scanned import spare
from .view import View, Viewpoint


class _Shown(NamedTuple):
    groups: Groups
    matching: Array
    unfiltered: Groups
    dismissed: int
    held: Array


class Review:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self.author = os.urandom(8).hex()
        self.opened_at = -1  # the journal's last entry when this review began
        self.marks: dict[str, Mark] = {}
        self.decisions: list[Decision] = []
        self._placed: PlacedMarks | None = None
        self._shown: tuple[object, _Shown] | None = None
        self._protected: tuple[object, Array, frozenset[str]] | None = None
        self._remembered: set[tuple[str, int, str]] = set()

    def load(self) -> None:
        self.marks, self.decisions, self._placed = journal.marks(), journal.decisions(), None
        self._remembered = remembered()
        if self.opened_at < 0:
            self.opened_at = max((entry.id for entry in journal.entries()), default=0)

    def remember_protected(self, folders: tuple[str, ...]) -> None:
        """From now on they stay protected even if they are renamed."""
        remember_protected(folders)
        self._remembered = remembered()

    def view(self, snapshot: Snapshot, viewpoint: Viewpoint) -> View:
        shown = self._groups(snapshot, viewpoint)
        if not self._protected or self._protected[0] != (snapshot, viewpoint.protected):
            protection = Protection(viewpoint.protected, self._remembered)
            self._protected = (snapshot, viewpoint.protected), *protection.flags(snapshot.files)
        _, protected, protecting = self._protected
        marked = self._placed_on(snapshot).marked & ~protected
        rule = viewpoint.keep_rule, viewpoint.preferred_folder
        keeper = Keeper(*rule, protected, marked, shown.held)
        decided = shown.dismissed, frozenset(decision.id for decision in self.decisions)
        return View(shown.groups, shown.matching, keeper, shown.unfiltered, *decided, protecting)

    def current(self, view: View) -> View:
        """The same view, with the marks as they are now."""
        marked = self._placed_on(view.snapshot).marked & ~view.keeper.protected
        return replace(view, keeper=replace(view.keeper, marked=marked))

    def mark(self, view: View, rows: Rows) -> None:
        """Mark by hand. Each file relies on the closest one that stays."""
        view = self.current(view)
        rows = view.markable(rows)
        self._change_marks(Action.MARK, view, rows, np.full(len(rows), NOBODY))

    def mark_surplus(self, view: View, loosest: Match) -> int:
        """Apply a bulk rule. Returns how many files it marked, or found a new kept file for."""
        view = self.current(view)
        rows, kept = spare(view, loosest)
        files, placed = view.groups.files[rows], self._placed_on(view.snapshot)
        is_new = ~view.marked[files] | (placed.kept[files] == MISSING)
        self._change_marks(Action.MARK, view, rows[is_new], kept[is_new])
        return int(is_new.sum())

    def unmark(self, view: View, rows: Rows) -> None:
        view = self.current(view)
        self._change_marks(Action.UNMARK, view, rows[view.marked[view.groups.files[rows]]], None)

    def unmark_all(self) -> None:
        self._record(Edit(Action.UNMARK, len(self.marks), dict.fromkeys(self.marks)))

    def set_apart(self, view: View, rows: Rows) -> None:
        """Take these files out of their groups for good, and take their marks off."""
        whole, files = view.unfiltered, view.groups.files[rows]
        is_apart = np.zeros(len(whole.files), bool)
        is_apart[whole.row_of_file[files]] = True
        decided = []
        for group in np.unique(whole.group_of_row[is_apart]).tolist():
            flags = is_apart[whole.rows(group)]
            # One file alone is no group either.
            flags = flags | (flags.sum() == len(flags) - 1)
            copies = view.copies(whole.files[whole.rows(group)])
            decided.append([Decided(*c, f) for c, f in zip(copies, flags.tolist(), strict=True)])
        unmarked = dict.fromkeys(file.path for one in decided for file in one if file.is_apart)
        self._record(Edit(Action.DECIDE, len(unmarked), unmarked, decided))

    def reconsider(self, ids: Iterable[int]) -> None:
        ids = set(ids)
        files = [file for one in self.decisions if one.id in ids for file in one.files]
        self._record(Edit(Action.RECONSIDER, sum(f.is_apart for f in files), reconsidered=ids))

    def revert(self, entry: Entry) -> None:
        """Undo the last edit of marks or decisions."""
        journal.revert(entry.id)
        self.load()

    def _change_marks(self, action: Action, view: View, rows: Rows, kept: Array | None) -> None:
        placed = self._placed_on(view.snapshot)
        self._record(Edit(action, len(rows), changed_marks(view, placed, rows, kept)))

    def _record(self, edit: Edit) -> None:
        if not edit.files:
            return
        journal.record(edit, self.author)
        for path, mark in edit.marks.items():
            if mark:
                self.marks[path] = mark
            else:
                self.marks.pop(path, None)
        if self._placed:
            self._placed.place(edit.marks)
        if edit.decided or edit.reconsidered:
            self.decisions = journal.decisions()

    def _placed_on(self, snapshot: Snapshot) -> PlacedMarks:
        if not self._placed or self._placed.snapshot is not snapshot:
            self._placed = PlacedMarks.empty(snapshot)
            if outdated := self._placed.place(self.marks):
                with ledger.transaction() as db:
                    journal.forget_marks(db, [(at, self.marks.pop(at).digest) for at in outdated])
        return self._placed

    def _groups(self, snapshot: Snapshot, viewpoint: Viewpoint) -> _Shown:
        asked = snapshot, viewpoint.threshold, viewpoint.arrangement, self.decisions
        if not self._shown or self._shown[0] != asked:
            every, sides = (
                make_groups(snapshot, viewpoint.threshold),
                Sides(snapshot, self.decisions),
            )
            whole = split_groups(every, sides) if sides.of_file else every
            groups = arrange(whole, viewpoint.arrangement)
            matching = matching_rows(groups, viewpoint.arrangement)
            dismissed = len(every.files) - len(whole.files)
            self._shown = asked, _Shown(groups, matching, whole, dismissed, sides.held)
        return self._shown[1]
