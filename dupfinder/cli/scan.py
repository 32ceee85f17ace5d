"""`dupfinder scan`."""

import argparse
import functools
import inspect
import sys
from collections.abc import Iterable
from dataclasses import replace

from .. import engine
from ..api import for_report, scan_settings
from . import terminal
from .options import SEPARATORS, scan_parser, viewpoint
from .reports import FilesReport, FoldersReport, Report, UniqueReport


class Job:
    """A scan as the options describe it. Whatever is wrong with them is raised at once."""

    def __init__(self, options: argparse.Namespace, ignored: Iterable[str] = ()) -> None:
        names = inspect.signature(scan_settings).parameters
        given = {name: value for name in names if (value := getattr(options, name)) is not None}
        settings = for_report(options.report, scan_settings(**given))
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

    @functools.cached_property
    def finder(self) -> engine.FolderFinder:
        return engine.FolderFinder(self._options.cache)

    def report_on(self, snapshot: engine.Snapshot, progress: engine.Progress) -> Report:
        options = self._options
        if options.report == "unique":
            return UniqueReport(snapshot)
        view = self.review.view(snapshot, self.viewpoint)
        if options.report == "folders":
            return FoldersReport(self.finder.view(view, progress))
        return FilesReport(
            view, view.marked, bool(options.protect or options.keep or options.prefer)
        )

    def write(self, report: Report) -> None:
        write = functools.partial(report.write, separator=SEPARATORS[self._options.separator])
        if self._file:
            self._file.save(write)
        else:
            write(sys.stdout.buffer)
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
                report = job.report_on(snapshot, progress)
                bar.close()
                digest = report.digest() if options.watch else 0
                if digest != last:
                    report.show() if options.csv is None else job.write(report)
                    terminal.print_summary(
                        snapshot, report.sum_up(), options.list_skipped, last is None
                    )
                last = digest
    except engine.Cancelled:
        if not options.watch:
            raise
    return 0
