"""What the tree says of each group and file."""

import os
from enum import IntEnum

from PySide6.QtCore import QCoreApplication, QDate, QLocale

from ...engine import (
    File,
    FileLine,
    GroupId,
    Row,
    SortKey,
    Status,
    Verdict,
    View,
    printable,
    size_text,
)
from ..widgets.labels import (
    counted,
    differences_text,
    files_text,
    match_name,
    name_of,
    relation_text,
    short_path,
)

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
    ADVICE = 8

    @property
    def sort_key(self) -> SortKey:
        """The usual order is by document and version."""
        return SortKey.FOLDER if self == Column.ADVICE else SortKey[self.name]

    @property
    def is_number(self) -> bool:
        return self in (Column.SIMILARITY, Column.DISTANCE, Column.SIZE, Column.WORDS)


def headings() -> list[tuple[str, str]]:
    """Each column's title and meaning."""
    return [
        (translate("Cells", "Name"), translate("Cells", "Tick a file to mark it for removal")),
        (
            translate("Cells", "Match"),
            translate("Cells", "How the file matches its closest relation"),
        ),
        (
            translate("Cells", "Similarity"),
            translate("Cells", "The estimated share of phrases that the two have in common"),
        ),
        (
            translate("Cells", "Distance"),
            translate("Cells", "In how many bits their fingerprints differ"),
        ),
        (translate("Cells", "Folder"), translate("Cells", "Where the file is")),
        (translate("Cells", "Modified"), translate("Cells", "When the file was last changed")),
        (translate("Cells", "Size"), translate("Cells", "Sorts groups by their total size")),
        (translate("Cells", "Words"), translate("Cells", "How many words were read from it")),
        (translate("Cells", "Advice"), translate("Cells", "Whether it is spare, or else why not")),
    ]


def group_cells(view: View, group: GroupId) -> tuple[str, str, str]:
    """Its title, its size, and what to keep."""
    line = view.group(group)
    return name_of(line.title), f"{files_text(line.files)}, {size_text(line.size)}", line.advice


def version_badge(line: FileLine) -> str:
    standing = line.standing
    return f"{standing.version}/{standing.versions}" if standing.versions > 1 else ""


def file_cells(view: View, line: FileLine) -> list[str]:
    file, day = line.file, line.file.modified
    return [
        name_of(file.path),
        differences_text(line.differs, True)
        if line.differs and line.has_same_words
        else match_name(line.match),
        f"{line.similarity}%",
        str(line.distance),
        folder_cell(view, file.path),
        QLocale().toString(QDate(day.year, day.month, day.day), "d MMM yyyy"),
        size_text(file.size),
        f"{file.words:,}" if file.status == Status.TEXT else "",
        line.standing.advice,
    ]


def folder_cell(view: View, path: str) -> str:
    return short_path(os.path.dirname(path), view.snapshot.roots)


def file_tip(view: View, row: Row, column: int) -> str:
    line = view.file(row)
    if column in (Column.MATCH, Column.SIMILARITY, Column.DISTANCE):
        return _match_tip(view, line)
    if column == Column.ADVICE:
        return _advice_tip(view, row, line)
    if column == Column.MODIFIED:
        return "\n".join(_dates(line.file))
    if column == Column.SIZE:
        return translate("Cells", "{:,} bytes").format(line.file.size)
    notes = [printable(line.file.path), *_holdings(line.file)]
    if line.is_protected:
        notes.append(translate("Cells", "It is in a protected folder, and cannot be marked."))
    elif not line.is_matching:
        notes.append(
            translate("Cells", "It does not match the filter, and is shown only to compare.")
        )
    return "\n".join(notes)


def _dates(file: File) -> list[str]:
    dates = {
        "{}": file.modified,
        translate("Cells", "The document says that it was created on {}"): file.created,
        translate("Cells", "The document says that it was edited on {}"): file.edited,
    }
    return [text.format(date.isoformat(" ")) for text, date in dates.items() if date]


def _holdings(file: File) -> list[str]:
    held = [extra.label for extra in file.extras]
    if file.members:
        nouns = translate("Cells", "{} attached file"), translate("Cells", "{} attached files")
        held.append(counted(file.members, *nouns))
    return [translate("Cells", "It also holds {}.").format(", ".join(held))] if held else []


def _advice_tip(view: View, row: Row, line: FileLine) -> str:
    standing, notes = line.standing, [f"{line.standing.advice}."]
    if line.kept:
        notes = [
            translate("Cells", "Spare: {} holds all that it holds.").format(_short(view, line.kept))
        ]
    elif standing.verdict == Verdict.KEEP:
        notes = [f"{view.choice(row)}."]
    if standing.versions > 1:
        notes.append(
            translate("Cells", "Version {} of {}.").format(standing.version, standing.versions)
        )
    if view.group(line.group).documents > 1:
        notes.append(translate("Cells", "Document {:,} of this group.").format(standing.document))
    return "\n".join(notes)


def _match_tip(view: View, line: FileLine) -> str:
    notes = [translate("Cells", "Closest: {}").format(_short(view, line.closest.path))]
    if relation := view.snapshot.relation(line.file.id, line.closest.id):
        notes.append(relation_text(relation))
        if not relation.has_same_words:
            shares = translate(
                "Cells", "About {}% of its phrases are in that, and {}% of that one's in it."
            )
            notes.append(shares.format(relation.first_in_second, relation.second_in_first))
    return "\n".join(notes)


def _short(view: View, path: str) -> str:
    return short_path(path, view.snapshot.roots)
