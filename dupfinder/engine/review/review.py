"""The user's marks and decisions: changing them, and showing the groups with them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cleanup.protection import Protection
from ..indexes import Rows
from ..records import Match
from ..relate.groups import make_groups
from ..relate.snapshot import Snapshot
from ..storage import journal, ledger
from ..storage.journal import Action, Decided, Decision, Edit, Entry, Mark
from ..storage.protected import remember_protected, remembered
from . import bulk
from .arrange import arrange, matching_rows
from .decisions import Sides, split_groups
from .folder_marks import folder_mark, is_folder_key, key_of, keys_above, standing_marks
from .keep import Keeper
from .marks import Change, PlacedMarks, changed_marks
from .pages import Pages
from .ranking import Ranking
from .view import View, Viewpoint
lazy from .folder_view import FolderLine, FolderView


class _Shown(NamedTuple):
    pages: Pages
    matching: Array
    dismissed: int
    held: Array


class Review:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self.author = os.urandom(8).hex()
        self.opened_at = -1  # the journal's last entry when this review began
        self.marks: dict[str, Mark] = {}
        self.folder_marks: dict[str, Mark] = {}
        self.decisions: list[Decision] = []
        self._placed: PlacedMarks | None = None
        self._shown: tuple[object, _Shown] | None = None
        self._ranked: tuple[object, Ranking, frozenset[str]] | None = None
        self._remembered: set[tuple[str, int, str]] = set()

    def load(self) -> None:
        self.marks, self.folder_marks, self._placed = {}, {}, None
        self._adopt(journal.marks())
        self.decisions = journal.decisions()
        self._remembered = remembered()
        if self.opened_at < 0:
            self.opened_at = max((entry.id for entry in journal.entries()), default=0)

    def remember_protected(self, folders: tuple[str, ...]) -> None:
        """From now on they stay protected even if they are renamed."""
        remember_protected(folders)
        self._remembered = remembered()

    def view(self, snapshot: Snapshot, viewpoint: Viewpoint) -> View:
        shown = self._groups(snapshot, viewpoint)
        rule = viewpoint.keep_rule, viewpoint.preferred_folder
        if not self._ranked or self._ranked[0] != (snapshot, viewpoint.protected, rule):
            protection = Protection(viewpoint.protected, self._remembered)
            protected, protecting = protection.flags(snapshot.files)
            ranking = Ranking(snapshot, *rule, protected)
            self._ranked = (snapshot, viewpoint.protected, rule), ranking, protecting
        _, ranking, protecting = self._ranked
        keeper, folders = self._keeper(ranking, shown.held)
        decided = shown.dismissed, frozenset(decision.id for decision in self.decisions)
        return View(
            shown.pages,
            shown.matching,
            keeper,
            *decided,
            protecting,
            folders,
            viewpoint.arrangement,
        )

    def current(self, view: View) -> View:
        """The same view, with the marks as they are now."""
        keeper, folders = self._keeper(view.keeper.ranking, view.keeper.held)
        return replace(view, keeper=keeper, marked_folders=folders)

    def _keeper(self, ranking: Ranking, held: Array) -> tuple[Keeper, dict[str, str]]:
        """And the marked folders, whose files count as marked."""
        placed, table = self._placed_on(ranking.snapshot), ranking.snapshot.files
        folders = standing_marks(table, self.folder_marks)
        marked = (placed.marked | table.within(folders)) & ~ranking.protected
        return Keeper(ranking, marked, placed.chosen.copy(), held), folders

    def mark(self, view: View, rows: Rows) -> None:
        """Mark by hand. Each file relies on the closest one that stays."""
        view = self.current(view)
        self._apply(view, Change(view.markable(rows)))

    def mark_surplus(self, view: View, loosest: Match) -> int:
        """Mark the spare files. This and the next three return how many files they marked."""
        view = self.current(view)
        return self._apply(view, bulk.marking_spare(view, self._placed_on(view.snapshot), loosest))

    def keep(self, view: View, rows: Rows) -> int:
        view = self.current(view)
        return self._apply(view, bulk.keeping(view, rows))

    def mark_older(self, view: View, rows: Rows) -> int:
        view = self.current(view)
        return self._apply(view, bulk.marking_older(view, rows))

    def redo_marks(self, view: View) -> int:
        view = self.current(view)
        return self._apply(view, bulk.redoing(view, self._placed_on(view.snapshot)))

    def outdated_marks(self, view: View) -> int:
        """How many files a bulk command has marked that this view's rule would keep."""
        view = self.current(view)
        return len(bulk.redoing(view, self._placed_on(view.snapshot)).unmarking)

    def unmark(self, view: View, rows: Rows) -> None:
        view = self.current(view)
        self._apply(view, Change(unmarking=rows[view.marked[view.groups.files[rows]]]))

    def unmark_all(self) -> None:
        marked = dict.fromkeys(path for path, mark in self.marks.items() if not mark.stays)
        marked |= dict.fromkeys(self.folder_marks)
        self._record(Edit(Action.UNMARK, len(marked), marked))

    def mark_folders(self, folders: FolderView, lines: Iterable[FolderLine]) -> int:
        """Each relies on its other folder, which loses any mark that relies on it in turn."""
        table, marks = folders.holdings.snapshot.files, dict[str, Mark | None]()
        for line in lines:
            folder, other = line.match.folder, line.match.other
            if line.can_be_marked and not line.is_marked:
                marks[key_of(folder)] = folder_mark(table, folder, other)
                if folders.marks.get(other) == folder:
                    marks[key_of(other)] = None
        count = sum(map(bool, marks.values()))
        self._record(Edit(Action.MARK_FOLDERS, count, marks))
        return count

    def unmark_folders(self, folders: Iterable[str]) -> None:
        keys = dict.fromkeys(key for key in map(key_of, folders) if key in self.folder_marks)
        self._record(Edit(Action.UNMARK_FOLDERS, len(keys), keys))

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

    def _apply(self, view: View, change: Change) -> int:
        marks = changed_marks(view, self._placed_on(view.snapshot), change)
        # A file cannot stay while its folder goes.
        freed = view.snapshot.files.paths_of(view.groups.files[change.unmarking])
        marks |= dict.fromkeys(keys_above(self.folder_marks, freed))
        if len(change.choosing):
            self._record(Edit(Action.KEEP, len(change.choosing), marks))
        elif len(change.marking):
            self._record(Edit(Action.MARK, len(change.marking), marks))
        else:
            self._record(Edit(Action.UNMARK, len(change.unmarking), marks))
        return len(change.marking)

    def _record(self, edit: Edit) -> None:
        if not edit.files:
            return
        journal.record(edit, self.author)
        self._adopt(edit.marks)
        if self._placed:
            self._placed.place(edit.marks)
        if edit.decided or edit.reconsidered:
            self.decisions = journal.decisions()

    def _adopt(self, changes: Mapping[str, Mark | None]) -> None:
        for path, mark in changes.items():
            marks = self.folder_marks if is_folder_key(path) else self.marks
            if mark:
                marks[path] = mark
            else:
                marks.pop(path, None)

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
            pages = Pages(groups, whole, viewpoint.arrangement.sorts)
            self._shown = asked, _Shown(pages, matching, dismissed, sides.held)
        return self._shown[1]
