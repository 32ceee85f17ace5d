"""The `dupfinder` command: its arguments and exit status."""

import argparse
import os
import re
import signal
import sys
from typing import Any, NoReturn

from . import __version__, engine, terminal
from .api import scan_settings

_SIZE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
_SEPARATORS = dict(zip(("comma", "semicolon", "tab"), engine.SEPARATORS, strict=True))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dupfinder: {engine.printable(message)} (see '{self.prog} --help')\n")


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    if arguments == [engine.WORKER_FLAG]:
        engine.serve()
    command = {"scan": _scan, "text": _text}.get(arguments[0] if arguments else "")
    try:
        return command(arguments[1:]) if command else _window(arguments)
    except engine.DupfinderError as error:
        terminal.note(f"dupfinder: {error}")
        return 2 if isinstance(error, engine.SettingsError) else 1
    except KeyboardInterrupt:
        return 1
    except OSError as error:
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        terminal.note(f"dupfinder: {error}")
        return 1


def _window(arguments: list[str]) -> int:
    parser = _Parser(
        prog="dupfinder",
        description="Find identical files and near-duplicate documents. Opens the window.",
        epilog="Without a window: 'dupfinder scan FOLDER...' and 'dupfinder text FILE'.",
    )
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help="scan these at once")
    parser.add_argument("--version", action="version", version=f"dupfinder {__version__}")
    folders = engine.resolve_folders(parser.parse_args(arguments).folders)
    from .gui.launch import launch

    return launch(folders)


def _text(arguments: list[str]) -> int:
    parser = _Parser(prog="dupfinder text", description="Print the text that is read from a file.")
    parser.add_argument("file", metavar="FILE")
    path, worker, part = parser.parse_args(arguments).file, engine.Worker(), ""
    try:
        for text in engine.read_text(path, worker, engine.Progress()):
            terminal.write_text(text)
            part = text or part
    except engine.NoText as reason:
        raise engine.DupfinderError(f"{path}: {reason}") from None
    finally:
        worker.close()
    terminal.write_text("" if part.endswith("\n") else "\n")
    return 0


def _scan(arguments: list[str]) -> int:
    options = vars(_scan_parser().parse_intermixed_args(arguments))
    own = ("folders", "csv", "separator", "threshold", "cache", "watch", "list_skipped")
    job = argparse.Namespace(**{name: options.pop(name) for name in own})
    settings = scan_settings(
        **{name: value for name, value in options.items() if value is not None}
    )
    viewpoint = engine.Viewpoint(settings.fingerprint.checked_threshold(job.threshold))
    roots = engine.resolve_folders(job.folders)
    job.file = None if job.csv in (None, "-") else engine.ReportFile(job.csv)
    ignored = [job.csv] if job.file else []
    library = engine.Library(roots, settings, use_cache=job.cache, ignored=ignored)
    review = engine.Review()
    try:
        review.load()
    except engine.DupfinderError as error:
        terminal.note(f"dupfinder: going on without your marks: {error}")

    bar, last = terminal.ProgressBar(), None
    progress = engine.Progress(bar.show)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: progress.cancel())
    try:
        for snapshot in engine.snapshots(library, progress, job.watch, terminal.print_states):
            bar.close()
            view = review.view(snapshot, viewpoint)
            digest = engine.report_digest(view.groups, view.marked) if job.watch else 0
            if digest != last:
                _deliver(view, job)
                terminal.print_summary(view, job.list_skipped, with_reasons=last is None)
            last = digest
    except engine.Cancelled:
        if not job.watch:
            raise
    finally:
        bar.close()
    return 0


def _deliver(view: engine.View, job: Any) -> None:
    report = view.groups, view.marked, _SEPARATORS[job.separator]
    if job.csv is None:
        terminal.print_groups(view.groups)
    elif job.csv == "-":
        engine.write_report(sys.stdout.buffer, *report)
    else:
        job.file.save(*report)
    sys.stdout.flush()


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]?)b?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 500, 20k or 1.5M")
    return round(float(found[1]) * _SIZE_UNITS[found[2]])


def _scan_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="dupfinder scan", description="Scan without a window. Changes no file.")
    parser.add_argument("folders", nargs="+", metavar="FOLDER")

    add = parser.add_argument_group("output").add_argument
    add("--csv", metavar="FILE|-", help="write the report; without it, print readable groups")
    add("--separator", choices=_SEPARATORS, default="comma", help="of the report's columns")
    add("--watch", action="store_true", help="keep running, and report again after each change")
    add("--list-skipped", action="store_true", help="name every file not compared as text")

    add = parser.add_argument_group("matching").add_argument
    add("--threshold", type=int, metavar="BITS", help="largest Hamming distance that is a match")
    add("--bits", type=int, choices=engine.BIT_WIDTHS, help="of a fingerprint (default: 256)")
    add("--shingle-size", type=int, metavar="N", help="default: 3 words or 9 characters")
    add("--shingle-unit", choices=engine.SHINGLE_UNITS, help="default: word")
    add("--weights", choices=engine.WEIGHTINGS, help="default: uniform")
    add("--word-weights", metavar="FILE", help="a word and its weight on each line; 0 ignores it")
    add("--hash", choices=engine.HASHES, help="of shingles (default: fast)")
    add("--exact-only", action="store_true", help="find identical files only")

    add = parser.add_argument_group("files").add_argument
    add("--exclude", action="append", metavar="GLOB", help="leave out; may be repeated")
    add(
        "--no-default-excludes",
        action="store_false",
        dest="default_excludes",
        help="also scan .git, node_modules, trash folders and the like",
    )
    add("--type", action="append", dest="types", metavar="EXT", help="only these; may be repeated")
    add("--min-size", type=_size, metavar="SIZE", help="leave out smaller files, as in 20k")
    add("--max-size", type=_size, metavar="SIZE", help="leave out larger files, as in 1.5G")
    add("--no-cache", action="store_false", dest="cache", help="neither read nor write the cache")
    return parser
