"""Keeping copies folder by folder, so that none is gutted piecemeal."""

import numpy as np

from ..arrays import Array, classify, most_in, run_starts
from ..indexes import FileIds, FolderIds
from ..layout.tree import Tree
from ..records import are_skipped
from ..relate.snapshot import Snapshot
from ..runtime.bits import mix, sets_by


def folder_ranks(snapshot: Snapshot, files: FileIds, sets: Array, by_itself: FileIds) -> Array:
    """For each folder, the rank of the files directly in it. Lower is better.

    `files` are copies between which nothing weightier decides, and `by_itself` is the one that each
    set would keep if there were no others. Where two paths part, all of one branch comes before all
    of the other. First comes the branch that shares more sets with other places, then one that has
    to stay anyway for files of its own, and then the one that more sets would keep.
    """
    tree, order = snapshot.places.tree, np.argsort(sets, kind="stable")
    files, sets, by_itself = files[order], classify(sets[order])[0], by_itself[order]
    opens, folders, last = run_starts(sets), tree.of_file[files], most_in(sets, files)
    # Set beside the file before it, each counts only for the folders that the set has not been in.
    before = np.where(opens, last, np.roll(files, 1))
    is_spread = np.bincount(sets, folders != tree.of_file[FileIds(last)])[sets] > 0
    once = classify(sets_by(sets, folders))[1]
    same, has_no_copy = snapshot.proofs.same, ~are_skipped(snapshot.classes.status)
    has_no_copy &= (same < 0) | (np.bincount(same + 1)[same + 1] == 1)

    def directly_in(folders: Array) -> Array:
        return np.bincount(folders, minlength=len(tree))

    # A branch is a folder with all below it, or else just the files directly in a folder.
    shared = np.r_[tree.count_apart(files, before), directly_in(folders[once[is_spread[once]]])]
    own = np.r_[tree.totals(has_no_copy.astype(np.int64)), directly_in(tree.of_file[has_no_copy])]
    votes = np.r_[
        tree.count_apart(by_itself[opens], files[opens], last[opens]),
        directly_in(tree.of_file[by_itself[opens & is_spread]]),
    ]
    return _in_order(tree, [-shared, (own == 0) | (shared < 2), -votes])


def _in_order(tree: Tree, keys: list[Array]) -> Array:
    """The ranks, from the keys of all branches."""
    count, folders = len(tree), np.arange(len(tree))
    below = np.zeros(count, np.int64)
    for _, above in tree.upwards(FolderIds(folders)):
        np.add.at(below, above, 1)
    parents, widths = np.r_[tree.parents, folders], np.r_[below, np.ones(count, np.int64)]
    lengths = np.r_[list(map(len, tree.names)), np.zeros(count)]
    order = np.lexsort([lengths, *keys[::-1], parents])
    ahead = np.cumsum(widths[order]) - widths[order]
    offsets = np.empty(2 * count, np.int64)
    offsets[order] = ahead - np.maximum.accumulate(ahead * run_starts(parents[order]))
    return np.asarray(tree.inherited(offsets[:count]) + offsets[count:])


def needed_to_stay_whole(snapshot: Snapshot, going: FileIds, kept: FileIds, ranks: Array) -> Array:
    """Of equal folders, the best may be emptied but not thinned. Flags the files so saved."""
    tree, same = snapshot.places.tree, snapshot.proofs.same
    is_compared = ~are_skipped(snapshot.classes.status)
    contents = np.where(same >= 0, same, len(same) + np.arange(len(same))).astype(np.uint64)
    sizes = tree.totals(is_compared.astype(np.int64))
    digests = tree.totals(mix(contents + np.uint64(1)) * is_compared)
    # A folder that holds nothing but another is no copy of it.
    folders = np.flatnonzero((sizes > 1) & (sizes < sizes[tree.parents]))
    equal, _, counts = classify(digests[folders])
    folders, equal = folders[counts[equal] > 1], equal[counts[equal] > 1]
    lost = tree.count_apart(going, kept)
    order = np.lexsort([ranks[folders], lost[folders], equal])
    best = folders[order[run_starts(equal[order])]]
    stays_whole, needed = np.zeros(len(tree), bool), np.zeros(len(same), bool)
    stays_whole[best] = lost[best] < sizes[best]
    for places, above in tree.apart(going, kept):
        needed[going[places[stays_whole[above]]]] = True
    return needed
