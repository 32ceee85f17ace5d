"""Any number of paths as a tree with totals. A folder gets its lines when it is opened."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from . import theme
from .labels import tooltip

_AT_ONCE = 300  # lines of one folder
_OPEN_UP_TO = 16  # lines in all, so that the whole can be seen at first


class Leaf(NamedTuple):
    path: tuple[str, ...]
    kind: Any  # folders count their files by it
    files: int
    size: int
    facts: Any


@dataclass(eq=False)
class Branch:
    name: str = ""
    depth: int = 0
    branches: dict[str, Branch] = field(default_factory=dict)
    leaves: list[Leaf] = field(default_factory=list)
    files: Counter[Any] = field(default_factory=Counter)
    size: int = 0


def grown(leaves: Iterable[Leaf]) -> Branch:
    """In the order in which they first come. Any thread may grow one."""
    top = Branch()
    for leaf in leaves:
        branch = top
        for name in leaf.path[:-1]:
            if name not in branch.branches:
                branch.branches[name] = Branch(name, branch.depth + 1)
            branch = branch.branches[name]
            branch.files[leaf.kind] += leaf.files
            branch.size += leaf.size
        branch.leaves.append(leaf)
        top.files[leaf.kind] += leaf.files
        top.size += leaf.size
    return top


def parts_of(path: str) -> tuple[str, ...]:
    return tuple(path.split(os.sep))


class Line(NamedTuple):
    cells: list[str]
    colour: str = ""  # of its second cell


class _Item(QTreeWidgetItem):
    node: Branch | Leaf | None = None  # None stands for the lines that are not shown yet
    waiting: list[Branch | Leaf]


class PathTree(QTreeWidget):
    """Its last column is a size."""

    opened = Signal(object)  # the facts of a leaf

    def __init__(
        self, name: str, titles: list[str], line_of: Callable[[Branch | Leaf], Line]
    ) -> None:
        super().__init__()
        self._line_of = line_of
        self.setAccessibleName(name)
        self.setHeaderLabels(titles)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setProperty("role", "lines")
        header, last = self.header(), len(titles) - 1
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(last, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(last, 12 * self.fontMetrics().averageCharWidth())
        self.headerItem().setTextAlignment(
            last, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )
        self.itemExpanded.connect(self._fill)
        self.itemActivated.connect(self._activate)

    def present(self, top: Branch, starts_open: Callable[[Branch], bool] = lambda _: True) -> None:
        self.clear()
        waiting = self._add(self.invisibleRootItem(), [*top.branches.values(), *top.leaves])
        lines = len(waiting)
        for item in waiting:
            node = item.node
            if isinstance(node, Branch) and starts_open(node):
                count = len(node.branches) + len(node.leaves)
                if lines + count <= _OPEN_UP_TO or self.topLevelItemCount() == lines == 1:
                    lines += count
                    waiting += self._fill(item)
                    item.setExpanded(True)

    def _fill(self, item: QTreeWidgetItem) -> list[_Item]:
        if not isinstance(item, _Item) or not isinstance(item.node, Branch) or item.childCount():
            return []
        return self._add(item, [*item.node.branches.values(), *item.node.leaves])

    def _add(self, parent: QTreeWidgetItem, nodes: list[Branch | Leaf]) -> list[_Item]:
        items, folder = [], theme.icon("folder")
        for node in nodes[:_AT_ONCE]:
            cells, colour = self._line_of(node)
            items.append(item := _Item(cells))
            item.node = node
            item.setTextAlignment(
                len(cells) - 1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
            item.setForeground(1, QColor(colour or theme.colours.muted))
            for column, text in enumerate(cells[:-1]):
                item.setToolTip(column, tooltip(text) if text else "")
            if isinstance(node, Branch):
                item.setIcon(0, folder)
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        if rest := nodes[_AT_ONCE:]:
            items.append(more := _Item([self.tr("Show {:,} more…").format(len(rest))]))
            more.waiting = rest
        parent.addChildren(items)
        return items

    def _activate(self, item: QTreeWidgetItem) -> None:
        assert isinstance(item, _Item)
        if item.node is None:
            parent = item.parent() or self.invisibleRootItem()
            parent.removeChild(item)
            self.setCurrentItem(self._add(parent, item.waiting)[0])
        elif isinstance(item.node, Leaf):
            self.opened.emit(item.node.facts)
