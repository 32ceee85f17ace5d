"""A document's history: each version, with its date, its author and what it changed."""

from itertools import pairwise

from PySide6.QtWidgets import QWidget

from ...engine import File, Revision, printable
from ..widgets.basic import label
from ..widgets.labels import counted, name_of, short_path, translate
from .revisions import RevisionsDialog


class VersionsDialog(RevisionsDialog):
    def __init__(self, parent: QWidget, versions: list[File], roots: tuple[str, ...]) -> None:
        titles = [
            translate("Versions", "Version"),
            translate("Versions", "File"),
            translate("Versions", "Date"),
            translate("Versions", "Author"),
        ]
        titles += [translate("Versions", "Words added"), translate("Versions", "Words removed")]
        pairs: list[tuple[File | None, File]] = [(None, versions[0]), *pairwise(versions)]
        super().__init__(parent, translate("Versions", "Version history"), titles, pairs, roots)
        self.setObjectName("versionsDialog")
        self.table.fix_widths({0: 9, 2: 26, 3: 24, 4: 15, 5: 17})
        self.table.selectRow(len(versions) - 1)
        count = counted(len(versions), self.tr("{} version"), self.tr("{} versions"))
        note = self.tr(
            "The oldest comes first, by the marks in their names, then by the dates that the "
            "documents give, and last by those of their files."
        )
        self.fill(
            label(f"{name_of(versions[-1].path)}: {count}", "title", wrap=True),
            *(label(note, "muted", wrap=True), self.table),
            left=(self.differences,),
        )

    def _cells(self, row: int) -> list[str]:
        earlier, file = self._pairs[row]
        found = self.revisions[row] if row < len(self.revisions) else None
        own = file.edited or file.created
        date = f"{own or file.modified:%Y-%m-%d %H:%M}"
        return [
            str(row + 1),
            short_path(file.path, self._roots),
            date if own else self.tr("{} (file)").format(date),
            printable(found.author) if isinstance(found, Revision) else "",
            *(self._counts(row) if earlier else ["", ""]),
        ]
