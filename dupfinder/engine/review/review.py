"""Groups as the user sees them: with marks, without dismissed groups, filtered and sorted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array, lookup
from ..groups import Groups, make_groups
from ..records import Match
from ..settings import KeepRule
from ..snapshot import Snapshot
from ..storage import ledger
from ..storage.ledger import Decision, Mark
from .arrange import Arrangement, arrange, matching_rows
from .keep import Keeper, Merit


@dataclass(frozen=True)
class Viewpoint:
    threshold: int | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    protected: tuple[str, ...] = ()
    keep_rule: KeepRule = KeepRule.BEST
    preferred_folder: str = ""


@dataclass(frozen=True, eq=False)
class View:
    """What is shown. Only this is exported, and only its matching rows are acted on."""

    groups: Groups
    matching: Array  # for each row, whether it passes the filters itself
    keeper: Keeper
    unfiltered: int  # how many groups there would be without the filters
    dismissed: int
    _suggestions: dict[int, tuple[int, Merit]] = field(default_factory=dict, init=False)

    def suggestion(self, group: int) -> tuple[int, Merit]:
        """The row to keep, and why."""
        if group not in self._suggestions:
            self._suggestions[group] = self.keeper.suggest(self.groups, group)
        return self._suggestions[group]

    @property
    def marked(self) -> Array:
        """A flag for each file of the snapshot, shown or not."""
        return self.keeper.marked

    @property
    def rows_to_move(self) -> Array:
        """The marked rows that pass the filters."""
        return np.flatnonzero(self.marked[self.groups.files] & self.matching)


class Review:
    """The user's marks and decisions. Use it from one thread at a time."""

    def __init__(self) -> None:
        self.marks: dict[str, Mark] = {}
        self.decisions: list[Decision] = []
        self._flags: tuple[Snapshot, Array] | None = None
        self._shown: tuple[object, Groups, Array, int, int] | None = None

    def load(self) -> None:
        self.marks, self.decisions, self._flags = ledger.marks(), ledger.decisions(), None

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
        marked = self._marked(snapshot) & ~protected
        keeper = Keeper(viewpoint.keep_rule, viewpoint.preferred_folder, protected, marked)
        return View(shown, matching, keeper, unfiltered, dismissed)

    def current(self, view: View) -> View:
        """The same view, with the marks as they are now."""
        marked = self._marked(view.groups.snapshot) & ~view.keeper.protected
        return replace(view, keeper=replace(view.keeper, marked=marked))

    def mark(self, view: View, rows: Array) -> None:
        snapshot, files = view.groups.snapshot, view.groups.files[rows]
        files = files[~view.keeper.protected[files]]
        closest = snapshot.closest[files]
        facts = zip(files.tolist(), snapshot.files.digests(files), closest.tolist(), strict=True)
        added = {snapshot.files.paths[file]: Mark(digest, match) for file, digest, match in facts}
        ledger.add_marks(added)
        self.marks |= added
        self._marked(snapshot)[files] = True

    def mark_surplus(self, view: View, loosest: Match) -> int:
        """Apply a bulk rule. Returns how many files it marked."""
        view = self.current(view)
        rows = view.keeper.surplus(view.groups, view.matching, loosest)
        rows = rows[~view.marked[view.groups.files[rows]]]
        self.mark(view, rows)
        return len(rows)

    def unmark(self, paths: Iterable[str]) -> None:
        gone = [path for path in paths if path in self.marks]
        if gone:
            ledger.remove_marks(gone)
        for path in gone:
            del self.marks[path]
            if self._flags and (file := self._flags[0].files.find(path)) is not None:
                self._flags[1][file] = False

    def dismiss(self, view: View, groups: Iterable[int]) -> None:
        """Remember that these groups are not duplicates, and take their marks off."""
        table = view.groups.snapshot.files
        # A filter may have taken rows from the view's groups.
        whole = make_groups(view.groups.snapshot, view.groups.threshold)
        references = (view.groups.files[view.groups.bounds[group]] for group in groups)
        members = [
            whole.files[whole.rows(whole.group_of_row[whole.row_of_file[file]])]
            for file in references
        ]
        decided = [(table.digests(files), table.take(files).paths) for files in members]
        ledger.add_decisions(decided)
        self.decisions = ledger.decisions()
        self.unmark(path for _, paths in decided for path in paths)

    def reconsider(self, ids: Iterable[int]) -> None:
        ledger.remove_decisions(ids)
        self.decisions = ledger.decisions()

    def _marked(self, snapshot: Snapshot) -> Array:
        if not self._flags or self._flags[0] is not snapshot:
            table = snapshot.files
            found = (table.find(path) for path in self.marks)
            files = np.fromiter((file for file in found if file is not None), np.int64)
            files = files[table.contents["digest"][files] != 0]
            paths = table.take(files).paths
            digests = zip(paths, table.digests(files), strict=True)
            same = np.array([self.marks[path].digest == digest for path, digest in digests], bool)
            self._flags = snapshot, np.zeros(len(table), bool)
            self._flags[1][files[same]] = True
            self.unmark(paths[at] for at in np.flatnonzero(~same))
        return self._flags[1]

    def _without_dismissed(self, groups: Groups) -> Groups:
        if not self.decisions:
            return groups
        covering: dict[str, list[Counter[str]]] = {}
        for decision in self.decisions:
            decided = Counter(decision.digests)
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
