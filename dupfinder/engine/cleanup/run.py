"""Carrying out a plan."""

import os
from collections.abc import Sequence
from dataclasses import replace

from ..runtime.progress import Progress, Stage
from ..sources.identity import folded
from ..storage import history
from ..storage.history import Access, Move, Origin, State
from .access import access_of, folders_above
from .check import LastCheck
from .destinations import Destination, Place
from .drives import Drives
from .moves import Outcome, alone, ends_of, in_batches, make_moves, moving
from .plan import Plan, Removal
from .safety import Fault
from .transfer import Transfer


def clean_up(plan: Plan, destination: Destination, progress: Progress, author: str = "") -> Outcome:
    """Move each file, if both it and its kept copy are still what the user was shown."""
    outcome, check = Outcome(), LastCheck(plan, progress)
    removals = {removal.item.path: removal for removal in plan.removals}

    def make(move: Move) -> Move:
        found = check.approve(removals[move.source])
        transfer = Transfer(*ends_of(move), move.digest, found, progress, check.confirm_kept)
        target = destination.receive(transfer, Place(move.target, move.note))
        return replace(move, target=target, state=State.AWAY)

    if removals:
        with moving([*removals], outcome, progress), alone(progress):
            progress.begin(Stage.MOVING, len(removals))
            outcome.cleanup = cleanup = history.begin(destination.folder, len(removals), author)
            for batch in in_batches(plan.removals):
                moves = _moves_for(batch, destination, outcome)
                progress.advance(len(batch) - len(moves))
                make_moves(history.announce(cleanup.number, moves), make, outcome, progress)
    return outcome


def _moves_for(
    removals: Sequence[Removal], destination: Destination, outcome: Outcome
) -> list[Move]:
    moves: list[Move] = []
    taken, drives = _Taken(), Drives()
    above: dict[str, tuple[Access, ...]] = {}
    for removal in removals:
        path, digest = removal.item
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
            moves.append(Move(path, *place, digest, removal.size, os.urandom(6).hex(), origin))
    return moves


class _Taken:
    """Places that are promised to files, in any letter case."""

    def __init__(self) -> None:
        self._paths: set[str] = set()

    def add(self, path: str) -> None:
        self._paths.add(folded(path))

    def __contains__(self, path: object) -> bool:
        return folded(str(path)) in self._paths
