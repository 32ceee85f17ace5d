"""Marks, and the kept file that each relies on.

Only the user's own action gives a mark another file to rely on. If that file changes or vanishes on
the disk, the mark is left pointing at it, and the plan refuses to move the marked file.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..arrays import Array, lookup
from ..indexes import FileIds, Rows
from ..relate.groups import Groups
from ..relate.snapshot import Snapshot
from ..sketch.simhash import distances
from ..storage.journal import Mark
from .view import View

NOBODY = -1  # no file of its group stays
MISSING = -2  # the file is not in the snapshot as it was, or the mark names none
_NO_ROWS = Rows(np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class PlacedMarks:
    """Marks as columns, with a row for each file of one snapshot."""

    snapshot: Snapshot
    marked: Array
    kept: Array  # for a marked file: the file that it relies on, NOBODY or MISSING
    rule: Array  # and its `Mark.rule`
    chosen: Array  # to stay

    @classmethod
    def empty(cls, snapshot: Snapshot) -> PlacedMarks:
        count = len(snapshot.files)
        marked, chosen = np.zeros((2, count), bool)
        return cls(snapshot, marked, np.full(count, NOBODY), np.zeros(count, np.uint8), chosen)

    def place(self, marks: Mapping[str, Mark | None]) -> list[str]:
        """Set these marks, or take them off. Returns the paths whose content has changed since."""
        table = self.snapshot.files
        found = {path: file for path in marks if (file := table.find(path)) is not None}
        files = FileIds(np.fromiter(found.values(), np.int64, len(found)))
        was_read = (table.short_digests[files] != 0).tolist()
        relied_on: dict[tuple[str, str], int] = {}
        marked, kept, rules, chosen, outdated = [], [], [], [], []
        for path, digest, is_known in zip(found, table.digests(files), was_read, strict=True):
            mark = marks[path]
            if mark and mark.digest == digest and mark.stays:
                chosen.append(found[path])
            elif mark and mark.digest == digest:
                if (mark.kept, mark.kept_digest) not in relied_on:
                    relied_on[mark.kept, mark.kept_digest] = self._file_relied_on(mark)
                marked.append(found[path])
                rules.append(mark.rule)
                kept.append(MISSING if mark.loosest else relied_on[mark.kept, mark.kept_digest])
            elif mark and is_known:
                outdated.append(path)
        self.marked[files] = self.chosen[files] = False
        self.chosen[chosen] = True
        self.marked[marked], self.kept[marked], self.rule[marked] = True, kept, rules
        return outdated

    def _file_relied_on(self, mark: Mark) -> int:
        if not mark.kept:
            return NOBODY
        table = self.snapshot.files
        file = table.find(mark.kept)
        return MISSING if file is None or table.digest(file) != mark.kept_digest else file


class Change(NamedTuple):
    """Rows to mark, each with the file that it is to rely on, and rows to unmark."""

    marking: Rows = _NO_ROWS
    relying_on: Array | int = NOBODY
    rule: Array | int = 0
    unmarking: Rows = _NO_ROWS
    choosing: Rows = _NO_ROWS  # those of `unmarking` that are to stay


def changed_marks(view: View, placed: PlacedMarks, change: Change) -> dict[str, Mark | None]:
    """All the marks that this changes.

    Within their groups, a mark that relies on NOBODY or on a marked file turns to the closest file
    that stays. So does one for which an equal copy now stays.
    """
    groups, rows = view.groups, Rows(np.r_[change.marking, change.unmarking])
    files, new, freed = (groups.files[some] for some in (rows, change.marking, change.unmarking))
    marked, kept, rules = view.marked.copy(), placed.kept.copy(), placed.rule.copy()
    marked[freed], kept[freed] = False, NOBODY
    marked[new], kept[new], rules[new] = True, change.relying_on, change.rule

    beside = groups.rows_beside(rows)
    # Not those that are marked only with their folder.
    has_mark = marked & placed.marked
    has_mark[new] = True
    beside = beside[has_mark[groups.files[beside]] & (kept[groups.files[beside]] != MISSING)]
    own = groups.files[beside]
    is_adrift = (kept[own] == NOBODY) | marked[kept[own]]
    kept[own[is_adrift]] = closest_staying(groups, beside[is_adrift], marked)
    equal = _equal_staying(groups, beside, marked)
    is_closer = _likeness(groups.snapshot, own, equal) > _likeness(groups.snapshot, own, kept[own])
    kept[own[is_closer]] = equal[is_closer]

    is_asked = np.zeros(len(marked), bool)
    is_asked[new] = True
    renewed = own[is_asked[own] | (kept[own] != placed.kept[own])]
    changes: dict[str, Mark | None] = dict.fromkeys(groups.snapshot.files.paths_of(files))
    others = view.copies(kept[renewed].clip(min=0))
    for item, other, file, rule in zip(
        view.copies(renewed), others, kept[renewed].tolist(), rules[renewed].tolist(), strict=True
    ):
        changes[item.path] = Mark(item.digest, *(("", "") if file == NOBODY else other), 0, rule)
    for item in view.copies(groups.files[change.choosing]):
        changes[item.path] = Mark(item.digest, stays=True)
    return changes


def closest_staying(groups: Groups, rows: Rows, marked: Array) -> Array:
    """For each row, the closest file of its group that is not marked, or NOBODY."""
    kept = _equal_staying(groups, rows, marked)
    prints, of_file = groups.snapshot.pairs.fingerprints, groups.snapshot.classes.of_file
    without_equal = np.flatnonzero(kept == NOBODY).tolist()
    for group, places in groupby(without_equal, lambda at: groups.group_of_row[rows[at]]):
        members = groups.files[groups.rows(group)]
        staying = members[~marked[members]]
        texts = of_file[staying]
        for at in places if len(staying) else ():
            own = np.full(len(staying), of_file[groups.files[rows[at]]])
            kept[at] = staying[int(distances(prints, texts, own).argmin())]
    return kept


def _equal_staying(groups: Groups, rows: Rows, marked: Array) -> Array:
    """For each row, an unmarked file of its group that is most nearly equal, or NOBODY."""
    kept = np.full(len(rows), NOBODY)
    staying = groups.rows_beside(rows)
    staying = staying[~marked[groups.files[staying]]]
    for alike in _kinds_of_equal(groups.snapshot):
        keys = alike[groups.files].astype(np.int64) * len(groups) + groups.group_of_row
        found = lookup(keys[staying], keys[rows])
        kept[found >= 0] = groups.files[staying[found[found >= 0]]]
    return kept


def _likeness(snapshot: Snapshot, files: FileIds, others: Array) -> Array:
    """In how many ways they are equal. With NOBODY that is none."""
    kinds = _kinds_of_equal(snapshot)
    equal = np.sum([alike[files] == alike[others] for alike in kinds], axis=0)
    return np.where(others == NOBODY, 0, equal)


def _kinds_of_equal(snapshot: Snapshot) -> tuple[Array, ...]:
    """The same words, those in one format, provably the same, and the same bytes."""
    classes = snapshot.classes
    return classes.of_file, snapshot.kin, snapshot.proofs.same, classes.same_bytes
