"""Two folders side by side: what is only here, only there, changed, and in both."""

import os

from PySide6.QtWidgets import QWidget

from ...engine import Beside, FolderMatch, FolderView, Presence, printable, size_text
from ..app.lanes import Lane
from ..dialogs.differences import DifferencesDialog
from ..diff.view import Pair
from ..widgets import theme
from ..widgets.basic import column
from ..widgets.elide import ElidedLabel
from ..widgets.labels import sentence, short_path
from ..widgets.path_tree import Branch, Leaf, Line, PathTree, grown, parts_of

_ORDER = {presence: at for at, presence in enumerate(Presence)}


class TwoTrees(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lane = Lane(self, "side by side")
        self.summary = ElidedLabel("strong")
        self.tree = PathTree(
            self.tr("The two folders side by side"), ["", "", "", self.tr("Size")], self._line
        )
        self.tree.setObjectName("sideBySideTree")
        self.tree.opened.connect(self._open)
        self._shown: tuple[object, FolderMatch | None] = None, None
        self._roots: tuple[str, ...] = ()
        self.setLayout(column(column(self.summary, margins=(8, 6)), self.tree, spacing=0))
        self.compare(None, None)

    def compare(self, view: FolderView | None, match: FolderMatch | None) -> None:
        def grow() -> Branch:
            assert view and match
            lines = sorted(
                view.side_by_side(match), key=lambda one: (_ORDER[one.presence], one.place)
            )
            return grown(Leaf(parts_of(one.place), one.presence, 1, one.size, one) for one in lines)

        if view and match:
            if (asked := (view.holdings, match)) != self._shown:
                self._shown, self._roots = asked, view.holdings.snapshot.roots
                self.lane.submit_latest(grow, lambda top: self._show(match, top))
        else:
            self.lane.forget_latest()
            self._shown = None, None
            self.summary.setText(self.tr("Select a folder to see it beside the other."))
            self.tree.setHeaderLabels(["", "", ""])
            self.tree.clear()

    def _show(self, match: FolderMatch, top: Branch) -> None:
        hint = self.tr(". Open a changed file to see how.") * bool(top.files[Presence.CHANGED])
        self.summary.setText(_counts(top) + hint)
        here, there = (short_path(path, self._roots) for path in (match.folder, match.other))
        self.tree.setHeaderLabels(
            [self.tr("Here: {}").format(here), "", self.tr("There: {}").format(there)]
        )
        self.tree.present(top, _differs)

    def _line(self, node: Branch | Leaf) -> Line:
        colours = theme.colours
        if isinstance(node, Branch):
            cells = [
                printable(node.name),
                _counts(node),
                printable(_name_there(node)),
                size_text(node.size),
            ]
            return Line(cells, colours.warning * _differs(node))
        one: Beside = node.facts
        is_beside = os.path.dirname(one.there) == os.path.dirname(one.place)
        there = os.path.basename(one.there) if is_beside else one.there
        shades = {Presence.BOTH: colours.muted, Presence.ONLY_THERE: colours.accent}
        cells = [
            os.path.basename(one.here),
            sentence(one.presence.value),
            there,
            size_text(one.size),
        ]
        return Line(list(map(printable, cells)), shades.get(one.presence, colours.warning))

    def _open(self, one: Beside) -> None:
        if (match := self._shown[1]) and one.here and one.there:
            paths = os.path.join(match.folder, one.here), os.path.join(match.other, one.there)
            if all(map(os.path.isfile, paths)):
                pair = Pair(paths, ("", ""), None, False, (), self._roots)
                DifferencesDialog(self, self.tr("Here, and there"), pair).open()
            else:
                self.summary.setText(self.tr("A file in an archive is compared only by its bytes."))


def _differs(branch: Branch) -> bool:
    return branch.files.total() > branch.files[Presence.BOTH]


def _counts(branch: Branch) -> str:
    return ", ".join(f"{branch.files[one]:,} {one.value}" for one in Presence if branch.files[one])


def _name_there(branch: Branch) -> str:
    """By one of its files that the other side has."""
    waiting = [branch]
    for inner in waiting:
        for leaf in inner.leaves:
            below = len(leaf.path) - branch.depth
            if len(parts := parts_of(leaf.facts.there)) > below:
                return parts[-below - 1]
        waiting += inner.branches.values()
    return ""
