"""What the safety rule makes of a view's files, as they were scanned."""

import numpy as np

from ..cleanup.safety import Copy, Fault, objection
from ..indexes import FileIds, Rows
from ..records import Match
from .view import View


def spare(view: View, loosest: Match) -> tuple[Rows, FileIds]:
    """What a bulk rule may mark: the rows, and the file that each relies on."""
    rows, kept = view.keeper.surplus(view.groups, loosest, view.matching)
    facts = Scanned(view, rows)
    pairs = zip(view.copies(view.groups.files[rows]), view.copies(kept), strict=True)
    allowed = np.array([objection(item, other, facts) is None for item, other in pairs], bool)
    return rows[allowed], kept[allowed]


class Scanned:
    """The safety rule's facts for the groups of some rows. They leave, as the marked ones do."""

    def __init__(self, view: View, rows: Rows) -> None:
        groups, self._table = view.groups, view.groups.snapshot.files
        leaving = view.marked.copy()
        leaving[groups.files[rows]] = True
        around = groups.rows_beside(rows)
        files = groups.files[around]
        paths = self._table.paths_of(files)
        self._digests = dict(zip(paths, self._table.digests(files), strict=True))
        self._groups: dict[str, int] = dict(
            zip(paths, groups.group_of_row[around].tolist(), strict=True)
        )
        self._protected = set(self._table.paths_of(files[view.keeper.protected[files]]))
        self._leaving = set(self._table.paths_of(np.flatnonzero(leaving)))

    def is_protected(self, path: str) -> bool:
        return path in self._protected

    def is_leaving(self, path: str) -> bool:
        return path in self._leaving

    def fault(self, copy: Copy) -> Fault | None:
        if self._digests.get(copy.path) == copy.digest:
            return None
        if (file := self._table.find(copy.path)) is None:
            return Fault.GONE
        return None if self._table.digest(file) == copy.digest else Fault.CHANGED

    def are_one_file(self, item: Copy, kept: Copy) -> bool:
        # A scan groups only the first name of a file.
        return item.path == kept.path

    def are_apart(self, item: Copy, kept: Copy) -> bool:
        return self._groups[item.path] != self._groups.get(kept.path)
