"""Which actions are possible when."""

from dataclasses import dataclass

from ...engine import View
from .actions import Actions


@dataclass(frozen=True)
class Situation:
    view: View | None
    has_folders: bool
    is_scanning: bool
    can_stop: bool
    is_idle: bool  # no files are being moved
    can_undo: bool
    shows_groups: bool
    shows_folders: bool
    has_selection: bool  # among the groups
    has_file_selected: bool

    def enable(self, acts: Actions) -> None:
        view, idle, picked = self.view, self.is_idle, self.shows_groups and self.has_selection
        marked, has_row = bool(view and view.shows_marks), picked or self.shows_folders
        for possible, actions in (
            (self.has_folders and not self.is_scanning and idle, [acts.scan]),
            (self.can_stop, [acts.stop]),
            (self.has_folders, [acts.remove_folder, acts.protect_folder, acts.protect_other]),
            (self.has_folders and idle, [acts.merge]),
            (bool(view), [acts.skipped, acts.export, acts.filter, acts.clear_filters]),
            (self.shows_groups, [acts.next_group, acts.previous_group, acts.expand, acts.collapse]),
            ((self.shows_groups or self.shows_folders) and idle, [acts.mark, acts.mark_spare]),
            (self.shows_groups and idle, [acts.mark_identical]),
            (has_row, [acts.open, acts.show_in_folder, acts.copy_path]),
            (has_row and idle, [acts.toggle_mark]),
            (has_row and idle and (self.has_file_selected or self.shows_folders), [acts.keep]),
            (picked, [acts.why, acts.versions]),
            (picked and idle, [acts.dismiss, acts.mark_older]),
            (marked and idle, [acts.trash, acts.move]),
            (bool(view and view.has_marks) and idle, [acts.unmark]),
            (self.can_undo and idle, [acts.undo]),
            (idle, [acts.history]),
        ):
            for action in actions:
                action.setEnabled(possible)
