"""Carrying out a plan."""

import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from .. import locations
from ..paths import Region
from ..runtime.progress import Progress, Stage
from ..sources.digest import digest_of
from ..sources.identity import folded
from ..sources.sidecars import is_sidecar, sidecar_name
from ..storage import history
from ..storage.history import Access, CleanUp, Move, Origin, State
from . import attributes
from .access import access_of, folders_above
from .check import LastCheck
from .destinations import Destination, Place, remove_empty
from .drives import Drives
from .moves import Outcome, alone, ends_of, in_batches, make_moves, moving
from .plan import Plan
from .protection import Protection
from .safety import Copy, Fault
from .transfer import Transfer
from .trees import entries_of


class Load(NamedTuple):
    """A file or folder to move."""

    item: Copy
    size: int
    files: int | None = None  # in it, if it is a folder
    is_copy: bool = False


def clean_up(plan: Plan, destination: Destination, progress: Progress, author: str = "") -> Outcome:
    """Move each file or folder, if it and its kept copies are still what the user was shown."""
    outcome = Outcome()
    if plan.removals:
        with moving([one.item.path for one in plan.removals], outcome, progress), alone(progress):
            progress.begin(Stage.MOVING, len(plan.removals))
            files = sum(removal.files for removal in plan.removals)
            outcome.cleanup = history.begin(destination.folder, files, author)
            try:
                remove(plan, destination, outcome, progress)
            finally:
                remove_emptied(plan, outcome)
    return outcome


def remove(plan: Plan, destination: Destination, outcome: Outcome, progress: Progress) -> None:
    check, removals = LastCheck(plan, progress), {one.item.path: one for one in plan.removals}

    def begin(move: Move) -> Transfer:
        found, state = check.approve(removals[move.source])
        return Transfer(*ends_of(move), move.digest, found, progress, check.confirm_kept, state)

    for batch in in_batches(plan.removals):
        loads = [Load(one.item, one.size, one.files if one.is_folder else None) for one in batch]
        carry(loads, begin, destination, outcome, progress)


def carry(
    loads: Sequence[Load],
    begin: Callable[[Move], Transfer],
    destination: Destination,
    outcome: Outcome,
    progress: Progress,
) -> None:
    """Put a batch on the record of the outcome's clean-up, and move it. `begin` may refuse."""
    assert outcome.cleanup
    moves, before = _moves_for(loads, destination, outcome), len(outcome.done)
    progress.advance(len(loads) - len(moves))
    try:
        announced = history.announce(outcome.cleanup.number, moves)
        make_moves(
            announced, lambda move: _received(move, begin(move), destination), outcome, progress
        )
    finally:
        _move_sidecars(outcome.done[before:], outcome.cleanup, destination, outcome)


def remove_emptied(plan: Plan, outcome: Outcome) -> None:
    """The folders that the moves have left empty. Undo makes them again, for their files."""
    folders, protection = set[str](), Protection(plan.protected)
    scanned, roots = Region(plan.roots), {*plan.roots, *locations.personal_folders()}
    for folder in {os.path.dirname(move.source) for move in outcome.done}:
        while folder in scanned and folder not in roots and folder not in folders:
            folders.add(folder)
            folder = os.path.dirname(folder)
    plain = (one for one in folders if not attributes.has_any(one))
    remove_empty(one for one in plain if not protection.covers(os.path.join(one, "any")))


def _move_sidecars(
    moved: list[Move], cleanup: CleanUp, destination: Destination, outcome: Outcome
) -> None:
    """They follow their files, even after a stop, and are on record but not counted."""
    progress, own, sidecars = Progress(), Outcome(failed=outcome.failed), []
    for move in moved:
        # A new file of that name may have come since, and then the sidecar is that one's.
        has_left = move.is_copy or not os.path.lexists(move.source)
        if has_left and is_sidecar(path := sidecar_name(move.source)):
            with contextlib.suppress(OSError):
                copy = Copy(path, f"{digest_of(path, progress):032x}")
                sidecars.append(Load(copy, os.path.getsize(path), is_copy=move.is_copy))

    def make(move: Move) -> Move:
        transfer = Transfer(
            *ends_of(move), move.digest, os.lstat(move.source), progress, is_copy=move.is_copy
        )
        return _received(move, transfer, destination)

    if moves := _moves_for(sidecars, destination, own):
        make_moves(history.announce(cleanup.number, moves), make, own, progress)


def _received(move: Move, transfer: Transfer, destination: Destination) -> Move:
    target = destination.receive(transfer, Place(move.target, move.note))
    return replace(move, target=target, state=State.AWAY)


def _moves_for(loads: Sequence[Load], destination: Destination, outcome: Outcome) -> list[Move]:
    moves: list[Move] = []
    taken, drives = _Taken(), Drives()
    above: dict[str, tuple[Access, ...]] = {}
    for (path, digest), size, files, is_copy in loads:
        try:
            place, info = destination.place_for(path, taken), os.lstat(path)
            if (folder := os.path.dirname(path)) not in above:
                above[folder] = folders_above(path)
            both = drives.of(path), drives.of(place.target or path)
            entries = entries_of(path) if files is not None and both[0] != both[1] else ()
            inside = {name: (access_of(one), one.st_mtime_ns) for name, one in entries}
        except FileNotFoundError:
            outcome.failed.append((path, f"it {Fault.GONE}"))
        except OSError as error:
            outcome.fail(path, error)
        else:
            taken.add(place.target)
            new = _missing(place, destination.folder, outcome.new_folders)
            facts = access_of(info), info.st_mtime_ns, above[folder]
            origin = Origin(*facts, *both, files, is_copy, new, inside)
            moves.append(Move(path, *place, digest, size, os.urandom(6).hex(), origin))
    return moves


def _missing(place: Place, top: str, known: set[str]) -> int:
    """How many folders from it up to `top` this clean-up makes. They are added to `known`."""
    folder, count = os.path.dirname(place.target), 0
    while (
        top
        and not place.note
        and len(folder) > len(top)
        and (folder in known or not os.path.lexists(folder))
    ):
        known.add(folder)
        folder, count = os.path.dirname(folder), count + 1
    return count


class _Taken:
    """Places that are promised to files, in any letter case."""

    def __init__(self) -> None:
        self._paths: set[str] = set()

    def add(self, path: str) -> None:
        self._paths.add(folded(path))

    def __contains__(self, path: object) -> bool:
        return folded(str(path)) in self._paths
