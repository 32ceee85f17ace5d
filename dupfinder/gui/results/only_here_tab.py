"""For each chosen folder, the files that no other has."""

from PySide6.QtWidgets import QWidget

from ...engine import OnlyHere, Snapshot, is_within, only_here, printable, size_text, telling_name
from ..app import desktop
from ..app.lanes import Lane
from ..app.reviewer import Reviewer
from ..widgets.basic import column
from ..widgets.elide import ElidedLabel
from ..widgets.labels import files_text
from ..widgets.path_tree import Branch, Leaf, Line, PathTree, grown, parts_of


class OnlyHereTab(QWidget):
    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__()
        self.lane, self._reviewer = Lane(self, "only here"), reviewer
        self.files: list[OnlyHere] = []
        self._asked: object = None
        self.summary = ElidedLabel("muted")
        titles = [self.tr("Name"), self.tr("Files, or modified"), self.tr("Size")]
        self.tree = PathTree(self.tr("Files that no other folder has"), titles, _line)
        self.tree.setObjectName("onlyHereTree")
        self.tree.opened.connect(lambda file: desktop.open_path(file.path))
        self.setLayout(column(column(self.summary, margins=(8, 10)), self.tree, spacing=0))
        reviewer.regrouped.connect(self._follow)

    def showEvent(self, event: object) -> None:
        self._follow()

    def _follow(self) -> None:
        view, text = self._reviewer.view, self._reviewer.arrangement.text.casefold()
        snapshot = view.snapshot if view else None
        if not self.isVisible() or (asked := (snapshot, text)) == self._asked:
            return
        self._asked = asked
        if snapshot and len(snapshot.roots) > 1:
            self.lane.submit_latest(
                lambda: _found(snapshot, text), lambda found: self._show(*found)
            )
        else:
            self.lane.forget_latest()
            self.files = []
            self.tree.clear()
            self.summary.setText(
                self.tr("Add a second folder, such as a backup, to see what each lacks.")
            )

    def _show(self, files: list[OnlyHere], top: Branch) -> None:
        self.files = files
        text = self.tr("{}, {}, that no other of the chosen folders has under any name")
        none = self.tr("Every file is also in another of the chosen folders.")
        self.summary.setText(
            text.format(files_text(len(files)), size_text(top.size)) if files else none
        )
        self.tree.present(top)


def _found(snapshot: Snapshot, text: str) -> tuple[list[OnlyHere], Branch]:
    names = {root: telling_name(root, list(snapshot.roots)) for root in snapshot.roots[::-1]}

    def leaf(file: OnlyHere) -> Leaf:
        root = next(root for root in names if is_within(file.path, root))
        path = names[root], *filter(None, parts_of(file.path[len(root) :]))
        return Leaf(path, None, 1, file.size, file)

    files = [file for file in only_here(snapshot) if text in file.path.casefold()]
    return files, grown(map(leaf, files))


def _line(node: Branch | Leaf) -> Line:
    if isinstance(node, Branch):
        return Line([printable(node.name), files_text(node.files.total()), size_text(node.size)])
    return Line(
        [printable(node.path[-1]), f"{node.facts.modified:%Y-%m-%d %H:%M}", size_text(node.size)]
    )
