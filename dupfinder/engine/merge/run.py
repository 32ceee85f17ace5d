"""Carrying out a merge. It is one clean-up on the record, and so one undo."""

import errno
import os
import stat
from collections.abc import Sequence

from ..cleanup.check import LastCheck
from ..cleanup.destinations import Destination, Planned
from ..cleanup.moves import Outcome, alone, ends_of, in_batches, moving
from ..cleanup.run import Load, carry, remove, remove_emptied
from ..cleanup.safety import Copy, Fault, Refusal
from ..cleanup.transfer import Transfer
from ..cleanup.trees import digest_at, state_of
from ..runtime.progress import Progress, Stage
from ..storage import history
from ..storage.history import Move
from .plan import Arrival, MergePlan


def merge_folders(
    plan: MergePlan, trash: Destination, progress: Progress, author: str = ""
) -> Outcome:
    """First the target gains what it lacks. A file goes to the trash only if its copy is there."""
    outcome, removals = Outcome(), plan.leftovers.removals
    paths = [*(one.source for one in plan.arrivals), *(one.item.path for one in removals)]
    if not paths:
        return outcome
    plan.check_room()
    files = sum(one.count for one in plan.arrivals) + sum(one.files for one in removals)
    places = Planned(plan.target, {one.source: one.target for one in plan.arrivals})
    with moving(paths, outcome, progress), alone(progress):
        progress.begin(Stage.MERGING, len(paths))
        outcome.cleanup = history.begin(plan.target, files, author, is_merge=True)
        check = LastCheck(plan.leftovers, progress)
        try:
            for batch in in_batches(plan.arrivals):
                _bring(batch, places, check, outcome, progress)
            remove(plan.leftovers, trash, outcome, progress)
        finally:
            remove_emptied(plan.leftovers, outcome)
    return outcome


def _bring(
    arrivals: Sequence[Arrival],
    places: Planned,
    check: LastCheck,
    outcome: Outcome,
    progress: Progress,
) -> None:
    """Each is read first, since the record knows a file by its digest."""
    loads, found = [], {}
    for one in arrivals:
        try:
            info = os.lstat(one.source)
            if not (stat.S_ISREG if one.files is None else stat.S_ISDIR)(info.st_mode):
                raise OSError(errno.ESTALE, f"it {Fault.REPLACED}")
            found[one.source] = info, state_of(one.source)
            item = Copy(one.source, digest_at(one.source, progress))
            loads.append(Load(item, one.size, one.files, one.is_copy))
        except OSError as error:
            outcome.fail(one.source, error)
            progress.advance()

    def begin(move: Move) -> Transfer:
        check.catch_up()
        if check.is_behind_link(move.source):
            raise OSError(errno.ESTALE, f"it {Fault.REPLACED}")
        info, state = found[move.source]
        inner = (
            [os.path.join(move.source, name) for name in state] if isinstance(state, dict) else []
        )
        if not move.is_copy and any(map(check.is_protected, [move.source, *inner])):
            raise OSError(errno.EPERM, Refusal.PROTECTED)
        return Transfer(
            *ends_of(move), move.digest, info, progress, state=state, is_copy=move.is_copy
        )

    carry(loads, begin, places, outcome, progress)
