"""For each folder or archive, the other that has most of its files.

Each of a holder's files votes for the folders of its copies. A content with very many copies, such
as a licence, does not vote: it is looked up in the few holders that could still win. So time grows
with the files and their depth, and not with the square of the copies.

Holders are taken largest first, and of equal ones the worst to keep. One that lies wholly in
another is *gone*, with all below it: those get no partner, and their files get no votes.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..indexes import FolderIds
from ..runtime.kernels import I64, I64Rows, helper, kernel
from .holdings import NO_HOLDER, Holdings, Role

_FEW_COPIES = 32
_MOST_LOOKUPS = 256  # candidates for one holder
_NEARLY = 0.9  # of the most votes, so that a few strays do not make a far larger folder win

# What is known of each holder. An archive's PLACE is its file, and a folder's its first entry.
_START, _STOP, _PARENT, _END, _PLACE, _COMPARED, _NEEDED, _DISTINCT, _RANK = range(9)
# What is worked out.
_PARTNER, _GONE, _VOTES, _VOTED_FOR, _LAST_VOTER = range(5)


class Partners(NamedTuple):
    """Columns, with an entry for each holder."""

    other: Array  # or NO_HOLDER
    files: Array  # that were compared
    needed: Array  # those, and the entries that were not
    distinct: Array  # contents among these
    ranks: Array  # the best to keep has the lowest


def find_partners(holdings: Holdings, is_kept: Array) -> Partners:
    """`is_kept` flags the best of each set of copies. Of equal folders, that with most stays."""
    tree, (copies, bounds), count = holdings.tree, holdings.copies, len(holdings)
    files = holdings.totals(holdings.roles == Role.COMPARED)
    needed = holdings.totals(holdings.roles <= Role.UNCOMPARED)
    distinct, ends = needed - _repeats(holdings), np.arange(1, count + 1)
    for places, above in tree.upwards(FolderIds(np.arange(len(tree)))):
        np.maximum.at(ends, above, places + 1)
    kept = np.r_[tree.totals(is_kept.astype(np.int64)), np.full(count - len(tree), -1)]
    ranks = np.argsort(np.argsort(-kept, kind="stable"))
    places = np.r_[tree.starts, holdings.archive_files]
    stretch = holdings.starts, holdings.stops, holdings.parents, ends, places
    facts = np.column_stack([*stretch, files, needed, distinct, ranks])
    order = np.lexsort([-holdings.starts, kept, -distinct, kept < 0])
    order = order[holdings.is_scanned[order] & (files[order] > 0)]

    contents = np.where(np.diff(bounds)[holdings.contents] > 1, holdings.contents, -1)
    empty = contents[(holdings.sizes == 0) & (holdings.roles == Role.COMPARED)].max(initial=-1)
    best_copies = copies[bounds[:-1]]
    best_copies[holdings.contents[: len(is_kept)][is_kept]] = np.flatnonzero(is_kept)
    state = np.full((count, 5), -1)
    state[:, _GONE] = False
    entries = contents, copies, bounds, best_copies, holdings.holder_of
    scratch = np.empty(count, np.int64), np.empty(len(contents), np.int64)
    _find(*(order, facts, len(tree), *entries, empty, state, *scratch))
    return Partners(state[:, _PARTNER], files, needed, distinct, ranks)


def _repeats(holdings: Holdings) -> Array:
    """For each holder, how many of its entries have the bytes of an earlier one."""
    (copies, _), files, tree = holdings.copies, len(holdings.snapshot.files), holdings.tree
    is_repeat = holdings.contents[copies[1:]] == holdings.contents[copies[:-1]]
    later, earlier = copies[1:][is_repeat], copies[:-1][is_repeat]
    on_disk, flags = later < files, np.zeros(len(copies), bool)
    flags[later] = on_disk | (holdings.holder_of[later] == holdings.holder_of[earlier])
    repeats = holdings.totals(flags)
    repeats[: len(tree)] -= tree.count_apart(later[on_disk], earlier[on_disk])
    return repeats


@kernel
def _find(
    order: I64,
    facts: I64Rows,
    folders: int,
    contents: I64,
    copies: I64,
    bounds: I64,
    best_copies: I64,
    holder_of: I64,
    empty: int,
    state: I64Rows,
    candidates: I64,
    common: I64,
) -> None:
    voter = 0
    for own in order:
        home = holder_of[facts[own, _PLACE]] if own >= folders else own
        if state[home, _GONE]:
            continue
        count = commons = 0
        rarest = -1
        for entry in range(facts[own, _START], facts[own, _STOP]):
            content = contents[entry]
            if content < 0:
                continue
            start, stop = bounds[content], bounds[content + 1]
            if stop - start > _FEW_COPIES or content == empty:
                common[commons] = content
                commons += 1
                is_rarer = rarest < 0 or stop - start < bounds[rarest + 1] - bounds[rarest]
                rarest = content if is_rarer and content != empty else rarest
                continue
            voter += 1
            count = _vote(
                facts, state, holder_of, own, home, copies[start:stop], voter, 1, candidates, count
            )
        if rarest >= 0 and 2 * commons >= facts[own, _COMPARED]:
            voter += 1
            for some in (best_copies[rarest : rarest + 1], copies[bounds[rarest] :][:_FEW_COPIES]):
                count = _vote(facts, state, holder_of, own, home, some, voter, 0, candidates, count)
        voted_for = candidates[:count]
        most = _count(
            facts, state, folders, holder_of, own, voted_for, common[:commons], copies, bounds
        )
        other = state[own, _PARTNER] = _choose(facts, state, folders, own, voted_for, most)
        # An archive is no stand-in for a folder, so what lies in one is not gone.
        if 0 <= other < folders and most == facts[own, _NEEDED]:
            for below in range(own, facts[own, _END]):
                state[below, _GONE] = True


@helper
def _holds(facts: I64Rows, holder: Any, entry: Any) -> bool:
    return bool(facts[holder, _START] <= entry < facts[holder, _STOP])


@helper
def _vote(
    facts: I64Rows,
    state: I64Rows,
    holder_of: I64,
    own: Any,
    home: Any,
    copies: I64,
    voter: int,
    weight: int,
    candidates: I64,
    count: int,
) -> int:
    """Once for each holder of a copy. Not for those above `own`, except an archive's own folder."""
    for copy in copies:
        other = holder_of[copy]
        if _holds(facts, own, copy) or state[other, _GONE]:
            continue
        while other != NO_HOLDER and state[other, _LAST_VOTER] != voter:
            if other < home < facts[other, _END]:
                break
            if state[other, _VOTED_FOR] != own:
                state[other, _VOTED_FOR], state[other, _VOTES] = own, 0
                candidates[count] = other
                count += 1
            state[other, _LAST_VOTER] = voter
            state[other, _VOTES] += weight
            other = facts[other, _PARENT]
    return count


