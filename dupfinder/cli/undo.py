"""`dupfinder undo`: the history of clean-ups, and putting their files back."""

import os
from collections.abc import Iterator

from .. import engine
from ..engine import CleanUp, DupfinderError, Move, Whereabouts, printable, size_text
from . import terminal
from .options import Parser
from .terminal import counted

_LISTED = 10

File = tuple[Move, Whereabouts]


def undo(arguments: list[str]) -> int:
    parser = Parser(
        prog="dupfinder undo",
        description="Put back the latest clean-up or merge that still stands. "
        "Without --yes, only print the plan.",
    )
    parser.add_argument("number", nargs="?", type=int, metavar="NUMBER", help="this clean-up")
    parser.add_argument(
        "--file",
        action="append",
        metavar="PATH",
        help="only what was at or below this path; may be repeated",
    )
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--list", action="store_true", help="list the clean-ups, with their files")
    either.add_argument("--yes", action="store_true", help="carry out the plan")
    options = parser.parse_args(arguments)

    if options.yes:
        engine.recover(engine.Progress())
    cleanups = [one for one in engine.cleanups() if options.number in (None, one.number)]
    if options.number is not None and not cleanups:
        raise DupfinderError(f"there is no clean-up {options.number}: see 'dupfinder undo --list'")
    paths = [os.path.realpath(path) for path in options.file or ()]
    if options.list:
        _list(cleanups, paths, is_whole=options.number is not None)
        return 0
    if options.number is None and not paths:
        cleanups = [latest] if (latest := engine.latest_standing()) else []
    jobs = _jobs(cleanups, paths)
    if not jobs and paths:
        raise DupfinderError("no clean-up has a file from there that can be put back")
    if not jobs:
        terminal.note("There is nothing to undo.")
        return 0
    if options.yes:
        return _put_back(jobs)
    for cleanup, files in jobs:
        terminal.print_lines([_heading(cleanup), *map(_line, files)])
    count = sum(
        move.files for _, files in jobs for move, where in files if where == Whereabouts.THERE
    )
    terminal.note(
        f"Would put back {counted(count, 'file')}. Nothing has changed: add --yes to do it."
    )
    return 0


def _files(cleanup: CleanUp, paths: list[str]) -> Iterator[File]:
    for move, where in engine.files_of(cleanup):
        # A folder that went as one thing comes back as one.
        pairs = ((move.source, path) for path in paths)
        if not paths or any(
            engine.is_within(*pair) or engine.is_within(*pair[::-1]) for pair in pairs
        ):
            yield move, where


def _jobs(cleanups: list[CleanUp], paths: list[str]) -> list[tuple[CleanUp, list[File]]]:
    """A path that several clean-ups have moved comes back from the latest that still has it."""
    jobs = []
    seen: set[str] = set()
    for cleanup in cleanups:
        files: list[File] = [
            (move, where)
            for move, where in _files(cleanup, paths)
            if where != Whereabouts.BACK
            and move.source not in seen
            and not (paths and where == Whereabouts.GONE)
        ]
        if files:
            jobs.append((cleanup, files))
            seen.update(move.source for move, _ in files)
    return jobs


def _put_back(jobs: list[tuple[CleanUp, list[File]]]) -> int:
    outcome = engine.Outcome()
    with terminal.working() as (progress, _):
        for cleanup, files in jobs:
            one = engine.undo(cleanup, progress, [move.id for move, _ in files])
            outcome = engine.Outcome(
                outcome.done + one.done, outcome.failed + one.failed, one.stopped
            )
    terminal.print_failures(outcome, "Not put back")
    terminal.print_lines(f"put back  {printable(move.source)}" for move in outcome.done)
    terminal.note(f"Put back {counted(outcome.files, 'file')}.")
    return int(bool(outcome.failed) or outcome.stopped)


def _list(cleanups: list[CleanUp], paths: list[str], is_whole: bool) -> None:
    for cleanup in cleanups:
        if files := list(_files(cleanup, paths)):
            standing = sum(move.files for move, where in files if where.stands)
            shown = files if is_whole or paths else files[:_LISTED]
            lines = [f"{_heading(cleanup)}; {standing:,} can be put back", *map(_line, shown)]
            if more := len(files) - len(shown):
                lines.append(f"  and {more:,} more: dupfinder undo --list {cleanup.number}")
            terminal.print_lines(lines)
    if not cleanups:
        terminal.note("There has been no clean-up yet.")


def _heading(cleanup: CleanUp) -> str:
    return (
        f"{'Merge' if cleanup.is_merge else 'Clean-up'} {cleanup.number} "
        f"of {engine.local_time(cleanup.time):%Y-%m-%d %H:%M}: "
        f"{counted(cleanup.files, 'file')}, {size_text(cleanup.size)}, "
        f"to {printable(cleanup.folder) or 'the trash'}"
    )


def _line(file: File) -> str:
    move, where = file
    state = f"at {printable(move.target)}" if where == Whereabouts.THERE else where
    return f"  {printable(move.source)}  ({state})"
