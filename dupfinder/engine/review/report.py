"""The CSV report."""

import codecs
import csv
import os
import re
from typing import BinaryIO

import numpy as np

from ..arrays import Array
from ..errors import DupfinderError
from ..records import Match
from ..relate.groups import Groups
from ..runtime.atomic import replacing
from ..wording import escape_bytes, local_time

COLUMNS = (
    *("group", "role", "match", "distance", "similarity", "name", "size", "modified", "digest"),
    *("path", "marked", "spare", "kept", "differs", "document", "version"),
)
_MARKED = COLUMNS.index("marked")
SEPARATORS = (",", ";", "\t")

_FORMULA_SIGNS = "=+-@＝＋－＠"
_FORMULA_STARTS = frozenset(f"{_FORMULA_SIGNS}\t\r\n")
_NEEDS_QUOTES = ('"', "\r", "\n", *SEPARATORS)
_ROWS_AT_ONCE = 2048


class ReportFile:
    """A report that is written again and again, and never over anything but a report."""

    def __init__(self, path: str) -> None:
        self._path, self._checked = path, self._state(path)
        _check_path(path)

    def save(self, groups: Groups, marked: Array, separator: str) -> None:
        if self._state(self._path) != self._checked:
            _check_path(self._path)
        save_report(self._path, groups, marked, separator)
        self._checked = self._state(self._path)

    @staticmethod
    def _state(path: str) -> tuple[int, int, int] | None:
        try:
            info = os.stat(path)
        except OSError:
            return None
        return info.st_ino, info.st_size, info.st_mtime_ns


def save_report(path: str, groups: Groups, marked: Array, separator: str = ",") -> None:
    """Write the report whole or not at all, with the byte-order mark that Excel needs."""
    try:
        # A pipe or a device such as /dev/stdout must be written to, not replaced.
        is_device = os.path.exists(path) and not os.path.isfile(path)
        with open(path, "wb") if is_device else replacing(path) as file:
            file.write(codecs.BOM_UTF8)
            write_report(file, groups, marked, separator)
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
    # An earlier version's report has fewer columns at its end.
    widths = range(_MARKED + 1, len(COLUMNS) + 1)
    headers = {one.join(COLUMNS[:width]): (one, width) for one in SEPARATORS for width in widths}
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        separator, width = headers.get(file.readline(1000).rstrip("\r\n"), ("", 0))
        try:
            return bool(separator) and all(
                len(row) == width and row[0].isdigit() and row[_MARKED] in ("yes", "no")
                for row in csv.reader(file, delimiter=separator)
            )
        except csv.Error:
            return False


def write_report(out: BinaryIO, groups: Groups, marked: Array, separator: str = ",") -> None:
    """`groups` are advised ones. `marked` has a flag for each file of the snapshot."""
    table = groups.snapshot.files
    seconds, time_of_row = np.unique(
        table.items["modified"][groups.files] // 1, return_inverse=True
    )
    times = np.array([local_time(second).isoformat() for second in seconds.tolist()], object)
    roles = np.array(["duplicate" if match else "reference" for match in Match], object)
    labels = np.array([match.label for match in Match], object)
    answers = np.array(["no", "yes"], object)
    differs = groups.differences()
    # A spreadsheet that splits at another separator ignores our quotes, and starts a cell there.
    breaks = "\r\n" + "".join(other for other in SEPARATORS if other != separator)
    inner_formula = re.compile(f'[{breaks}](?=[ "]*[{re.escape(_FORMULA_SIGNS)}])')

    def cell(text: str) -> str:
        if not any(map(text.__contains__, _NEEDS_QUOTES)):
            return text
        return '"{}"'.format(inner_formula.sub(r"\g<0>'", text).replace('"', '""'))

    # Only names can need quoting. The csv module would look at every character of every cell,
    # which takes longer than a rescan.
    line = (separator.join(["%s"] * len(COLUMNS)) + "\r\n").__mod__
    out.write(line(COLUMNS).encode())
    for start in range(0, len(groups.files), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        files = groups.files[rows]
        paths = table.paths_of(files)
        names = [path.rpartition(os.sep)[2] for path in paths]
        names = [f"'{name}" if name.lstrip(" ")[:1] in _FORMULA_STARTS else name for name in names]
        advice = groups.advised[rows]
        kept = [table.paths[file] if file >= 0 else "" for file in advice["kept"].tolist()]
        if any(map("".join([*paths, *kept]).__contains__, _NEEDS_QUOTES)):
            paths, names, kept = (list(map(cell, texts)) for texts in (paths, names, kept))
        columns = (
            (groups.group_of_row[rows] + 1).tolist(),
            roles[groups.match[rows]].tolist(),
            labels[groups.match[rows]].tolist(),
            groups.distance[rows].tolist(),
            groups.similarity[rows].tolist(),
            names,
            table.items["size"][files].tolist(),
            times[time_of_row[rows]].tolist(),
            table.digests(files),
            paths,
            answers[marked[files].view(np.uint8)].tolist(),
            answers[(advice["kept"] >= 0).view(np.uint8)].tolist(),
            kept,
            [cell("; ".join(what)) if what else "" for what in differs[rows]],
            advice["document"].tolist(),
            advice["version"].tolist(),
        )
        out.write(escape_bytes("".join(map(line, zip(*columns, strict=True)))).encode())


def report_digest(groups: Groups, marked: Array) -> int:
    """Changes when the report would, and is far quicker to compute."""
    table, files = groups.snapshot.files, groups.files
    of_files = (
        groups.advised,
        marked[files],
        table.items["modified"][files],
        table.short_digests[files],
    )
    arrays = (
        column.tobytes() for column in (groups.bounds, groups.distance, groups.match, *of_files)
    )
    return hash((*arrays, *table.paths_of(files)))
