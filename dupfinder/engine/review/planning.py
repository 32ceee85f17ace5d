"""From what is marked, or provably spare, to the plan of a clean-up."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..cleanup.plan import Plan, Removal
from ..cleanup.safety import Copy, objection
from ..folders.archives import ArchiveReader
from ..folders.holdings import Holdings
from ..indexes import FileIds, Rows
from ..layout.units import NO_UNIT
from ..paths import Region
from ..records import Match
from ..runtime.progress import Progress
from ..storage.journal import Mark
from .folder_planning import FolderPlanner
from .folder_view import FolderView
from .marks import closest_staying
from .scanned import Scanned, spare
from .view import View


def make_plan(
    view: View,
    marks: Mapping[str, Mark],
    reader: ArchiveReader | None = None,
    progress: Progress | None = None,
) -> Plan:
    """The plan for the marked files and folders."""
    rows, totals = view.rows_to_move, view.mark_totals()
    plan = _plan(view, rows, _relied_on(view, rows, marks), totals.others)
    if not (going := view.folders_to_move):
        return plan
    table, progress = view.snapshot.files, progress or Progress()
    files = FileIds(
        np.array([file for path in going if (file := table.find(path)) is not None], np.int64)
    )
    holdings = Holdings(
        view.snapshot, (reader or ArchiveReader()).read(view.snapshot, progress, files)
    )
    removals, refused = FolderPlanner(holdings, view.keeper, going, view.marked, {}).plan(progress)
    return replace(plan, removals=[*removals, *plan.removals], refused=[*refused, *plan.refused])


def plan_for_spare(view: View) -> Plan:
    """The plan for the files that a kept one provably makes spare."""
    rows, kept = spare(view, Match.SAME_TEXT)
    return _plan(view, rows, [*view.copies(kept)], 0)


def with_spare_folders(
    plan: Plan, folders: FolderView, progress: Progress, only_those: bool = False
) -> Plan:
    """The plan for the spare files, in which spare folders and archives go as one thing each."""
    table, relied_on = folders.holdings.snapshot.files, {one.kept.path for one in plan.removals}
    is_relied_on, going = table.within(relied_on), {}
    for line in folders:
        is_one_file = line.match.files == 1 and not (line.is_archive or only_those)
        if (
            line.is_spare
            and not is_one_file
            and not is_relied_on[table.below(line.match.folder)].any()
        ):
            going[line.match.folder] = line.match.other
    singly = [] if only_those else plan.removals
    covered = Region(going)
    # An archive may be the copy to keep of another that stays packed.
    for needed in {one.kept.path for one in singly if one.item.path not in covered}:
        going.pop(needed, None)
    stand_ins = {one.item.path: one.kept for one in singly}
    leaving = table.within([*going, *stand_ins])
    removals, _ = FolderPlanner(folders.holdings, folders.keeper, going, leaving, stand_ins).plan(
        progress
    )
    covered = Region(one.item.path for one in removals)
    singly = [
        one for one in singly if one.item.path not in covered and one.kept.path not in covered
    ]
    return replace(plan, removals=[*removals, *singly])


def _plan(view: View, rows: Rows, kept: list[Copy | None], out_of_view: int) -> Plan:
    snapshot, facts, files = view.snapshot, Scanned(view, rows), view.groups.files[rows]
    pairs, places, refused = [], [], []
    for at, (item, other) in enumerate(zip(view.copies(files), kept, strict=True)):
        if reason := objection(item, other, facts):
            refused.append((item.path, reason))
        elif other:
            pairs.append((item, other))
            places.append(at)
    others = FileIds(np.array([snapshot.files.find(other.path) for _, other in pairs], np.int64))
    matches, _, similarities = snapshot.compare(files[places], others)
    are_the_same = snapshot.proofs.same[files[places]] == snapshot.proofs.same[others]
    is_spare = are_the_same & (snapshot.units.of_file[files[places]] == NO_UNIT)
    units = [str(snapshot.units.of(file) or "") for file in files[places].tolist()]
    columns = snapshot.files.items["size"][files[places]], matches, similarities, is_spare
    differs = snapshot.differences_of_each(files[places], others)
    removals = [
        Removal(item, other, size, Match(match), *rest)
        for (item, other), size, match, *rest in zip(
            pairs,
            *(column.tolist() for column in columns),
            differs,
            are_the_same.tolist(),
            units,
            strict=True,
        )
    ]
    return Plan(removals, refused, out_of_view, snapshot.roots, view.protecting, view.decisions)


def _relied_on(view: View, rows: Rows, marks: Mapping[str, Mark]) -> list[Copy | None]:
    """The file that each mark names. Only its very bytes, or the marked file's, can stand in."""
    groups = view.groups
    staying = groups.rows_beside(rows)
    staying = staying[~view.marked[groups.files[staying]]]
    by_content: dict[tuple[int, str], dict[str, Copy]] = {}
    for group, copy in zip(
        groups.group_of_row[staying].tolist(), view.copies(groups.files[staying]), strict=True
    ):
        by_content.setdefault((group, copy.digest), {})[copy.path] = copy

    items = view.copies(groups.files[rows])
    kept: list[Copy | None] = []
    for group, item in zip(groups.group_of_row[rows].tolist(), items, strict=True):
        mark = marks[item.path]
        if equal := by_content.get((group, item.digest), by_content.get((group, mark.kept_digest))):
            kept.append(equal.get(mark.kept) or next(iter(equal.values())))
        else:
            kept.append(Copy(mark.kept, mark.kept_digest) if mark.kept else None)

    unnamed = [at for at, item in enumerate(items) if marks[item.path].loosest and not kept[at]]
    closest = closest_staying(groups, rows[unnamed], view.marked)
    for at, file in zip(unnamed, closest.tolist(), strict=True):
        if file >= 0:
            relation = groups.snapshot.relation(groups.files[rows[at]], file)
            is_close = relation is not None and relation.match <= marks[items[at].path].loosest
            # A copy without a path is one that is gone.
            kept[at] = view.copies(FileIds(np.array([file])))[0] if is_close else Copy("", "")
    return kept
