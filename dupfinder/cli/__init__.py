"""The `dupfinder` command: which job it runs, and its exit status."""

import os
import sys

from .. import __version__, engine
from . import terminal
from .options import Parser


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    try:
        return _run(arguments)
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


def _run(arguments: list[str]) -> int:
    # Each job imports only what it needs, since importing is most of a small scan's time.
    match arguments:
        case ["scan", *rest]:
            from .scan import scan

            return scan(rest)
        case ["clean", *rest]:
            from .clean import clean

            return clean(rest)
        case ["merge", *rest]:
            from .merge import merge

            return merge(rest)
        case ["undo", *rest]:
            from .undo import undo

            return undo(rest)
        case ["text", *rest]:
            return _text(rest)
    return _window(arguments)


def _window(arguments: list[str]) -> int:
    parser = Parser(
        prog="dupfinder",
        description="Find identical files and near-duplicate documents. Opens the window.",
        epilog="Without a window: 'dupfinder scan', 'clean', 'merge', 'undo' and 'text'.",
    )
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help="scan these at once")
    parser.add_argument("--version", action="version", version=f"dupfinder {__version__}")
    folders = engine.resolve_folders(parser.parse_args(arguments).folders)
    from ..gui.launch import launch

    return launch(folders)


def _text(arguments: list[str]) -> int:
    parser = Parser(prog="dupfinder text", description="Print the text that is read from a file.")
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