@helper
def _count(
    facts: I64Rows,
    state: I64Rows,
    folders: int,
    holder_of: I64,
    own: Any,
    candidates: I64,
    common: I64,
    copies: I64,
    bounds: I64,
) -> int:
    """Add the common contents to the votes, or void those of who cannot win. Returns the most."""
    most_votes, lookups, most = 0, 0, 0
    for other in candidates:
        most_votes = max(most_votes, state[other, _VOTES])
    for other in candidates:
        shared, place = state[other, _VOTES], facts[other, _PLACE]
        state[other, _VOTES] = 0
        if 2 * (shared + len(common)) < facts[own, _COMPARED]:
            continue
        if other >= folders and (_holds(facts, own, place) or state[holder_of[place], _GONE]):
            continue
        lookups += len(common) > 0
        if lookups > _MOST_LOOKUPS and (shared < most_votes or lookups > 2 * _MOST_LOOKUPS):
            continue
        for content in common:
            shared += _has(facts, other, copies[bounds[content] : bounds[content + 1]])
        is_twin = shared == facts[own, _NEEDED] and facts[own, _DISTINCT] == facts[other, _DISTINCT]
        if not (is_twin and facts[other, _RANK] > facts[own, _RANK]):
            state[other, _VOTES], most = shared, max(most, shared)
    return most


@helper
def _choose(
    facts: I64Rows, state: I64Rows, folders: int, own: Any, candidates: I64, most: int
) -> Any:
    """Among those that share about as much: a folder, the closest in size, the best to keep."""
    best, best_key, files = (
        NO_HOLDER,
        (np.int64(2), np.int64(0), np.int64(0)),
        facts[own, _COMPARED],
    )
    least = max(most if most == files else _NEARLY * most, files / 2)
    for other in candidates:
        unlikeness = abs(facts[other, _DISTINCT] - facts[own, _DISTINCT])
        if most < files:
            unlikeness = 2 * unlikeness // facts[own, _DISTINCT]  # in steps of half its size
        key = np.int64(other >= folders), unlikeness, facts[other, _RANK]
        if state[other, _VOTES] >= least and key < best_key:
            best, best_key = other, key
    return best


@helper
def _has(facts: I64Rows, holder: Any, copies: I64) -> bool:
    low, high = 0, len(copies)
    while low < high:
        middle = (low + high) // 2
        if copies[middle] < facts[holder, _START]:
            low = middle + 1
        else:
            high = middle
    return low < len(copies) and _holds(facts, holder, copies[low])
