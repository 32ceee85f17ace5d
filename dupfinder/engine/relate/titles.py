"""Which files with one name mean one thing by it.

"Acme/contract" and "Bolt/contract" do not. "Acme/contract" and "Backup/Acme/old/contract" do.
"""

import functools
import os
from typing import NamedTuple

import numpy as np

from ..arrays import Array, any_in, classify, varies
from ..indexes import FileIds, FolderId
from ..layout.names import read_name
from ..layout.places import Kind
from ..runtime.bits import sets_by
from .families import connected
from .snapshot import Snapshot

# Two folders mirror each other if a third of each, and this many files, are in the other.
# Fewer could be the standard papers in two clients' folders.
_LEAST_MIRRORED = 8
_WAYSIDE = (Kind.BACKUP, Kind.HIDDEN, Kind.INBOX, Kind.EMPTIED)


class Named(NamedTuple):
    """The fields of `Name`, as columns."""

    title: Array  # a hash
    version: Array
    is_copy: Array
    is_numbered: Array
    is_conflict: Array


def names_of(snapshot: Snapshot, files: FileIds, group: Array) -> Named:
    """Where all of a group have one name, it tells nothing and is not read."""
    tree, kinds = snapshot.places.tree, (np.int64, np.int64, bool, bool, bool)
    named = Named(*(np.zeros(len(files), kind) for kind in kinds))
    rows = np.flatnonzero(tree.names_vary(files, group))
    if len(rows):
        titles, *others = zip(*map(read_name, tree.names_of(files[rows])), strict=True)
        for column, values in zip(named, [list(map(hash, titles)), *others], strict=True):
            column[rows] = values
    # A file without a mark of its own has that of its folder, as in "v2/lease".
    folders, folder = np.unique(tree.of_file[files], return_inverse=True)
    marks = np.array([read_name(tree.names[one], False).version for one in folders.tolist()])
    np.copyto(named.version, marks[folder], where=named.version == 0)
    return named


def titles_of(snapshot: Snapshot, files: FileIds, name: Array) -> Array:
    """Part the sets in `name` by the places of their files."""
    places, tree = snapshot.places, snapshot.places.tree
    folders, folder = np.unique(tree.of_file[files], return_inverse=True)
    subjects = [places.subjects[one] for one in folders.tolist()]
    title = sets_by(name, np.fromiter(map(hash, subjects), np.int64)[folder])
    rows = np.flatnonzero(varies(name, title))
    if not len(rows):
        return title

    # Read backwards, the paths of one folder in two mirrors are neighbours.
    backwards = [tree.paths[one].split(os.sep)[::-1] for one in folders.tolist()]
    rank = np.argsort(sorted(range(len(folders)), key=backwards.__getitem__))
    rows = rows[np.lexsort([rank[folder[rows]], name[rows]])]
    first, second = rows[:-1], rows[1:]
    is_asked = (name[first] == name[second]) & (title[first] != title[second])
    first, second = first[is_asked], second[is_asked]
    question, once, _ = classify(folder[first] * len(folders) + folder[second])
    asked = zip(*(folders[folder[one[once]]].tolist() for one in (first, second)), strict=True)
    mirrors = _mirrors(snapshot)
    is_tied = np.array([mirrors.hold(*pair) for pair in asked], bool)[question]
    title = connected(len(title), title[first[is_tied]], title[second[is_tied]])[title]

    # A stray in Downloads belongs to the only filed document of its name.
    is_filed = np.array([places.kinds[one] not in _WAYSIDE for one in folders.tolist()])[folder]
    is_filed = any_in(title, is_filed)
    filed = np.flatnonzero(is_filed)
    filed = filed[~varies(name[filed], title[filed])]
    home = np.full(len(name), -1)
    home[name[filed]] = filed
    for row in np.flatnonzero(~is_filed & (home[name] >= 0)).tolist():
        own, other = subjects[folder[row]], subjects[folder[home[name[row]]]]
        if other[: len(own)] == own:
            title[row] = title[home[name[row]]]
    return title


class _Mirrors:
    def __init__(self, snapshot: Snapshot) -> None:
        self._tree, self._texts = snapshot.places.tree, snapshot.classes.of_file
        self._are_alike = functools.cache(self._compare)

    def hold(self, first: FolderId, second: FolderId) -> bool:
        """Whether two folders lie at the same place in two trees that are largely equal."""
        tree, pairs = self._tree, [(first, second)]
        while first != second and tree.names[first] == tree.names[second]:
            first, second = tree.parents[first], tree.parents[second]
            pairs.append((first, second))
        return any(self._are_alike(*pair) for pair in reversed(pairs))

    def _compare(self, *folders: FolderId) -> bool:
        stretches = [slice(self._tree.starts[one], self._tree.stops[one]) for one in folders]
        are_nested = max(one.start for one in stretches) < min(one.stop for one in stretches)
        own, other = (self._texts[one] for one in stretches)
        needed = max(_LEAST_MIRRORED, len(own) / 3, len(other) / 3)
        if are_nested or min(len(own), len(other)) < needed:
            return False
        return bool(len(np.intersect1d(own[own >= 0], other)) >= needed)


@functools.lru_cache(maxsize=1)
def _mirrors(snapshot: Snapshot) -> _Mirrors:
    return _Mirrors(snapshot)
