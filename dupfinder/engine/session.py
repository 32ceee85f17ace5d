"""Keeping a library up to date. The window and the command both run this loop."""

from collections.abc import Callable, Iterator

from .library import Library
from .records import FolderState
from .relate.snapshot import Snapshot
from .runtime.progress import Progress
lazy from .sources.watch import Watcher


def snapshots(
    library: Library,
    progress: Progress,
    watch: bool,
    on_states: Callable[[dict[str, FolderState]], None] = lambda states: None,
) -> Iterator[Snapshot]:
    """Scan and, if `watch`, yield again after each change until `progress` is cancelled."""
    if not watch:
        yield library.refresh(None, progress)
        return
    with Watcher(library.scope, on_states) as watcher:
        last = library.refresh(None, progress)
        yield last
        while True:
            snapshot = library.refresh(watcher.changes(progress), progress)
            if snapshot is not last:
                yield (last := snapshot)
