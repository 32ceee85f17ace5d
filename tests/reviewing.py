"""A review without a window."""

import os
import sys
from dataclasses import replace

import numpy as np

from dupfinder.engine import (
    Folder,
    FolderFinder,
    Library,
    Outcome,
    Progress,
    Review,
    Viewpoint,
    clean_up,
    latest_standing,
    make_plan,
    older_versions,
    plan_for_spare,
    system_trash,
    undo,
    with_spare_folders,
)
from dupfinder.qt_trash import hand_over


def undo_latest():
    cleanup = latest_standing()
    return undo(cleanup, Progress()) if cleanup else Outcome()


class Desk:
    """Files go by their paths below the root."""

    def __init__(self, root, **viewpoint):
        self.root, self.library, self.review = root, Library([root]), Review()
        self.finder, self.viewpoint = FolderFinder(), Viewpoint(**viewpoint)
        self.review.load()
        self.refresh()

    def refresh(self):
        self.snapshot = self.library.refresh()
        return self.look()

    def look(self, **changes):
        self.viewpoint = replace(self.viewpoint, **changes)
        self.view = self.review.view(self.snapshot, self.viewpoint)
        return self

    def name(self, path):
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def marked(self):
        return [
            self.name(p) for p in self.snapshot.files.paths_of(np.flatnonzero(self.view.marked))
        ]

    def rows(self, names):
        return np.unique([self.view.row_of(str(self.root / name)) for name in names])

    def mark(self, *names):
        self.review.mark(self.view, self.rows(names))
        return self.look().marked()

    def unmark(self, *names):
        self.review.unmark(self.view, self.rows(names))
        return self.look().marked()

    def set_apart(self, *names):
        self.review.set_apart(self.view, self.rows(names))
        return self.look()

    def groups(self):
        return sorted(sorted(self.name(file.path) for file in group) for group in self.view.groups)

    def mark_surplus(self, loosest):
        self.review.mark_surplus(self.view, loosest)
        return self.look().marked()

    def suggestion(self):
        keep = self.view.group(0).keep
        return self.name(keep.path), *(reason.merit for reason in keep.reasons)

    def advice(self):
        rows = range(self.view.row_count)
        return {self.name(self.view.path(row)): self.view.file(row).standing.advice for row in rows}

    def spare(self):
        """Each spare file, with the one that makes it so."""
        files = (file for group in self.view.reported() for file in group)
        return {self.name(file.path): self.name(file.kept) for file in files if file.spare}

    def documents(self):
        """Each document's versions, the oldest first. Files of one version are joined by " = "."""
        found = {}
        for file in (file for group in self.view.reported() for file in group):
            versions = found.setdefault(file.document, {})
            versions.setdefault(file.version, []).append(self.name(file.path))
        return sorted(
            [" = ".join(sorted(versions[at + 1])) for at in range(len(versions))]
            for versions in found.values()
        )

    def folders(self):
        return self.finder.view(self.view, Progress())

    def matches(self):
        return [
            f"{self.name(one.folder)} {one.relation} {self.name(one.other)}"
            for one in self.folders().matches.records()
        ]

    def folder_advice(self):
        return {self.name(line.match.folder): line.advice for line in self.folders()}

    def mark_folders(self, *names):
        lines = [line for line in self.folders() if self.name(line.match.folder) in names]
        self.review.mark_folders(self.folders(), lines)
        return sorted(map(self.name, self.look().view.marked_folders))

    def clean_all(self, destination=None):
        """As the command does."""
        plan = with_spare_folders(plan_for_spare(self.view), self.folders(), Progress())
        return clean_up(plan, destination or self.destination(), Progress())

    def keep(self, *names):
        self.review.keep(self.view, self.rows(names))
        return self.look().marked()

    def mark_older(self, *names):
        """Of the documents of these files, or of all."""
        rows = self.rows(names) if names else np.arange(self.view.row_count)
        older = [one.row for one in older_versions(self.view, rows)]
        self.review.mark_older(self.view, np.array(older, np.int64))
        return self.look().marked()

    def plan(self):
        return make_plan(self.view, self.review.marks)

    def planned(self):
        """Each marked file, with the file that it relies on, or with why it stays."""
        plan = self.plan()
        going = {self.name(one.item.path): self.name(one.kept.path) for one in plan.removals}
        return going | {self.name(path): reason for path, reason in plan.refused}

    def destination(self):
        """The scratch home's trash, or a folder where the system's trash is the real one."""
        if sys.platform == "linux":
            return system_trash(hand_over)
        return Folder(str(self.root.parent / "moved"), self.snapshot.roots)

    def clean_up(self, destination=None, progress=None):
        return clean_up(self.plan(), destination or self.destination(), progress or Progress())
