"""The panel beside the tree: folders, filters and the keep rule."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from ...engine import KeepRule, Match, Preferences, printable
from ..app.actions import Actions
from ..app.config import Config
from ..app.desktop import choose_folder
from ..app.reviewer import Reviewer
from ..widgets.basic import STRETCH, Choice, column, label, row, tool_button
from ..widgets.labels import match_name, name_of, short_path, tooltip
from .folder_list import FolderList


class Sidebar(QWidget):
    def __init__(
        self, config: Config, reviewer: Reviewer, folders: FolderList, actions: Actions
    ) -> None:
        super().__init__()
        self._config, self._reviewer = config, reviewer
        kinds = {match: match_name(match) for match in Match if match}
        self.kind = Choice(
            self.tr("Kind of match"), {None: self.tr("Every kind of match"), **kinds}
        )
        self.spanning = QCheckBox(self.tr("Only what two folders share"))
        self.spanning.setToolTip(
            self.tr(
                "Show only groups with a file in each of two folders: what is archived already?"
            )
        )
        self._ends = [Choice(self.tr("One folder"), {}), Choice(self.tr("The other folder"), {})]
        self.rule = Choice(self.tr("Which file to keep"), self._rules())
        self._rule_note = label(role="muted", wrap=True)

        folder_actions = actions.add_folder, actions.protect_folder, actions.remove_folder
        folders.addActions([*folder_actions, actions.protect_other])
        folders.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        heading = label(self.tr("Folders"), "heading")
        show = label(self.tr("Show"), "heading"), self.kind, self.spanning
        keep = label(self.tr("Suggest keeping"), "heading"), self.rule, self._rule_note
        top = row(heading, STRETCH, *map(tool_button, folder_actions), spacing=0)
        self.setLayout(
            column(top, folders, 8, *show, *self._ends, 8, *keep, margins=(10, 8), spacing=6)
        )
        self.kind.currentIndexChanged.connect(self._filter)
        self.spanning.toggled.connect(self._filter)
        for end in self._ends:
            end.activated.connect(self._filter)
        self.rule.activated.connect(self._choose_rule)
        config.changed.connect(self._follow)
        self._follow(None)

    def clear_filters(self) -> None:
        self.kind.value = None
        self.spanning.setChecked(False)

    def _rules(self) -> dict[KeepRule, str]:
        return {
            KeepRule.BEST: self.tr("The likely original"),
            KeepRule.NEWEST: self.tr("The newest"),
            KeepRule.OLDEST: self.tr("The oldest"),
            KeepRule.MOST_WORDS: self.tr("The one with most words"),
            KeepRule.SHORTEST_PATH: self.tr("The shortest path"),
            KeepRule.PREFERRED_FOLDER: self.tr("The one in a folder…"),
        }

    def _follow(self, before: Preferences | None) -> None:
        now = self._config.now
        self.rule.value = now.keep_rule
        self._rule_note.setVisible(now.keep_rule == KeepRule.PREFERRED_FOLDER)
        self._rule_note.setText(self.tr("Preferred: {}").format(name_of(now.preferred_folder)))
        self._rule_note.setToolTip(tooltip(printable(now.preferred_folder)))
        if not before or before.shown_folders != now.shown_folders:
            self._offer(now.shown_folders, now.shown_folders[:2])

    def _offer(self, folders: list[str], chosen: list[str]) -> None:
        options = {folder: short_path(folder, self._config.now.folders) for folder in folders}
        for end, folder in zip(self._ends, [*chosen, *chosen, "", ""], strict=False):
            end.offer(options | {"": self.tr("Another folder…")})
            end.value = folder
        self._filter()

    def _filter(self) -> None:
        is_on, ends = self.spanning.isChecked(), [end.value for end in self._ends]
        for end in self._ends:
            end.setVisible(is_on)
        if is_on and not all(ends) and self._config.now.folders:
            other = choose_folder(self, self.tr("Choose a folder within the scanned ones"))
            ends = [end or other or self._config.now.folders[0] for end in ends]
            self._offer(list(dict.fromkeys([*self._config.now.shown_folders, *ends])), ends)
        else:
            spanning = tuple(dict.fromkeys(ends)) if is_on else ()
            self._reviewer.arrange(match=self.kind.value, spanning=spanning)

    def _choose_rule(self) -> None:
        if self.rule.value != KeepRule.PREFERRED_FOLDER:
            self._config.change(keep_rule=self.rule.value)
        elif folder := choose_folder(self, self.tr("Prefer the files in this folder")):
            self._config.change(keep_rule=self.rule.value, preferred_folder=folder)
        self.rule.value = self._config.now.keep_rule
