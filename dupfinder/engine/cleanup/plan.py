"""A clean-up as data: each marked file that may go, with the closest copy that stays."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

import numpy as np

from ..arrays import Array, lookup
from ..groups import Groups
from ..records import Match
from ..review.review import View
from ..similarity.simhash import distances
from ..storage.ledger import Mark


class Refusal(StrEnum):
    ALL_MARKED = "every file of its group is marked"
    COPY_GONE = "the copy that it had when it was marked is gone"


@dataclass(frozen=True, slots=True)
class Removal:
    path: str
    digest: str
    size: int
    kept: str
    kept_digest: str
    match: Match
    similarity: int


@dataclass(frozen=True)
class Plan:
    removals: list[Removal]
    refused: list[tuple[str, Refusal]]
    out_of_view: int  # marked files that are hidden or filtered out, and so stay
    roots: tuple[str, ...]


def make_plan(view: View, marks: Mapping[str, Mark]) -> Plan:
    groups, snapshot = view.groups, view.groups.snapshot
    table, marked = snapshot.files, view.marked[groups.files]
    doomed = groups.each(np.logical_and, marked)[groups.group_of_row]
    chosen = view.rows_to_move
    lost = groups.files[chosen[doomed[chosen]]]
    refused = [(path, Refusal.ALL_MARKED) for path in table.take(lost).paths]

    rows = chosen[~doomed[chosen]]
    files, kept = groups.files[rows], _closest_kept(groups, rows, marked)
    match, _, similarity = snapshot.compare(files, kept)
    removals = []
    for closest_now, *facts in zip(
        snapshot.closest[files].tolist(),
        table.take(files).paths,
        table.digests(files),
        table.stats["size"][files].tolist(),
        table.take(kept).paths,
        table.digests(kept),
        [Match(kind) for kind in match.tolist()],
        similarity.tolist(),
        strict=True,
    ):
        removal = Removal(*facts)
        if closest_now > marks[removal.path].closest:
            refused.append((removal.path, Refusal.COPY_GONE))
        else:
            removals.append(removal)
    return Plan(removals, refused, int(view.marked.sum()) - len(chosen), snapshot.roots)


def _closest_kept(groups: Groups, rows: Array, marked: Array) -> Array:
    snapshot, files = groups.snapshot, groups.files[rows]
    staying, kept = groups.files[~marked], np.full(len(rows), -1)
    for keys in (snapshot.classes.of_file, snapshot.classes.twins):
        found = lookup(keys[staying], keys[files])
        kept[found >= 0] = staying[found[found >= 0]]
    prints, of_file = snapshot.pairs.fingerprints, snapshot.classes.of_file
    without_equal = np.flatnonzero(kept < 0).tolist()
    for group, places in groupby(without_equal, lambda at: int(groups.group_of_row[rows[at]])):
        own = groups.rows(group)
        others = groups.files[own][~marked[own]]
        texts = of_file[others]
        for at in places:
            apart = distances(prints, texts, np.full(len(others), of_file[files[at]]))
            kept[at] = others[apart.argmin()]
    return kept
