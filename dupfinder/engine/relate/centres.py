"""Gathering texts around centres, so that each matches its centre.

Pairs are taken closest first. Two groups join only if some member of the union matches all the
others, so a chain of small edits never ties unrelated texts together. Two repairs follow, for the
pairs that were refused:

- A few stragglers that keep two groups apart are left out.
- A text that has a match but is alone takes that match for a group of its own.

Both move whole *knots*: texts that are tied by pairs which are clearly closer than the refused one.
So a close pair is never parted for the sake of a looser one.
"""

from typing import Any

import numpy as np

from ..arrays import Array
from ..runtime.bits import u64
from ..runtime.kernels import I64, U64, I32Rows, U16Rows, U64Rows, helper, kernel
from ..runtime.parallel import batches, cores, in_parallel
from ..runtime.progress import Progress
from .closeness import are_a_match, by_distance_alone
from .clusters import (
    CENTRE,
    CLUSTER,
    COLUMNS,
    EXHAUSTIVE,
    NEXT,
    SIZE,
    THOROUGH,
    absorb,
    any_centre,
    common_centre,
    covers,
    is_new_try,
    isolate,
    larger_first,
    recentre,
)
from .families import Families
from .pairs import FIRST_SHIFT, LOOSENESS_SHIFT, SECOND_SHIFT, TEXT_MASK, Pairs

# Stragglers are few if the smaller group has this many members for each.
_MEMBERS_FOR_A_STRAGGLER = 4
_PAIRS_AT_ONCE, _REMEMBERED_TRIES = 1 << 13, 1 << 14


def find_centres(
    pairs: Pairs, families: Families, threshold: int, copies: Array, rank: Array
) -> Array:
    """Each text's centre. `copies` counts its files; of equal centres the highest `rank` wins."""
    centres, refused = np.arange(len(pairs.texts)), np.empty_like(families.pairs)
    groups, knots = np.empty((2, len(pairs.texts), COLUMNS), np.int32)
    rule = threshold, pairs.yardstick.loosest(threshold), copies, rank
    arguments = *families, *pairs.measures, *rule, refused, groups, knots, centres
    sizes = np.diff(families.pair_bounds)
    work = batches(np.arange(len(sizes)), sizes, _PAIRS_AT_ONCE)
    list(
        in_parallel(
            lambda some: _gather(some, np.zeros(_REMEMBERED_TRIES, u64), *arguments),
            work,
            cores(),
            Progress(),
        )
    )
    return centres


@kernel
def _gather(
    families: I64,
    tried: U64,
    all_pairs: U64,
    pair_bounds: I64,
    all_members: I64,
    member_bounds: I64,
    prints: U64Rows,
    signatures: U16Rows,
    slots: I64,
    words: I64,
    least_overlap: I64,
    threshold: int,
    loosest: int,
    copies: I64,
    rank: I64,
    all_refused: U64,
    groups: I32Rows,
    knots: I32Rows,
    centres: I64,
) -> None:
    texts = prints, signatures, slots, words, least_overlap[threshold], threshold
    for family in families:
        members = all_members[member_bounds[family] : member_bounds[family + 1]]
        start = stop = pair_bounds[family]
        while stop < pair_bounds[family + 1] and _looseness(all_pairs[stop]) <= loosest:
            stop += 1
        pairs, refused = all_pairs[start:stop], all_refused[start:stop]
        _isolate_all(groups, members)
        count = _join(tried, pairs, refused, texts, rank, groups)
        if count:
            # Centres have moved since, so the refused pairs get a second turn.
            count = _join(tried, refused[:count], refused, texts, rank, groups)
            _isolate_all(knots, members)
            if _join_without_stragglers(tried, pairs, refused[:count], texts, groups, knots):
                count = _join(tried, pairs, refused, texts, rank, groups)
            _isolate_all(knots, members)
            _place_the_lone(tried, pairs, refused[:count], texts, copies, groups, knots)
        for text in members:
            if groups[text, CLUSTER] == text and groups[text, SIZE] > 1:
                recentre(groups, texts, rank, text)
        for text in members:
            centres[text] = groups[groups[text, CLUSTER], CENTRE]


