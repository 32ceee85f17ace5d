"""The commands that choose what stays: in bulk, for one file, or among versions."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ...engine import Match, OlderVersion, View, older_versions
from ..app.reviewer import Reviewer
from ..dialogs.message import ask
from ..results.tree import GroupTree
from ..widgets.activity import ActivityStrip
from ..widgets.labels import files_text, name_of
lazy from ..dialogs.older_versions import OlderVersionsDialog
lazy from ..dialogs.versions import VersionsDialog


class Marker(QObject):
    def __init__(
        self, window: QWidget, reviewer: Reviewer, tree: GroupTree, strip: ActivityStrip
    ) -> None:
        super().__init__(window)
        self._window, self._reviewer, self._tree, self._strip = window, reviewer, tree, strip
        reviewer.rule_changed.connect(self._look_for_outdated_marks)

    def mark_spare(self, loosest: Match) -> None:
        self._reviewer.mark_surplus(loosest, self._report)

    def keep(self) -> None:
        def report(count: int) -> None:
            name = files_text(len(rows)) if len(rows) > 1 else name_of(path)
            marked = self.tr("Keeping {}. Marked {} that it makes spare.")
            none = self.tr("Keeping {}. It makes no other file spare.")
            self._strip.say(marked.format(name, files_text(count)) if count else none.format(name))

        if (view := self._reviewer.view) and len(rows := self._tree.selected_rows()):
            path = view.path(rows[0])
            self._reviewer.keep(rows, report)

    def mark_older(self) -> None:
        def confirm(view: View, older: list[OlderVersion]) -> None:
            if not older:
                self._strip.say(self.tr("The selected documents have no older version to mark."))
                return
            dialog = OlderVersionsDialog(self._window, older, view.snapshot.roots)
            dialog.accepted.connect(
                lambda: self._reviewer.mark_older(view, dialog.ticked_rows(), self._report)
            )
            dialog.open()

        if view := self._reviewer.view:
            rows = self._tree.rows_picked()
            self._reviewer.ask(
                lambda review: older_versions(review.current(view), rows),
                lambda older: confirm(view, older),
            )

    def show_versions(self) -> None:
        if (view := self._reviewer.view) and (row := self._tree.current_row()) is not None:
            VersionsDialog(self._window, view.history(row), view.snapshot.roots).open()

    def _look_for_outdated_marks(self) -> None:
        if view := self._reviewer.view:
            self._reviewer.ask(lambda review: review.outdated_marks(view), self._offer_to_redo)

    def _offer_to_redo(self, count: int) -> None:
        if count:
            text = self.tr(
                "The new rule would keep {} that you had marked in bulk, and mark other copies. "
                "What you have ticked or chosen to keep stays as it is."
            )
            ask(
                self._window,
                self.tr("Redo the marks by the new rule?"),
                text.format(files_text(count)),
                self.tr("Redo the marks"),
                lambda: self._reviewer.redo_marks(self._report),
            )

    def _report(self, count: int) -> None:
        text = self.tr("Marked {}. Nothing is moved until you confirm it.")
        none = self.tr("There is nothing more to mark by that rule.")
        self._strip.say(text.format(files_text(count)) if count else none)
