"""Choosing the folders to merge, and the plan as a tree with totals."""

import os
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from PySide6.QtWidgets import QWidget

from ...engine import (
    DupfinderError,
    MergePlan,
    Progress,
    Step,
    plan_merge,
    printable,
    size_text,
    telling_name,
)
from ..app import desktop
from ..app.lanes import Lane
from ..widgets import theme
from ..widgets.basic import Choice, button, label, row
from ..widgets.labels import files_text, literal, name_of, sentence
from ..widgets.path_tree import Branch, Leaf, Line, PathTree, grown, parts_of
from .base import Dialog, Table

_LISTED_FOLDERS = 4  # before the list scrolls


class _Fate(Enum):
    ARRIVES = auto()
    CLASHES = auto()
    TRASHED = auto()
    LEFT = auto()


class MergeDialog(Dialog):
    """The first of `folders` is the one to keep. Those in `left_out` are not ticked at first."""

    def __init__(
        self, parent: QWidget, folders: Sequence[str], left_out: set[str], protected: Sequence[str]
    ) -> None:
        super().__init__(parent, self.tr("Merge folders"), 1040, 680)
        self.setObjectName("mergeDialog")
        self.plan: MergePlan | None = None
        self._folders, self._protected = list(folders), protected
        self._left_out = left_out
        self.lane, self._progress = Lane(self, "merge plan"), Progress()
        self.finished.connect(self._end)

        self.target = Choice(self.tr("The folder to keep"), {})
        self.sources = Table(
            [self.tr("Bring in from")], 0, lambda at: [printable(self._others()[at])]
        )
        self.sources.offer_ticks()
        self.totals, self.warning = (
            label(role="strong", wrap=True),
            label(role="warning", wrap=True),
        )
        self.tree = PathTree(
            self.tr("The plan"), [self.tr("The plan"), "", self.tr("Size")], self._line
        )
        self.add = button(self.tr("Add a folder…"), self._add)
        self.confirm = button(self.tr("Merge"), self.accept, "primary")
        note = self.tr(
            "What only the others have moves into the folder that you keep, and the rest goes to "
            "the trash. Its own files are not touched, and one Undo puts everything back."
        )
        choice = row(label(self.tr("Keep")), self.target, self.add)
        choice.setStretch(1, 1)
        self.fill(
            *(label(self.tr("Merge folders into one"), "title"), label(note, "muted", wrap=True)),
            *(choice, self.sources, self.totals, self.warning, self.tree),
            right=(self.default_button(self.tr("Cancel"), self.reject), self.confirm),
        )
        self._offer(self._folders[0])
        self.target.activated.connect(self._list_sources)
        self.sources.rows.dataChanged.connect(self._follow_ticks)

    def _others(self) -> list[str]:
        return [folder for folder in self._folders if folder != self.target.value]

    def _add(self) -> None:
        if folder := desktop.choose_folder(self, self.tr("Choose a folder to merge")):
            self._folders = list(dict.fromkeys([*self._folders, folder]))
            self._offer(self.target.value)

    def _offer(self, target: str) -> None:
        self.target.offer({folder: printable(folder) for folder in self._folders})
        self.target.value = target
        self._list_sources()

    def _list_sources(self) -> None:
        others, table = self._others(), self.sources
        table.rows.ticked = {at for at, one in enumerate(others) if one not in self._left_out}
        table.reload(len(others))
        lines = (
            min(max(len(others), 1), _LISTED_FOLDERS) * table.verticalHeader().defaultSectionSize()
        )
        table.setFixedHeight(lines + table.horizontalHeader().sizeHint().height() + 4)
        self._make_plan()

    def _follow_ticks(self) -> None:
        self._left_out = {
            one for at, one in enumerate(self._others()) if at not in self.sources.ticked
        }
        self._make_plan()

    def _make_plan(self) -> None:
        def job() -> tuple[MergePlan, Branch] | DupfinderError:
            try:
                plan = plan_merge(sources, target, self._protected, progress)
                plan.check_room()
            except DupfinderError as error:
                return error
            return plan, grown(self._leaves(plan))

        def if_current(step: Step) -> None:
            if progress is self._progress and not self.plan:
                self.totals.setText(
                    f"{step.stage}… {step.done:,}" if step.done else f"{step.stage}…"
                )

        self._progress.cancel()
        self.lane.forget_latest()
        progress = self._progress = Progress(lambda step: self.lane.post(if_current, step))
        target, sources = (
            self.target.value,
            [one for one in self._others() if one not in self._left_out],
        )
        self.plan = None
        self.confirm.setEnabled(False)
        self.confirm.setText(literal(self.tr("Merge into “{}”").format(name_of(target))))
        self.warning.hide()
        self.tree.clear()
        self.totals.setText(
            self.tr("Planning…") if sources else self.tr("Tick or add a folder to bring in.")
        )
        if sources:
            self.lane.submit_latest(job, self._show)

    def _show(self, made: tuple[MergePlan, Branch] | DupfinderError) -> None:
        if isinstance(made, DupfinderError):
            self.totals.clear()
            self.warning.setText(sentence(printable(str(made))) + ".")
            self.warning.show()
            return
        self.plan, top = made
        files, has_work = top.files, bool(self.plan.arrivals or self.plan.leftovers.removals)
        arriving, going = (
            sum(one.size for one in steps)
            for steps in (self.plan.arrivals, self.plan.leftovers.removals)
        )
        text = self.tr("Brought in: {}, {}. To the trash, since it has them: {}, {}.").format(
            *(files_text(files[_Fate.ARRIVES] + files[_Fate.CLASHES]), size_text(arriving)),
            *(files_text(files[_Fate.TRASHED]), size_text(going)),
        )
        self.totals.setText(text if has_work else self.tr("There is nothing to merge."))
        warnings = {
            self.tr("Kept beside a different one, under a name that says where from: {}."): files[
                _Fate.CLASHES
            ],
            self.tr("Left where they are, for the reason given: {}."): files[_Fate.LEFT],
        }
        self.warning.setText(
            " ".join(text.format(files_text(count)) for text, count in warnings.items() if count)
        )
        self.warning.setVisible(bool(self.warning.text()))
        self.tree.present(top, lambda branch: branch.depth == 1 or not branch.files[_Fate.TRASHED])
        self.confirm.setEnabled(has_work)

    def _leaves(self, plan: MergePlan) -> Iterator[Leaf]:
        """Each with the words that explain it."""
        names = {
            root: telling_name(root, [*plan.leftovers.roots, plan.target])
            for root in (*plan.leftovers.roots, plan.target)
        }

        def parts(path: str) -> tuple[str, ...]:
            root = next(
                one for one in names if os.path.join(path, "").startswith(os.path.join(one, ""))
            )
            return names[root], *filter(None, parts_of(path[len(root) :]))

        into, trash, left = (
            self.tr("Into {}").format(names[plan.target]),
            self.tr("To the trash"),
            self.tr("Left where it is"),
        )
        for one in sorted(plan.arrivals, key=lambda one: one.target):
            how = self.tr("Copied from {}") if one.is_copy else self.tr("From {}")
            whole = self.tr(", whole: {}").format(files_text(one.files)) if one.files else ""
            fate = _Fate.CLASHES if one.clashes else _Fate.ARRIVES
            why = how.format(os.sep.join(parts(one.source))) + whole
            yield Leaf((into, *parts(one.target)[1:]), fate, one.count, one.size, why)
        for removal in sorted(plan.leftovers.removals, key=lambda one: one.item.path):
            why = self.tr("The same as {}").format(os.sep.join(parts(removal.kept.path)))
            why = why if removal.files else self.tr("It has no files")
            yield Leaf(
                (trash, *parts(removal.item.path)), _Fate.TRASHED, removal.files, removal.size, why
            )
        for path, reason in plan.leftovers.refused:
            yield Leaf((left, *parts(path)), _Fate.LEFT, 1, 0, sentence(reason))

    def _line(self, node: Branch | Leaf) -> Line:
        if isinstance(node, Branch):
            return Line(
                [printable(node.name), files_text(node.files.total()), size_text(node.size)]
            )
        colour = theme.colours.warning * (node.kind in (_Fate.CLASHES, _Fate.LEFT))
        return Line([printable(node.path[-1]), printable(node.facts), size_text(node.size)], colour)

    def _end(self) -> None:
        self._progress.cancel()
        self.lane.close(1)