@helper
def _join(tried: U64, pairs: U64, refused: U64, texts: Any, rank: I64, groups: I32Rows) -> int:
    """Join the groups of each pair. Returns how many pairs it has put in `refused`."""
    count = 0
    for at in range(len(pairs)):
        x, y = _ends(pairs[at])
        a, b = larger_first(groups, x, y)
        if a == b:
            continue
        size, centre = groups[a, SIZE], common_centre(groups, tried, texts, x, y)
        if centre < 0:
            refused[count] = pairs[at]
            count += 1
            continue
        absorb(groups, a, b)
        groups[a, CENTRE] = centre
        # Not every member of a large group is tried, so its centre is kept near its middle.
        if groups[a, SIZE] >= max(EXHAUSTIVE // 2, _next_power_of_two(size)):
            recentre(groups, texts, rank, a)
    return count


@helper
def _join_without_stragglers(
    tried: U64, pairs: U64, refused: U64, texts: Any, groups: I32Rows, knots: I32Rows
) -> bool:
    """Returns whether any groups have joined."""
    tied, has_joined = 0, False
    for at in range(len(refused)):
        x, y = _ends(refused[at])
        a, b = larger_first(groups, x, y)
        size = groups[a, SIZE] + groups[b, SIZE]
        if a == b or size > THOROUGH or groups[b, SIZE] < _MEMBERS_FOR_A_STRAGGLER:
            continue
        tied = _tie(pairs, tied, refused[at], groups, knots)
        for centre in (np.int64(groups[a, CENTRE]), np.int64(groups[b, CENTRE]), x, y):
            if not is_new_try(tried, centre, a + b, size + THOROUGH):
                continue
            if _may_have_few(groups, texts, centre, a, b) and _has_few_stragglers(
                groups, knots, texts, centre, a, b
            ):
                absorb(groups, a, b)
                _leave_out_stragglers(groups, knots, centre, a)
                has_joined = True
                break
    return has_joined


@helper
def _may_have_few(groups: I32Rows, texts: Any, centre: Any, a: Any, b: Any) -> bool:
    """A quick count, of the members that are too far by their distance alone."""
    room, test = groups[b, SIZE] // _MEMBERS_FOR_A_STRAGGLER, by_distance_alone(texts)
    for member in (b, a):
        while member >= 0 and room >= 0:
            room -= not are_a_match(test, centre, member)
            member = groups[member, NEXT]
    return bool(room >= 0)


@helper
def _has_few_stragglers(
    groups: I32Rows, knots: I32Rows, texts: Any, centre: Any, a: Any, b: Any
) -> bool:
    """Give each knot this centre, or else one of its own. The latter are the stragglers."""
    room = groups[b, SIZE] // _MEMBERS_FOR_A_STRAGGLER
    for member in (b, a):
        while member >= 0:
            if knots[member, CLUSTER] == member:
                knots[member, CENTRE] = centre
                if not covers(knots, texts, centre, member, member):
                    room -= knots[member, SIZE]
                    if room < 0 or member == knots[centre, CLUSTER]:
                        return False
                    knots[member, CENTRE] = any_centre(knots, texts, member, member)
                    if knots[member, CENTRE] < 0:
                        return False
            member = groups[member, NEXT]
    return True


@helper
def _leave_out_stragglers(groups: I32Rows, knots: I32Rows, centre: Any, group: Any) -> None:
    """Each knot that the centre does not cover becomes a group of its own."""
    member, rest = group, np.int64(-1)
    while member >= 0:
        following, knot = groups[member, NEXT], np.int64(knots[member, CLUSTER])
        if knots[knot, CENTRE] != centre:
            for column in range(COLUMNS):
                groups[member, column] = knots[member, column]
        else:
            rest = _added(groups, rest, member)
        member = following
    groups[rest, CENTRE] = centre


@helper
def _place_the_lone(
    tried: U64, pairs: U64, refused: U64, texts: Any, copies: I64, groups: I32Rows, knots: I32Rows
) -> None:
    tied = 0
    for at in range(len(refused)):
        x, y = _ends(refused[at])
        group, lone = larger_first(groups, x, y)
        is_alone = group != lone and groups[lone, SIZE] == 1 and copies[lone] == 1
        if not is_alone or not are_a_match(texts, x, y):
            continue
        # Another lone text may have made a new group of its match.
        centre = common_centre(groups, tried, texts, x, y)
        if centre >= 0:
            absorb(groups, group, lone)
            groups[group, CENTRE] = centre
        else:
            tied = _tie(pairs, tied, refused[at], groups, knots)
            _split_off(groups, knots, texts, x + y - lone, lone)


@helper
def _split_off(groups: I32Rows, knots: I32Rows, texts: Any, match: Any, lone: Any) -> None:
    """Move the knot of `match` to the group of `lone`, if the rest is then still a group."""
    group, knot = np.int64(groups[match, CLUSTER]), np.int64(knots[match, CLUSTER])
    centre = np.int64(groups[group, CENTRE])
    leaves_a_group = knots[centre, CLUSTER] != knot and groups[group, SIZE] - knots[knot, SIZE] > 1
    if not leaves_a_group or not covers(knots, texts, match, knot, knot):
        return
    member, rest = group, np.int64(-1)
    while member >= 0:
        following = groups[member, NEXT]
        if knots[member, CLUSTER] == knot:
            _added(groups, lone, member)
        else:
            rest = _added(groups, rest, member)
        member = following
    groups[lone, CENTRE], groups[rest, CENTRE] = match, centre


@helper
def _added(groups: I32Rows, group: Any, text: Any) -> Any:
    """While a group is taken apart: add its text to another, or with -1 begin a new one."""
    isolate(groups, text)
    if group < 0:
        return text
    absorb(groups, group, text)
    return group


@helper
def _tie(pairs: U64, tied: int, refused: Any, groups: I32Rows, knots: I32Rows) -> int:
    """Go on from so many pairs, to all that are clearly closer than the refused one.

    That is closer by an eighth, which is about what a distance can be off by.
    """
    closer = _looseness(refused) * 7 // 8
    while _looseness(pairs[tied]) < closer:
        x, y = _ends(pairs[tied])
        knot, other = larger_first(knots, x, y)
        if knot != other and groups[x, CLUSTER] == groups[y, CLUSTER]:
            absorb(knots, knot, other)
        tied += 1
    return tied


@helper
def _isolate_all(clusters: I32Rows, members: I64) -> None:
    for text in members:
        isolate(clusters, text)


@helper
def _looseness(pair: Any) -> Any:
    return np.int64(pair >> u64(LOOSENESS_SHIFT))


@helper
def _ends(pair: Any) -> tuple[Any, Any]:
    first, second = pair >> u64(FIRST_SHIFT), pair >> u64(SECOND_SHIFT)
    return np.int64(first) & TEXT_MASK, np.int64(second) & TEXT_MASK


@helper
def _next_power_of_two(size: Any) -> int:
    power = 1
    while power <= size:
        power *= 2
    return power
