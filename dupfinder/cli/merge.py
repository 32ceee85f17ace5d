"""`dupfinder merge`."""

import os

from .. import engine
from ..engine import printable, size_text
from ..qt_trash import hand_over
from . import terminal
from .options import Parser, existing_folder
from .terminal import counted


def merge(arguments: list[str]) -> int:
    parser = Parser(
        prog="dupfinder merge",
        description="Move into the target what only the sources have, and trash what it has "
        "already. Without --yes, only print the plan.",
    )
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE")
    add("--into", required=True, metavar="TARGET", help="the folder to keep")
    add("--protect", action="append", metavar="FOLDER", help="copy from it, and leave it alone")
    add("--no-cache", action="store_false", dest="cache", help="neither read nor write the cache")
    add("--yes", action="store_true", help="carry out the plan")
    options = parser.parse_intermixed_args(arguments)
    protected = [existing_folder(path, "protect") for path in options.protect or ()]
    protected += engine.protected_folders()
    with terminal.working() as (progress, bar):
        if options.yes:
            engine.recover(progress)
        plan = engine.plan_merge(options.sources, options.into, protected, progress, options.cache)
        outcome = engine.Outcome()
        if options.yes:
            outcome = engine.merge_folders(plan, engine.system_trash(hand_over), progress)
        bar.close()

    arrivals, removals = plan.arrivals, plan.leftovers.removals
    if options.yes:
        done = {move.source for move in outcome.done}
        arrivals = [one for one in arrivals if one.source in done]
        removals = [one for one in removals if one.item.path in done]
    _print_steps(arrivals, removals)
    for path, reason in plan.leftovers.refused:
        terminal.note(f"Left: {path}: {reason}")
    terminal.print_failures(outcome, "Stayed")
    brought = _amount(sum(one.count for one in arrivals), sum(one.size for one in arrivals))
    trashed = _amount(sum(one.files for one in removals), sum(one.size for one in removals))
    if not (plan.arrivals or plan.leftovers.removals):
        terminal.note("There is nothing to merge.")
    elif not options.yes:
        plan.check_room()
        terminal.note(
            f"Would bring {brought} into {plan.target}, and trash {trashed} that it has. "
            "Nothing has changed: add --yes to do it."
        )
    elif outcome.cleanup and outcome.done:
        terminal.note(
            f"Brought {brought} into {plan.target}, and trashed {trashed} that it has. "
            f"To put back: dupfinder undo {outcome.cleanup.number} --yes"
        )
    return int(bool(outcome.failed) or outcome.stopped)


def _amount(files: int, size: int) -> str:
    return f"{counted(files, 'file')} ({size_text(size)})"


def _print_steps(arrivals: list[engine.Arrival], removals: list[engine.Removal]) -> None:
    lines = []
    for one in sorted(arrivals, key=lambda one: one.source):
        source = one.source + os.sep * (one.files is not None)
        lines += [("copy" if one.is_copy else "move", source), ("  to", one.target)]
    for removal in sorted(removals, key=lambda one: one.item.path):
        lines.append(("trash", removal.item.path + os.sep * removal.is_folder))
    terminal.print_lines(f"{word:<5} {printable(path)}" for word, path in lines)
