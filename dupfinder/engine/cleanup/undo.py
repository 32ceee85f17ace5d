"""Putting the files of a clean-up back, for as long as they are where it put them."""

import contextlib
import errno
import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import PurePath

from ..paths import is_within
from ..runtime.progress import Progress, Stage
from ..sources.sidecars import sidecar_name
from ..storage import history
from ..storage.history import CleanUp, Move, State
from .access import access_of, make_folders_above
from .copying import Likeness
from .destinations import remove_empty
from .drives import Drives
from .moves import Outcome, alone, ends_of, in_batches, make_moves, moving
from .names import name_taken
from .transfer import Transfer, discard, holds
from .trash.freedesktop import is_noted_as_other
from .trees import state_of


class Whereabouts(StrEnum):
    THERE = "can be put back"
    OFFLINE = "is on a drive that is not connected"
    CHANGED = "was changed after it was moved"
    GONE = "is no longer where it was put"
    BACK = "was put back"

    @property
    def stands(self) -> bool:
        """Whether undo still has this to do."""
        return self in (Whereabouts.THERE, Whereabouts.OFFLINE)


def files_of(cleanup: CleanUp) -> Iterator[tuple[Move, Whereabouts]]:
    drives = Drives()
    return ((move, _whereabouts(move, drives)) for move in history.moves_of(cleanup.number))


def stands(cleanup: CleanUp) -> bool:
    return any(where.stands for _, where in files_of(cleanup))


def standing_files(cleanup: CleanUp) -> int:
    return sum(move.files for move, where in files_of(cleanup) if where.stands)


def latest_standing() -> CleanUp | None:
    return next(filter(stands, history.cleanups()), None)


def undo(cleanup: CleanUp, progress: Progress, only: Collection[int] | None = None) -> Outcome:
    """Put back all its files, or those with these ids. One that cannot go now stays on record."""
    outcome, drives = Outcome(), Drives()
    wanted = None if only is None else set(only)
    paths: list[str] = []
    changed: list[Move] = []

    def make(move: Move) -> Move:
        _check_way_back(move, drives)
        found, state = os.lstat(move.target), state_of(move.target)
        if not holds(move.target, move.digest, progress):
            changed.append(replace(move, state=State.CHANGED))
            raise OSError(errno.ESTALE, f"it {Whereabouts.CHANGED}")
        _withdraw(move, progress) if move.is_copy else _put_back(move, found, state, progress)
        remove_empty(move.new_folders)
        return replace(move, state=State.BACK)

    with moving(paths, outcome, progress), alone(progress):
        moves, files = [], list(files_of(cleanup))
        sidecars = {sidecar_name(move.source) for move, _ in files if move.id in (wanted or ())}
        for move, where in files:
            is_wanted = wanted is None or move.id in wanted or move.source in sidecars
            if where != Whereabouts.BACK and is_wanted:
                paths.append(move.source)
                # One that a crash has left unfinished is waiting for a drive.
                if where == Whereabouts.GONE or move.state in (State.LEAVING, State.RETURNING):
                    reason = where if where == Whereabouts.GONE else Whereabouts.OFFLINE
                    outcome.failed.append((move.source, f"it {reason}"))
                else:
                    moves.append(replace(move, state=State.RETURNING))
        progress.begin(Stage.RESTORING, len(moves))
        try:
            for batch in in_batches(moves):
                history.settle(batch)
                make_moves(batch, make, outcome, progress)
        finally:
            history.settle(changed)
            _remove_emptied_folders(cleanup, outcome.done)
    return outcome


def _whereabouts(move: Move, drives: Drives) -> Whereabouts:
    if move.state == State.GONE:
        return Whereabouts.GONE
    if move.state == State.BACK or (not move.is_copy and _is_back_by_other_means(move)):
        return Whereabouts.BACK
    if os.path.lexists(move.target) and not is_noted_as_other(move.note, move.source):
        return Whereabouts.CHANGED if move.state == State.CHANGED else Whereabouts.THERE
    is_connected = not move.target or drives.is_there(move.drives[1], move.target)
    return Whereabouts.GONE if is_connected else Whereabouts.OFFLINE


def _is_back_by_other_means(move: Move) -> bool:
    """As when it was restored by hand. The record stays, in case it goes missing again."""
    try:
        info = os.lstat(move.source)
        if not os.path.lexists(move.target):
            return info.st_size == move.size or move.is_folder or not move.origin
        is_as_old = move.origin is not None and info.st_mtime_ns == move.origin.modified_ns
        return is_as_old and holds(move.source, move.digest, Progress())
    except OSError:
        return False


def _check_way_back(move: Move, drives: Drives) -> None:
    home, away = move.drives
    if not os.path.lexists(move.target):
        is_connected = drives.is_there(away, move.target)
        raise OSError(
            errno.ENOENT, f"it {Whereabouts.GONE if is_connected else Whereabouts.OFFLINE}"
        )
    # A drive that holds the file has shown itself.
    if (home is None or home != away) and not drives.is_there(home, move.source):
        raise OSError(errno.ENODEV, "the drive that it came from is not connected")
    if os.path.lexists(move.source) and not move.is_copy:
        raise name_taken()


def _withdraw(move: Move, progress: Progress) -> None:
    """A copy is removed only while its source has the same bytes."""
    copy, _ = ends_of(move)

    def check() -> None:
        if not holds(move.source, move.digest, progress):
            raise OSError(errno.ESTALE, "what it was copied from has changed or is gone")
        if not holds(copy.aside, move.digest, progress):
            raise OSError(errno.ESTALE, f"it {Whereabouts.CHANGED}")

    discard(copy, move.source, check)


def _put_back(move: Move, found: os.stat_result, state: object, progress: Progress) -> None:
    origin = move.origin
    access, modified_ns = (
        (origin.access, origin.modified_ns) if origin else (access_of(found), found.st_mtime_ns)
    )
    folders = origin.folders if origin else ()
    made = make_folders_above(move.source, folders, len(folders))
    try:
        transfer = Transfer(*ends_of(move), move.digest, found, progress, state=state)
        inside = origin.inside if origin else {}
        transfer.run(Likeness(access, modified_ns, is_binding=False, inside=inside), made)
    except BaseException:
        remove_empty(made)
        raise
    if move.note:
        with contextlib.suppress(OSError):
            os.unlink(move.note)


def _remove_emptied_folders(cleanup: CleanUp, moves: list[Move]) -> None:
    """Also those that its record does not name as new. But a merge's target keeps all its own."""
    if (top := cleanup.folder) and not cleanup.is_merge:
        folders = {os.path.dirname(move.target) for move in moves}
        above = {str(parent) for folder in folders for parent in PurePath(folder).parents}
        remove_empty(one for one in folders | above if one != top and is_within(one, top))
