"""`dupfinder scan`."""

import argparse
import functools
import inspect
import sys
from collections.abc import Iterable
from dataclasses import replace

from .. import engine
from ..api import scan_settings
from . import terminal
from .options import SEPARATORS, scan_parser, viewpoint


class Job:
    """A scan as the options describe it. Whatever is wrong with them is raised at once."""

    def __init__(self, options: argparse.Namespace, ignored: Iterable[str] = ()) -> None:
        names = inspect.signature(scan_settings).parameters
        given = {name: value for name in names if (value := getattr(options, name)) is not None}
        settings = scan_settings(**given)
        self.viewpoint = viewpoint(
            options, settings.fingerprint.checked_threshold(options.threshold)
        )
        self.roots = engine.resolve_folders(options.folders)
        self._options = options
        self._file = None if options.csv in (None, "-") else engine.ReportFile(options.csv)
        ignored = [*ignored, options.csv] if self._file else ignored
        self.library = engine.Library(
            self.roots, settings, use_cache=options.cache, ignored=ignored
        )
        self.review = engine.Review()

    def load_review(self) -> None:
        """The marks, decisions and protected folders of the window."""
        self.review.load()
        protected = *self.viewpoint.protected, *engine.protected_folders()
        self.viewpoint = replace(self.viewpoint, protected=protected)

    def write_report(self, groups: engine.Groups, marked: engine.Array) -> None:
        report = groups, marked, SEPARATORS[self._options.separator]
        if self._file:
            self._file.save(*report)
        else:
            engine.write_report(sys.stdout.buffer, *report)
            sys.stdout.flush()


def scan(arguments: list[str]) -> int:
    parser = scan_parser("scan", "Scan without a window. Changes no file.")
    parser.add_argument(
        "--watch", action="store_true", help="keep running, and report again after each change"
    )
    options = parser.parse_intermixed_args(arguments)
    job, last = Job(options), None
    try:
        job.load_review()
    except engine.DupfinderError as error:
        terminal.note(f"dupfinder: going on without what the window has stored: {error}")
    try:
        with terminal.working() as (progress, bar):
            states = terminal.print_states
            for snapshot in engine.snapshots(job.library, progress, options.watch, states):
                bar.close()
                view = job.review.view(snapshot, job.viewpoint)
                reported = functools.cache(view.reported)
                digest = engine.report_digest(reported(), view.marked) if options.watch else 0
                if digest != last:
                    if options.csv is None:
                        advises = options.protect or options.keep or options.prefer
                        terminal.print_groups(view, with_advice=bool(advises))
                    else:
                        job.write_report(reported(), view.marked)
                    terminal.print_summary(view, options.list_skipped, with_reasons=last is None)
                last = digest
    except engine.Cancelled:
        if not options.watch:
            raise
    return 0
