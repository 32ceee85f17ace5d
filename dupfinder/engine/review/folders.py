"""The folders of a view, worked out once for each snapshot and keep rule."""

import numpy as np

from ..folders.archives import ArchiveReader
from ..folders.holdings import Holdings
from ..folders.matches import find_matches
from ..runtime.progress import Progress
from .folder_view import FolderView
from .view import View


class FolderFinder:
    """Use it from one thread at a time."""

    def __init__(self, use_cache: bool = True) -> None:
        self.reader = ArchiveReader(use_cache)
        self._last: FolderView | None = None

    def view(self, view: View, progress: Progress) -> FolderView:
        """The very one as before, if nothing has changed that matters to folders."""
        keeper, last = view.keeper, self._last
        if last is not None and last.keeper.ranking is keeper.ranking:
            asked = view.marked_folders, view.arrangement.text
            before, now = (one.chosen | one.held for one in (last.keeper, keeper))
            if (last.marks, last.text) == asked and np.array_equal(before, now):
                return last
            matches = last.matches
        else:
            holdings = Holdings(view.snapshot, self.reader.read(view.snapshot, progress))
            matches = find_matches(holdings, keeper.ranking.is_kept)
        self._last = FolderView(matches, keeper, view.marked_folders, view.arrangement.text)
        return self._last
