"""The user's marks and decisions: changing them, and showing the groups with them."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Array, lookup
from ..groups import Groups, make_groups
from ..records import Match
from ..snapshot import Snapshot
from ..storage import journal, ledger
from ..storage.journal import Action, Decided, Decision, Edit, Mark
from .arrange import arrange, matching_rows
from .keep import Keeper
from .marks import MISSING, NOBODY, PlacedMarks, changed_marks
from .view import View, Viewpoint


class Review:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self.author = os.urandom(8).hex()
        self.marks: dict[str, Mark] = {}
        self.decisions: list[Decision] = []
        self._placed: PlacedMarks | None = None
        self._shown: tuple[object, Groups, Array, int, int] | None = None

    def load(self) -> None:
        self.marks, self.decisions, self._placed = journal.marks(), journal.decisions(), None

    def view(self, snapshot: Snapshot, viewpoint: Viewpoint) -> View:
        asked = snapshot, viewpoint.threshold, viewpoint.arrangement, self.decisions
        if not self._shown or self._shown[0] != asked:
            every = make_groups(snapshot, viewpoint.threshold)
            groups = self._without_dismissed(every)
            shown = arrange(groups, viewpoint.arrangement)
            matching = matching_rows(shown, viewpoint.arrangement)
            self._shown = asked, shown, matching, len(groups), len(every) - len(groups)
        _, shown, matching, unfiltered, dismissed = self._shown
        protected = snapshot.files.within(viewpoint.protected)
        marked = self._placed_on(snapshot).marked & ~protected
        keeper = Keeper(viewpoint.keep_rule, viewpoint.preferred_folder, protected, marked)
        return View(shown, matching, keeper, unfiltered, dismissed)

    def current(self, view: View) -> View:
        """The same view, with the marks as they are now."""
        marked = self._placed_on(view.groups.snapshot).marked & ~view.keeper.protected
        return replace(view, keeper=replace(view.keeper, marked=marked))

    def mark(self, view: View, rows: Array) -> None:
        """Mark by hand. Each file relies on the closest one that stays."""
        view = self.current(view)
        rows = rows[~(view.marked | view.keeper.protected)[view.groups.files[rows]]]
        self._change_marks(Action.MARK, view, rows, np.full(len(rows), NOBODY))

    def mark_surplus(self, view: View, loosest: Match) -> int:
        """Apply a bulk rule. Returns how many files it marked, or found a new kept file for."""
        view = self.current(view)
        rows, kept = view.spare(loosest)
        files, placed = view.groups.files[rows], self._placed_on(view.groups.snapshot)
        is_new = ~view.marked[files] | (placed.kept[files] == MISSING)
        self._change_marks(Action.MARK, view, rows[is_new], kept[is_new])
        return int(is_new.sum())

    def unmark(self, view: View, rows: Array) -> None:
        view = self.current(view)
        self._change_marks(Action.UNMARK, view, rows[view.marked[view.groups.files[rows]]], None)

    def unmark_all(self) -> None:
        self._record(Edit(Action.UNMARK, len(self.marks), dict.fromkeys(self.marks)))

    def dismiss(self, view: View, groups: Iterable[int]) -> None:
        """Remember that these groups are not duplicates, and take their marks off."""
        # A filter may have taken rows from the view's groups.
        whole = make_groups(view.groups.snapshot, view.groups.threshold)
        references = (view.groups.files[view.groups.bounds[group]] for group in groups)
        members = [
            whole.files[whole.rows(whole.group_of_row[whole.row_of_file[file]])]
            for file in references
        ]
        decided = [[Decided(*copy, True) for copy in view.copies(files)] for files in members]
        unmarked = dict.fromkeys(file.path for files in decided for file in files)
        self._record(Edit(Action.DECIDE, len(unmarked), unmarked, decided))

    def reconsider(self, ids: Iterable[int]) -> None:
        ids = set(ids)
        files = [file for one in self.decisions if one.id in ids for file in one.files]
        self._record(Edit(Action.RECONSIDER, sum(f.is_apart for f in files), reconsidered=ids))

    def _change_marks(self, action: Action, view: View, rows: Array, kept: Array | None) -> None:
        placed = self._placed_on(view.groups.snapshot)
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

    def _without_dismissed(self, groups: Groups) -> Groups:
        if not self.decisions:
            return groups
        covering: dict[str, list[Counter[str]]] = {}
        for decision in self.decisions:
            decided = Counter(file.digest for file in decision.files)
            for digest in decided:
                covering.setdefault(digest, []).append(decided)
        table, shown = groups.snapshot.files, np.ones(len(groups), bool)
        known = np.array([int(digest[16:], 16) for digest in covering], np.uint64)
        is_known = lookup(known, table.contents["digest"][groups.files]) >= 0
        for group in np.flatnonzero(groups.each(np.logical_and, is_known)).tolist():
            members = Counter(table.digests(groups.files[groups.rows(group)]))
            # Counted, so that one more copy brings the group back. And to call two different
            # files no duplicates says nothing of the identical copies of one.
            shown[group] = not any(
                members <= decided and (len(members) > 1 or len(decided) == 1)
                for decided in covering.get(next(iter(members)), ())
            )
        return groups.take(np.flatnonzero(shown))
