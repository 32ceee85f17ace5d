"""Carrying out a plan, and undoing it."""

import contextlib
import errno
import os
from dataclasses import dataclass, field, replace

from ..errors import Cancelled, DupfinderError
from ..files.digest import digest_of
from ..progress import Progress, Stage
from ..storage import history
from ..storage.history import Move, State
from .check import LastCheck
from .destinations import Destination, Place
from .move import move_new
from .plan import Plan, Removal


@dataclass
class Outcome:
    done: list[Move] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)  # path and reason
    stopped: bool = False


def clean_up(plan: Plan, destination: Destination, progress: Progress) -> Outcome:
    """Move each file, if both it and its kept copy are still what the user was shown."""
    outcome, check = Outcome(), LastCheck(plan, progress)
    cleanup = history.begin(getattr(destination, "folder", ""), len(plan.removals), "")
    try:
        progress.begin(Stage.MOVING, len(plan.removals))
        for removal in plan.removals:
            try:
                outcome.done.append(_remove(removal, destination, cleanup, check, progress))
            except OSError as error:
                outcome.failed.append((removal.item.path, error.strerror or str(error)))
            progress.advance()
    except Cancelled:
        outcome.stopped = True
    except DupfinderError as error:
        # Without the undo record, nothing more may go.
        rest = plan.removals[len(outcome.done) + len(outcome.failed) :]
        outcome.failed += [(removal.item.path, str(error)) for removal in rest]
    return outcome


def can_undo() -> bool:
    return bool(_latest_moves())


def undo(progress: Progress) -> Outcome:
    """Put the last clean-up's files back. One that cannot go back now stays on record."""
    outcome, moves, settled = Outcome(), _latest_moves(), []
    try:
        progress.begin(Stage.RESTORING, len(moves))
        for move in moves:
            try:
                if _restore(move, progress):
                    outcome.done.append(move)
                settled.append(replace(move, state=State.BACK))
            except OSError as error:
                outcome.failed.append((move.source, error.strerror or str(error)))
                # If the folder is missing too, the drive may only be unplugged.
                if error.errno == errno.ENOENT and os.path.isdir(os.path.dirname(move.target)):
                    settled.append(replace(move, state=State.CHANGED))
            progress.advance()
    except Cancelled:
        outcome.stopped = True
    history.settle(settled)
    return outcome


def _latest_moves() -> list[Move]:
    for cleanup in history.cleanups():
        moves = history.moves_of(cleanup.number)
        if away := [move for move in moves if move.state in (State.LEAVING, State.AWAY)]:
            return away
    return []


def _remove(
    removal: Removal, destination: Destination, cleanup: int, check: LastCheck, progress: Progress
) -> Move:
    path, digest = removal.item
    place, announced = destination.reserve(path), []
    try:
        # Recorded first: after a crash, undo looks whether the move took place.
        move = Move(path, place.target, place.note, digest, removal.size)
        announced = history.announce(cleanup, [move])
        check.approve(removal)
        went = destination.move(path, place, progress)
    except (OSError, DupfinderError):
        place.release()
        history.settle([], announced)
        raise
    move = replace(announced[0], target=went.target, state=State.AWAY)
    history.settle([move])
    return move


def _restore(move: Move, progress: Progress) -> bool:
    """False if there was nothing to do, because the file never left or is back already."""

    def holds_it(path: str) -> bool:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            return os.path.isfile(path) and digest_of(path, progress) == int(move.digest, 16)
        return False

    place = Place(move.target, move.note)
    if holds_it(move.target):
        move_new(move.target, move.source, progress)
        place.release()
        return True
    if not holds_it(move.source):
        raise OSError(errno.ENOENT, "it is no longer where it was put, or was changed there")
    if not os.path.lexists(move.target):
        place.release()
    return False
