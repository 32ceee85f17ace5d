"""Carrying out a plan."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace

from ..runtime.progress import Progress, Stage
from ..sources.digest import digest_of
from ..sources.identity import folded
from ..sources.sidecars import is_sidecar, sidecar_name
from ..storage import history
from ..storage.history import Access, CleanUp, Move, Origin, State
from .access import access_of, folders_above
from .check import LastCheck
from .destinations import Destination, Place
from .drives import Drives
from .moves import Outcome, alone, ends_of, in_batches, make_moves, moving
from .plan import Plan
from .safety import Copy, Fault
from .transfer import Transfer


def clean_up(plan: Plan, destination: Destination, progress: Progress, author: str = "") -> Outcome:
    """Move each file, if both it and its kept copy are still what the user was shown."""
    outcome, check = Outcome(), LastCheck(plan, progress)
    removals = {removal.item.path: removal for removal in plan.removals}

    def make(move: Move) -> Move:
        found = check.approve(removals[move.source])
        transfer = Transfer(*ends_of(move), move.digest, found, progress, check.confirm_kept)
        return _received(move, transfer, destination)

    if removals:
        with moving([*removals], outcome, progress), alone(progress):
            progress.begin(Stage.MOVING, len(removals))
            outcome.cleanup = cleanup = history.begin(destination.folder, len(removals), author)
            for batch in in_batches(plan.removals):
                moves = _moves_for([(one.item, one.size) for one in batch], destination, outcome)
                progress.advance(len(batch) - len(moves))
                before = len(outcome.done)
                try:
                    make_moves(history.announce(cleanup.number, moves), make, outcome, progress)
                finally:
                    _move_sidecars(outcome.done[before:], cleanup, destination, outcome)
    return outcome


def _move_sidecars(
    moved: list[Move], cleanup: CleanUp, destination: Destination, outcome: Outcome
) -> None:
    """They follow their files, even after a stop, and are on record but not counted."""
    progress, own, sidecars = Progress(), Outcome(failed=outcome.failed), []
    for move in moved:
        # A new file of that name may have come since, and then the sidecar is that one's.
        if is_sidecar(path := sidecar_name(move.source)) and not os.path.lexists(move.source):
            with contextlib.suppress(OSError):
                copy = Copy(path, f"{digest_of(path, progress):032x}")
                sidecars.append((copy, os.path.getsize(path)))

    def make(move: Move) -> Move:
        transfer = Transfer(*ends_of(move), move.digest, os.lstat(move.source), progress)
        return _received(move, transfer, destination)

    if moves := _moves_for(sidecars, destination, own):
        make_moves(history.announce(cleanup.number, moves), make, own, progress)


def _received(move: Move, transfer: Transfer, destination: Destination) -> Move:
    target = destination.receive(transfer, Place(move.target, move.note))
    return replace(move, target=target, state=State.AWAY)


def _moves_for(
    files: Sequence[tuple[Copy, int]], destination: Destination, outcome: Outcome
) -> list[Move]:
    """For files and their sizes."""
    moves: list[Move] = []
    taken, drives = _Taken(), Drives()
    above: dict[str, tuple[Access, ...]] = {}
    for (path, digest), size in files:
        try:
            place, info = destination.place_for(path, taken), os.lstat(path)
            if (folder := os.path.dirname(path)) not in above:
                above[folder] = folders_above(path)
        except FileNotFoundError:
            outcome.failed.append((path, f"it {Fault.GONE}"))
        except OSError as error:
            outcome.fail(path, error)
        else:
            taken.add(place.target)
            both = drives.of(path), drives.of(place.target or path)
            origin = Origin(access_of(info), info.st_mtime_ns, above[folder], *both)
            moves.append(Move(path, *place, digest, size, os.urandom(6).hex(), origin))
    return moves


class _Taken:
    """Places that are promised to files, in any letter case."""

    def __init__(self) -> None:
        self._paths: set[str] = set()

    def add(self, path: str) -> None:
        self._paths.add(folded(path))

    def __contains__(self, path: object) -> bool:
        return folded(str(path)) in self._paths
