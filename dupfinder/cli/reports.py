"""Each report, as CSV and in readable form."""

import functools
from typing import BinaryIO, Protocol

from .. import engine
from ..engine import printable, size_text
from . import terminal
from .terminal import counted


class Report(Protocol):
    def digest(self) -> int:
        """Changes when the report does."""

    def write(self, out: BinaryIO, separator: str) -> None: ...

    def show(self) -> None: ...

    def sum_up(self) -> str:
        """What was found, in a sentence."""


class FilesReport:
    def __init__(self, view: engine.View, marked: engine.Array, with_advice: bool = False) -> None:
        self._view, self._marked, self._with_advice = view, marked, with_advice
        self._groups = functools.cache(view.reported)

    def digest(self) -> int:
        return engine.report_digest(self._groups(), self._marked)

    def write(self, out: BinaryIO, separator: str) -> None:
        engine.write_report(out, self._groups(), self._marked, separator)

    def show(self) -> None:
        terminal.print_groups(self._view, self._with_advice)

    def sum_up(self) -> str:
        view = self._view
        apart = f" {view.dismissed:,} more set apart as not duplicates." if view.dismissed else ""
        return (
            f"{counted(len(view.groups), 'group')} with {counted(view.row_count, 'file')}.{apart}"
        )


class FoldersReport:
    def __init__(self, folders: engine.FolderView) -> None:
        self._folders, self._matches = folders, folders.matches.records()

    def digest(self) -> int:
        return hash((*self._matches, *self._folders.notes))

    def write(self, out: BinaryIO, separator: str) -> None:
        engine.write_folders(out, self._matches, separator)

    def show(self) -> None:
        words = {"same": "is the same as", "inside": "is inside", "overlaps": "overlaps"}
        lines = []
        for line in self._folders:
            match = line.match
            files = f"{match.shared:,} of {counted(match.files, 'file')}, {size_text(match.size)}"
            lines += [
                printable(match.folder),
                f"  {words[match.relation]} {printable(match.other)}",
            ]
            lines.append(f"  {files}. {line.advice}.")
        terminal.print_lines(lines)

    def sum_up(self) -> str:
        terminal.print_archive_notes(self._folders)
        return f"{counted(len(self._matches), 'folder')} with a match."


class UniqueReport:
    def __init__(self, snapshot: engine.Snapshot) -> None:
        self._files = engine.only_here(snapshot)

    def digest(self) -> int:
        return hash(tuple(self._files))

    def write(self, out: BinaryIO, separator: str) -> None:
        engine.write_unique(out, self._files, separator)

    def show(self) -> None:
        terminal.print_lines(
            f"{size_text(one.size):>8}  {printable(one.path)}" for one in self._files
        )

    def sum_up(self) -> str:
        size = size_text(sum(file.size for file in self._files))
        return f"{counted(len(self._files), 'file')}, {size}, in only one of the folders."
