"""What the commands that mark many files at once would change."""

import os
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array, any_in, most_in
from ..formats.table import Use
from ..indexes import FileIds, Row, Rows
from ..layout.names import read_name
from ..records import File, Match
from ..relate.documents import USES
from .advice import Verdict
from .keep import copies_in
from .marks import MISSING, Change, PlacedMarks
from .scanned import spare
from .view import View


class OlderVersion(NamedTuple):
    row: Row
    file: File
    latest: File  # or whichever is to be kept of its document
    is_source: bool  # it can be edited, and that one cannot

    @property
    def may_be_later(self) -> bool:
        """Beside "v1" and "v2", a file without a mark can be the first or the one in use."""
        own, other = (read_name(os.path.basename(one.path)) for one in (self.file, self.latest))
        is_newer = self.file.modified > self.latest.modified
        return is_newer and bool(other.version) and not (own.version or own.is_copy)


def marking_spare(view: View, placed: PlacedMarks, loosest: Match) -> Change:
    """Also gives another kept file to the marks that have lost theirs."""
    rows, kept = spare(view, loosest)
    files = view.groups.files[rows]
    is_new = ~view.marked[files] | (placed.kept[files] == MISSING)
    return Change(rows[is_new], kept[is_new], loosest)


def keeping(view: View, rows: Rows) -> Change:
    """These stay, and the copies that they make spare are marked."""
    groups, keeper, sets = view.groups, view.keeper, copies_in(view.groups)
    is_chosen = np.zeros(len(sets), bool)
    is_chosen[rows] = True
    kept = most_in(sets, np.where(is_chosen, groups.files, -1))
    files = FileIds(groups.files)
    goes = (kept >= 0) & ~is_chosen & view.matching
    goes &= ~keeper.protected[files] & ~keeper.is_needed(files)
    freed = is_chosen | ((kept >= 0) & keeper.chosen[files] & ~goes)
    return Change(Rows(np.flatnonzero(goes)), kept[goes], 0, Rows(np.flatnonzero(freed)), rows)


def redoing(view: View, placed: PlacedMarks) -> Change:
    """The marks of bulk commands, as the keep rule of this view would make them."""
    groups = view.groups
    by_rule = placed.rule[groups.files] * (view.marked[groups.files] & view.matching)
    by_hand = view.marked.copy()
    by_hand[groups.files[by_rule > 0]] = False
    kept, rules = np.full(len(by_rule), -1), np.zeros_like(by_rule)
    afresh = replace(view, keeper=replace(view.keeper, marked=by_hand))
    for loosest in (Match.IDENTICAL, Match.SAME_TEXT):
        if (by_rule == loosest).any():
            touched = any_in(copies_in(groups, loosest), by_rule == loosest)
            rows, others = spare(afresh, loosest)
            is_wanted = touched[rows] & ~by_hand[groups.files[rows]]
            kept[touched], rules[touched] = -1, loosest
            kept[rows[is_wanted]] = others[is_wanted]
    marking = Rows(np.flatnonzero((kept >= 0) & (by_rule == 0)))
    unmarking = Rows(np.flatnonzero((kept < 0) & (by_rule > 0)))
    return Change(marking, kept[marking], rules[marking], unmarking)


def older_versions(view: View, selected: Rows) -> list[OlderVersion]:
    """Of the documents of these rows: the files that are older than the one to keep, and free."""
    rows, kept, versions = _older(view, selected)
    file, uses = view.snapshot.file, USES[view.snapshot.proofs.formats]
    order = np.lexsort([versions, kept])
    columns = rows[order], view.groups.files[rows[order]], kept[order]
    return [
        OlderVersion(row, file(own), file(latest), bool(uses[own] > uses[latest] == Use.PRINT))
        for row, own, latest in zip(*(one.tolist() for one in columns), strict=True)
    ]


def marking_older(view: View, chosen: Rows) -> Change:
    """Those of the rows that still are older versions."""
    rows, kept, _ = _older(view, chosen)
    is_chosen = np.isin(rows, chosen)
    return Change(rows[is_chosen], kept[is_chosen])


def _older(view: View, selected: Rows) -> tuple[Rows, FileIds, Array]:
    advice, whole, keeper = view.advice_on_all(), view.unfiltered, view.keeper
    own, files = whole.row_of_file[view.groups.files], FileIds(view.groups.files)
    document, version, best = (
        advice.documents.document,
        advice.documents.version,
        advice.best_of_document,
    )
    is_older = np.isin(document[own], document[own[selected]]) & (version[own] < version[best[own]])
    is_older &= advice.verdicts[best[own]] == Verdict.KEEP
    is_settled = (keeper.marked | keeper.protected | keeper.chosen)[files]
    is_free = view.matching & ~is_settled & ~keeper.is_needed(files)
    rows = Rows(np.flatnonzero(is_older & is_free))
    return rows, whole.files[best[own[rows]]], version[own[rows]]
