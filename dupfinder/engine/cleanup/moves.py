"""What a clean-up and an undo share: making moves that are on record, and finishing broken ones."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..errors import Cancelled, DupfinderError
from ..runtime.progress import Progress, Stage
from ..storage import history
from ..storage.history import CleanUp, Move, State
from ..storage.locks import Lock, holding
from .destinations import Place, remove_empty
from .drives import Drives
from .transfer import End, discard, holds, tidy_up
from .trash.freedesktop import drop_note, is_noted_as_other

_LOCK = "clean-up"
_BATCH = 250  # moves that are written down at once


@dataclass
class Outcome:
    done: list[Move] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)  # path and reason
    stopped: bool = False
    cleanup: CleanUp | None = None  # the one that it has made
    new_folders: set[str] = field(default_factory=set)

    @property
    def files(self) -> int:
        """Counting those in folders."""
        return sum(move.files for move in self.done)

    def fail(self, path: str, error: OSError) -> None:
        self.failed.append((path, error.strerror or str(error)))


def ends_of(move: Move) -> tuple[End, End]:
    """Where a move that is under way comes from, and where it goes."""
    token = move.token or str(move.id)
    home = End(move.source, os.path.dirname(move.source), token)
    # Not among the trash's files, where a file manager would list it.
    away = End(move.target, os.path.dirname(move.note or move.target), token)
    return (away, home) if move.state == State.RETURNING else (home, away)


@contextlib.contextmanager
def moving(paths: Sequence[str], outcome: Outcome, progress: Progress) -> Iterator[None]:
    """Put a stop, or a failure of the record, into the outcome."""
    try:
        yield
    except Cancelled:
        outcome.stopped = True
    except DupfinderError as error:
        # Without the record, nothing more may move.
        told = {move.source for move in outcome.done} | {path for path, _ in outcome.failed}
        if told.issuperset(paths):
            raise
        outcome.failed += [(path, str(error)) for path in paths if path not in told]


@contextlib.contextmanager
def alone(progress: Progress) -> Iterator[None]:
    """Wait until no other process moves files, and finish what a crash has left."""
    with holding(_LOCK, lambda: progress.begin(Stage.WAITING)):
        _finish_broken(progress)
        yield


def recover(progress: Progress) -> None:
    """Finish what a crash has left, unless it is still under way in another process."""
    lock = Lock(_LOCK)
    if history.unfinished() and lock.acquire():
        try:
            _finish_broken(progress)
        finally:
            lock.release()


def in_batches[Item](items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def make_moves(
    moves: Sequence[Move], make: Callable[[Move], Move], outcome: Outcome, progress: Progress
) -> None:
    """`make` returns the move as it has ended. Whatever happens, the record is brought in line."""
    ended: dict[int, Move | None] = {move.id: _not_made(move) for move in moves}
    try:
        for move in moves:
            try:
                made = make(move)
            except BaseException as error:
                ended[move.id] = _as_it_stands(move, Drives(), Progress(), has_failed=True)
                if not isinstance(error, OSError):
                    raise
                outcome.fail(move.source, error)
            else:
                outcome.done.append(made)
                ended[move.id] = made
                if not move.target:
                    history.settle([made])  # nothing else knows where the system has put it
            progress.advance()
    finally:
        _settle(moves, [ended[move.id] for move in moves])


def _finish_broken(progress: Progress) -> None:
    if moves := history.unfinished():
        drives = Drives()
        _settle(moves, [_as_it_stands(move, drives, progress) for move in moves])


def _settle(moves: Sequence[Move], ended: list[Move | None]) -> None:
    unmade = [move for move, end in zip(moves, ended, strict=True) if end is None]
    history.settle(filter(None, ended), unmade)


def _not_made(move: Move) -> Move | None:
    return replace(move, state=State.AWAY) if move.state == State.RETURNING else None


def _as_it_stands(
    move: Move, drives: Drives, progress: Progress, has_failed: bool = False
) -> Move | None:
    """How a move has ended, as the disk tells it. Unchanged if the disk cannot tell yet."""
    (start, end), is_leaving = ends_of(move), move.state == State.LEAVING
    if not move.target:
        return (
            None if has_failed or os.path.lexists(move.source) else replace(move, state=State.AWAY)
        )
    try:
        tidy_up(start, end, move.digest, progress)
        if not has_failed:
            _drop_double(move, start if is_leaving else end, end if is_leaving else start, progress)
        is_at_start = os.path.lexists(start.path)
        if not (has_failed and is_at_start) and not _drives_are_there(move, drives):
            return move
        has_arrived = os.path.lexists(end.path)
        if has_arrived and is_leaving and is_noted_as_other(move.note, move.source):
            has_arrived = False
        elif has_arrived and is_at_start:
            # Since a crash, a new file may have been saved under the old name.
            has_arrived = is_leaving and not has_failed and holds(end.path, move.digest, progress)
    except OSError:
        return move
    drop_note(Place(move.target, move.note), move.source)
    remove_empty(move.new_folders)
    if move.is_copy and not is_leaving:
        return replace(move, state=State.AWAY if os.path.lexists(move.target) else State.BACK)
    if not has_arrived:
        return _not_made(move)
    return replace(move, state=State.AWAY if is_leaving else State.BACK)


def _drop_double(move: Move, home: End, away: End, progress: Progress) -> None:
    """A crash between a copy and the removal leaves two. The one at home is kept."""

    def check() -> None:
        if not all(holds(path, move.digest, progress) for path in (home.path, away.aside)):
            raise FileExistsError

    if move.origin and not (move.note or move.is_copy):
        with contextlib.suppress(OSError):
            dates = {os.lstat(end.path).st_mtime_ns for end in (home, away)}
            if dates == {move.origin.modified_ns}:
                discard(away, home.path, check)


def _drives_are_there(move: Move, drives: Drives) -> bool:
    home, away = move.drives
    return drives.is_there(home, move.source) and drives.is_there(away, move.target)
