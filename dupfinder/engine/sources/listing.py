"""From the paths where something may have changed, to the files that are there now."""

import functools
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from ..arrays import Array, lookup
from ..files import Files
from ..outcomes import Status
from ..paths import Region, is_within
from ..runtime.progress import Progress
from .same_size import identities
from .scope import Scope
from .walk import walk, would_enter

# File times advance in ticks. A file read in the tick of its last change could change again
# and look the same.
_TICK_SECONDS = 0.02


@dataclass(frozen=True, eq=False)
class Listing:
    found: Files
    replaced: Array  # which of the earlier files `found` takes the place of
    region: Region  # where the walk has looked
    offline: tuple[str, ...]

    def unseen(self) -> Region:
        """Where it could not or would not look, so that files there may be as they were."""
        shut = Status.EXCLUDED, Status.UNREADABLE, Status.ONLINE_ONLY
        files = np.flatnonzero(np.isin(self.found.items["status"], shut))
        return Region([*self.found.paths_of(files), *self.offline])


def list_files(
    paths: Iterable[str] | None, before: Files, scope: Scope, progress: Progress
) -> Listing:
    """What is at these paths now, or with None in all the chosen folders."""
    targets = _targets(scope.roots if paths is None else paths, scope)
    found = walk(targets, scope, progress)
    if paths is not None and (names := _linked_names(found, before, before.within(targets))):
        targets = _targets([*targets, *names], scope)
        found = walk(targets, scope, progress)
    age = time.time() - found.items["changed"].max(initial=0)
    time.sleep(_TICK_SECONDS - age if 0 <= age < _TICK_SECONDS else 0)
    return Listing(found, before.within(targets), Region(targets), scope.offline())


def _targets(paths: Iterable[str], scope: Scope) -> list[str]:
    """The fewest paths to walk so as to cover these.

    A path that a walk from its root would not reach is replaced by where that walk would stop.
    """
    is_entered = functools.cache(lambda folder: would_enter(folder, scope))
    wanted: set[str] = set()
    for path in map(os.path.abspath, paths):
        wanted.update(scope.roots_within(path))
        folder, name = os.path.split(path)
        if (target := scope.root_of(path)) and target != path:
            # A marker that comes or goes decides the fate of its whole folder.
            for part in (
                PurePath(folder if name in scope.markers else path).relative_to(target).parts
            ):
                if not (scope.is_root(target) or is_entered(target)):
                    break
                target = os.path.join(target, part)
            wanted.add(target)
    kept: list[str] = []
    for path in sorted(wanted, key=lambda path: path.split(os.sep)):
        if not scope.is_own(path) and not (kept and is_within(path, kept[-1])):
            kept.append(path)
    return kept


def _linked_names(found: Files, before: Files, replaced: Array) -> list[str]:
    """A change through one hard link raises no event for the file's other names."""
    known = identities(before.items)
    touched = np.concatenate([identities(found.items), known[replaced]])
    linked = (lookup(touched, known) >= 0) & (before.items["inode"] != 0)
    return before.paths_of(np.flatnonzero(linked & ~replaced))
