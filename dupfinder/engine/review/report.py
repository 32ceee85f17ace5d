"""The CSV reports."""

import os
import re
from collections.abc import Callable, Iterable
from typing import BinaryIO

import numpy as np

from ..arrays import Array
from ..records import Match
from ..relate.groups import Groups
from ..wording import escape_bytes, local_time
lazy from ..folders.matches import FolderMatch
lazy from ..folders.only_here import OnlyHere

COLUMNS = (
    *("group", "role", "match", "distance", "similarity", "name", "size", "modified", "digest"),
    *("path", "marked", "spare", "kept", "differs", "document", "version"),
)
FOLDER_COLUMNS = ("folder", "relation", "other", "files", "shared", "size")
UNIQUE_COLUMNS = ("path", "size", "modified")
SEPARATORS = (",", ";", "\t")

_FORMULA_SIGNS = "=+-@＝＋－＠"
_FORMULA_STARTS = frozenset(f"{_FORMULA_SIGNS}\t\r\n")
_NEEDS_QUOTES = ('"', "\r", "\n", *SEPARATORS)
_ROWS_AT_ONCE = 2048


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
    cell = _quoting(separator)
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


def write_folders(out: BinaryIO, matches: Iterable[FolderMatch], separator: str = ",") -> None:
    rows = ([getattr(match, name) for name in FOLDER_COLUMNS] for match in matches)
    _write_rows(out, [FOLDER_COLUMNS, *rows], separator)


def write_unique(out: BinaryIO, files: Iterable[OnlyHere], separator: str = ",") -> None:
    rows = ((file.path, file.size, file.modified.isoformat()) for file in files)
    _write_rows(out, [UNIQUE_COLUMNS, *rows], separator)


def _write_rows(out: BinaryIO, rows: Iterable[Iterable[object]], separator: str) -> None:
    cell = _quoting(separator)
    lines = (separator.join(map(cell, map(str, row))) + "\r\n" for row in rows)
    out.write(escape_bytes("".join(lines)).encode())


def _quoting(separator: str) -> Callable[[str], str]:
    # A spreadsheet that splits at another separator ignores our quotes, and starts a cell there.
    breaks = "\r\n" + "".join(other for other in SEPARATORS if other != separator)
    inner_formula = re.compile(f'[{breaks}](?=[ "]*[{re.escape(_FORMULA_SIGNS)}])')
    needs_quotes = re.compile(f"[{''.join(_NEEDS_QUOTES)}]").search

    def cell(text: str) -> str:
        if not needs_quotes(text):
            return text
        return '"{}"'.format(inner_formula.sub(r"\g<0>'", text).replace('"', '""'))

    return cell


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
