"""Gathering texts around centres, so that each is within the threshold of its centre.

Pairs are taken closest first. Two groups join only if some member of the union is within the
threshold of all the others, so a chain of small edits never ties unrelated texts together. A text
that has a match but is left alone then takes that match, and the match's neighbours, for a group
of its own.
"""

from typing import Any

import numpy as np

from ..arrays import Array
from ..runtime.bits import hamming, u64
from ..runtime.kernels import I64, U64, I32Rows, U64Rows, helper, kernel
from .pairs import DISTANCE_SHIFT, FIRST_SHIFT, SECOND_SHIFT, TEXT_MASK, Pairs

# A row for each text. A group is a linked list, and is described in the row of its first member.
_GROUP, _NEXT, _LAST, _SIZE, _CENTRE, _FARTHEST, _REFUSED, _REFUSED_SIZE = range(8)

# Up to this size every member of a union is tried as its centre. A larger group instead moves
# its centre to the middle each time its size passes a power of two.
_EXHAUSTIVE = 64
_SAMPLE = 24

RANK_BITS = 44


def find_centres(pairs: Pairs, threshold: int, copies: Array, rank: Array) -> Array:
    """Each text's centre. `copies` counts its files; of equal centres the highest `rank` wins."""
    close = pairs.packed[: np.searchsorted(pairs.packed, u64(threshold + 1 << DISTANCE_SHIFT))]
    state = np.empty((len(pairs.texts), 8), np.int32)
    _gather(close.copy(), pairs.fingerprints, threshold, copies, rank, state)
    return np.asarray(state[state[:, _GROUP], _CENTRE], np.int64)


@kernel
def _gather(
    pairs: U64, prints: U64Rows, threshold: int, copies: I64, rank: I64, state: I32Rows
) -> None:
    for text in range(len(state)):
        _start_group(state, np.int64(text))
    # Refused pairs move to the front. The second turn tries them again, since centres have moved,
    # and the third places the texts that are still alone.
    refused = len(pairs)
    for turn in range(3):
        waiting, refused = refused, 0
        for at in range(waiting):
            x = np.int64(pairs[at] >> u64(FIRST_SHIFT)) & TEXT_MASK
            y = np.int64(pairs[at] >> u64(SECOND_SHIFT)) & TEXT_MASK
            a, b = np.int64(state[u64(x), _GROUP]), np.int64(state[u64(y), _GROUP])
            if a == b:
                continue
            if state[a, _SIZE] < state[b, _SIZE]:
                a, b, x, y = b, a, y, x
            centre = _common_centre(state, prints, threshold, a, b)
            if centre >= 0:
                size = state[a, _SIZE]
                _absorb(state, a, b)
                state[a, _CENTRE] = centre
                if state[a, _SIZE] >= max(_EXHAUSTIVE // 2, _next_power_of_two(size)):
                    _recentre(state, prints, threshold, rank, a)
            elif turn < 2:
                pairs[refused] = pairs[at]
                refused += 1
            elif state[b, _SIZE] == 1 and copies[y] == 1:
                _split_off(state, prints, a, x, y)
    for text in range(len(state)):
        if state[text, _GROUP] == text and state[text, _SIZE] > 1:
            _recentre(state, prints, threshold, rank, np.int64(text))


@helper
def _next_power_of_two(size: Any) -> int:
    power = 1
    while power <= size:
        power *= 2
    return power


@helper
def _start_group(state: I32Rows, text: Any) -> None:
    state[text, _GROUP] = state[text, _LAST] = state[text, _CENTRE] = state[text, _FARTHEST] = text
    state[text, _NEXT] = state[text, _REFUSED] = state[text, _REFUSED_SIZE] = -1
    state[text, _SIZE] = 1


@helper
def _absorb(state: I32Rows, group: Any, other: Any) -> None:
    state[state[group, _LAST], _NEXT] = other
    state[group, _LAST] = state[other, _LAST]
    state[group, _SIZE] += state[other, _SIZE]
    while other >= 0:
        state[other, _GROUP] = group
        other = state[other, _NEXT]


@helper
def _covers(state: I32Rows, prints: U64Rows, threshold: int, centre: Any, group: Any) -> bool:
    # The member that was too far last time is likely to be so again.
    if hamming(prints, centre, np.int64(state[group, _FARTHEST])) > threshold:
        return False
    member = group
    while member >= 0:
        if hamming(prints, centre, member) > threshold:
            state[group, _FARTHEST] = member
            return False
        member = state[member, _NEXT]
    return True


@helper
def _common_centre(state: I32Rows, prints: U64Rows, threshold: int, a: Any, b: Any) -> Any:
    """A member of either group that is within the threshold of both, or -1."""
    for own, other in ((a, b), (b, a)):
        if _covers(state, prints, threshold, np.int64(state[own, _CENTRE]), other):
            return np.int64(state[own, _CENTRE])
    size = state[a, _SIZE] + state[b, _SIZE]
    if state[b, _REFUSED] == a and state[b, _REFUSED_SIZE] == size:
        return -1
    for own, other in ((a, b), (b, a)):
        member = own if size <= _EXHAUSTIVE else -1
        while member >= 0:
            if _covers(state, prints, threshold, member, other) and _covers(
                state, prints, threshold, member, own
            ):
                return member
            member = state[member, _NEXT]
    state[b, _REFUSED], state[b, _REFUSED_SIZE] = a, size
    return -1


@helper
def _recentre(state: I32Rows, prints: U64Rows, threshold: int, rank: I64, group: Any) -> None:
    """Of the members that can be the centre, take the closest to a sample of the others."""
    best, member = 1 << 62, group
    while member >= 0:
        spread, other, sampled = 0, group, 0
        while other >= 0 and sampled < _SAMPLE:
            # In a large group, being in the sample must not count as being close to it.
            if other != member:
                spread += hamming(prints, member, other)
                sampled += 1
            other = state[other, _NEXT]
        score = (spread << RANK_BITS) - rank[member]
        if score < best and _covers(state, prints, threshold, member, group):
            best, state[group, _CENTRE] = score, member
        member = state[member, _NEXT]


@helper
def _split_off(state: I32Rows, prints: U64Rows, group: Any, match: Any, lone: Any) -> None:
    """Move `match`, and the members nearer to it than to their centre, to the group of `lone`."""
    centre, member, rest = np.int64(state[group, _CENTRE]), group, -1
    state[lone, _CENTRE] = match
    while member >= 0:
        following = state[member, _NEXT]
        _start_group(state, member)
        if hamming(prints, member, match) < hamming(prints, member, centre):
            _absorb(state, lone, member)
        elif rest < 0:
            rest = member
        else:
            _absorb(state, rest, member)
        member = following
    state[rest, _CENTRE] = centre
    if state[rest, _SIZE] == 1:
        _absorb(state, lone, rest)
