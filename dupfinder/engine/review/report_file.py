"""Where a CSV report is saved, and never over anything but a report."""

import codecs
import csv
import os
from collections.abc import Callable
from typing import BinaryIO

from ..errors import DupfinderError
from ..runtime.atomic import replacing
from .report import COLUMNS, FOLDER_COLUMNS, SEPARATORS, UNIQUE_COLUMNS

Writer = Callable[[BinaryIO], object]

_MARKED = COLUMNS.index("marked")
# What each row of a report is like, by its columns. An earlier version's end at `marked`.
_ROWS: dict[tuple[str, ...], Callable[[list[str]], bool]] = {
    **dict.fromkeys(
        (COLUMNS[:width] for width in range(_MARKED + 1, len(COLUMNS) + 1)),
        lambda row: row[0].isdigit() and row[_MARKED] in ("yes", "no"),
    ),
    FOLDER_COLUMNS: lambda row: os.path.isabs(row[0]) and "".join(row[3:]).isdigit(),
    UNIQUE_COLUMNS: lambda row: os.path.isabs(row[0]) and row[1].isdigit() and "T" in row[2],
}


class ReportFile:
    """A report that is written again and again, and never over anything but a report."""

    def __init__(self, path: str) -> None:
        self._path, self._checked = path, self._state(path)
        _check_path(path)

    def save(self, write: Writer) -> None:
        if self._state(self._path) != self._checked:
            _check_path(self._path)
        save_report(self._path, write)
        self._checked = self._state(self._path)

    @staticmethod
    def _state(path: str) -> tuple[int, int, int] | None:
        try:
            info = os.stat(path)
        except OSError:
            return None
        return info.st_ino, info.st_size, info.st_mtime_ns


def save_report(path: str, write: Writer) -> None:
    """Write the report whole or not at all, with the byte-order mark that Excel needs."""
    try:
        # A pipe or a device such as /dev/stdout must be written to, not replaced.
        is_device = os.path.exists(path) and not os.path.isfile(path)
        with open(path, "wb") if is_device else replacing(path) as file:
            file.write(codecs.BOM_UTF8)
            write(file)
    except OSError as error:
        raise DupfinderError(f"cannot write {path}: {error.strerror}") from None


def _check_path(path: str) -> None:
    """Raise now what would go wrong after the scan, or would cost the user a file."""
    real = os.path.realpath(path)
    folder, problem = os.path.dirname(real), ""
    if os.path.isdir(path):
        problem = "it is a folder"
    elif os.path.exists(path) and not os.path.isfile(path):
        return
    elif not os.path.isdir(folder):
        problem = "its folder does not exist"
    elif not os.access(folder, os.W_OK) or (os.path.exists(real) and not os.access(real, 6)):
        problem = "permission denied"
    elif os.path.isfile(real) and os.path.getsize(real) and not _is_report(real):
        problem = "it exists, and is not an earlier report"
    if problem:
        raise DupfinderError(f"cannot write {path}: {problem}")


def _is_report(path: str) -> bool:
    """Whether it has a report's columns and rows, and no others that a person has added."""
    headers = {one.join(columns): (one, columns) for one in SEPARATORS for columns in _ROWS}
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        separator, columns = headers.get(file.readline(1000).rstrip("\r\n"), ("", ()))
        try:
            return bool(separator) and all(
                len(row) == len(columns) and _ROWS[columns](row)
                for row in csv.reader(file, delimiter=separator)
            )
        except csv.Error:
            return False
