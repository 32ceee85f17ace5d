"""What the tree says of each group and file."""

import os
from enum import IntEnum

from PySide6.QtCore import QCoreApplication, QDate, QLocale

from ...engine import Match, SortKey, Status, View, local_time, printable, size_text
from ..widgets.labels import files_text, match_meaning, match_name, name_of, short_path

translate = QCoreApplication.translate


class Column(IntEnum):
    NAME = 0
    MATCH = 1
    SIMILARITY = 2
    DISTANCE = 3
    FOLDER = 4
    MODIFIED = 5
    SIZE = 6
    WORDS = 7

    @property
    def sort_key(self) -> SortKey:
        return SortKey[self.name]

    @property
    def is_number(self) -> bool:
        return self in (Column.SIMILARITY, Column.DISTANCE, Column.SIZE, Column.WORDS)


def headings() -> list[tuple[str, str]]:
    """Each column's title and meaning."""
    return [
        (translate("Cells", "Name"), translate("Cells", "Tick a file to mark it for removal")),
        (translate("Cells", "Match"), translate("Cells", "How the file matches the reference")),
        (
            translate("Cells", "Similarity"),
            translate(
                "Cells", "The estimated share of phrases that it has in common with the reference"
            ),
        ),
        (
            translate("Cells", "Distance"),
            translate("Cells", "In how many bits its fingerprint differs from the reference's"),
        ),
        (translate("Cells", "Folder"), translate("Cells", "Where the file is")),
        (translate("Cells", "Modified"), translate("Cells", "When the file was last changed")),
        (translate("Cells", "Size"), translate("Cells", "Sorts groups by their total size")),
        (translate("Cells", "Words"), translate("Cells", "How many words were read from it")),
    ]


def group_cells(view: View, group: int) -> tuple[str, str, str]:
    """Its title, its size, and what to keep."""
    groups = view.groups
    rows = groups.rows(group)
    size = size_text(groups.snapshot.files.stats["size"][groups.files[rows]].sum())
    keep, why = view.suggestion(group)
    advice = translate("Cells", "Keep {}: {}").format(name_of(groups.path(keep)), why)
    if are_different_documents(view, group):
        advice = translate("Cells", "Different documents: the same words around other numbers")
    return name_of(groups.path(rows.start)), f"{files_text(rows.stop - rows.start)}, {size}", advice


def are_different_documents(view: View, group: int) -> bool:
    return bool((view.groups.match[view.groups.rows(group)][1:] == Match.NUMBERS_DIFFER).all())


def file_cells(view: View, row: int) -> list[str]:
    groups, snapshot = view.groups, view.groups.snapshot
    file, match = int(groups.files[row]), Match(groups.match[row])
    stat, content = snapshot.files.stats[file], snapshot.files.contents[file]
    day = local_time(stat["modified"])
    return [
        name_of(groups.path(row)),
        match_name(match),
        f"{groups.similarity[row]}%" if match else "",
        str(groups.distance[row]) if match else "",
        folder_cell(view, row),
        QLocale().toString(QDate(day.year, day.month, day.day), "d MMM yyyy"),
        size_text(stat["size"]),
        f"{content['words']:,}" if content["status"] == Status.TEXT else "",
    ]


def folder_cell(view: View, row: int) -> str:
    return short_path(os.path.dirname(view.groups.path(row)), view.groups.snapshot.roots)


def file_tip(view: View, row: int, column: int) -> str:
    groups = view.groups
    stat = groups.snapshot.files.stats[groups.files[row]]
    if column in (Column.MATCH, Column.SIMILARITY, Column.DISTANCE):
        return match_meaning(Match(groups.match[row]))
    if column == Column.MODIFIED:
        return local_time(stat["modified"]).isoformat(" ")
    if column == Column.SIZE:
        return translate("Cells", "{:,} bytes").format(stat["size"])
    if view.keeper.protected[groups.files[row]]:
        note = translate("Cells", "It is in a protected folder, and cannot be marked.")
        return f"{printable(groups.path(row))}\n{note}"
    if not view.matching[row]:
        note = translate("Cells", "It does not match the filter, and is shown only to compare.")
        return f"{printable(groups.path(row))}\n{note}"
    return printable(groups.path(row))
