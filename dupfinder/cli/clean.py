"""`dupfinder clean`: the window's plan, checks and record, without the window."""

import os

from .. import engine
from ..engine import DupfinderError, printable, size_text
from ..qt_trash import hand_over
from . import terminal
from .options import scan_parser
from .reports import FilesReport, FoldersReport
from .scan import Job
from .terminal import counted


def clean(arguments: list[str]) -> int:
    parser = scan_parser(
        "clean",
        "Move the spare files, folders and archives. Without --yes, only print the plan.",
    )
    parser.add_argument("--to", metavar="FOLDER", help="move them there, and not to the trash")
    parser.add_argument("--yes", action="store_true", help="carry out the plan")
    options = parser.parse_intermixed_args(arguments)
    folder = None if options.to is None else _checked_destination(options.to, options.folders)
    job = Job(options, ignored=[folder] if folder else [])
    job.load_review()
    where = folder or "the trash"
    with terminal.working() as (progress, bar):
        if options.yes:
            engine.recover(progress)
        view = job.review.view(job.library.refresh(None, progress), job.viewpoint)
        folders, by_folder = job.finder.view(view, progress), options.report == "folders"
        plan = engine.with_spare_folders(engine.plan_for_spare(view), folders, progress, by_folder)
        bar.close()
        marked = view.flags_for(one.item.path for one in plan.removals)
        report = FoldersReport(folders) if by_folder else FilesReport(view, marked)
        terminal.print_summary(view.snapshot, report.sum_up(), options.list_skipped, True)
        if options.csv is not None:
            job.write(report)
        removals, outcome = plan.removals, engine.Outcome()
        if options.yes:
            destination = (
                engine.Folder(folder, plan.roots) if folder else engine.system_trash(hand_over)
            )
            outcome = engine.clean_up(plan, destination, progress)
            moved = {move.source for move in outcome.done}
            removals = [one for one in removals if one.item.path in moved]

    terminal.print_failures(outcome, "Stayed")
    if options.csv != "-":
        print_removals(removals, "moved" if options.yes else "move")
    count, size = sum(one.files for one in removals), sum(one.size for one in removals)
    files = f"{counted(count, 'file')}, {size_text(size)},"
    if not plan.removals:
        terminal.note("No file is spare.")
    elif not options.yes:
        terminal.note(f"Would move {files} to {where}. Nothing has changed: add --yes to do it.")
    elif outcome.cleanup and outcome.done:
        undo = f"dupfinder undo {outcome.cleanup.number} --yes"
        terminal.note(f"Moved {files} to {where}. To put back: {undo}")
    return int(bool(outcome.failed) or outcome.stopped)


def _checked_destination(given: str, scanned: list[str]) -> str:
    folder = existing = os.path.realpath(given)
    while not os.path.lexists(existing) and existing != os.path.dirname(existing):
        existing = os.path.dirname(existing)
    roots = engine.resolve_folders(scanned)
    if not given or not os.path.isdir(existing):
        problem = "it is not a folder"
    elif any(folder in (root, os.path.dirname(root)) for root in roots):
        problem = "the files are there already"
    else:
        return folder
    raise DupfinderError(f"cannot move files to '{given}': {problem}")


def print_removals(removals: list[engine.Removal], verb: str) -> None:
    by_kept: dict[str, list[engine.Removal]] = {}
    for removal in sorted(removals, key=lambda one: one.item.path):
        by_kept.setdefault(removal.kept.path, []).append(removal)
    lines = []
    for kept, going in sorted(by_kept.items()):
        lines.append(("keep", kept))
        for one in going:
            lines.append((f"  {verb}", one.item.path + os.sep * one.is_folder))
            lines += [("", f"  {item.path}") for item, _ in one.parts or () if one.is_folder]
    terminal.print_lines(f"{word:<7} {printable(path)}" for word, path in lines)
