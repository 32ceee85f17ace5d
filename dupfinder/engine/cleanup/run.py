"""Carrying out a plan, and undoing it."""

import contextlib
import errno
import os
import stat
from dataclasses import dataclass, field

from ..errors import Cancelled, DupfinderError
from ..files.digest import digest_of
from ..progress import Progress, Stage
from ..storage import ledger
from ..storage.ledger import Moved
from .destinations import Destination, Place
from .move import move_new
from .plan import Plan, Removal


@dataclass
class Outcome:
    done: list[Moved] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)  # path and reason
    stopped: bool = False


def clean_up(plan: Plan, destination: Destination, progress: Progress) -> Outcome:
    """Move each file, if both it and its kept copy are still what the user was shown."""
    outcome, cleanup = Outcome(), ledger.next_cleanup()
    try:
        progress.begin(Stage.MOVING, len(plan.removals))
        for removal in plan.removals:
            try:
                outcome.done.append(_remove(removal, destination, cleanup, progress))
            except OSError as error:
                outcome.failed.append((removal.path, error.strerror or str(error)))
            progress.advance()
    except Cancelled:
        outcome.stopped = True
    except DupfinderError as error:
        # Without the undo record, nothing more may go.
        rest = plan.removals[len(outcome.done) + len(outcome.failed) :]
        outcome.failed += [(removal.path, str(error)) for removal in rest]
        return outcome
    if outcome.done:
        ledger.forget_cleanups_before(cleanup)
    return outcome


def can_undo() -> bool:
    return ledger.next_cleanup() > 1


def undo(progress: Progress) -> Outcome:
    """Put the last clean-up's files back. One that cannot go back now stays on record."""
    outcome, moves, settled = Outcome(), ledger.last_cleanup(), []
    try:
        progress.begin(Stage.RESTORING, len(moves))
        for move in moves:
            try:
                if _restore(move, progress):
                    outcome.done.append(move)
                settled.append(move.id)
            except OSError as error:
                outcome.failed.append((move.source, error.strerror or str(error)))
                # If the folder is missing too, the drive may only be unplugged.
                if error.errno == errno.ENOENT and os.path.isdir(os.path.dirname(move.target)):
                    settled.append(move.id)
            progress.advance()
    except Cancelled:
        outcome.stopped = True
    ledger.remove_moves(settled)
    return outcome


def _remove(removal: Removal, destination: Destination, cleanup: int, progress: Progress) -> Moved:
    kept = _verified(removal.kept, removal.kept_digest, "the copy to keep", progress)
    own = _verified(removal.path, removal.digest, "it", progress)
    if own.st_ino and os.path.samestat(own, kept):
        raise OSError(errno.EINVAL, "it and the copy to keep are now one file")
    place = destination.reserve(removal.path)
    move, record = Moved(removal.path, place.target, place.note, removal.digest), []
    try:
        # Recorded first: after a crash, undo looks whether the move took place.
        record.append(ledger.add_move(cleanup, move))
        # Reading a large file takes long enough for either to change meanwhile.
        if not (_is_unchanged(removal.kept, kept) and _is_unchanged(removal.path, own)):
            raise OSError(errno.ESTALE, "it or the copy to keep changed just now")
        went = destination.move(removal.path, place, progress)
    except (OSError, DupfinderError):
        place.release()
        if record:
            ledger.remove_moves(record)
        raise
    if went != place:
        move = Moved(removal.path, went.target, went.note, removal.digest)
        ledger.add_move(cleanup, move)
        ledger.remove_moves(record)
    return move


def _verified(path: str, digest: str, name: str, progress: Progress) -> os.stat_result:
    try:
        info = os.lstat(path)
        if not stat.S_ISREG(info.st_mode) or os.path.realpath(path) != path:
            problem = "was replaced by a link or a folder"
        elif digest_of(path, progress) != int(digest, 16):
            problem = "has changed since the scan"
        else:
            return info
    except FileNotFoundError:
        problem = "is gone"
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    raise OSError(errno.ESTALE, f"{name} {problem}")


def _is_unchanged(path: str, before: os.stat_result) -> bool:
    now = os.lstat(path)
    facts = "st_ino", "st_size", "st_mtime_ns", "st_ctime_ns"
    return all(getattr(now, fact) == getattr(before, fact) for fact in facts)


def _restore(move: Moved, progress: Progress) -> bool:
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
